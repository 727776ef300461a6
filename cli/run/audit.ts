import { endsInMidLine, type Observer, type RunResult, sleepSync } from "../../interpreter/mod.ts";
import type { PerchError } from "../../language/mod.ts";
import { jsonText } from "../output/mod.ts";
import type { Log, LogKind } from "./logs.ts";

export const AUDIT: LogKind = { flag: "--audit", appends: true, mark: '{"event":"' };

function ending(ms: number, ok: boolean, error: PerchError | undefined) {
  return { dur_ms: Math.round(ms), ok, error: error?.message, error_kind: error?.kind };
}

/**
 * Whether a kill or a full disk has cut the last event short. Another run's write looks like that only for an instant.
 */
function isTorn(log: string): boolean {
  try {
    if (!endsInMidLine(log)) return false;
    sleepSync(50);
    return endsInMidLine(log);
  } catch {
    // A log may be kept unreadable to those who write it.
    return false;
  }
}

/** Each event is one appending write, so runs that share a log never mix their lines. */
export function createAudit(target: string, { write }: Log): Observer & { finish(result: RunResult): void } {
  if (target !== "-" && isTorn(target)) write("\n");
  let cmd = "";
  const record = (event: string, fields: object) =>
    write(`${jsonText({ event, ts: new Date().toISOString(), cmd, pid: process.pid, ...fields })}\n`);
  return {
    begin(command, words) {
      cmd = command;
      record("session_start", { cli_args: words });
    },
    end({ kind, name, args, capture }, { ms, error, skipped }) {
      if (kind !== "op") return;
      record("op", { kind: name, args, capture, ...ending(ms, !error, error), skipped: skipped || undefined });
    },
    contact: ({ host, port, refusal }) =>
      record("proxy", { host, port, ok: !refusal, error: refusal?.message, error_kind: refusal?.kind }),
    finish: ({ ms, status, error }) => record("session_end", { ...ending(ms, status === 0, error), status }),
  };
}
