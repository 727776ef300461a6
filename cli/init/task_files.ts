import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { LIMITS } from "../../language/mod.ts";

const TASK_FILE = /^(?:\.?justfile|taskfile(?:\.dist)?\.ya?ml|(?:gnu)?makefile|package\.json)$/i;

function hasScripts(path: string): boolean {
  try {
    const manifest: unknown = JSON.parse(new TextDecoder().decode(readFileSync(path)));
    const scripts = typeof manifest === "object" && manifest && "scripts" in manifest ? manifest.scripts : undefined;
    return Object.keys(scripts ?? {}).length > 0;
  } catch {
    // What cannot be read cannot be imported either.
    return false;
  }
}

/** The files of other task runners in a directory, which `--import` can read. */
export function findTaskFiles(directory: string): string[] {
  return readdirSync(directory)
    .filter((name) => TASK_FILE.test(name))
    .sort()
    .map((name) => join(directory, name))
    .filter((path) => {
      const stats = statSync(path, { throwIfNoEntry: false });
      return stats?.isFile() && stats.size <= LIMITS.sourceBytes && (!path.endsWith(".json") || hasScripts(path));
    });
}
