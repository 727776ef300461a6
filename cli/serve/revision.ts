import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import type { Loaded } from "../../language/mod.ts";

function digestOf(paths: readonly string[]): string | undefined {
  const hash = createHash("sha256");
  try {
    for (const path of paths) if (path !== "-") hash.update(`\0${path}\0`).update(readFileSync(path));
  } catch {
    return undefined;
  }
  return hash.digest("hex");
}

/**
 * Gives a function that names the present text of a file and its imports. It is polled, so it parses them again only
 * after a change, or while one of them is missing or broken.
 */
export function trackRevision(load: () => Loaded): () => string {
  let paths: readonly string[] = [];
  let loadedWell: string | undefined;
  return () => {
    if (loadedWell !== undefined && digestOf(paths) === loadedWell) return loadedWell;
    const { program, fatal } = load();
    paths = program.files.map(({ path }) => path);
    const digest = digestOf(paths);
    loadedWell = fatal.length === 0 ? digest : undefined;
    return digest ?? "unreadable";
  };
}
