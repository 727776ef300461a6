import { readSync } from "node:fs";
import { errorCode } from "../../interpreter/mod.ts";

/** Fills the start of `target` from standard input, and gives the count: 0 at the end of input. */
export function readInput(target: Uint8Array): number {
  for (;;) {
    try {
      return readSync(0, target);
    } catch (error) {
      if (errorCode(error) === "EOF") return 0;
      if (errorCode(error) !== "EAGAIN") throw error;
      // Another process that shares the descriptor has made it non-blocking, so wait and try again.
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 5);
    }
  }
}
