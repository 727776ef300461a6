import * as v from "valibot";
import { narrowPolicy, parseRequest, prepareRun, type RunPool, type ServedFile } from "../serve/mod.ts";
import type { ExecEvent } from "./api.ts";
import type { Exchange } from "./http.ts";

/** Of the response's text. It also bounds what is held for a client that reads slowly. */
const LARGEST_OUTPUT = 4 * 1024 * 1024;

/** Runs a command, and answers with one JSON event a line for as long as it runs. */
export async function exec(served: ServedFile, pool: RunPool, { body, response, closed }: Exchange): Promise<void> {
  const list = v.nullish(v.array(v.string()));
  const args = v.nullish(v.record(v.string(), v.unknown()), {});
  // A misspelt list must not be dropped, or the run would be wider than the client asked for.
  const request = parseRequest(
    v.strictObject({ command: v.string(), args, env_only: list, allow_bin: list, allow_host: list }),
    body,
  );
  const flags = narrowPolicy(served.policy, {
    env: request.env_only ?? undefined,
    allowBin: request.allow_bin ?? undefined,
    allowHost: request.allow_host ?? undefined,
  });
  const run = prepareRun(served, request.command, request.args, flags);

  let sent = 0;
  const emit = (event: ExecEvent): void => {
    const line = `${JSON.stringify(event)}\n`;
    sent += line.length;
    if (!closed.aborted) response.write(line);
  };
  const onLine = (line: ExecEvent): void => {
    if (sent > LARGEST_OUTPUT) return;
    emit(line);
    if (sent > LARGEST_OUTPUT) emit({ kind: "err", msg: "[output truncated at 4 MiB; the run goes on]" });
  };
  response.writeHead(200, { "Content-Type": "application/x-ndjson; charset=utf-8" });
  emit({ kind: "status", msg: "started" });
  await pool.run(closed, async (interrupts) => {
    const { status, ms, error } = await run({ ...interrupts, onLine });
    if (error) emit({ kind: "err", msg: error.text.trimEnd() });
    emit({ kind: "status", msg: status === 0 ? "ok" : "error", code: status, ms: Math.round(ms) });
    response.end();
  });
}
