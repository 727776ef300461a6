import { wasi } from "@bjorn3/browser_wasi_shim";
import type { BigIntStats } from "node:fs";
import { systemError } from "./errno.ts";

export const ALL_RIGHTS = (1n << 30n) - 1n;

export function fileType(stats: BigIntStats): number {
  if (stats.isFile()) return wasi.FILETYPE_REGULAR_FILE;
  if (stats.isDirectory()) return wasi.FILETYPE_DIRECTORY;
  return stats.isSymbolicLink() ? wasi.FILETYPE_SYMBOLIC_LINK : wasi.FILETYPE_UNKNOWN;
}

/** The shim's own record puts the three times at wrong offsets, where they also overwrite the size. */
export function filestat(type: number, stats?: BigIntStats): { ret: number; filestat: wasi.Filestat } {
  const record = new wasi.Filestat(0n, type, 0n);
  const { dev, ino, nlink, size, atimeNs, mtimeNs, ctimeNs } = stats ?? {};
  const fields = [dev, ino, BigInt(type), nlink, size, atimeNs, mtimeNs, ctimeNs];
  record.write_bytes = (view, at) =>
    fields.forEach((value, index) => view.setBigUint64(at + index * 8, value ?? 0n, true));
  return { ret: wasi.ERRNO_SUCCESS, filestat: record };
}

export function fdstat(type: number, flags: number, rights: bigint): { ret: number; fdstat: wasi.Fdstat } {
  const record = new wasi.Fdstat(type, flags);
  record.fs_rights_base = rights;
  // A C library asks for no right that the directory does not pass on, and would then take a refused write for a read.
  record.fs_rights_inherited = type === wasi.FILETYPE_DIRECTORY ? ALL_RIGHTS : 0n;
  return { ret: wasi.ERRNO_SUCCESS, fdstat: record };
}

/** The access and modification times, in seconds, that a `…_set_times` call asks for. */
export function newTimes(old: BigIntStats, accessed: bigint, modified: bigint, flags: number): [number, number] {
  function pick(given: bigint, kept: bigint, givenFlag: number, nowFlag: number): number {
    if (flags & givenFlag && flags & nowFlag) throw systemError("EINVAL");
    return flags & nowFlag ? Date.now() / 1e3 : Number(flags & givenFlag ? given : kept) / 1e9;
  }
  return [
    pick(accessed, old.atimeNs, wasi.FSTFLAGS_ATIM, wasi.FSTFLAGS_ATIM_NOW),
    pick(modified, old.mtimeNs, wasi.FSTFLAGS_MTIM, wasi.FSTFLAGS_MTIM_NOW),
  ];
}
