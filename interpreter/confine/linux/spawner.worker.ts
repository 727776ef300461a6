// A thread that restricts itself and then starts programs. It must do nothing asynchronous with files: that could start
// Node's thread pool from here, and the pool would pass these restrictions on to all of perch.
import { spawn } from "node:child_process";
import { readdirSync, readlinkSync } from "node:fs";
import { parentPort, workerData } from "node:worker_threads";
import { spawnChild } from "../../processes/child.ts";
import { readProcFile } from "../../processes/process_table.ts";
import { openKernel } from "./kernel.ts";
import type { Order, Report, SpawnOrder, ThreadData } from "./protocol.ts";
import { probeThread, restrictThread } from "./restrict.ts";

const { answers, answered } = workerData as ThreadData;
const report = (message: Report): void => parentPort?.postMessage(message);

function answer(pids: readonly number[]): void {
  answers.postMessage(pids);
  Atomics.store(answered, 0, 1);
  Atomics.notify(answered, 0);
}

function start({ id, launch, stdio, detached }: SpawnOrder): number[] {
  const fail = ({ message, code }: NodeJS.ErrnoException): void => report({ kind: "unstarted", id, message, code });
  try {
    const child = spawnChild(spawn, launch, stdio, { detached });
    child.once("error", fail).once("exit", (status, signal) => report({ kind: "ended", id, status, signal }));
    return child.pid === undefined ? [] : [child.pid];
  } catch (error) {
    fail(error as NodeJS.ErrnoException);
    return [];
  }
}

/**
 * Whether a process is one of this thread's. Landlock lets it inspect only those under its own ruleset, which none can
 * leave.
 */
function isOwn(pid: number): boolean {
  try {
    readlinkSync(`/proc/${pid}/cwd`);
    return pid !== process.pid && /^NoNewPrivs:\s1\nSeccomp:\s2$/m.test(readProcFile(pid, "status"));
  } catch {
    return false;
  }
}

parentPort?.on("message", (order: Order) => {
  if (order.kind === "spawn") return answer(start(order));
  if (order.kind === "survivors") return answer(readdirSync("/proc").map(Number).filter(Boolean).filter(isOwn));
  const kernel = openKernel(order.addonFile);
  const listener = restrictThread(kernel, order.limits);
  if (listener !== undefined) report({ kind: "listening", listener });
  probeThread(kernel, order.limits);
  report({ kind: "ready" });
});
