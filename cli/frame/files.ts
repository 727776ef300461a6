import { existsSync, readdirSync, statSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { UsageError } from "./usage_error.ts";

export const DEFAULT_FILE = "commands.perch";

const SKIPPED_DIRECTORIES: ReadonlySet<string> = new Set(["node_modules", ".git", ".build"]);

export interface FoundFile {
  /** Absolute, or `-` for standard input. */
  readonly path: string;
  /** Where its commands start: its own directory if it was found in a parent, else the working directory. */
  readonly cwd: string;
}

function missing(path: string): UsageError {
  return new UsageError(`cannot find ${path}`, undefined, "file_not_found");
}

/** A device or a pipe may never end, and has no directory for imports. */
function regularFile(path: string): string {
  if (statSync(path).isFile()) return resolve(path);
  throw new UsageError(`${path} is not a regular file`, "pipe its text in, with -f -");
}

/** The nearest `commands.perch`, in the working directory or above it. */
export function findDefaultFile(): FoundFile | undefined {
  for (let directory = process.cwd(); ; directory = dirname(directory)) {
    const path = join(directory, DEFAULT_FILE);
    if (existsSync(path)) return { path, cwd: directory };
    if (dirname(directory) === directory) return undefined;
  }
}

/** The one file that `-f` names, or the default one. */
export function findFile(files: readonly string[]): FoundFile {
  const [file, surplus] = files;
  if (surplus !== undefined) throw new UsageError(`-f was given twice: ${file} and ${surplus}`);
  if (file === undefined) {
    const found = findDefaultFile();
    if (found) return found;
    const help = "name a file with -f, or start one with `perch --init`";
    throw new UsageError(`no ${DEFAULT_FILE} here or in a parent directory`, help, "file_not_found");
  }
  if (file === "-") return { path: file, cwd: process.cwd() };
  if (!existsSync(file)) throw missing(file);
  if (statSync(file).isDirectory())
    throw new UsageError(`${file} is a directory`, `try -f ${join(file, DEFAULT_FILE)}`);
  return { path: regularFile(file), cwd: process.cwd() };
}

/** Links to directories are not followed, so the search ends and stays inside the tree. */
function search(directory: string, wanted: (name: string, path: string) => boolean): string[] {
  return readdirSync(directory, { withFileTypes: true })
    .sort((a, b) => (a.name < b.name ? -1 : 1))
    .flatMap((entry) => {
      const path = join(directory, entry.name);
      if (entry.isDirectory()) return SKIPPED_DIRECTORIES.has(entry.name) ? [] : search(path, wanted);
      const isFile = entry.isFile() || (entry.isSymbolicLink() && existsSync(path) && statSync(path).isFile());
      return isFile && wanted(entry.name, path) ? [path] : [];
    });
}

/**
 * The files that `-f` and the words name, each once, with directories searched for `wanted` names. With neither, the
 * default file. The result is empty if the directories hold none.
 */
export function expandFiles(
  { files, words }: { readonly files: readonly string[]; readonly words: readonly string[] },
  wanted = (name: string, _path: string) => name.endsWith(".perch"),
): FoundFile[] {
  const named = [...files, ...words];
  if (named.length === 0) return [findFile([])];
  const paths = named.flatMap((path) => {
    if (path === "-") return [path];
    if (!existsSync(path)) throw missing(path);
    return statSync(path).isDirectory() ? search(resolve(path), wanted) : [regularFile(path)];
  });
  const cwd = process.cwd();
  return [...new Set(paths)].map((path) => ({ path, cwd }));
}

/** Whether a word in a command's place stands for `-f WORD`, after a `-C` for each of `directories`. */
export function namesFile(word: string, directories: readonly string[] = []): boolean {
  const path = pathAfter(directories, word);
  return looksLikeFile(word) && existsSync(path) && !statSync(path).isDirectory();
}

/** Where perch was before the first `-C`. A command line may be read again afterwards, and must mean the same. */
let startedIn: string | undefined;

export function pathAfter(directories: readonly string[], path: string): string {
  return resolve(startedIn ?? "", ...directories, path);
}

/** Follows each `-C`, from the one before it. */
export function enterDirectories(directories: readonly string[]): void {
  if (directories.length > 0) process.chdir((startedIn ??= process.cwd()));
  for (const directory of directories) {
    try {
      process.chdir(directory);
    } catch (error) {
      const { code } = error as NodeJS.ErrnoException;
      const reasons: Partial<Record<string, string>> = {
        ENOENT: "it does not exist",
        ENOTDIR: "it is not a directory",
      };
      const reason = reasons[code ?? ""] ?? (code === "EACCES" ? "permission denied" : code);
      throw new UsageError(`-C cannot change to "${directory}": ${reason}`, undefined, "file_not_found");
    }
    process.env.PWD = process.cwd();
  }
}

export function looksLikeFile(word: string): boolean {
  return /[\\/]/.test(word) || word.endsWith(".perch");
}
