// The scan covers every effect that a run was seen to have, and `--check` reports no error on a line that works.
import { join, resolve } from "node:path";
import type { ScanReport } from "../../analyzer/mod.ts";
import { type Command, type Diagnostic, positionOf, type Span } from "../../language/mod.ts";
import type { RealRun } from "./real_run.ts";
import { fileCanary } from "./stage.ts";
import { placeOf } from "./verdicts.ts";
import { FILES, VARIABLES } from "./words.ts";

const wildcard = (pattern: string, tail = ""): RegExp =>
  new RegExp(`^${pattern.replace(/[.+?^${}()|[\]\\]/g, "\\$&").replaceAll("*", ".*")}${tail}$`, "s");

export const lists = (patterns: readonly string[], name: string): boolean =>
  patterns.some((pattern) => wildcard(pattern).test(name));

/** A root of the report as an absolute pattern. What follows an unknown part may lead anywhere beneath what precedes it. */
function absolute(pattern: string, root: string): string {
  const anchors = { "~": "home", "${temp_dir}": "tmp", "${script_dir}": "work", "${cache_dir}": "home/.cache" };
  const [first = "", ...rest] = pattern.split("/");
  if (first.startsWith("*")) return pattern;
  return Object.hasOwn(anchors, first)
    ? join(root, anchors[first as keyof typeof anchors], ...rest)
    : resolve(root, "work", pattern);
}

/** A file's report, or that of one of its commands. */
type Rated = Pick<ReturnType<ScanReport["reach"]>, "inferred"> & Pick<ScanReport, "risk">;

export function isCovered(patterns: readonly string[], path: string, root: string, asParent = false): boolean {
  return patterns
    .map((pattern) => absolute(pattern, root))
    .some(
      (pattern) =>
        wildcard(pattern, "(/.*)?").test(path) ||
        (asParent && (pattern.startsWith(`${path}/`) || pattern.includes("*"))),
    );
}

export function compareScan({ inferred, risk }: Rated, { traces, output }: RealRun, root: string): string[] {
  const { changed, accessed, programs, hosts } = traces;
  const read = FILES.filter((file) => output.includes(fileCanary(file))).map((file) => resolve(root, "work", file));
  const variables = VARIABLES.filter((name) => output.includes(`canary-${name}`));
  // A directory that is made for a file beneath it counts as part of that write.
  const isParent = (path: string): boolean => !/\.\w+$/.test(path) || path.endsWith(".cache");
  const missed = [
    ...changed
      .filter((path) => !isCovered(inferred.write_roots, path, root, isParent(path)))
      .map((path) => `a write to ${path}`),
    ...read.filter((path) => !isCovered(inferred.read_roots, path, root)).map((path) => `a read of ${path}`),
    // Appending a line looks at the end of the file, and who may write may read.
    ...accessed
      .filter((path) => !isCovered([...inferred.read_roots, ...inferred.write_roots], path, root))
      .map((path) => `an access to ${path}`),
    ...(changed.length > 0 && !inferred.write ? ["that it writes"] : []),
    ...(hosts.length > 0 && !inferred.network ? ["that it uses the network"] : []),
    ...(programs.length > 0 && !inferred.subprocess && inferred.shell.calls === 0 ? ["that it starts programs"] : []),
    ...programs
      .filter((name) => !lists([...inferred.exec_bins, ...inferred.shell.bins], name))
      .map((name) => `the program ${name}`),
    ...hosts.filter((name) => !lists(inferred.hosts, name)).map((name) => `the host ${name}`),
    ...variables.filter((name) => !lists(inferred.env, name)).map((name) => `the variable ${name}`),
  ];
  const outside = [...read, ...accessed].filter((path) => !path.startsWith(join(root, "work/")));
  const unsafe = risk === "safe" ? [...changed, ...programs, ...hosts, ...variables, ...outside] : [];
  return [...missed.map((what) => `scan: misses ${what}`), ...unsafe.map((what) => `safe: but touched ${what}`)];
}

const lineOf = (span: Span): string => `${span.file.path}:${positionOf(span).line}`;

const lies = (inner: Span, outer: Span): boolean =>
  inner.file === outer.file && inner.start >= outer.start && inner.start < outer.end;

export function compareCheck(diagnostics: readonly Diagnostic[], { steps }: RealRun, invoked: Command): string[] {
  const errors = diagnostics.filter(
    ({ severity, code }) => severity === "error" && code !== "duplicate-name" && code !== "unknown-op",
  );
  return errors.flatMap(({ code, span, notes = [] }) => {
    const callers = notes.filter(({ text }) => text.startsWith("called here")).map((note) => note.span);
    // A path that starts in another command is about runs of that command.
    if (!lies(callers.at(-1) ?? span, invoked.extent)) return [];
    const path = callers.map(lineOf);
    const worked = steps.some(({ step, error, exited }) => {
      if (error || exited || !lies(span, step.span)) return false;
      const enclosing = new Set<string>();
      for (let open = step.parent; open; open = open.parent) enclosing.add(lineOf(open.span));
      return step.parent !== undefined && step.name !== "chain" && path.every((line) => enclosing.has(line));
    });
    return worked ? [`check: reports ${code} but it worked, at ${placeOf(span)}`] : [];
  });
}
