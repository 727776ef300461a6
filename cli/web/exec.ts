import * as v from "valibot";
import {
  namedValues,
  narrowPolicy,
  type OutputLine,
  parseRequest,
  prepareRun,
  type RunPool,
  type ServedFile,
} from "../serve/mod.ts";
import type { ExecEvent } from "./api.ts";
import type { Exchange } from "./http.ts";

/** Of the response's text. It also bounds what is held for a client that reads slowly. */
const LARGEST_OUTPUT = 4 * 1024 * 1024;

function createEventWriter(write: (line: string) => void) {
  let room = LARGEST_OUTPUT;
  let isErrorLineOpen = false;
  function emit(event: ExecEvent): void {
    const line = `${JSON.stringify(event)}\n`;
    room -= Buffer.byteLength(line);
    if (event.kind === "err") isErrorLineOpen = event.partial === true;
    write(line);
  }
  /** perch's own words, which start on a line of their own and are never dropped. */
  function note(text: string): void {
    if (isErrorLineOpen) emit({ kind: "err", msg: "" });
    for (const msg of text.split("\n")) emit({ kind: "err", msg });
  }
  function output(line: OutputLine): void {
    if (room <= 0) return;
    emit({ ...line, msg: line.msg.slice(0, room) });
    if (room <= 0) note("[output truncated at 4 MiB; the run goes on]");
  }
  return { emit, note, output };
}

/** Runs a command, and answers with one JSON event a line for as long as it runs. */
export async function exec(served: ServedFile, pool: RunPool, { body, response, closed }: Exchange): Promise<void> {
  const list = v.nullish(v.array(v.string()));
  // A misspelt list must not be dropped, or the run would be wider than the client asked for.
  const request = parseRequest(
    v.strictObject({ command: v.string(), args: namedValues(), env_only: list, allow_bin: list, allow_host: list }),
    body,
  );
  const flags = narrowPolicy(served.policy, {
    env: request.env_only ?? undefined,
    allowBin: request.allow_bin ?? undefined,
    allowHost: request.allow_host ?? undefined,
  });
  const run = prepareRun(served, request.command, request.args, flags);

  const events = createEventWriter((line) => closed.aborted || response.write(line));
  response.writeHead(200, { "Content-Type": "application/x-ndjson; charset=utf-8" });
  events.emit({ kind: "status", msg: "started" });
  await pool.run(closed, async (interrupts) => {
    const { status, ms, error } = await run({ ...interrupts, onLine: events.output });
    if (error) events.note(error.text.trimEnd());
    events.emit({ kind: "status", msg: status === 0 ? "ok" : "error", code: status, ms: Math.round(ms) });
    response.end();
  });
}
