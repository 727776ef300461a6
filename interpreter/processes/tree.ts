// Ending a program with all that it has started.
import { spawnSync } from "node:child_process";
import { closeSync, openSync } from "node:fs";
import { win32 } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { type ProcessRow, processTable, readProcFile, startTimeOf } from "./process_table.ts";

const KILL_AFTER_MS = 3000;
const GIVE_UP_AFTER_MS = 1000;
/** The terminal has already sent Ctrl-C to the programs that share it, and many take a second one as "quit at once". */
const REPEAT_CTRL_C_AFTER_MS = 1000;
const POLL_MS = 20;

export interface Tree {
  /** The programs that perch started. Each leads a process group, unless they share perch's terminal. */
  readonly leaders: readonly number[];
  readonly sharesTerminal: boolean;
  /** When the first leader started, as `ProcessRow.started`. */
  readonly started?: number;
}

/** A program in a group of its own could not prompt on this terminal. */
export function hasTerminal(): boolean {
  try {
    closeSync(openSync("/dev/tty", "r"));
    return true;
  } catch {
    return false;
  }
}

/** The rows that belong to the tree. `seen` keeps the members whose parents have died since the last look. */
export function membersOf(
  tree: Tree,
  table: readonly ProcessRow[],
  self: number,
  seen: ReadonlySet<number>,
): ProcessRow[] {
  const groups = new Map(table.map(({ pid, group }) => [pid, group]));
  // On a shared terminal there is no group to go by, but a younger orphan in perch's own group is the tree's.
  const isOrphan = ({ pid, parent, group, started = 0 }: ProcessRow): boolean =>
    pid !== self && group === groups.get(self) && groups.get(parent) !== group && started >= (tree.started ?? Infinity);
  const members = new Set(
    table.filter(
      (row) =>
        seen.has(row.pid) ||
        tree.leaders.includes(row.pid) ||
        (tree.sharesTerminal ? isOrphan(row) : tree.leaders.includes(row.group)),
    ),
  );
  for (const { pid } of members) for (const row of table) if (row.parent === pid) members.add(row);
  return [...members];
}

function send(pid: number, signal: NodeJS.Signals): void {
  try {
    process.kill(pid, signal);
  } catch {
    // It has just ended, or it runs as another user and cannot be reached.
  }
}

/** Whether there is such a process or, for a negative number, such a group. */
export function isAlive(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}

function endOnWindows({ leaders }: Tree): void {
  const taskkill = win32.join(process.env["SystemRoot"] ?? "C:\\Windows", "System32", "taskkill.exe");
  for (const pid of leaders) spawnSync(taskkill, ["/T", "/F", "/PID", String(pid)], { stdio: "ignore" });
}

/** Sends the signal to the whole tree, kills what is left after 3 s or once `force` aborts, and waits until it is gone. */
export async function endTree(tree: Tree, signal: NodeJS.Signals, force: AbortSignal | undefined): Promise<void> {
  if (process.platform === "win32") return endOnWindows(tree);
  const began = Date.now();
  const signalAt = began + (tree.sharesTerminal && signal === "SIGINT" ? REPEAT_CTRL_C_AFTER_MS : 0);
  let killAt = began + KILL_AFTER_MS;
  let isSignalled = false;
  let alive = new Set<number>();
  for (;;) {
    alive = new Set(membersOf(tree, processTable(), process.pid, alive).map(({ pid }) => pid));
    const now = Date.now();
    if (force?.aborted || signal === "SIGKILL") killAt = Math.min(killAt, now);
    if (alive.size === 0 || now > killAt + GIVE_UP_AFTER_MS) return;
    if (now >= killAt) for (const pid of alive) send(pid, "SIGKILL");
    else if (!isSignalled && now >= signalAt) {
      for (const pid of alive) send(pid, signal);
      isSignalled = true;
    }
    await sleep(Math.min(POLL_MS, now - began + 2));
  }
}

/**
 * Kills what is left of these process groups. A daemon that has left its group is found, on Linux, by a setting in
 * its environment that only this run's programs can have.
 */
export async function killLeftovers(groups: ReadonlySet<number>, setting: string): Promise<void> {
  if (groups.size === 0) return;
  const since = process.platform === "linux" ? startTimeOf(process.pid) : undefined;
  const daemons = (since === undefined ? [] : processTable())
    .filter(
      ({ pid, started = 0 }) => started >= (since ?? 0) && readProcFile(pid, "environ").split("\0").includes(setting),
    )
    .map(({ pid }) => pid);
  await endTree({ leaders: [...groups, ...daemons], sharesTerminal: false }, "SIGKILL", undefined);
}
