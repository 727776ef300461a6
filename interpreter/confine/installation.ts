// What of the disk a program needs in order to start. A guess that is too small fails loudly and one that is too
// large leaks, so a folder is taken only where it plainly holds a program's own files.
import { closeSync, existsSync, openSync, readSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { realPath } from "../real_path.ts";
import { isBeneath } from "./mechanism.ts";
import { SYSTEM_DIRECTORIES } from "./system_paths.ts";

const PROGRAM_FOLDERS = ["bin", "sbin", "shims", ".bin"];
const SHEBANG_BYTES = 256;

/** `personal` are directories that no installation may hold, such as the home directory and the project. */
function installationOf(file: string, personal: readonly string[]): string {
  const packages = /^.*?\/node_modules(?=\/)/.exec(file)?.[0];
  const folder = dirname(file);
  const prefix = dirname(folder);
  const isProgramFolder = PROGRAM_FOLDERS.includes(basename(folder));
  const isPrefix =
    isProgramFolder &&
    basename(prefix) !== ".local" &&
    ["lib", "libexec"].some((name) => existsSync(join(prefix, name)));
  const candidates = [packages, isPrefix && prefix, isProgramFolder && folder].filter(
    (path) => typeof path === "string",
  );
  return candidates.find((path) => !personal.some((directory) => isBeneath(path, directory))) ?? file;
}

/** The interpreter that a script's first line names, directly or through `env`. */
function interpreterOf(file: string): string | undefined {
  const start = Buffer.alloc(SHEBANG_BYTES);
  try {
    const fd = openSync(file, "r");
    readSync(fd, start);
    closeSync(fd);
  } catch {
    // A program may be executable and yet not readable, and is then no script.
  }
  return /^#![ \t]*(?:\S*\/env[ \t]+(?:-\S+[ \t]+)*)?([^\s\0]+)/.exec(start.toString())?.[1];
}

const isInSystem = (file: string): boolean => SYSTEM_DIRECTORIES.some((root) => isBeneath(root, file));

/** The paths beyond the system's that must be readable for these programs, their links and their interpreters. */
export function installations(
  names: readonly string[],
  find: (name: string) => string | undefined,
  personal: readonly string[],
): string[] {
  const files = new Set([...new Set(names)].flatMap((name) => find(name) ?? []));
  for (const file of files) {
    const interpreter = interpreterOf(file);
    files.add(realPath("/", file)).add((interpreter && find(interpreter)) || file);
  }
  return [...files].filter((file) => !isInSystem(file)).map((file) => installationOf(file, personal));
}
