// What starting and ending a program takes on Windows.
import { type ChildProcess, spawn, type SpawnOptions, spawnSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, win32 } from "node:path";
import crossSpawn from "cross-spawn";
import { PerchError } from "../../language/mod.ts";
import { batchOf, FIRST_BATCH_FILE } from "./batch_files.ts";
import { type Launch, spawnChild, type Stdio } from "./child.ts";

/** Windows soon gives an id to another process, but not before Node has seen the child end. */
const running = new Set<number>();

/** No start-up script, and a `!` is plain text whatever the registry says. */
export function cmdArguments(line: string): string[] {
  return ["/d", "/e:on", "/v:off", "/s", "/c", `"${line}"`];
}

/**
 * In a network directory, cmd.exe would run in `C:\Windows`, where relative paths differ from those that the gate
 * judged.
 */
export function refuseNetworkDirectory({ file, cwd, script }: Launch): void {
  const usesCmd = script !== undefined || /(\.bat|\.cmd|\\cmd\.exe)$/i.test(file);
  if (!usesCmd || !cwd.startsWith("\\\\")) return;
  throw new PerchError("bad_value", `cmd cannot run in the network directory "${cwd}"`, {
    help: "give the share a drive letter, with `net use` or `pushd`, and start perch there",
  });
}

function spawnBatch(launch: Launch, script: string, stdio: Stdio[], options: SpawnOptions): ChildProcess {
  const { files, variables } = batchOf(script);
  const directory = mkdtempSync(join(tmpdir(), "perch-"));
  const remove = (): void => rmSync(directory, { recursive: true, force: true, maxRetries: 3 });
  try {
    for (const [name, text] of files) writeFileSync(join(directory, name), text);
    const argv = ["cmd", ...cmdArguments(`"${join(directory, FIRST_BATCH_FILE)}"`)];
    const child = spawnChild(spawn, { ...launch, argv, env: { ...launch.env, ...variables } }, stdio, options);
    return child.once("exit", remove).once("error", remove);
  } catch (error) {
    remove();
    throw error;
  }
}

export function spawnOnWindows(launch: Launch, stdio: Stdio[], options: SpawnOptions): ChildProcess {
  const { script, verbatim } = launch;
  // cross-spawn knows how to start `.cmd` files and quote for them.
  const child = script?.includes("\n")
    ? spawnBatch(launch, script, stdio, options)
    : spawnChild(verbatim ? spawn : crossSpawn, launch, stdio, options);
  const { pid } = child;
  if (pid === undefined) return child;
  running.add(pid);
  return child.once("exit", () => running.delete(pid));
}

/** Those of perch's children that have not ended. Any other id may be a stranger's by now. */
export function stillRunning(pids: readonly number[]): number[] {
  return pids.filter((pid) => running.has(pid));
}

export function killOnWindows(leaders: readonly number[]): void {
  const taskkill = win32.join(process.env["SystemRoot"] ?? "C:\\Windows", "System32", "taskkill.exe");
  for (const pid of stillRunning(leaders)) {
    const { status } = spawnSync(taskkill, ["/T", "/F", "/PID", String(pid)], { stdio: "ignore" });
    try {
      if (status !== 0) process.kill(pid);
    } catch {
      // It has just ended.
    }
  }
}
