import { rmSync, symlinkSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { draftPath, refuseDirectory } from "./atomic.ts";
import { renamePatiently } from "./rename.ts";
import { statOf } from "./stat.ts";

/** Makes a link in place of any file or link, with no moment at which nothing is there. */
export function placeLink(target: string, path: string): void {
  const old = statOf(path, { onLink: true });
  refuseDirectory(path, old);
  // Windows has two kinds of link.
  const type = process.platform === "win32" && statOf(resolve(dirname(path), target))?.isDirectory() ? "dir" : "file";
  if (!old) return symlinkSync(target, path, type);
  const draft = draftPath(path);
  try {
    symlinkSync(target, draft, type);
    renamePatiently(draft, path);
  } finally {
    rmSync(draft, { force: true });
  }
}
