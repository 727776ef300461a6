import { Writable } from "node:stream";

/** A longer line goes out in parts. */
const LONGEST_PART = 1024 * 1024;
/** An unfinished line, such as a row of dots, goes out after this long. */
const PATIENCE_MS = 150;

export interface LineWriter {
  readonly stream: Writable;
  /** Hands over what is still held. */
  finish(): void;
}

/** Turns bytes into lines without their ends. A `partial` one is continued by the next. */
export function createLineWriter(emit: (text: string, partial: boolean) => void): LineWriter {
  const decoder = new TextDecoder();
  let held = "";
  let timer: NodeJS.Timeout | undefined;
  const flush = (): void => {
    clearTimeout(timer);
    timer = undefined;
    if (held !== "") emit(held, true);
    held = "";
  };
  const stream = new Writable({
    write(chunk: Uint8Array, _encoding, done) {
      const lines = (held + decoder.decode(chunk, { stream: true })).split(/\r?\n/);
      held = lines.pop() ?? "";
      for (const line of lines) emit(line, false);
      if (held.length > LONGEST_PART) flush();
      else if (held !== "") timer ??= setTimeout(flush, PATIENCE_MS);
      done();
    },
  });
  return {
    stream,
    finish() {
      held += decoder.decode();
      flush();
    },
  };
}
