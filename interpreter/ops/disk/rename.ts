import { renameSync } from "node:fs";
import { errorCode } from "../../errors.ts";

const HELD_OPEN: ReadonlySet<string | undefined> = new Set(["EPERM", "EACCES", "EBUSY"]);
/** About five seconds in all. */
const PAUSES_MS = [10, 20, 40, 80, 160, 320, 640, 1280, 2560];

/** Windows refuses while any program has either file open, as a virus scanner or an indexer does for a moment. */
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
