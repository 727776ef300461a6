// An ordinary write to a named pipe blocks until a reader takes it, and no timeout or signal could end that wait.
import { closeSync, constants, openSync, writeSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { errorCode } from "../../errors.ts";
import { statOf } from "./stat.ts";

const LONGEST_PAUSE_MS = 50;

export function isNamedPipe(path: string): boolean {
  return statOf(path)?.isFIFO() ?? false;
}

/** Tries again for as long as the call fails with the code that stands for "not yet". */
async function whenReady(call: () => number, notYet: string, signal: AbortSignal | undefined): Promise<number> {
  for (let pause = 1; ; pause = Math.min(pause * 2, LONGEST_PAUSE_MS)) {
    try {
      return call();
    } catch (error) {
      if (errorCode(error) !== notYet) throw error;
    }
    await sleep(pause, undefined, { signal });
  }
}

/** Waits for a reader, and gives it all of the source. */
export async function feedPipe(
  path: string,
  source: Iterable<Uint8Array> | AsyncIterable<Uint8Array>,
  signal: AbortSignal | undefined,
): Promise<void> {
  const fd = await whenReady(() => openSync(path, constants.O_WRONLY | constants.O_NONBLOCK), "ENXIO", signal);
  try {
    for await (const chunk of source) {
      for (let at = 0; at < chunk.length;) at += await whenReady(() => writeSync(fd, chunk, at), "EAGAIN", signal);
    }
  } finally {
    closeSync(fd);
  }
}
