// Programs, pipes and chains.
import { resolve } from "node:path";
import {
  type Chain,
  isProgramPath,
  isRefusal,
  PerchError,
  type Pipe,
  type ProgramCall,
  spawns,
} from "../../language/mod.ts";
import { CLOSED_PIPE_STATUS, located } from "../errors.ts";
import { directoryOf, permit, reportWords } from "../gate/mod.ts";
import type { Ending, Launch } from "../processes/child.ts";
import { runProcesses } from "../processes/launch.ts";
import { exitIfOutputClosed, failureOf, programLaunch } from "../processes/programs.ts";
import type { Scope } from "../scope.ts";
import { setVariable } from "../variables.ts";
import { fork } from "./fork.ts";
import { hasHooks, withHooks } from "./hooks.ts";
import { runCall } from "./nested.ts";
import { slotsFor, wordText } from "./words.ts";

interface Stage {
  readonly call: ProgramCall;
  readonly argv: readonly string[];
  /** With the variables that stand before the program. */
  readonly scope: Scope;
}

function programWords({ program, alias }: ProgramCall, scope: Scope): string[] {
  if (!alias) return slotsFor([program], scope);
  return [isProgramPath(alias.name) ? resolve(directoryOf(scope.run, alias.span.file), alias.name) : alias.name];
}

function stageOf(call: ProgramCall, outer: Scope): Stage {
  const scope = call.env.length > 0 ? fork(outer) : outer;
  for (const { name, value } of call.env) setVariable(scope, name.text, wordText(value, outer));
  return { call, scope, argv: [...programWords(call, outer), ...slotsFor(call.args, outer)] };
}

const nameOf = ({ argv }: Stage): string => argv[0] ?? "";

function forEachStage<T>(stages: readonly Stage[], action: (stage: Stage) => T): T[] {
  return stages.map((stage) => {
    try {
      return action(stage);
    } catch (error) {
      throw located(error, stage.call.span, "exec");
    }
  });
}

/** A shell reports a child's SIGPIPE as its own status, and a program that ignores the signal just fails. */
function lostItsReader({ signal, status, cutOff }: Ending): boolean {
  return signal === "SIGPIPE" || status === CLOSED_PIPE_STATUS || cutOff === true;
}

async function runStages(stages: readonly Stage[], scope: Scope): Promise<void> {
  for (const stage of stages) reportWords(stage.scope, stage.argv);
  forEachStage(stages, (stage) => permit(stage.scope, [spawns(nameOf(stage))]));
  const launches: Launch[] = forEachStage(stages, (stage) => programLaunch(stage.scope, stage.argv));
  const endings = await runProcesses(scope, launches, { input: true, stdout: scope.stdout, stderr: scope.stderr });
  exitIfOutputClosed(scope, endings.at(-1));
  for (const [index, stage] of stages.entries()) {
    const ending = endings[index];
    if (!ending || (index < stages.length - 1 && lostItsReader(ending))) continue;
    const failure = failureOf(`"${nameOf(stage)}"`, ending);
    if (failure) throw located(failure, stage.call.span, "exec");
  }
}

/** Runs a program, or those of a `pipe`, on the scope's streams. */
export async function runPrograms(call: ProgramCall | Pipe, scope: Scope): Promise<void> {
  const stages = (call.kind === "pipe" ? call.stages : [call]).map((stage) => stageOf(stage, scope));
  if (stages.length === 0) return;
  if (!hasHooks(scope)) return runStages(stages, scope);
  const subjects = stages.map((stage) => ({ names: ["exec"], args: stage.argv, effects: [spawns(nameOf(stage))] }));
  return withHooks(scope, subjects, () => runStages(stages, scope));
}

export async function runChain({ first, rest }: Chain, scope: Scope): Promise<void> {
  let failure: PerchError | undefined;
  for (const { operator, clause } of [{ operator: ";", clause: first }, ...rest]) {
    if (operator === (failure ? "&&" : "||")) continue;
    try {
      await runCall(clause, scope);
      failure = undefined;
    } catch (error) {
      if (!(error instanceof PerchError) || isRefusal(error.kind) || scope.signal.aborted) throw error;
      failure = error;
    }
  }
  if (failure) throw failure;
}
