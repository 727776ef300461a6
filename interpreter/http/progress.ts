import type { Output } from "../handler.ts";
import type { HttpResponse } from "./response.ts";

const CLEAR_LINE = "\r\x1b[K";
const REDRAW_MS = 250;

function mebibytes(bytes: number): string {
  return (bytes / 1024 / 1024).toFixed(1);
}

function progressLine(received: number, size: number | undefined): string {
  if (!size) return `downloading: ${mebibytes(received)} MiB`;
  return `downloading: ${mebibytes(received)} of ${mebibytes(size)} MiB (${Math.floor((received / size) * 100)}%)`;
}

/** Passes a body on. On a terminal, a download that takes a while shows one line, which is wiped at the end. */
export async function* withProgress(
  { body, size }: Pick<HttpResponse, "body" | "size">,
  output: Output,
): AsyncGenerator<Buffer> {
  if (!output.isTerminal) return yield* body;
  let [received, isShown] = [0, false];
  const timer = setInterval(() => {
    isShown = true;
    void output.write(CLEAR_LINE + progressLine(received, size));
  }, REDRAW_MS);
  try {
    for await (const chunk of body) {
      received += chunk.length;
      yield chunk;
    }
  } finally {
    clearInterval(timer);
    if (isShown) await output.write(CLEAR_LINE);
  }
}
