// The launcher reads these before any chunk is loaded, so a `mod.ts` must give it types only.
import { TASK_FLAGS } from "../frame/common_flags.ts";
import type { Flags } from "../frame/mod.ts";

export const RUN_FLAGS = {
  ...TASK_FLAGS,
  "dry-run": { kind: "switch", summary: "Print each op with its arguments, and run none" },
  ask: { kind: "switch", summary: "Show each op and ask before it runs" },
  trace: { kind: "optional", value: "FILE", summary: "Log each op as it starts and ends, to standard error or a file" },
  report: { kind: "optional", value: "FILE", summary: "Afterwards, show a tree of what ran, with times and errors" },
  audit: { kind: "text", value: "FILE", summary: "Append a JSON line for each op; - is standard output" },
  list: { kind: "switch", yields: true, summary: "List the commands, one a line" },
  json: { kind: "switch", yields: true, summary: "With --list, print JSON" },
  version: { kind: "switch", summary: "Show the version" },
} as const satisfies Flags;
