import { spawnSync } from "node:child_process";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { Bench } from "tinybench";
import type { Files } from "./generate.ts";

export const WORK = resolve(".build/bench");
export const PERCH = [process.execPath, resolve(".build/dist/perch.cjs")];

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

/** Writes files into a directory of their own, and gives its path. */
export function lay(name: string, files: Files): string {
  const directory = join(WORK, name.replace(/\W+/g, "-"));
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(directory, path)), { recursive: true });
    writeFileSync(join(directory, path), text);
  }
  return directory;
}

const helpers = lay("helpers", HELPERS);

/** Runs a process to its end, and gives what it printed. A failure is never timed as if it were work. */
export function run([program = "", ...args]: readonly string[], cwd: string): Buffer {
  const { status, stdout, stderr, error } = spawnSync(program, args, {
    cwd,
    env: ENVIRONMENT,
    maxBuffer: Infinity,
    timeout: 120_000,
  });
  if (status !== 0)
    throw new Error(
      `Cannot time "${args.join(" ")}" in ${cwd}: ${error?.message ?? `status ${status}`}\n${String(stderr)}`,
    );
  return stdout;
}

export function median(values: readonly number[]): number {
  return values.toSorted((a, b) => a - b)[values.length >> 1] ?? NaN;
}

/** Times a process. An empty Node script runs before each sample, so that both meet the same load on the machine. */
export function time(argv: readonly string[], cwd: string, budgetMs: number): Timing {
  const empties: number[] = [];
  function timeEmpty(): void {
    const start = performance.now();
    run([process.execPath, join(helpers, "empty.cjs")], cwd);
    empties.push(performance.now() - start);
  }
  const bench = new Bench({ time: budgetMs, iterations: 3, warmupIterations: 1, warmupTime: 0, throws: true });
  const [task] = bench.add("process", () => void run(argv, cwd), { async: false, beforeEach: timeEmpty }).runSync();
  if (task?.result.state !== "completed") throw new Error(`Cannot time "${argv.join(" ")}"`);
  return { ms: task.result.latency.p50, emptyMs: median(empties), runs: task.result.latency.samplesCount };
}

/** The peak resident memory of one run of perch, in MiB. */
export function peakMemory(args: readonly string[], cwd: string): number {
  run([process.execPath, "-r", join(helpers, "peak.cjs"), ...PERCH.slice(1), ...args], cwd);
  return Number(readFileSync(join(helpers, "peak"), "utf8")) / 1024;
}
