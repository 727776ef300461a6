import { chmodSync, readdirSync, rmSync } from "node:fs";
import { join } from "node:path";

function unlock(directory: string): void {
  chmodSync(directory, 0o700);
  for (const entry of readdirSync(directory, { withFileTypes: true })) {
    if (entry.isDirectory()) unlock(join(directory, entry.name));
  }
}

/** The second way is for directories that a program has made read-only. */
const REMOVALS: readonly ((directory: string) => void)[] = [
  (directory) => rmSync(directory, { recursive: true, force: true }),
  (directory) => {
    unlock(directory);
    rmSync(directory, { recursive: true, force: true, maxRetries: 3 });
  },
];

/** Removes a directory, and says whether it is gone. */
export function removeDirectory(directory: string): boolean {
  return REMOVALS.some((remove) => {
    try {
      remove(directory);
      return true;
    } catch {
      return false;
    }
  });
}
