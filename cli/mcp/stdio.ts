import { serveStdio, StdioServerTransport } from "@modelcontextprotocol/server/stdio";
import { PassThrough } from "node:stream";
import { setImmediate as nextTurn } from "node:timers/promises";
import type { SignalWatch } from "../frame/mod.ts";
import { escapeText, printError } from "../output/mod.ts";
import { createRunPool, type ServedFile } from "../serve/mod.ts";
import { createServer } from "./server.ts";

/**
 * The end of input is a disconnect, or a script that has sent its last request and waits for the answers. Calls get
 * this long to finish before they are cancelled.
 */
const GRACE_MS = 3000;

/** Serves until the client goes away or a signal comes. No run is left going when it returns. */
export async function serveOnStdio(served: ServedFile, { signal, force }: SignalWatch): Promise<void> {
  const pool = createRunPool(force.standard);
  // The SDK drops the calls in flight when its input ends, so it is given one that does not.
  const input = new PassThrough();
  process.stdin.pipe(input, { end: false });
  // The SDK adds listeners for each message that waits for a slow client, which Node would report as a leak.
  process.stdout.setMaxListeners(0);
  const connection = serveStdio(() => createServer(served, pool), {
    transport: new StdioServerTransport(input, process.stdout),
    onerror: (error) => printError(`perch-mcp: ${escapeText(error.message)}\n`),
  });
  const interrupted = new Promise<void>((resolve) => {
    signal.addEventListener("abort", () => resolve());
    process.stdout.on("error", () => resolve());
  });
  const inputEnded = new Promise<void>((resolve) => process.stdin.once("end", resolve).once("error", resolve));
  await Promise.race([interrupted, inputEnded]);
  // A last request may lack its line end, and the SDK takes a turn to hand a request over.
  input.write("\n");
  await nextTurn();
  const timer = setTimeout(() => void pool.stop(), GRACE_MS);
  await Promise.race([interrupted, pool.idle()]);
  clearTimeout(timer);
  await pool.stop();
  await nextTurn();
  await connection.close();
  process.stdin.destroy();
}
