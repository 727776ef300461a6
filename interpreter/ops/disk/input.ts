import { once } from "node:events";

/**
 * Up to `size` bytes of the process's standard input, and none at its end. It goes through the stream because a read
 * of the descriptor cannot be given up, and would keep the process alive after a timeout.
 */
export async function readStandardInput(size: number, signal: AbortSignal): Promise<Uint8Array> {
  const input = process.stdin;
  if (input.readableEnded || signal.aborted) return new Uint8Array();
  const done = new AbortController();
  const arrived = new Promise<Uint8Array>((resolve) => {
    const take = (chunk: Buffer): void => {
      input.pause();
      if (chunk.length > size) input.unshift(chunk.subarray(size));
      resolve(new Uint8Array(chunk.subarray(0, size)));
    };
    input.once("data", take).resume();
    done.signal.addEventListener("abort", () => input.off("data", take).pause());
  });
  const ends = [once(input, "end", { signal: done.signal }), once(signal, "abort", { signal: done.signal })];
  const nothing = (): Uint8Array => new Uint8Array();
  try {
    return await Promise.race([arrived, ...ends.map((end) => end.then(nothing, nothing))]);
  } finally {
    done.abort();
  }
}
