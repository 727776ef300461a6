import * as v from "valibot";
import {
  namedValues,
  narrowPolicy,
  type OutputLine,
  parseRequest,
  type PoolInterrupts,
  prepareRun,
  type RunHandlers,
  type RunPool,
  type ServedFile,
} from "../serve/mod.ts";
import type { ExecEvent } from "./api.ts";
import type { Exchange } from "./http.ts";

/** The most output that is sent. It also bounds what is held for a client that reads slowly. */
const LARGEST_OUTPUT = 4 * 1024 * 1024;

interface EventSink {
  /** Sends one of perch's own events, which are never dropped. */
  emit(event: ExecEvent): void;
  output(line: OutputLine): void;
  readonly confirm?: RunHandlers["confirm"];
}

/** Checks a request to run a command, and gives the function that runs it. */
export function prepareExec(
  served: ServedFile,
  body: unknown,
): (sink: EventSink, interrupts: PoolInterrupts) => Promise<void> {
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
  return async (sink, interrupts) => {
    let isErrorLineOpen = false;
    function onLine(line: OutputLine): void {
      if (line.kind === "err") isErrorLineOpen = line.partial === true;
      sink.output(line);
    }
    sink.emit({ kind: "status", msg: "started" });
    const { status, ms, error } = await run({ ...interrupts, onLine, confirm: sink.confirm });
    if (error && isErrorLineOpen) sink.output({ kind: "err", msg: "" });
    for (const msg of error?.text.trimEnd().split("\n") ?? []) sink.emit({ kind: "err", msg });
    sink.emit({ kind: "status", msg: status === 0 ? "ok" : "error", code: status, ms: Math.round(ms) });
  };
}

function cappedLines(write: (line: string) => void): EventSink {
  let room = LARGEST_OUTPUT;
  let isErrorLineOpen = false;
  function emit(event: ExecEvent): void {
    const line = `${JSON.stringify(event)}\n`;
    room -= Buffer.byteLength(line);
    if (event.kind === "err") isErrorLineOpen = event.partial === true;
    write(line);
  }
  function output(line: OutputLine): void {
    if (room <= 0) return;
    emit({ ...line, msg: line.msg.slice(0, room) });
    if (room > 0) return;
    if (isErrorLineOpen) emit({ kind: "err", msg: "" });
    emit({ kind: "err", msg: "[output truncated at 4 MiB; the run goes on]" });
  }
  return { emit, output };
}

/** Runs a command, and answers with one JSON event a line for as long as it runs. */
export async function exec(served: ServedFile, pool: RunPool, { body, response, closed }: Exchange): Promise<void> {
  const run = prepareExec(served, body);
  const sink = cappedLines((line) => closed.aborted || response.write(line));
  response.writeHead(200, { "Content-Type": "application/x-ndjson; charset=utf-8" });
  await pool.run(closed, async (interrupts) => {
    await run(sink, interrupts);
    response.end();
  });
}
