import { UsageError } from "./usage_error.ts";
import type { Flags } from "./flags.ts";

export const POLICY_FLAGS = {
  "no-shell": { kind: "switch", summary: "Refuse the shell ops, and starting a shell directly" },
  "no-subprocess": { kind: "switch", summary: "Refuse every way to start a program but the shell ops" },
  "no-network": { kind: "switch", summary: "Refuse the network, to perch's own ops and to programs" },
  "no-write": { kind: "switch", summary: "Refuse writes, to perch's own ops and to programs" },
  "no-shell-metachars": { kind: "switch", summary: "Refuse a script that holds | & ; < > ` $( or a line break" },
  "allow-bin": { kind: "list", value: "LIST", summary: "Start only these programs" },
  "allow-host": { kind: "list", value: "LIST", summary: "Contact only these hosts" },
  env: { kind: "list", value: "LIST", summary: "Show only these host variables; --env= is none" },
  untrusted: { kind: "switch", summary: "No shell, programs, network, writes or variables; reads nearby only; 60 s" },
  "allow-shell": { kind: "switch", summary: "Loosen --untrusted: permit the shell ops" },
  "allow-subprocess": { kind: "switch", summary: "Loosen --untrusted: permit programs" },
  "allow-network": { kind: "switch", summary: "Loosen --untrusted: permit the network" },
  "allow-write": { kind: "switch", summary: "Loosen --untrusted: permit writes" },
  "trust-stdin": { kind: "switch", summary: "Do not treat a file from standard input as --untrusted" },
  confine: { kind: "switch", summary: "Hold the programs that start to the manifest too" },
  "trust-programs": { kind: "switch", summary: "Confine no program: restrictions bind only perch's own ops" },
  "max-runtime": { kind: "number", value: "SECONDS", summary: "End the run after this long" },
  grace: {
    kind: "number",
    value: "SECONDS",
    summary: "After a signal or timeout, wait this long for programs (3) and `finally` (10)",
  },
  "max-redirects": { kind: "number", value: "N", summary: "Follow at most N redirects (default 5)" },
  "no-redirects": { kind: "switch", summary: "Follow no redirect" },
  "allow-scheme-downgrade": { kind: "switch", summary: "Follow a redirect from https to http" },
  "allow-private-ips": { kind: "switch", summary: "Lift the rules on loopback, private and link-local addresses" },
} as const satisfies Flags;

export const FILE_FLAG = {
  file: {
    kind: "repeated",
    short: "f",
    value: "FILE",
    summary: "The file to use; - is standard input (default commands.perch)",
  },
} as const satisfies Flags;

export const HELP_FLAG = { help: { kind: "switch", short: "h", summary: "Show this help" } } as const satisfies Flags;

export const DIRECTORY_FLAG = {
  directory: { kind: "repeated", short: "C", value: "DIR", yields: true, summary: "Change to this directory first" },
} as const satisfies Flags;

export const YES_FLAG = {
  yes: { kind: "switch", yields: true, summary: "Answer yes to each `confirm`" },
} as const satisfies Flags;

export const SET_FLAG = {
  set: { kind: "repeated", value: "NAME=VALUE", yields: true, summary: "Give a top-level binding this value" },
} as const satisfies Flags;

/** How commands run. The servers and `simulate` take these too. */
export const RUN_SETTINGS = {
  ...YES_FLAG,
  force: { kind: "switch", yields: true, summary: "Run commands even if they are up to date" },
  ...SET_FLAG,
  jobs: {
    kind: "number",
    short: "j",
    value: "N",
    yields: true,
    summary: "Run up to N dependencies, or turns of a `parallel for_each`, at once",
  },
} as const satisfies Flags;

/** The flags of a run that may also stand after the command's name. */
export const TASK_FLAGS = {
  ...RUN_SETTINGS,
  watch: { kind: "switch", yields: true, summary: "Run the command again whenever one of its sources changes" },
} as const satisfies Flags;

/** What every tool understands. */
export const COMMON_FLAGS = { ...FILE_FLAG, ...DIRECTORY_FLAG, ...HELP_FLAG, ...POLICY_FLAGS } as const satisfies Flags;

export const OUTPUT_FLAG = {
  output: { kind: "text", short: "o", value: "FILE", summary: "Write to this file in place of standard output" },
} as const satisfies Flags;

/** Declares `--format` with these choices, and `--json`. Read them with `formatOf`. */
export function formatFlags<const Format extends string>(...choices: Format[]) {
  return {
    format: { kind: "choice", value: "FORMAT", choices, summary: `The report's form (default ${choices[0]})` },
    json: { kind: "switch", summary: "Short for --format json" },
  } as const;
}

export function formatOf<Format extends string>(flags: { format?: Format; json?: boolean }): Format | "json" | "text" {
  if (flags.json && flags.format && flags.format !== "json") {
    throw new UsageError(`--json and --format ${flags.format} ask for different reports`);
  }
  return flags.json ? "json" : (flags.format ?? "text");
}
