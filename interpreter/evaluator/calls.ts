// Calls of commands and templates.
import { type Command, LIMITS, passesEnv, PerchError, type TemplateCall, type Value } from "../../language/mod.ts";
import { Exit, located } from "../errors.ts";
import { checkPlatform, permit, preflight } from "../gate/mod.ts";
import { withGrace } from "../interrupts.ts";
import { realDirectory } from "../real_path.ts";
import { type Flow, keepDirectory, keepVariable, type Scope, type Undo, undoAll } from "../scope.ts";
import { setVariable, variableKey } from "../variables.ts";
import { bindTemplate, bindWords } from "./arguments.ts";
import { inInvocation, runDependencies } from "./dependencies.ts";
import { fillManifest } from "./fill_manifest.ts";
import { runBlock } from "./nested.ts";
import { watch } from "./steps.ts";
import { runTracked } from "./up_to_date.ts";
import { wordText } from "./words.ts";

/** Sets a variable until `undo` is run. */
export function setVariableFor(scope: Scope, name: string, value: string, undo: Undo): void {
  permit(scope, [passesEnv(name)]);
  keepVariable(scope, variableKey(scope.run, name), undo);
  setVariable(scope, name, value);
}

function applyModifiers({ env, dir }: Command, scope: Scope, undo: Undo): void {
  for (const { name, value } of env) {
    try {
      setVariableFor(scope, name.text, wordText(value, scope), undo);
    } catch (error) {
      throw located(error, name.span, "env");
    }
  }
  if (!dir) return;
  keepDirectory(scope, undo);
  try {
    scope.state.cwd = realDirectory(scope.state.cwd, wordText(dir, scope));
  } catch (error) {
    throw located(error, dir.span, "dir");
  }
}

function deeper(scope: Scope, { name }: Command): number {
  if (scope.callDepth <= LIMITS.nestedCalls) return scope.callDepth + 1;
  const limit = LIMITS.nestedCalls.toLocaleString("en");
  throw new PerchError("unclassified", `calling ${name} would pass the limit of ${limit} nested calls`, {
    help: "look for commands that call each other without end",
  });
}

/** Everything that happens between a call and the first statement of the body. Gives the body's scope. */
export async function enter(command: Command, words: readonly string[], outer: Scope, undo: Undo): Promise<Scope> {
  const { run } = outer;
  const neededOutputs: string[] = [];
  const held = run.program.manifest?.holds.has(command.span.file) ?? false;
  const testPath = outer.invokes && run.isTest ? outer.host.searchPath() : outer.testPath;
  const scope: Scope = {
    ...outer,
    held,
    testPath,
    invokes: false,
    callDepth: deeper(outer, command),
    batch: undefined,
    neededOutputs,
  };
  bindWords(command, words, scope, undo);
  checkPlatform(scope, command);
  if (run.needsPreflight) preflight(scope);
  run.needsPreflight = false;
  // They come before the modifiers, since one of them may make the directory of `dir`.
  if (command.needs.length > 0) {
    const manifest = outer.invokes ? fillManifest(scope) : scope.manifest;
    neededOutputs.push(...(await runDependencies(command.needs, { ...scope, manifest, batch: outer.batch }, invoke)));
  }
  applyModifiers(command, scope, undo);
  return outer.invokes ? { ...scope, manifest: fillManifest(scope) } : scope;
}

/** The handler's own failure does not hide the signal. */
async function runSignalHandler(handler: Command, scope: Scope): Promise<void> {
  try {
    await withGrace(scope, "the `on_signal` handler", (graced) => invoke(graced, handler, []));
  } catch (error) {
    if (error instanceof Exit) throw error;
  }
}

/** Runs a command's body, unless it is up to date. */
export function runBody(command: Command, scope: Scope): Promise<Value> {
  if (command.sources.length + command.generates.length === 0) return runStatementsOf(command, scope);
  return runTracked(command, scope, (inner) => runStatementsOf(command, inner));
}

/** Its `on_signal` handler runs if a signal cuts them short. */
async function runStatementsOf(command: Command, scope: Scope): Promise<Value> {
  // Waiting here starts the body on a fresh call stack, so that deep recursion cannot overflow it.
  await Promise.resolve();
  const wasInterrupted = scope.interrupt.aborted;
  try {
    const flow = await runBlock(command.body, scope);
    return typeof flow === "object" ? flow.returned : "";
  } catch (error) {
    if (command.onSignal && scope.interrupt.aborted && !wasInterrupted) await runSignalHandler(command.onSignal, scope);
    throw error;
  }
}

export async function callCommand(command: Command, words: readonly string[], scope: Scope): Promise<Value> {
  const undo: Undo = [];
  try {
    return await runBody(command, await enter(command, words, scope.invocation ? scope : inInvocation(scope), undo));
  } catch (error) {
    // A test calls a command as a user would, so `exit 0` ends that command and not the test.
    if (error instanceof Exit && error.status === 0 && scope.run.isTest && scope.invokes) return "";
    throw error;
  } finally {
    undoAll(undo);
  }
}

/** Runs `body` as the step of a command that no statement calls: the invoked one, a test or a handler. */
export async function asInvocation(
  scope: Scope,
  command: Command,
  words: readonly string[],
  body: (scope: Scope) => Promise<Value>,
): Promise<Value> {
  if (!scope.run.isWatched) return body(scope);
  const [name = "", ...args] = command.kind === "catch" ? words : [command.name, ...words];
  return (await watch(scope, { kind: "call", name, args, span: command.span }, body)) ?? "";
}

export function invoke(scope: Scope, command: Command, words: readonly string[]): Promise<Value> {
  return asInvocation(scope, command, words, (inner) => callCommand(command, words, inner));
}

export async function callTemplate(call: TemplateCall, outer: Scope): Promise<Flow> {
  const { template } = call;
  const undo: Undo = [];
  try {
    bindTemplate(call, outer, undo);
    const becomesHeld = !outer.held && outer.run.program.manifest?.holds.has(template.span.file);
    await Promise.resolve();
    return await runBlock(template.body, becomesHeld ? { ...outer, held: true } : outer);
  } finally {
    undoAll(undo);
  }
}
