import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";

export interface ProcessRow {
  readonly pid: number;
  readonly parent: number;
  readonly group: number;
  /** In clock ticks since boot. Only Linux tells. */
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

function linuxRow(pid: number): (ProcessRow & { readonly isDead: boolean }) | undefined {
  const stat = readProcFile(pid, "stat");
  // The second field is the program's name, which may itself hold blanks and brackets.
  const fields = stat.slice(stat.lastIndexOf(")") + 2).split(" ");
  const [state, parent, group] = fields;
  if (stat === "") return undefined;
  return { pid, parent: Number(parent), group: Number(group), started: Number(fields[19]), isDead: state === "Z" };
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
