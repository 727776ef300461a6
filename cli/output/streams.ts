import { resolve } from "node:path";
import { CLOSED_PIPE_STATUS, errorCode, writeAll, writeAtomic } from "../../interpreter/mod.ts";

/** `process.stdout` would take several milliseconds to set up, and make the descriptor non-blocking for programs too. */
function writeOrQuit(descriptor: 1 | 2, text: string | Buffer): void {
  try {
    writeAll(descriptor, Buffer.from(text));
  } catch (error) {
    if (errorCode(error) === "EPIPE") process.exit(CLOSED_PIPE_STATUS);
    throw writeFailure(descriptor === 1 ? "standard output" : "standard error", error);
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

/** A failed write in the user's terms: the name that they gave, and the system's reason. */
export function writeFailure(name: string, error: unknown): Error {
  const reason = (error as Error).message.replace(/^\w+: |, \w+( '.*)?$/gs, "");
  return new Error(`cannot write ${name}: ${reason}`, { cause: error });
}

/** Writes to the file that a flag names, whole or not at all, or else to standard output. */
export function writeOutput(
  output: string | undefined,
  content: string | Buffer,
  options: { mode?: number; sourceMode?: number } = {},
): void {
  if (output === undefined || output === "-") return writeOrQuit(1, content);
  try {
    writeAtomic(resolve(output), content, options);
  } catch (error) {
    throw writeFailure(output, error);
  }
}
