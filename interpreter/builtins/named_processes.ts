// Finding and ending processes by name. The pattern is often on perch's own command line, and so on those of the shells
// that started it, which must never count.
import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { ops, processCommand } from "../../language/mod.ts";
import type { ProgramOptions, ProgramResult } from "../handler.ts";
import { findAtStart, findOnPath } from "../processes/find_program.ts";
import { processTable } from "../processes/process_table.ts";
import { runProgram } from "../processes/programs.ts";
import type { Scope } from "../scope.ts";
import { builtin } from "./builtin.ts";

const QUERY: ProgramOptions = { stdout: "capture", stderr: "drop", noInput: true, tolerant: true };

/** The ids of perch and its ancestors. Windows tells only the parent. */
function lineage({ run }: Scope): Set<number> {
  const parents = new Map(run.machine.windows ? [] : processTable().map(({ pid, parent }) => [pid, parent]));
  const pids = new Set([process.pid, process.ppid]);
  for (const pid of pids) pids.add(parents.get(pid) || pid);
  return pids;
}

function windowsCommand(action: "find" | "kill", pattern: string, scope: Scope): string[] {
  return [
    ...processCommand(action, pattern, scope.host),
    ...[...lineage(scope)].flatMap((pid) => ["/FI", `PID ne ${pid}`]),
  ];
}

const pidsIn = (listing: string): number[] => listing.match(/^\d+$/gm)?.map(Number) ?? [];

async function isRunning(pattern: string, scope: Scope): Promise<boolean> {
  if (scope.run.machine.windows) {
    // `tasklist` exits 0 whatever it finds.
    const { ok, output } = await runProgram(scope, windowsCommand("find", pattern, scope), QUERY);
    return ok && output.toLowerCase().includes(pattern.toLowerCase());
  }
  const { ok, output } = await runProgram(scope, processCommand("find", pattern, scope.host), QUERY);
  const [found, own] = [pidsIn(output), lineage(scope)];
  return ok && (found.length === 0 || found.some((pid) => !own.has(pid)));
}

/** What `pkill` would match. perch asks on its own account, so this `pgrep` is never one that the file chose. */
function matches(pattern: string, { run }: Scope): number[] {
  const pgrep = findOnPath("pgrep", { path: "/usr/bin:/bin", cwd: "/", windows: false }) ?? findAtStart(run, "pgrep");
  return pgrep === undefined ? [] : pidsIn(spawnSync(pgrep, ["-f", "--", pattern], { encoding: "utf8" }).stdout);
}

async function kill(pattern: string, scope: Scope): Promise<ProgramResult | void> {
  if (scope.run.machine.windows) return runProgram(scope, windowsCommand("kill", pattern, scope), QUERY);
  const [pkill = "", ...words] = processCommand("kill", pattern, scope.host);
  const [found, own] = [matches(pattern, scope), lineage(scope)];
  if (!found.some((pid) => own.has(pid))) return runProgram(scope, [pkill, ...words], QUERY);
  // Only a recent `pkill` can spare its ancestors, but every `pkill` can be limited to the process that a pid file
  // names.
  const directory = mkdtempSync(join(scope.host.fact("temp_dir"), "perch-"));
  try {
    for (const pid of found.filter((each) => !own.has(each))) {
      writeFileSync(join(directory, "pid"), `${pid}\n`);
      await runProgram(scope, [pkill, "-F", join(directory, "pid"), ...words], QUERY);
    }
  } finally {
    rmSync(directory, { recursive: true, force: true });
  }
}

export const NAMED_PROCESSES = [
  builtin(ops.processRunning, ({ pattern }, scope) => pattern !== "" && isRunning(pattern, scope)),
  builtin(ops.killByName, async ({ pattern }, scope) => {
    if (pattern !== "") await kill(pattern, scope);
  }),
];
