// Real pipes. Node connects children by sockets, and on Linux a socket cannot be opened as `/dev/stdout` or
// `/dev/stdin`, and a writer whose reader has gone gets "connection reset" in place of a quiet SIGPIPE. Node has no
// pipe(2), so a shell makes a batch of pipes and perch opens their ends through /proc.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, openSync } from "node:fs";

export interface OsPipe {
  readonly read: number;
  readonly write: number;
}

/** A POSIX shell can name descriptors up to 9, and 3 holds its input. */
const DESCRIPTORS = [4, 5, 6, 7, 8, 9];
const spare: OsPipe[] = [];

async function makeBatch(): Promise<OsPipe[]> {
  const report = "read pid rest </proc/self/stat; echo $pid; read done <&3";
  const script = DESCRIPTORS.reduce((inner, fd) => `: | { exec ${fd}<&0; ${inner}; }`, report);
  const shell = spawn("/bin/sh", ["-c", `exec 3<&0; ${script}`], { env: {}, cwd: "/", detached: true });
  try {
    await Promise.race([once(shell.stdout, "readable"), once(shell, "exit")]);
    const pid = Number(shell.stdout.read());
    return DESCRIPTORS.map((fd) => `/proc/${pid}/fd/${fd}`).map((path) => ({
      read: openSync(path, "r"),
      write: openSync(path, "w"),
    }));
  } finally {
    for (const stream of [shell.stdin, shell.stdout, shell.stderr]) stream.destroy();
  }
}

function canMakePipes(): boolean {
  // Deno refuses to make a stream of a descriptor that `openSync` gave.
  if (process.platform !== "linux" || "deno" in process.versions) return false;
  return existsSync("/proc/self/fd") && existsSync("/bin/sh");
}

/** Pipes whose ends the caller must close, or none on a system where Node's sockets have to do. */
export async function takePipes(count: number): Promise<OsPipe[]> {
  if (count > 0 && !canMakePipes()) return [];
  while (spare.length < count) spare.push(...(await makeBatch()));
  return spare.splice(0, count);
}

/** Takes back pipes that were not used. */
export function returnPipes(pipes: readonly OsPipe[]): void {
  spare.push(...pipes);
}
