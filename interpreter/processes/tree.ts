// Ending a program with all that it has started.
import { setTimeout as sleep } from "node:timers/promises";
import type { Stop } from "../interrupts.ts";
import { markedProcesses } from "./marks.ts";
import { ignoresSignal, type ProcessRow, processTable } from "./process_table.ts";
import { killOnWindows } from "./windows.ts";

const GIVE_UP_AFTER_MS = 1000;
const POLL_MS = 20;

export interface Tree {
  /** The programs that perch started. Each leads a process group, unless they share perch's terminal. */
  readonly leaders: readonly number[];
  readonly sharesTerminal: boolean;
  /** When the first leader started, as `ProcessRow.started`. */
  readonly started?: number;
  /** Finds members that have left both their parents and their groups. */
  readonly strays?: () => readonly number[];
}

/** The rows that belong to the tree. `seen` keeps the members whose parents have died since the last look. */
export function membersOf(
  tree: Tree,
  table: readonly ProcessRow[],
  self: number,
  seen: ReadonlySet<number>,
): ProcessRow[] {
  const groups = new Map(table.map(({ pid, group }) => [pid, group]));
  // On a shared terminal the tree has no group of its own, so a younger orphan in perch's group counts as a member.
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

/** Looks at a tree again and again, and keeps the members that have lost their parents. */
function watch(tree: Tree): () => ProcessRow[] {
  let members: ProcessRow[] = [];
  return () => {
    const seen = new Set([...members.map(({ pid }) => pid), ...(tree.strays?.() ?? [])]);
    return (members = membersOf(tree, processTable(), process.pid, seen));
  };
}

/**
 * Waits for the programs that a Ctrl-C has reached. Many take a second signal as "quit at once", so perch signals only
 * those that the terminal missed.
 */
async function waitOutCtrlC(tree: Tree, look: () => ProcessRow[], force: Stop["force"]): Promise<void> {
  const groups = tree.sharesTerminal
    ? processTable().flatMap(({ pid, group }) => (pid === process.pid ? group : []))
    : tree.leaders;
  if (!tree.sharesTerminal) for (const leader of tree.leaders) send(-leader, "SIGINT");
  // A shell starts its background jobs with SIGINT ignored.
  const isReached = ({ pid, group }: ProcessRow): boolean =>
    tree.leaders.includes(pid) || (groups.includes(group) && !ignoresSignal(pid, "SIGINT"));
  while (look().some(isReached) && !force?.aborted) await sleep(POLL_MS);
}

/** Sends the signal to the whole tree, kills what is left after the grace or once `force` aborts, and waits until it is gone. */
export async function endTree(tree: Tree, { signal, graceSeconds, isTyped, force }: Stop): Promise<void> {
  if (process.platform === "win32") return killOnWindows(tree.leaders);
  const look = watch(tree);
  if (isTyped) await waitOutCtrlC(tree, look, force);
  const began = Date.now();
  let killAt = began + graceSeconds * 1000;
  for (let isFirst = true; ; isFirst = false) {
    const alive = look();
    const now = Date.now();
    if (force?.aborted) killAt = Math.min(killAt, now);
    if (alive.length === 0 || (!isFirst && now > killAt + GIVE_UP_AFTER_MS)) return;
    if (now >= killAt) for (const { pid } of alive) send(pid, "SIGKILL");
    else if (isFirst) for (const { pid } of alive) send(pid, isTyped ? "SIGTERM" : signal);
    await sleep(Math.min(POLL_MS, now - began + 2));
  }
}

/**
 * Kills what is left of these process groups. A daemon that has left its group is found, on Linux, by a setting in
 * its environment that only this run's programs can have.
 */
export async function killLeftovers(groups: ReadonlySet<number>, setting: string): Promise<void> {
  if (groups.size === 0) return;
  await endTree(
    { leaders: [...groups, ...markedProcesses(setting)], sharesTerminal: false },
    { signal: "SIGKILL", graceSeconds: 0 },
  );
}
