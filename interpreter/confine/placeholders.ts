// Only what exists can be granted, so a missing write root is made for the programs that may write it. While it is
// there, perch's own ops would take it for real: `exists` is true, and a directory is in the way of `write_file`.
import { existsSync, rmdirSync, rmSync, statSync, writeFileSync } from "node:fs";
import { dirname, extname } from "node:path";
import { makeDirectory } from "../ops/disk/mod.ts";

interface Placeholder {
  users: number;
  removeIfUnused(): void;
}

/** For the whole process, since `parallel` branches and a server's runs share roots. */
const placeholders = new Map<string, Placeholder>();

/** `notes.txt` does, while `.cache`, `conf.d` and `v1.2` do not. */
export function looksLikeFile(path: string): boolean {
  return /^\.(?!d$)[a-z]/i.test(extname(path));
}

function create(path: string, isFile: boolean): Placeholder {
  const made = makeDirectory(isFile ? dirname(path) : path);
  if (isFile) writeFileSync(path, "", { flag: "wx" });
  const { mtimeMs } = statSync(path);
  return {
    users: 0,
    removeIfUnused() {
      const now = statSync(path);
      if (isFile && now.size === 0 && now.mtimeMs === mtimeMs) rmSync(path);
      for (const directory of made.toReversed()) rmdirSync(directory);
    },
  };
}

/** Returns `undefined` where the file system raises an error. */
function attempt<T>(change: () => T): T | undefined {
  try {
    return change();
  } catch {
    return undefined;
  }
}

/**
 * Creates the root if it is missing, and returns a function that releases it. Once every holder has released it, it is
 * removed again unless something was written to it.
 */
export function holdRoot(path: string, isFile: () => boolean): (() => void) | undefined {
  const placeholder = existsSync(path) ? placeholders.get(path) : attempt(() => create(path, isFile()));
  if (!placeholder) return undefined;
  placeholders.set(path, placeholder);
  placeholder.users += 1;
  let isHeld = true;
  return () => {
    if (isHeld && --placeholder.users === 0) {
      placeholders.delete(path);
      attempt(() => placeholder.removeIfUnused());
    }
    isHeld = false;
  };
}
