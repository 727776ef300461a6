import {
  adviceOnSetting,
  type Command,
  isPublic,
  nearNames,
  PerchError,
  type Program,
  runtimeLimit,
  unaliased,
  type Value,
} from "../language/mod.ts";
import { enterFile, fillManifest, invoke, learnArguments, runInOrder, runStatements } from "./evaluator/mod.ts";
import { withTimeLimit } from "./interrupts.ts";
import type { RunOptions, RunResult, Session } from "./options.ts";
import type { Scope, Soon } from "./scope.ts";
import { closeRun, createRun, settle, startState } from "./start.ts";

function findCommand(program: Program, name: string, { noCatch }: RunOptions): Command {
  const command = program.commands.get(name);
  if (command && isPublic(command)) return command;
  if (program.catch && !noCatch) return program.catch;
  const offered = [...program.commands].filter(([, each]) => isPublic(each)).map(([key]) => key);
  const near = nearNames(name, offered);
  const guess = near.length > 0 ? `did you mean ${near.join(" or ")}?` : "--help lists the commands";
  const help = adviceOnSetting(name) ?? guess;
  throw new PerchError("command_not_found", `there is no command "${name}"`, { help });
}

/** Runs `body` under `--max-runtime`, or the limit of `--untrusted`. */
export function withRuntimeLimit(scope: Scope, body: (scope: Scope) => Soon<Value>): Soon<Value> {
  const seconds = runtimeLimit(scope.run.flags);
  return seconds === undefined ? body(scope) : withTimeLimit(scope, seconds, "--max-runtime", body);
}

/** Runs a public command, or else the file's `catch`, with the words that follow its name. It never rejects. */
export async function runCommand(
  program: Program,
  word: string,
  words: readonly string[],
  options: RunOptions,
): Promise<RunResult> {
  const name = unaliased(program, word);
  const start = options.dryRun ? (await import("./evaluator/dry_run.ts")).rehearse : invoke;
  const run = createRun(program, options);
  run.command = name;
  const result = await settle(run, startState(run), options, (scope) => {
    const lines = [{ name, words }, ...(options.followedBy ?? [])];
    for (const line of lines) {
      const named = program.commands.get(line.name);
      if (named) learnArguments(run, named, line.words);
    }
    const typed = lines.flatMap((line) => [line.name, ...line.words]).slice(1);
    for (const observer of run.observers) observer.begin?.(name, run.secrets.maskWords(typed));
    const calls = lines.map((line) => {
      const command = findCommand(program, line.name, options);
      return { command, words: command.kind === "catch" ? [line.name, ...line.words] : line.words };
    });
    const [only] = calls.length === 1 ? calls : [];
    const runAll = (inner: Scope) => (only ? start(inner, only.command, only.words) : runInOrder(calls, inner, start));
    return options.dryRun ? runAll(scope) : withRuntimeLimit(scope, runAll);
  });
  await closeRun(run);
  return result;
}

/** Starts a session, for a REPL. A time limit holds for each `run` on its own. */
export function createSession(program: Program, options: RunOptions): Session {
  const run = createRun(program, options);
  const state = startState(run);
  let manifest: Scope["manifest"];
  return {
    run: (statements, interrupts = options) =>
      settle(run, state, interrupts, (outermost) => {
        enterFile(program.root, outermost, []);
        // Filled once, so that `cd` moves no root.
        manifest ??= fillManifest(outermost);
        return withRuntimeLimit({ ...outermost, manifest }, (scope) => runStatements(statements, scope));
      }),
    bindings: () => state.bindings,
    cwd: () => state.cwd,
    close: () => closeRun(run),
  };
}
