// `--staged`: a copy of what is about to be committed, so that the work tree and the index are only ever read.
import {
  cpSync,
  existsSync,
  lstatSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  realpathSync,
  renameSync,
  symlinkSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, parse, relative, resolve, sep } from "node:path";
import { isInside, removeDirectory, withoutHookVariables } from "../../interpreter/mod.ts";
import { type Loaded, loadProgram, type PolicyFlags } from "../../language/mod.ts";
import { DEFAULT_FILE, diskReader, expandFiles, type FoundFile, UsageError } from "../frame/mod.ts";
import { git, workTreeTop } from "./git.ts";

/** Ignored files are copied up to these totals. What is larger is linked, so that a commit stays quick. */
const COPIED_FILES = 2000;
const COPIED_BYTES = 64 * 1024 * 1024;
const SUBMODULE_MODE = "160000";

export interface Snapshot {
  /** The test files of the commit. */
  readonly found: readonly FoundFile[];
  /** The working directory's counterpart in the copy. */
  readonly cwd: string;
  readonly load: (found: FoundFile, policy: PolicyFlags) => Loaded;
}

interface Budget {
  files: number;
  bytes: number;
}

const entriesOf = (listing: string): string[] => listing.split("\0").filter((entry) => entry !== "");

/** Takes a tree's size off the budget, and gives up as soon as that is spent. */
function fits(path: string, budget: Budget): boolean {
  const stats = lstatSync(path);
  budget.files -= 1;
  budget.bytes -= stats.size;
  if (budget.files < 0 || budget.bytes < 0) return false;
  return !stats.isDirectory() || readdirSync(path).every((name) => fits(join(path, name), budget));
}

/** Makes files that no commit holds reachable from the copy. A copied one is safe from a test that writes to it. */
function addUncommitted(top: string, copy: string, paths: readonly string[]): void {
  let budget: Budget = { files: COPIED_FILES, bytes: COPIED_BYTES };
  for (const path of paths) {
    const [from, to] = [resolve(top, path), resolve(copy, path)];
    if (lstatSync(to, { throwIfNoEntry: false })) continue;
    mkdirSync(dirname(to), { recursive: true });
    const rest = { ...budget };
    try {
      if (fits(from, rest)) {
        cpSync(from, to, { recursive: true, verbatimSymlinks: true, preserveTimestamps: true });
        budget = rest;
        continue;
      }
    } catch {
      // A socket or another user's directory cannot be copied.
      removeDirectory(to);
    }
    symlinkSync(from, to, "junction");
  }
}

/** Gives the copy a repository of its own, with the same history and index, for tests that ask git about it. */
function cloneInto(top: string, copy: string, index: string): void {
  const env = withoutHookVariables(process.env);
  const clone = `${copy}.clone`;
  git(["clone", "--quiet", "--shared", "--no-checkout", "--template=", top, clone], { env });
  renameSync(join(clone, ".git"), join(copy, ".git"));
  git(["update-index", "-z", "--index-info"], { cwd: copy, env, input: index });
}

/** The nearest default file, in the directory or above it but still in the copy. */
function nearestDefault(copy: string, cwd: string): string[] {
  if (existsSync(join(cwd, DEFAULT_FILE))) return [join(cwd, DEFAULT_FILE)];
  return cwd === copy ? [] : nearestDefault(copy, dirname(cwd));
}

/**
 * Copies the index to a temporary directory, which is removed when perch ends. A named path that the commit lacks
 * holds no tests.
 */
export function snapshotIndex(named: readonly string[], isTestFile: (name: string) => boolean): Snapshot {
  const top = workTreeTop();
  const outside = named.find((path) => path === "-" || !isInside(top, resolve(path)));
  if (outside !== undefined) throw new UsageError(`--staged takes paths in the repository, not ${outside}`);
  const root = realpathSync(mkdtempSync(join(tmpdir(), "perch-staged-")));
  process.once("exit", () => removeDirectory(root));
  // The copy lies as deep as the original, so that an import from outside the repository can be mapped back to its real
  // path.
  const disk = parse(top).root;
  const inCopy = (path: string): string => join(root, relative(disk, resolve(path)));
  const [copy, cwd] = [inCopy(top), inCopy(".")];
  mkdirSync(cwd, { recursive: true });
  git(["checkout-index", "--all", `--prefix=${copy}${sep}`], { cwd: top });

  const words = named.length > 0 ? named.map(inCopy).filter((path) => existsSync(path)) : nearestDefault(copy, cwd);
  const found = words.length > 0 ? expandFiles({ files: [], words }, isTestFile).map((file) => ({ ...file, cwd })) : [];
  if (found.length > 0) {
    const index = git(["ls-files", "-z", "--stage"], { cwd: top });
    cloneInto(top, copy, index);
    const submodules = entriesOf(index)
      .filter((entry) => entry.startsWith(SUBMODULE_MODE))
      .map((entry) => entry.slice(entry.indexOf("\t") + 1))
      .filter((path) => existsSync(join(top, path)))
      .flatMap((path) => readdirSync(join(top, path)).flatMap((name) => (name === ".git" ? [] : join(path, name))));
    const ignored = git(["ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory"], { cwd: top });
    addUncommitted(top, copy, [...submodules, ...entriesOf(ignored)]);
  }

  function load(file: FoundFile, policy: PolicyFlags): Loaded {
    const reader = diskReader(file, policy);
    const canonical = (path: string): string =>
      reader.canonical(isInside(root, path) && !isInside(copy, path) ? join(disk, relative(root, path)) : path);
    return loadProgram(file.path, { ...reader, canonical });
  }
  return { found, cwd, load };
}
