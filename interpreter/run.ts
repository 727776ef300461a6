import { PerchError, type Program } from "../language/mod.ts";
import type { RunOptions, RunResult, Session } from "./options.ts";

/** Runs a public command, or else the file's `catch`, with the words that follow its name. It never rejects. */
export function runCommand(
  _program: Program,
  _name: string,
  _words: readonly string[],
  _options: RunOptions,
): Promise<RunResult> {
  throw new PerchError("unclassified", "running is not supported yet");
}

/** Starts a session, for a REPL. */
export function createSession(_program: Program, _options: RunOptions): Session {
  throw new PerchError("unclassified", "sessions are not supported yet");
}
