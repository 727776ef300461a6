// Turns a program call or a script into a launch, and the way that it ended into the language's errors.
import { existsSync } from "node:fs";
import { findOp, isProgramPath, nearNames, OPS, PerchError, startsWithErrexit } from "../../language/mod.ts";
import { CLOSED_PIPE_STATUS, errorCode, Exit, toPerchError } from "../errors.ts";
import { policyOf } from "../gate/mod.ts";
import type { ProgramOptions, ProgramResult } from "../handler.ts";
import { signalStatus } from "../interrupts.ts";
import { createCapture } from "../output.ts";
import { realDirectory, realPath } from "../real_path.ts";
import type { Run, Scope } from "../scope.ts";
import { childEnvironment, startVariable } from "../variables.ts";
import type { Ending, Launch } from "./child.ts";
import { refuseCrlfScript } from "./crlf_script.ts";
import { findAtStart, findOnPath } from "./find_program.ts";
import { runProcesses } from "./launch.ts";
import { cmdArguments, refuseNetworkDirectory } from "./windows.ts";

function notFound({ run, state }: Scope, name: string): PerchError {
  if (isProgramPath(name)) {
    const problem = existsSync(realPath(state.cwd, name)) ? "is not an executable file" : "does not exist";
    return new PerchError("bin_not_found", `the program "${name}" ${problem}`);
  }
  const near = nearNames(name, [
    ...run.program.commands.keys(),
    ...run.program.templates.keys(),
    ...OPS.map((op) => op.name),
  ]);
  const guess = near.length > 0 ? `did you mean ${near.join(" or ")}?` : undefined;
  const isOwn = findOp(name) !== undefined || run.program.commands.has(name);
  const help = isOwn ? `on this line \`${name}\` names a program; --check says why` : guess;
  return new PerchError("bin_not_found", `the program "${name}" is not on the PATH`, { help });
}

function launchOf(scope: Scope, file: string, argv: readonly string[], directory = "", script?: string): Launch {
  if (argv.some((word) => word.includes("\0")))
    throw new PerchError("bad_value", "a program's argument cannot hold a NUL character");
  const cwd = realDirectory(scope.state.cwd, directory || ".");
  const launch = { file, argv, cwd, env: childEnvironment(scope, policyOf(scope), cwd), script };
  if (scope.run.machine.windows) refuseNetworkDirectory(launch);
  return launch;
}

/** Throws `bin_not_found`. The gate must have allowed the program. */
export function programLaunch(scope: Scope, argv: readonly string[], directory?: string): Launch {
  const [name = ""] = argv;
  const file = scope.host.findProgram(name);
  if (file === undefined) throw notFound(scope, name);
  if (!scope.run.machine.windows) refuseCrlfScript(name, realPath(scope.state.cwd, file));
  return launchOf(scope, file, argv, directory);
}

/** The shell comes from the PATH that perch started with, so a file cannot swap it for a program of its own. */
function findShell(run: Run): string | undefined {
  if (run.machine.windows) return startVariable(run, "COMSPEC") ?? findAtStart(run, "cmd");
  const inSystem = (name: string): string | undefined =>
    findOnPath(name, { path: "/bin:/usr/bin", cwd: "/", windows: false });
  return findAtStart(run, "bash") ?? inSystem("bash") ?? findAtStart(run, "sh") ?? inSystem("sh");
}

/** Linux starts no program with a longer one. */
const LONGEST_ARGUMENT_BYTES = 128 * 1024;
/** At four bytes a character, a piece is still one argument. */
const SCRIPT_PIECE = /[^]{1,32000}/gu;

export function shellArguments(script: string, windows: boolean, name = "bash"): string[] {
  if (windows) return cmdArguments(script);
  const option = startsWithErrexit(script) ? "-ec" : "-c";
  if (Buffer.byteLength(script) < LONGEST_ARGUMENT_BYTES) return [option, "--", script];
  // The shell joins the pieces and forgets them. No line moves, so its errors name the same lines.
  const pieces = script.match(SCRIPT_PIECE) ?? [];
  return [option, "--", `eval "set --; ${pieces.map((_, at) => `\${${at + 1}}`).join("")}"`, name, ...pieces];
}

export function scriptLaunch(scope: Scope, script: string, directory?: string): Launch {
  const { windows } = scope.run.machine;
  const shell = findShell(scope.run);
  if (shell === undefined) throw new PerchError("bin_not_found", "there is no shell on the PATH");
  const name = shell.slice(shell.lastIndexOf("/") + 1);
  return {
    ...launchOf(scope, shell, [name, ...shellArguments(script, windows, name)], directory, script),
    verbatim: windows,
  };
}

function startFailure(name: string, error: unknown): PerchError {
  const code = errorCode(error);
  if (code === "E2BIG")
    return new PerchError("bad_value", `the arguments and variables of ${name} are over the system's limit`);
  if (code !== "ENOENT" && code !== "EACCES") return toPerchError(error, name);
  return new PerchError("bin_not_found", `${name} cannot be started: its interpreter is missing or not executable`);
}

/** The error that this ending is, if any. `name` is how the message calls the program. */
export function failureOf(name: string, { status, signal, error, denial }: Ending): PerchError | undefined {
  if (error) return startFailure(name, error);
  const [denied, help] = [denial ? `; ${denial.message}` : "", denial?.help];
  if (signal)
    return new PerchError("shell_signal_killed", `${name} was killed by ${signal}${denied}`, {
      help,
      code: signalStatus(signal),
      detail: signal,
    });
  return status
    ? new PerchError("shell_exit_nonzero", `${name} exited with status ${status}${denied}`, { code: status, help })
    : undefined;
}

/** A program that dies writing to perch's own closed output ends the run as quietly as `print` would. */
export function exitIfOutputClosed({ stdout }: Scope, ending: Ending | undefined): void {
  if (ending?.signal === "SIGPIPE" && stdout.fd !== undefined && !stdout.isTerminal) throw new Exit(CLOSED_PIPE_STATUS);
}

/** Runs one launch to its end. */
export async function complete(
  scope: Scope,
  name: string,
  launch: Launch,
  options: ProgramOptions = {},
): Promise<ProgramResult> {
  const capture = createCapture();
  const { stdout = "show", stderr = "show" } = options;
  const [ending] = await runProcesses(scope, [launch], {
    input: !options.noInput,
    stdout: { show: scope.stdout, capture, drop: undefined }[stdout],
    stderr: { show: scope.stderr, capture, drop: undefined }[stderr],
  });
  if (stdout === "show") exitIfOutputClosed(scope, ending);
  const failure = ending && failureOf(name, ending);
  if (failure && !options.tolerant) throw failure;
  return { ok: !failure, output: capture.text() };
}

/** Runs a program that the gate has allowed. */
export async function runProgram(
  scope: Scope,
  argv: readonly string[],
  options: ProgramOptions = {},
): Promise<ProgramResult> {
  const [name = ""] = argv;
  if (options.tolerant && scope.host.findProgram(name) === undefined) return { ok: false, output: "" };
  return complete(scope, `"${name}"`, programLaunch(scope, argv, options.directory), options);
}
