import { renameSync } from "node:fs";
import { errorCode } from "../../errors.ts";

const HELD_OPEN: ReadonlySet<string | undefined> = new Set(["EPERM", "EACCES", "EBUSY"]);
/** About five seconds in all. */
const PAUSES_MS = [10, 20, 40, 80, 160, 320, 640, 1280, 2560];

/** Renames, and tries again on Windows, which refuses while a program such as a virus scanner has either file open. */
export function renamePatiently(from: string, to: string): void {
  for (const pause of process.platform === "win32" ? PAUSES_MS : []) {
    try {
      return renameSync(from, to);
    } catch (error) {
      if (!HELD_OPEN.has(errorCode(error))) throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, pause);
    }
  }
  renameSync(from, to);
}
