import { runCommand, type RunOptions } from "../../interpreter/mod.ts";
import type { PolicyFlags } from "../../language/mod.ts";
import { PLAIN, renderFrame } from "../output/mod.ts";
import { serverRedactor } from "./describe.ts";
import { createLineWriter, type LineWriter } from "./line_writer.ts";
import { publicCommand, wordsOf } from "./request.ts";
import type { ServedFile } from "./served_file.ts";

/** A message can quote any value, such as all that a program printed. */
const LONGEST_MESSAGE = 16 * 1024;

export interface OutputLine {
  readonly kind: "out" | "err";
  readonly msg: string;
  /** The line has not ended: the next one of its kind continues it. */
  readonly partial?: true;
}

export interface Outcome {
  readonly status: number;
  readonly ms: number;
  /** The error that nothing handled, as the command line would show it. */
  readonly error?: { readonly kind: string; readonly text: string };
}

export interface RunHandlers {
  /** Aborting ends the run and its processes. */
  readonly signal: AbortSignal;
  readonly force?: AbortSignal;
  readonly confirm?: RunOptions["confirm"];
  onLine(line: OutputLine): void;
}

/**
 * Checks a request, throwing a `RequestError` or a `LoadError`, and gives the function that runs it. The run has empty
 * input, streams of its own and a copy of the environment, and cannot reach a private command, a test or the `catch`.
 */
export function prepareRun(
  served: ServedFile,
  name: string,
  args: Readonly<Record<string, unknown>>,
  flags: PolicyFlags = served.policy,
): (handlers: RunHandlers) => Promise<Outcome> {
  const program = served.program();
  const { cwd } = served.find();
  const words = wordsOf(publicCommand(program, name), args);
  return async (handlers) => {
    const writer = (kind: OutputLine["kind"]): LineWriter =>
      createLineWriter((msg, partial) => handlers.onLine(partial ? { kind, msg, partial } : { kind, msg }));
    const [out, err] = [writer("out"), writer("err")];
    const { status, ms, error } = await runCommand(program, name, words, {
      cwd,
      env: { ...process.env },
      streams: { stdout: out.stream, stderr: err.stream },
      flags,
      noCatch: true,
      signal: handlers.signal,
      force: handlers.force,
      confirm: handlers.confirm,
    });
    out.finish();
    err.finish();
    if (!error) return { status, ms };
    const { kind, help } = error;
    const message = error.message.slice(0, LONGEST_MESSAGE) + (error.message.length > LONGEST_MESSAGE ? "…" : "");
    const span = error.span && serverRedactor(program, undefined)(error.span);
    return {
      status,
      ms,
      error: { kind, text: renderFrame({ severity: "error", code: kind, message, help, span }, PLAIN) },
    };
  };
}
