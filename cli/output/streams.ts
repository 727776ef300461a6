import { lstatSync, mkdirSync, writeFileSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { CLOSED_PIPE_STATUS, errorCode, writeAll, writeAtomic } from "../../interpreter/mod.ts";

/** `process.stdout` would take several milliseconds to set up, and make the descriptor non-blocking for programs too. */
function writeOrQuit(descriptor: number, text: string): void {
  try {
    writeAll(descriptor, Buffer.from(text));
  } catch (error) {
    if (errorCode(error) === "EPIPE") process.exit(CLOSED_PIPE_STATUS);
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
  try {
    mkdirSync(dirname(output), { recursive: true });
    // A device, a pipe or a link must be written through, not replaced.
    if (lstatSync(output, { throwIfNoEntry: false })?.isFile() === false) writeFileSync(output, text);
    else writeAtomic(resolve(output), Buffer.from(text));
  } catch (error) {
    const reason = (error as Error).message.replace(/^\w+: |, \w+( '.*)?$/gs, "");
    throw new Error(`cannot write ${output}: ${reason}`, { cause: error });
  }
}
