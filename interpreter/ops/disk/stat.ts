import { lstatSync, type Stats, statSync } from "node:fs";
import { isAbsolute, relative, sep } from "node:path";
import { errorCode } from "../../errors.ts";

/** Read, write and execute, without setuid, setgid and sticky. */
export const PERMISSION_BITS = 0o777;

/** Up to this size a file is read in one synchronous call. A larger one is streamed, so that it can be interrupted. */
const SMALL_FILE_BYTES = 4 * 1024 * 1024;

const NO_ENTRY: ReadonlySet<string | undefined> = new Set(["ENOTDIR", "ELOOP", "ENAMETOOLONG"]);

/** What is at a path, or `undefined` if nothing is. With `onLink`, a link in last place is not followed. */
export function statOf(path: string, options?: { readonly onLink?: boolean }): Stats | undefined {
  try {
    return (options?.onLink ? lstatSync : statSync)(path, { throwIfNoEntry: false });
  } catch (error) {
    if (NO_ENTRY.has(errorCode(error))) return undefined;
    throw error;
  }
}

export function isSmallFile(stats: Stats): boolean {
  return stats.isFile() && stats.size <= SMALL_FILE_BYTES;
}

/** Whether an absolute path is a directory or lies beneath it, as far as their spelling tells. */
export function isInside(directory: string, path: string): boolean {
  const way = relative(directory, path);
  return way !== ".." && !way.startsWith(`..${sep}`) && !isAbsolute(way);
}
