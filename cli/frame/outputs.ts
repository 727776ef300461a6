// Keeps output flags from writing over a file that they must not.
import { type BigIntStats, fstatSync, realpathSync, statSync } from "node:fs";
import { resolve } from "node:path";
import type { Observer } from "../../interpreter/mod.ts";
import type { PolicyFlags } from "../../language/mod.ts";
import type { FoundFile } from "./files.ts";
import { loadFile } from "./load.ts";
import { UsageError } from "./usage_error.ts";

/** Each output flag, as it is typed, with its value. `true` and `-` are standard streams. */
export type Outputs = Readonly<Record<string, string | true | undefined>>;

/**
 * A key that is the same for all names of one regular file, hard links included. `-` is the file behind standard input.
 */
function identityOf(path: string): string | undefined {
  let stats: BigIntStats;
  try {
    stats = path === "-" ? fstatSync(0, { bigint: true }) : statSync(path, { bigint: true });
  } catch {
    return undefined;
  }
  return stats.isFile() ? `${stats.dev}:${stats.ino}` : undefined;
}

/**
 * Throws if an output would replace a `.perch` file, one of the `inputs` or another output. `inputs` is asked only if
 * there is a file to replace.
 */
export function guardOutputs(outputs: Outputs, inputs: () => Iterable<string> = () => []): void {
  const flagsByFile = new Map<string, string>();
  for (const [flag, path] of Object.entries(outputs)) {
    if (typeof path !== "string" || path === "-") continue;
    const refuse = (what: string): never => {
      throw new UsageError(`${flag} ${path} would overwrite ${what}`, "name another file");
    };
    const identity = identityOf(path);
    if (identity !== undefined) {
      if ([path, realpathSync(path)].some((name) => /\.perch$/i.test(name))) refuse("a source file");
      if ([...inputs()].some((input) => identityOf(input) === identity)) refuse("a file that is also an input");
    }
    if (path.startsWith("/dev/")) continue;
    const rival = flagsByFile.get(identity ?? resolve(path));
    if (rival !== undefined) refuse(`the file of ${rival}`);
    flagsByFile.set(identity ?? resolve(path), flag);
  }
}

/** The paths of these files and their imports. */
export function sourcesOf(files: readonly FoundFile[], policy: PolicyFlags): string[] {
  return files.flatMap((found) => [found.path, ...loadFile(found, policy).program.files.map(({ path }) => path)]);
}

/** Collects the files that a run reads, which are known only once it has run. It is idle unless an output exists. */
export function recordInputs(outputs: Outputs): Observer & { readonly paths: ReadonlySet<string> } {
  const paths = new Set<string>();
  const mayReplace = Object.values(outputs).some(
    (path) => typeof path === "string" && path !== "-" && identityOf(path),
  );
  return mayReplace ? { paths, input: (path) => void paths.add(path) } : { paths };
}
