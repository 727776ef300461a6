import { spawnSync, type SpawnSyncOptions } from "node:child_process";
import { realpathSync } from "node:fs";
import { PerchError } from "../../language/mod.ts";
import { UsageError } from "../frame/mod.ts";

/** Runs git, and gives its output less the last line end. */
export function git(args: readonly string[], options: Pick<SpawnSyncOptions, "cwd" | "env" | "input"> = {}): string {
  const { status, stdout, stderr, error } = spawnSync("git", args, {
    ...options,
    encoding: "utf8",
    maxBuffer: Infinity,
  });
  if (error) throw new PerchError("bin_not_found", `cannot start git: ${error.message}`);
  if (status !== 0) throw new UsageError(`git ${args[0]} failed: ${stderr.trim()}`);
  return stdout.replace(/\n$/, "");
}

/** The top of the work tree that holds the working directory. */
export function workTreeTop(): string {
  return realpathSync(git(["rev-parse", "--show-toplevel"]));
}
