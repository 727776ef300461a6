// Input that perch itself gives to a program. A program need not read it all, so a closed pipe is no error.
import type { Readable, Writable } from "node:stream";

export function feed(input: Writable, bytes: Uint8Array): void {
  input.on("error", () => input.destroy()).end(bytes, () => input.destroy());
}

/** Joins both outputs of a program, where the system gives no pipe that the two could share. */
export function merge(outputs: readonly Readable[], input: Writable): void {
  let open = outputs.length;
  const stop = (): void => outputs.forEach((output) => output.destroy());
  input.on("error", stop).on("close", stop);
  for (const output of outputs) {
    output.pipe(input, { end: false });
    output.on("error", stop).once("close", () => --open === 0 && input.end());
  }
}
