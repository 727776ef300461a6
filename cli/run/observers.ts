import type { Observer } from "../../interpreter/mod.ts";
import { durationText, escapeText, print, stepText } from "../output/mod.ts";
import type { Log, LogKind } from "./logs.ts";

export const TRACE: LogKind = { flag: "--trace", mark: "▸ " };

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
