import { lstatSync, mkdirSync, renameSync, rmSync, writeFileSync, writeSync } from "node:fs";
import { dirname } from "node:path";

/** What a shell reports for a program that SIGPIPE ended. */
export const CLOSED_PIPE_STATUS = 141;

function codeOf(error: unknown): unknown {
  return error instanceof Error && "code" in error ? error.code : undefined;
}

/**
 * Writes all of `data` before it returns, so that it keeps its order with what child processes print. It also spares
 * a run the several milliseconds that `process.stdout` takes to set up.
 */
export function writeAll(descriptor: number, data: string | Uint8Array): void {
  const bytes = typeof data === "string" ? Buffer.from(data) : data;
  for (let done = 0; done < bytes.length;) {
    try {
      done += writeSync(descriptor, bytes, done);
    } catch (error) {
      if (codeOf(error) !== "EAGAIN") throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1);
    }
  }
}

function writeOrQuit(descriptor: number, text: string): void {
  try {
    writeAll(descriptor, text);
  } catch (error) {
    if (codeOf(error) === "EPIPE") process.exit(CLOSED_PIPE_STATUS);
    throw error;
  }
}

/** Writes to standard output, adding no line end. A closed pipe ends perch quietly. */
export function print(text: string): void {
  writeOrQuit(1, text);
}

/** Writes to standard error, adding no line end. */
export function printError(text: string): void {
  writeOrQuit(2, text);
}

/** Writes a report to the file that `-o` names, whole or not at all, or else to standard output. */
export function writeOutput(output: string | undefined, text: string): void {
  if (output === undefined || output === "-") return print(text);
  // A device, a pipe or a link must be written through, not replaced.
  if (lstatSync(output, { throwIfNoEntry: false })?.isFile() === false) return writeFileSync(output, text);
  mkdirSync(dirname(output), { recursive: true });
  const partial = `${output}.${process.pid}.partial`;
  try {
    writeFileSync(partial, text, { flag: "wx" });
    renameSync(partial, output);
  } finally {
    rmSync(partial, { force: true });
  }
}
