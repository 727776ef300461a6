import type { Readable } from "node:stream";
import type { Channel } from "../output.ts";

const QUIET_MS = 40;
/** More than a pipe can hold, so what comes after it was written after the program had ended. */
const MOST_BUFFERED_BYTES = 2 ** 20;

export interface Relay {
  /** Call it when the program has ended. It waits for the rest of the output, and throws what the channel threw. */
  finish(): Promise<void>;
  stop(): void;
  isOpen(): boolean;
}

/** Copies a program's output to a channel, no faster than the channel takes it. */
export function relay(source: Readable, channel: Channel): Relay {
  let failure: { readonly error: unknown } | undefined;
  let bytes = 0;
  let waits = 0;
  const closed = new Promise<true>((resolve) => source.once("close", () => resolve(true)));
  source.on("error", () => source.destroy());
  source.on("data", (chunk: Uint8Array) => {
    try {
      bytes += chunk.length;
      const drained = channel.write(chunk);
      if (!drained) return;
      waits += 1;
      source.pause();
      void drained.then(() => source.resume());
    } catch (error) {
      failure = { error };
      source.destroy();
    }
  });

  const closesSoon = (): Promise<boolean> =>
    new Promise((resolve) => {
      // Timers run before pending input is read, so wait for the rest of this turn of the event loop.
      const timer = setTimeout(() => setImmediate(resolve, false), QUIET_MS);
      void closed.then(() => (clearTimeout(timer), resolve(true)));
    });

  /** A background process may hold the pipe for ever, and must not hold up the run. */
  async function drainBuffered(): Promise<void> {
    const limit = bytes + MOST_BUFFERED_BYTES;
    for (let isBehind = true; isBehind && bytes < limit;) {
      const [wasPaused, waitsBefore] = [source.isPaused(), waits];
      if (await closesSoon()) return;
      isBehind = wasPaused || waits > waitsBefore;
    }
  }

  return {
    async finish() {
      await (channel.isCapture ? closed : drainBuffered());
      if (failure) throw failure.error;
    },
    stop: () => void source.destroy(),
    isOpen: () => !source.destroyed,
  };
}
