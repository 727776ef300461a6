// Where a program's streams lead once its redirections are applied. A run and an analysis both ask here.
import { type PathEffect, reads, writes } from "../effect.ts";
import { PerchError } from "../error.ts";
import type { Redirection, Word } from "../ir.ts";
import { known, type Text } from "../text.ts";

/** A file that a redirection opens. */
export interface OpenedFile<Path extends Text = Text> {
  readonly path: Path;
  readonly mode: "read" | "replace" | "append";
  readonly span: Redirection["span"];
}

/** A stream's name stands for where that stream would lead without redirections. */
export type Route<Path extends Text = Text> = Redirection["stream"] | "null" | OpenedFile<Path>;

export type Routes<Path extends Text = Text> = Readonly<Record<Redirection["stream"], Route<Path>>> & {
  /** In the order written, with those that a later redirection of the same stream replaces. */
  readonly files: readonly OpenedFile<Path>[];
};

const DEVICES: ReadonlyMap<string | undefined, Redirection["stream"]> = new Map([
  ["/dev/stdin", "stdin"],
  ["/dev/stdout", "stdout"],
  ["/dev/stderr", "stderr"],
]);

/** Applies the redirections from left to right, as a shell does. */
export function routesOf<Path extends Text>(
  redirections: readonly Redirection[] | undefined,
  pathOf: (target: Word) => Path,
  isWindows: () => boolean,
): Routes<Path> {
  const files: OpenedFile<Path>[] = [];
  const routes: Record<Redirection["stream"], Route<Path>> = { stdin: "stdin", stdout: "stdout", stderr: "stderr" };
  for (const { stream, append, target, span } of redirections ?? []) {
    const path = target && pathOf(target);
    const name = path === undefined ? undefined : known(path);
    const device = DEVICES.get(name);
    if (path === undefined) routes[stream] = routes[stream === "stderr" ? "stdout" : "stderr"];
    else if (name === "") throw new PerchError("bad_value", "the file of a redirection has an empty name", { span });
    else if (name === "/dev/null" || (name?.toUpperCase() === "NUL" && isWindows())) routes[stream] = "null";
    else if (device && (device === "stdin") === (stream === "stdin")) routes[stream] = routes[device];
    else
      files.push((routes[stream] = { path, span, mode: stream === "stdin" ? "read" : append ? "append" : "replace" }));
  }
  return { stdin: routes.stdin, stdout: routes.stdout, stderr: routes.stderr, files };
}

export function effectsOfRoutes({ files }: Routes): PathEffect[] {
  return files.map(({ path, mode }) => (mode === "read" ? reads(path) : writes(path)));
}
