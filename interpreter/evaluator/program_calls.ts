// Programs, pipes and chains.
import { resolve } from "node:path";
import {
  arityProblem,
  type Chain,
  changesDirectory,
  type Clause,
  type Effect,
  effectsOfRoutes,
  encodeText,
  isPattern,
  isProgramPath,
  isRefusal,
  PerchError,
  type Pipe,
  type ProgramCall,
  type Redirection,
  type Route,
  type Routes,
  routesOf,
  spawns,
  type Word,
} from "../../language/mod.ts";
import { CLOSED_PIPE_STATUS, located } from "../errors.ts";
import { directoryOf, permit, reportWords } from "../gate/mod.ts";
import type { Ending, Launch } from "../processes/child.ts";
import { type Redirected, runProcesses } from "../processes/launch.ts";
import { exitIfOutputClosed, failureOf, programLaunch } from "../processes/programs.ts";
import { RedirectedFiles } from "../processes/redirected_files.ts";
import type { Scope } from "../scope.ts";
import { setVariable } from "../variables.ts";
import { needValuesIn } from "./computed_values.ts";
import { fork } from "./fork.ts";
import { hasHooks, type Hooked, withHooks } from "./hooks.ts";
import { runCall } from "./nested.ts";
import { resolveFor } from "./op_context.ts";
import { expandWord, patternEffects } from "./patterns.ts";
import { slotsFor, wordText } from "./words.ts";

interface Stage {
  readonly call: ProgramCall;
  readonly argv: readonly string[];
  readonly routes: Routes<string>;
  /** The scope, with the `NAME=value` settings that stand before the program. */
  readonly scope: Scope;
}

/** The `print` at the start of a line. */
interface Printed extends Hooked {
  readonly routes: Routes<string>;
}

function programWords({ program, alias }: ProgramCall, scope: Scope): string[] {
  if (!alias) return slotsFor([program], scope);
  return [isProgramPath(alias.name) ? resolve(directoryOf(scope.run, alias.span.file), alias.name) : alias.name];
}

function routesIn(redirections: readonly Redirection[] | undefined, scope: Scope): Routes<string> {
  const pathOf = (word: Word): string => {
    const [path = "", ...others] = slotsFor([word], scope);
    if (others.length === 0) return path;
    throw new PerchError("bad_value", `a redirection takes one file, and was given a list of ${others.length + 1}`);
  };
  return routesOf(redirections, pathOf, () => scope.run.machine.windows);
}

async function stageOf(call: ProgramCall, outer: Scope): Promise<Stage> {
  const scope = call.env.length > 0 ? fork(outer) : outer;
  for (const { name, value } of call.env) setVariable(scope, name.text, wordText(value, outer));
  const words = [programWords(call, outer)];
  try {
    for (const word of call.args) words.push(isPattern(word) ? await expandWord(word, outer) : slotsFor([word], outer));
    return { call, scope, argv: words.flat(), routes: routesIn(call.redirections, outer) };
  } catch (error) {
    throw located(error, call.span, "exec");
  }
}

function printedOf({ call, redirections }: NonNullable<Pipe["print"]>, scope: Scope): Printed {
  const problem = arityProblem(call.op, call.args.length);
  if (problem !== undefined) throw new PerchError("bad_value", problem);
  const args = call.args.map((word) => wordText(word, scope));
  const routes = routesIn(redirections, scope);
  return { names: [call.name, call.op.name, ...call.op.aliases], args, effects: effectsOfRoutes(routes), routes };
}

const nameOf = ({ argv }: Stage): string => argv[0] ?? "";
const effectsOf = (stage: Stage): Effect[] => [spawns(nameOf(stage)), ...effectsOfRoutes(stage.routes)];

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

/** Writes the text where it is redirected to, and gives what is left for the standard output. */
async function deliver(
  { args, routes: { stdout } }: Printed,
  files: RedirectedFiles,
  scope: Scope,
): Promise<Uint8Array> {
  const bytes = encodeText(`${args[0] ?? ""}\n`);
  if (stdout === "stdout") return bytes;
  if (stdout === "stderr") await scope.stderr.write(bytes);
  else if (typeof stdout === "object") await files.handleOf(stdout).writeFile(bytes);
  return new Uint8Array();
}

function judge(stages: readonly Stage[], endings: readonly Ending[], scope: Scope): void {
  if (stages.at(-1)?.routes.stdout === "stdout") exitIfOutputClosed(scope, endings.at(-1));
  for (const [index, stage] of stages.entries()) {
    const ending = endings[index];
    if (!ending || (index < stages.length - 1 && lostItsReader(ending))) continue;
    const failure = failureOf(`"${nameOf(stage)}"`, ending);
    if (failure) throw located(failure, stage.call.span, "exec");
  }
}

function filesOf(stages: readonly Stage[], scope: Scope): RedirectedFiles {
  const inputs = stages.flatMap(({ argv, routes: { stdin } }) => [
    ...argv,
    ...(typeof stdin === "object" ? [stdin.path] : []),
  ]);
  return new RedirectedFiles({ resolve: (path) => resolveFor(scope, path), inputs, signal: scope.signal });
}

async function runStages(printed: Printed | undefined, stages: readonly Stage[], scope: Scope): Promise<void> {
  if (printed) permit(scope, printed.effects);
  for (const stage of stages) reportWords(stage.scope, stage.argv);
  forEachStage(stages, (stage) => permit(stage.scope, effectsOf(stage)));
  const launches: Launch[] = forEachStage(stages, (stage) => ({
    ...programLaunch(stage.scope, stage.argv),
    hasFileInput: typeof stage.routes.stdin === "object",
  }));
  const files = filesOf(stages, scope);
  const endOf = (route: Route<string>) => (typeof route === "string" ? route : files.handleOf(route).fd);
  const redirect = async (): Promise<Redirected> => {
    const programs = stages.map(({ routes }) => ({ op: "exec", routes }));
    await files.open(printed ? [{ op: "print", routes: printed.routes }, ...programs] : programs);
    return {
      feed: printed && (await deliver(printed, files, scope)),
      stages: stages.map(({ routes }) => [endOf(routes.stdin), endOf(routes.stdout), endOf(routes.stderr)]),
    };
  };
  let hasSucceeded = false;
  try {
    if (stages.length > 0) {
      const wiring = { input: true, stdout: scope.stdout, stderr: scope.stderr, redirect };
      judge(stages, await runProcesses(scope, launches, wiring), scope);
    } else await scope.stdout.write((await redirect()).feed ?? "");
    hasSucceeded = true;
  } finally {
    await files.close(hasSucceeded);
  }
}

function asHooked(stage: Stage, scope: Scope): Hooked {
  const listed = stage.call.args.flatMap((word) => patternEffects(word, scope));
  return { names: ["exec"], args: stage.argv, effects: [...effectsOf(stage), ...listed] };
}

/** Runs a program, or those of a pipe, on the scope's streams. */
export async function runPrograms(call: ProgramCall | Pipe, scope: Scope): Promise<void> {
  const printed = call.kind === "pipe" && call.print ? printedOf(call.print, scope) : undefined;
  const stages: Stage[] = [];
  for (const stage of call.kind === "pipe" ? call.stages : [call]) stages.push(await stageOf(stage, scope));
  if (stages.length === 0 && !printed) return;
  if (!hasHooks(scope)) return runStages(printed, stages, scope);
  const subjects = [...(printed ? [printed] : []), ...stages.map((stage) => asHooked(stage, scope))];
  return withHooks(scope, subjects, () => runStages(printed, stages, scope));
}

export async function runChain(chain: Chain, scope: Scope): Promise<void> {
  const { cwd } = scope.state;
  try {
    await runClauses(chain, scope);
  } finally {
    if (changesDirectory(chain)) scope.state.cwd = cwd;
  }
}

/** Runs a clause or a condition's programs, and gives the failure that the line may go by. A refusal is none. */
export async function failureOfRun(clause: Clause, scope: Scope): Promise<PerchError | undefined> {
  try {
    await needValuesIn([clause], scope);
    await runCall(clause, scope);
    return undefined;
  } catch (error) {
    if (!(error instanceof PerchError) || isRefusal(error.kind) || scope.signal.aborted) throw error;
    return error;
  }
}

async function runClauses({ first, rest }: Chain, scope: Scope): Promise<void> {
  let failure: PerchError | undefined;
  for (const { operator, clause } of [{ operator: ";", clause: first }, ...rest])
    if (operator !== (failure ? "&&" : "||")) failure = await failureOfRun(clause, scope);
  if (failure) throw failure;
}
