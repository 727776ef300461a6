// How permission bits pass from what is read to what is written.
import { chmodSync, type Stats, statSync } from "node:fs";
import { PERMISSION_BITS } from "./stat.ts";

/** `mode` without any right for the group, or for others, where `source` does not let them read. */
export function asPrivateAs(mode: number, source: number | undefined): number {
  if (source === undefined) return mode & PERMISSION_BITS;
  return mode & (0o700 | (source & 0o040 ? 0o070 : 0) | (source & 0o004 ? 0o007 : 0));
}

/** The bits that all of these have, which say who may read an archive of them. */
export function commonMode(all: readonly { readonly mode: number }[]): number {
  return all.reduce((common, { mode }) => common & mode, PERMISSION_BITS);
}

/**
 * Takes all rights to a file or directory from the group, or from others, if the mode `source` does not let them read.
 */
export function makeAsPrivateAs(path: string, source: number): void {
  const { mode } = statSync(path);
  const narrowed = asPrivateAs(mode, source);
  if (narrowed !== (mode & PERMISSION_BITS)) chmodSync(path, narrowed | (mode & 0o7000));
}

/** An entry's mode in an archive. On Windows, the modes that Node reports would let everyone write and nobody enter. */
export function archivedMode(stats: Stats): number {
  if (process.platform !== "win32") return stats.mode;
  const bits = stats.isFile() ? stats.mode & 0o644 : 0o755;
  return (stats.mode & ~PERMISSION_BITS) | bits;
}
