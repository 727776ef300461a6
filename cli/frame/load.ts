import { existsSync, realpathSync, statSync } from "node:fs";
import { homedir, userInfo } from "node:os";
import { basename, dirname } from "node:path";
import { isInside, machineOf, readAtMost } from "../../interpreter/mod.ts";
import {
  directoryFact,
  LIMITS,
  listsVariable,
  type Loaded,
  loadScriptOrProgram,
  type PolicyFlags,
  type Program,
  type SourceReader,
  type StandardDirectory,
  withValues,
} from "../../language/mod.ts";
import { LoadError } from "./failure.ts";
import type { FoundFile } from "./files.ts";
import { readInput } from "./input.ts";
import { didYouMean } from "./suggest.ts";
import { UsageError } from "./usage_error.ts";

const isWindows = process.platform === "win32";

let standardInput: Uint8Array | undefined;

/** Stops just past the size limit, so that endless input is refused like a large file. */
function readStandardInput(): Uint8Array {
  if (standardInput) return standardInput;
  const buffer = Buffer.allocUnsafe(LIMITS.sourceBytes + 1);
  let size = 0;
  for (let count = 1; count > 0 && size < buffer.length; size += count) count = readInput(buffer.subarray(size));
  return (standardInput = buffer.subarray(0, size));
}

function startingVariable(name: string): string {
  return process.env[name] || (/^(HOME|USERPROFILE)$/.test(name) ? homedir() : "");
}

/** One of the user's standard directories, as the auto-bound variable of that name gives it. */
export function userDirectory(name: StandardDirectory): string {
  return directoryFact(name, machineOf(process.platform, process.arch).os, startingVariable);
}

function importFact(name: string): string {
  if (name === "user") return process.env.USER ?? userInfo().username;
  if (name === "exe_ext") return isWindows ? ".exe" : "";
  if (name === "exe_dir") return dirname(realpathSync(process.argv[1] ?? process.execPath));
  return userDirectory(name === "home" ? "home_dir" : (name as StandardDirectory));
}

/** Reads a file and its imports from disk. Under `--untrusted`, imports are held to the roots that reads are. */
export function diskReader({ path: root, cwd }: FoundFile, policy: PolicyFlags = {}): SourceReader {
  const visible = policy.env ?? (policy.untrusted ? [] : undefined);
  return {
    canonical(path) {
      if (path === "-") return path;
      if (!existsSync(path)) throw new Error("there is no such file");
      return realpathSync(path);
    },
    size(path) {
      if (path === "-") return readStandardInput().length;
      const stats = statSync(path);
      if (!stats.isFile()) throw new Error("it is not a regular file");
      return stats.size;
    },
    read: (path) => (path === "-" ? readStandardInput() : readAtMost(path, LIMITS.sourceBytes + 1)),
    fact: importFact,
    variable(name) {
      if (visible && !listsVariable(visible, name, isWindows))
        throw new Error(`${name} is not among the variables that --env permits`);
      return process.env[name];
    },
    admit(path) {
      if (!policy.untrusted) return;
      const roots = [cwd, ...(root === "-" ? [] : [dirname(root)])].map((directory) => realpathSync(directory));
      if (!roots.some((directory) => isInside(directory, path))) {
        throw new Error("--untrusted permits only files beneath the working directory and the file's own directory");
      }
    },
  };
}

/** A load that was made ahead of its use. The next `loadFile` of that file, under the same policy, takes it. */
let preloaded: { readonly key: string; readonly loaded: Loaded } | undefined;

const keyOf = ({ path, cwd }: FoundFile, { untrusted, env }: PolicyFlags): string =>
  JSON.stringify([path, cwd, untrusted, env]);

/** Loads a file in order to look at it, and spares the tool that goes on to use it a second load. */
export function preloadFile(found: FoundFile, policy: PolicyFlags = {}): Loaded {
  const loaded = loadScriptOrProgram(found.path, diskReader(found, policy));
  preloaded = { key: keyOf(found, policy), loaded };
  return loaded;
}

/** Loads as much of a `.perch` file or a shell script as can be read. Look at `fatal` before using its program. */
export function loadFile(found: FoundFile, policy: PolicyFlags = {}): Loaded {
  const earlier = preloaded?.key === keyOf(found, policy) ? preloaded.loaded : undefined;
  preloaded = undefined;
  const loaded = earlier ?? loadScriptOrProgram(found.path, diskReader(found, policy));
  return { ...loaded, program: withValues(loaded.program, policy.set) };
}

/** Throws a `UsageError` if `--set` names something that none of these programs binds. */
export function checkGivenNames(programs: readonly Program[]): void {
  const given = programs.flatMap((program) => [...(program.given?.keys() ?? [])]);
  if (given.length === 0) return;
  const names = new Set(programs.flatMap(({ allGlobals }) => allGlobals.map(({ name }) => name.text)));
  const unknown = given.find((name) => !names.has(name));
  if (unknown === undefined) return;
  throw new UsageError(
    `--set names ${unknown}, and the file has no top-level binding of that name`,
    didYouMean(unknown, [...names]) ?? `to give programs a variable, start perch with ${unknown} set`,
  );
}

/** Loads a `.perch` file or a shell script for an analysis, or throws a `LoadError`. */
export function requireAnalysable(found: FoundFile, policy: PolicyFlags = {}): Program {
  const { program, fatal } = loadFile(found, policy);
  if (fatal.length > 0) throw new LoadError(fatal);
  checkGivenNames([program]);
  return program;
}

/** Loads a `.perch` file, or throws. */
export function requireProgram(found: FoundFile, policy: PolicyFlags = {}): Program {
  const { program, fatal } = loadFile(found, policy);
  if (program.script) throw notForScripts(found, "runs");
  if (fatal.length > 0) throw new LoadError(fatal);
  checkGivenNames([program]);
  return program;
}

export function notForScripts({ path }: FoundFile, verb: string): UsageError {
  return new UsageError(
    `${path === "-" ? "the input" : basename(path)} is a shell script, and perch ${verb} only .perch files`,
    "`perch --scan`, `perch --check` and `perch simulate` take scripts",
  );
}
