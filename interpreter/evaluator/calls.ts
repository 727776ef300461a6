// Calls of commands and templates.
import {
  bindArguments,
  bindPositionals,
  type Command,
  convertArgument,
  countName,
  Forwarded,
  type Given,
  LIMITS,
  missingArgument,
  passesEnv,
  PerchError,
  show,
  slotsOf,
  type Template,
  type TemplateCall,
  toText,
  type Value,
} from "../../language/mod.ts";
import { Exit, located } from "../errors.ts";
import { checkPlatform, permit, preflight } from "../gate/mod.ts";
import { withGrace } from "../interrupts.ts";
import { realDirectory } from "../real_path.ts";
import { bind, type Flow, keepBinding, keepDirectory, keepVariable, type Scope, type Undo, undoAll } from "../scope.ts";
import { setVariable, variableKey } from "../variables.ts";
import { fillManifest } from "./fill_manifest.ts";
import { runBlock } from "./nested.ts";
import { watch } from "./steps.ts";
import { wordText, wordValue } from "./words.ts";

function bindFor(scope: Scope, name: string, value: Value, undo: Undo): void {
  keepBinding(scope, name, undo);
  bind(scope, name, value);
}

function argumentValue(callee: Command | Template, given: Given, scope: Scope): Value {
  const { arg } = given;
  const convert = (text: string): Value => {
    // A wrong value is quoted in the error.
    scope.run.secrets.learn(arg.name, text);
    return convertArgument(callee, arg, text);
  };
  switch (given.kind) {
    case "word":
      return convert(show(given.word));
    case "rest":
      return given.words.map((word) => convert(show(word)));
    case "default":
      try {
        const value = wordValue(given.word, scope);
        return arg.rest ? slotsOf(value).map(convert) : convert(toText(value));
      } catch (error) {
        throw located(error, given.word.span, callee.name);
      }
    case "empty":
      return given.value;
    case "missing":
      throw missingArgument(callee, arg);
  }
}

function bindGiven(callee: Command | Template, all: readonly Given[], scope: Scope, undo: Undo): void {
  for (const given of all) {
    const value = argumentValue(callee, given, scope);
    bindFor(scope, given.arg.name, value, undo);
    if (given.arg.rest) bindFor(scope, countName(given.arg), slotsOf(value).length, undo);
  }
}

/** Binds a command's words. Those of a `catch` start with the unknown name. */
export function bindWords(command: Command, words: readonly string[], scope: Scope, undo: Undo): void {
  if (command.kind === "catch") bindFor(scope, command.name, words[0] ?? "", undo);
  if (command.proxyArgs) {
    bindFor(scope, "proxy_args", new Forwarded(words), undo);
    const defaults = bindArguments(command, []).filter(({ kind }) => kind !== "missing");
    bindGiven(command, defaults, scope, undo);
  } else if (command.kind !== "catch") bindGiven(command, bindArguments(command, words), scope, undo);
}

export function bindTemplate({ template, args }: TemplateCall, scope: Scope, undo: Undo): void {
  const lastSlot = template.args.findIndex(({ rest }) => rest);
  const words = args.flatMap((word, index) => {
    const value = wordValue(word, scope);
    return lastSlot >= 0 && index >= lastSlot ? slotsOf(value) : [toText(value)];
  });
  bindGiven(template, bindPositionals(template, words), scope, undo);
}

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
export function enter(command: Command, words: readonly string[], outer: Scope, undo: Undo): Scope {
  const { run } = outer;
  const held = run.program.manifest?.holds.has(command.span.file) ?? false;
  const testPath = outer.invokes && run.isTest ? outer.host.searchPath() : outer.testPath;
  const scope: Scope = { ...outer, held, testPath, invokes: false, callDepth: deeper(outer, command) };
  bindWords(command, words, scope, undo);
  checkPlatform(scope, command);
  if (run.needsPreflight) preflight(scope);
  run.needsPreflight = false;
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

/** Runs a command's body, and its `on_signal` handler if a signal cuts it short. */
export async function runBody(command: Command, scope: Scope): Promise<Value> {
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
    return await runBody(command, enter(command, words, scope, undo));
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
