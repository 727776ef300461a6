// Runs and times whole processes.
import { spawnSync } from "node:child_process";
import { mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { Bench } from "tinybench";
import type { Files } from "./generate.ts";

export const WORK = resolve(".build/bench");
const LAUNCHER = resolve(".build/dist/perch.cjs");
export const PERCH = [process.execPath, LAUNCHER];

export const MEMORY_CAP_MIB = 1024;
export const TIME_LIMIT_SECONDS = 120;

/** Each of these changes how long Node takes to start. */
const ENVIRONMENT = { ...process.env, NODE_EXTRA_CA_CERTS: undefined, NODE_OPTIONS: undefined, NO_COLOR: "1" };

const HELPERS = {
  "empty.cjs": "",
  "peak.cjs": `process.on("exit", () => require("node:fs").writeFileSync(__dirname + "/peak", String(process.resourceUsage().maxRSS)));`,
};

export interface Timing {
  /** Medians, in milliseconds. */
  readonly ms: number;
  readonly emptyMs: number;
  readonly runs: number;
}

export interface CappedRun {
  readonly ms: number;
  /** Resident. Absent if the process was killed, by the cap or by the time limit. */
  readonly peakMiB: number | undefined;
  readonly status: number | null;
  /** Both streams. */
  readonly output: string;
}

/** Writes files into an empty directory of their own, and gives its path. */
export function lay(name: string, files: Files): string {
  const directory = join(WORK, name.replace(/\W+/g, "-"));
  rmSync(directory, { recursive: true, force: true });
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(directory, path)), { recursive: true });
    writeFileSync(join(directory, path), text);
  }
  return directory;
}

const helpers = lay("helpers", HELPERS);

function start([program = "", ...args]: readonly string[], cwd: string) {
  // perch handles SIGTERM itself, and would not get round to it in the middle of a computation.
  const limits = { maxBuffer: Infinity, timeout: TIME_LIMIT_SECONDS * 1000, killSignal: "SIGKILL" } as const;
  return spawnSync(program, args, { cwd, env: ENVIRONMENT, ...limits });
}

/** Runs a process to its end, and gives what it printed. A failure is never timed as if it were work. */
export function run(argv: readonly string[], cwd: string): Buffer {
  const { status, stdout, stderr, error } = start(argv, cwd);
  if (status === 0) return stdout;
  const cause = error?.message ?? `status ${status}`;
  throw new Error(`Cannot time "${argv.join(" ")}" in ${cwd}: ${cause}\n${String(stderr)}`);
}

export function median(values: readonly number[]): number {
  return values.toSorted((a, b) => a - b)[values.length >> 1] ?? NaN;
}

/** Times a process. An empty Node script runs before each sample, so that both meet the same load on the machine. */
export function time(argv: readonly string[], cwd: string, budgetMs: number): Timing {
  const empties: number[] = [];
  function timeEmpty(): void {
    const began = performance.now();
    run([process.execPath, join(helpers, "empty.cjs")], cwd);
    empties.push(performance.now() - began);
  }
  const bench = new Bench({ time: budgetMs, iterations: 3, warmup: false, throws: true });
  const [task] = bench.add("process", () => void run(argv, cwd), { async: false, beforeEach: timeEmpty }).runSync();
  if (task?.result.state !== "completed") throw new Error(`Cannot time "${argv.join(" ")}"`);
  // A slow process gets three samples, which are too few for so short a one.
  while (empties.length < 9) timeEmpty();
  return { ms: task.result.latency.p50, emptyMs: median(empties), runs: task.result.latency.samplesCount };
}

/** Runs perch once, however it ends, with a limit on the memory that it may take from the system. */
export function runCapped(args: readonly string[], cwd: string): CappedRun {
  const record = join(helpers, "peak");
  writeFileSync(record, "");
  const cap = ["sh", "-c", `ulimit -c 0; ulimit -d ${MEMORY_CAP_MIB * 1024}; exec "$@"`, "sh"];
  const began = performance.now();
  const { status, stdout, stderr } = start(
    [...cap, process.execPath, "-r", join(helpers, "peak.cjs"), LAUNCHER, ...args],
    cwd,
  );
  const ms = performance.now() - began;
  const peakMiB = Number(readFileSync(record, "utf8")) / 1024 || undefined;
  return { ms, peakMiB, status, output: String(stdout) + String(stderr) };
}
