import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { constants } from "node:os";

export interface ProcessRow {
  readonly pid: number;
  readonly parent: number;
  readonly group: number;
  /** In clock ticks since boot. Known only on Linux. */
  readonly started?: number;
}

/** A file of a Linux process, or nothing if the process has gone or is another user's. */
export function readProcFile(pid: number, name: string): string {
  try {
    return readFileSync(`/proc/${pid}/${name}`, "utf8");
  } catch {
    return "";
  }
}

/** The fields of a Linux process's `stat` file, from its state on. */
export function statFields(pid: number): string[] {
  const stat = readProcFile(pid, "stat");
  // The second field is the program's name, which may itself hold blanks and brackets.
  return stat === "" ? [] : stat.slice(stat.lastIndexOf(")") + 2).split(" ");
}

/** Known only on Linux. */
export function ignoresSignal(pid: number, signal: "SIGINT" | "SIGPIPE"): boolean {
  const mask = /^SigIgn:\s*\w*(\w{4})$/m.exec(readProcFile(pid, "status"))?.[1];
  return (Number.parseInt(mask ?? "0", 16) & (1 << (constants.signals[signal] - 1))) !== 0;
}

function linuxRow(pid: number): (ProcessRow & { readonly isDead: boolean }) | undefined {
  const { 0: state, 1: parent, 2: group, 19: started } = statFields(pid);
  if (state === undefined) return undefined;
  return { pid, parent: Number(parent), group: Number(group), started: Number(started), isDead: state === "Z" };
}

export function startTimeOf(pid: number): number | undefined {
  return linuxRow(pid)?.started;
}

/** The living processes in the output of `ps -o pid=,ppid=,pgid=,stat=`. */
export function parsePs(listing: string): ProcessRow[] {
  return [...listing.matchAll(/^\s*(\d+)\s+(\d+)\s+(\d+)\s+[^Z\s]/gm)].map(([, pid, parent, group]) => ({
    pid: Number(pid),
    parent: Number(parent),
    group: Number(group),
  }));
}

/** Every living process of a Unix system. */
export function processTable(): ProcessRow[] {
  if (process.platform !== "linux") {
    return parsePs(execFileSync("/bin/ps", ["-A", "-o", "pid=,ppid=,pgid=,stat="], { encoding: "utf8" }));
  }
  return readdirSync("/proc")
    .flatMap((name) => (/^\d+$/.test(name) ? (linuxRow(Number(name)) ?? []) : []))
    .filter(({ isDead }) => !isDead);
}
