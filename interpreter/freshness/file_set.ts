// The files that the patterns of `sources` or `generates` stand for. Looking for them passes the gate as a read.
import { lstatSync, type Stats, statSync } from "node:fs";
import { basename, dirname, resolve, sep } from "node:path";
import { type FilePattern, matcherOf, parseFilePattern, reads, withContents, type Word } from "../../language/mod.ts";
import { errorCode, located } from "../errors.ts";
import { permit, policyOf } from "../gate/mod.ts";
import { createPacer } from "../ops/disk/mod.ts";
import type { Scope } from "../scope.ts";

/** A pattern whose base is an absolute path with `/`. */
export interface Pattern extends FilePattern {
  readonly word: Word;
  readonly text: string;
  readonly matches: (path: string) => boolean;
}

export interface FileSet {
  readonly modifier: "sources" | "generates";
  readonly wanted: readonly Pattern[];
  /** Files that are no part of the set, whatever it wants. With an empty `base`, only `matches` says which. */
  readonly unwanted: readonly Pick<Pattern, "base" | "glob" | "matches">[];
}

/** A whole `Stats` holds four dates, and keeping one for each file would cost more than asking for it. */
type ListedFile = { readonly path: string } & Pick<Stats, "ino" | "size" | "mode" | "mtimeMs" | "ctimeMs">;

export interface Listing {
  /** In the order of their paths. */
  readonly files: readonly ListedFile[];
  /** The patterns that no file matches. */
  readonly idle: readonly Pattern[];
}

/** A repository's own records change with every commit, and are nobody's source. */
const REPOSITORY = "**/.git/**";

export function withSlashes(path: string): string {
  return sep === "/" ? path : path.replaceAll(sep, "/");
}

/** The rest of a path that is the directory or lies beneath it. */
function beneath(directory: string, path: string): string | undefined {
  if (!path.startsWith(directory)) return undefined;
  if (path.length === directory.length || directory.endsWith("/")) return path.slice(directory.length);
  return path[directory.length] === "/" ? path.slice(directory.length + 1) : undefined;
}

export function placed(base: string, pattern: string): FileSet["unwanted"][number] {
  const isMatch = matcherOf({ glob: pattern });
  const matches = (path: string): boolean => {
    const rest = beneath(base, path);
    return rest !== undefined && isMatch(rest);
  };
  return { base, glob: pattern, matches };
}

export function fileSet(
  modifier: FileSet["modifier"],
  texts: readonly (readonly [Word, string])[],
  scope: Scope,
): FileSet {
  const patterns = texts.map(([word, text]): Pattern => {
    try {
      const pattern = parseFilePattern(text, scope.run.machine.windows ? "windows" : "posix");
      if (!pattern.excludes) permit(scope, [reads(pattern.base)]);
      return { ...pattern, ...placed(withSlashes(resolve(scope.state.cwd, pattern.base)), pattern.glob), word, text };
    } catch (error) {
      throw located(error, word.span, modifier);
    }
  });
  const unwanted = patterns.filter(({ excludes }) => excludes);
  return { modifier, wanted: patterns.filter(({ excludes }) => !excludes), unwanted };
}

/** What the search beneath `base` need not enter. It only saves time: each file is tested again. */
function ignoredBeneath(base: string, { unwanted }: FileSet, escapePath: (path: string) => string): string[] {
  const own = unwanted.flatMap((other) => {
    if (other.base === "") return [];
    const way = beneath(base, other.base);
    if (way !== undefined) return withContents(other.glob).map((each) => (way ? `${escapePath(way)}/${each}` : each));
    return other.glob.startsWith("**/") && beneath(other.base, base) !== undefined ? withContents(other.glob) : [];
  });
  return [REPOSITORY, ...own];
}

function statOrNothing(stat: typeof statSync, path: string): Stats | undefined {
  try {
    return stat(path, { throwIfNoEntry: false });
  } catch (error) {
    if (errorCode(error) === "ENOTDIR" || errorCode(error) === "ELOOP") return undefined;
    throw error;
  }
}

async function candidates({ base, glob: pattern }: Pattern, set: FileSet, { signal }: Scope): Promise<string[]> {
  const stats = statOrNothing(statSync, base);
  if (!stats?.isDirectory()) return stats && pattern === "" ? [base] : [];
  const { escapePath, glob } = await import("tinyglobby");
  const ignore = ignoredBeneath(base, set, escapePath);
  const found = await glob(withContents(pattern), {
    cwd: base,
    dot: true,
    expandDirectories: false,
    ignore,
    signal: signal.standard,
  });
  signal.throwIfAborted();
  const prefix = base.endsWith("/") ? base : `${base}/`;
  return found.map((path) => prefix + path);
}

/** The regular files of the set as they are now. Links are followed, and where one leads passes the gate. */
export async function listFiles(set: FileSet, scope: Scope): Promise<Listing> {
  const pace = createPacer(scope.signal.standard);
  const isRestricted = policyOf(scope).layers.length > 0;
  const permitted = new Set<string>();
  const found = new Map<string, ListedFile>();
  const idle: Pattern[] = [];
  function add(path: string, { base }: Pattern): boolean {
    if (set.unwanted.some((other) => other.matches(path))) return false;
    if (isRestricted && path !== base && permitted.size < permitted.add(dirname(path)).size)
      permit(scope, [reads(dirname(path))]);
    let stats = statOrNothing(lstatSync, path);
    if (stats?.isSymbolicLink()) {
      permit(scope, [reads(path)]);
      stats = statOrNothing(statSync, path);
    }
    if (!stats?.isFile()) return false;
    const { ino, size, mode, mtimeMs, ctimeMs } = stats;
    found.set(path, { path, ino, size, mode, mtimeMs, ctimeMs });
    return true;
  }
  for (const pattern of set.wanted) {
    let count = 0;
    try {
      for (const path of await candidates(pattern, set, scope))
        if (add(path, pattern) && ++count % 512 === 0) await pace();
    } catch (error) {
      throw located(error, pattern.word.span, set.modifier);
    }
    if (count === 0) idle.push(pattern);
  }
  return { files: [...found.values()].sort((left, right) => (left.path < right.path ? -1 : 1)), idle };
}

export function holdsFile({ wanted, unwanted }: FileSet, path: string): boolean {
  return wanted.some((pattern) => pattern.matches(path)) && !unwanted.some((other) => other.matches(path));
}

/** Whether a file of the set could lie anywhere beneath this directory. */
export function mayHoldFiles({ wanted, unwanted }: FileSet, directory: string): boolean {
  if (wanted.some(({ base }) => beneath(directory, base) !== undefined)) return true;
  const isShut = ({ base, glob: pattern, matches }: FileSet["unwanted"][number]): boolean =>
    base !== "" && !/(?<!\*)\*$/.test(pattern) && matches(directory);
  if (basename(directory) === ".git" || unwanted.some(isShut)) return false;
  return wanted.some(({ base, glob: pattern, matches }) => {
    const depth = beneath(base, directory)?.split("/").length;
    return depth !== undefined && (pattern.includes("**") || depth < pattern.split("/").length || matches(directory));
  });
}
