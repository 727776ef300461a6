// Calls of commands and templates.
import { type Command, LIMITS, PerchError, type Span, type TemplateCall, type Value } from "../../language/mod.ts";
import { recordingOutput } from "../builtins/test_output.ts";
import { Exit } from "../errors.ts";
import { checkPlatform } from "../gate/mod.ts";
import { withGrace } from "../interrupts.ts";
import { type Flow, type Scope, type Undo, undoAll } from "../scope.ts";
import { bindTemplate, bindWords, templateWords } from "./arguments.ts";
import { inInvocation, runDependencies } from "./dependencies.ts";
import { applyModifiers, arrive, isHeldIn, needDefaults, needModifierValues } from "./modifiers.ts";
import { runBlock } from "./nested.ts";
import { checkRequirements, needManifestValues, withFilledBlock, withFilledManifest } from "./requirements.ts";
import { watch } from "./steps.ts";
import { useGlobalsOf } from "./surroundings.ts";
import { runTracked } from "./up_to_date.ts";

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
  const { invokes } = outer;
  const base: Scope = {
    ...outer,
    testPath: invokes && run.isTest ? outer.host.searchPath() : outer.testPath,
    invokes: false,
    callDepth: deeper(outer, command),
    batch: undefined,
    neededOutputs,
    ownBlocks: invokes ? [] : outer.ownBlocks,
  };
  const scope = arrive(command, base, undo);
  const waits = run.program.computed.length > 0;
  if (waits) await needDefaults(command, words, scope);
  bindWords(command, words, scope, undo);
  checkPlatform(scope, command);
  if (invokes) checkRequirements(command, scope);
  if (invokes && waits) await needManifestValues(scope);
  const underFile = (): Scope => {
    const own = command.manifest ? { ...base, held: isHeldIn(command, base) } : scope;
    return invokes ? withFilledManifest(own) : own;
  };
  const filled = (): Scope => withFilledBlock(command, underFile());
  // They come before the modifiers, since one of them may make the directory of `dir`.
  if (command.needs.length > 0)
    neededOutputs.push(...(await runDependencies(command.needs, { ...underFile(), batch: outer.batch }, invoke)));
  if (waits) await needModifierValues(command, filled, scope);
  applyModifiers(command, scope, filled, undo);
  return filled();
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

export async function callCommand(command: Command, words: readonly string[], caller: Scope): Promise<Value> {
  const undo: Undo = [];
  const scope = caller.run.isTest && caller.invokes && !caller.inHook ? recordingOutput(caller) : caller;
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
  span = command.span,
): Promise<Value> {
  if (!scope.run.isWatched) return body(scope);
  const [name = "", ...args] = command.kind === "catch" ? words : [command.name, ...words];
  return (await watch(scope, { kind: "call", name, args, span }, body)) ?? "";
}

/** `span` is the place in a `needs` line that asks for it. */
export function invoke(scope: Scope, command: Command, words: readonly string[], span?: Span): Promise<Value> {
  return asInvocation(scope, command, words, (inner) => callCommand(command, words, inner), span);
}

export async function callTemplate(call: TemplateCall, outer: Scope): Promise<Flow> {
  const { template } = call;
  const undo: Undo = [];
  try {
    if (outer.run.program.computed.length > 0) await needDefaults(template, templateWords(call, outer), outer);
    bindTemplate(call, outer, undo);
    useGlobalsOf(template, outer, undo);
    const becomesHeld = !outer.held && outer.run.program.manifest?.holds.has(template.span.file);
    await Promise.resolve();
    return await runBlock(template.body, becomesHeld ? { ...outer, held: true } : outer);
  } finally {
    undoAll(undo);
  }
}
