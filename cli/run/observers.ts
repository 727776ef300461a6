import { openSync } from "node:fs";
import { errorCode, type Observer, writeAll } from "../../interpreter/mod.ts";
import { UsageError } from "../frame/mod.ts";
import {
  type Colors,
  durationText,
  escapeText,
  PLAIN,
  print,
  stderrColors,
  stdoutColors,
  stepText,
} from "../output/mod.ts";

export interface Log {
  readonly write: (text: string) => void;
  readonly colors: Colors;
}

/** A log that nobody reads any more must not cut a run short of its clean-up. */
function writer(descriptor: number): Log["write"] {
  return (text) => {
    try {
      writeAll(descriptor, Buffer.from(text));
    } catch (error) {
      if (errorCode(error) !== "EPIPE") throw error;
    }
  };
}

/** Opens a flag's file before anything runs. `true` is standard error, and `-` standard output. */
export function openLog(flag: string, target: string | true, mode: "w" | "a" = "w"): Log {
  if (target === true) return { write: writer(2), colors: stderrColors() };
  if (target === "-") return { write: writer(1), colors: stdoutColors() };
  try {
    return { write: writer(openSync(target, mode, 0o600)), colors: PLAIN };
  } catch (error) {
    throw new UsageError(`cannot write the file of ${flag}: ${(error as Error).message}`);
  }
}

export function dryRunPrinter(): Observer {
  return { start: (step) => print(`${"  ".repeat(step.depth)}${stepText(step)}\n`) };
}

export function tracer({ write, colors }: Log): Observer {
  return {
    start: (step) => write(`${"  ".repeat(step.depth)}${colors.blue("▸")} ${stepText(step)}\n`),
    end(step, { error, ms, skipped }) {
      const mark = skipped ? "-" : error ? colors.red("✗") : colors.green("✓");
      const reason = error ? ` ${error.kind}: ${escapeText(error.message)}` : "";
      const time = colors.dim(`(${skipped ? "skipped" : durationText(ms)})`);
      write(`${"  ".repeat(step.depth)}${mark} ${escapeText(step.name)} ${time}${reason}\n`);
    },
  };
}
