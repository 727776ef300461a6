import { ops } from "../../language/mod.ts";
import type { ProgramOptions, ProgramResult } from "../handler.ts";
import { startDetached } from "../processes/launch.ts";
import { complete, failureOf, runProgram, scriptLaunch } from "../processes/programs.ts";
import type { Scope } from "../scope.ts";
import { builtin } from "./builtin.ts";

const SCRIPT = "the shell script";
const QUIETLY: ProgramOptions = { stdout: "drop", stderr: "drop", noInput: true, tolerant: true };

function runScript(scope: Scope, script: string, options: ProgramOptions = {}): Promise<ProgramResult> {
  return complete(scope, SCRIPT, scriptLaunch(scope, script, options.directory), options);
}

async function streamScript(scope: Scope, script: string, directory?: string): Promise<void> {
  await runScript(scope, script, { directory });
}

export const PROGRAMS = [
  builtin(ops.shell, ({ script }, scope) => streamScript(scope, script)),
  builtin(ops.shellIn, ({ dir, script }, scope) => streamScript(scope, script, dir)),
  builtin(
    ops.shellOutput,
    async ({ script }, scope) => (await runScript(scope, script, { stdout: "capture", noInput: true })).output,
  ),
  builtin(ops.tryShell, async ({ script }, scope) => (await runScript(scope, script, QUIETLY)).ok),
  builtin(ops.shellDetached, async ({ script }, scope) => {
    const failure = failureOf(SCRIPT, await startDetached(scope, scriptLaunch(scope, script)));
    if (failure) throw failure;
  }),
  builtin(ops.binVersion, async ({ bin, flag = "--version" }, scope) => {
    const { ok, output } = await runProgram(scope, [bin, flag], { ...QUIETLY, stdout: "capture", stderr: "capture" });
    return ok ? output.trim() : "";
  }),
];
