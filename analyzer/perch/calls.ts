// Calls of commands and templates.
import type { Command, CommandCall, Span, TemplateCall, Word } from "../../language/mod.ts";
import { CWD, type Location, RESULT } from "../domain/locations.ts";
import { type State, valueAt, withValue } from "../domain/state.ts";
import { abstractValue } from "../domain/store.ts";
import type { Callee } from "../facts.ts";
import type { Case } from "../solver/case.ts";
import { joinCases, splitCases } from "../solver/case_splitting.ts";
import { alwaysGoesOn, andThen, type Completion, goOn, mapStates } from "../solver/completion.ts";
import { type Context, lasting, within } from "../solver/context.ts";
import { joinMaybe } from "../solver/joins.ts";
import { summarise } from "../solver/summaries.ts";
import { argumentNames, bindLoosely, bindWords } from "./arguments.ts";
import { isOnPlatform } from "./conditions.ts";
import { asInvocation, evaluateDependencies } from "./dependencies.ts";
import { step } from "./expressions.ts";
import { enterDirectory, passVariables, scoped } from "./scopes.ts";
import { evaluateBlock } from "./statements.ts";
import { evaluateTracked } from "./up_to_date.ts";
import { argvOfWords, wordText } from "./words.ts";

export function requirePlatform(
  current: Case,
  fact: "os" | "arch",
  names: readonly { text: string }[],
  who: string,
): void {
  const choices = current.widths.length;
  if (names.length === 0 || names.some(({ text }) => isOnPlatform(current, fact, text))) return;
  const message = `${who} needs the ${fact} to be ${names.map(({ text }) => text).join(" or ")}`;
  // Where the system is unknown, what follows runs only on the ones that are listed.
  if (current.analysis.host[fact] === undefined)
    current.end("requirement_unmet", message, { definite: current.widths.length === choices });
  current.failAndRecover("requirement_unmet", message);
}

/** Checks a command's platform, runs its dependencies, and gives `body` its modifiers and whether it is sure to run. */
export function withModifiers(
  command: Command,
  state: State,
  context: Context,
  body: (start: State, always: boolean) => Completion,
): Completion {
  const { requireOs, requireArch, needs, name, span } = command;
  const checked =
    requireOs.length + requireArch.length === 0
      ? goOn(state)
      : step({ span, op: name }, state, context, (current) => {
          requirePlatform(current, "os", requireOs, name);
          requirePlatform(current, "arch", requireArch, name);
        });
  return andThen(context, checked, (start) => {
    if (needs.length === 0) return withSettings(command, start, context, (ready) => body(ready, true));
    const needed = evaluateDependencies(command, start, context);
    return andThen(context, needed, (after) =>
      withSettings(command, after, context, (ready) => body(ready, alwaysGoesOn(needed))),
    );
  });
}

/** Applies a command's variables and directory, runs `body`, and undoes them. */
function withSettings(
  command: Command,
  state: State,
  context: Context,
  body: (start: State) => Completion,
): Completion {
  const { env, dir, name, span } = command;
  if (env.length === 0 && !dir) return body(state);
  const locations = new Set<Location>(dir ? [CWD] : []);
  const opened = step({ span, op: name }, state, context, (current) => {
    for (const setting of env)
      passVariables(current, [{ name: setting.name.text, value: wordText(current, setting.value) }], locations);
    if (dir) enterDirectory(current, dir);
  });
  return scoped(state, context, opened, [...locations], body);
}

/** A command's body, unless it is up to date. It leaves its value in `RESULT`. */
export function evaluateBody(command: Command, state: State, context: Context, always: boolean): Completion {
  if (command.sources.length + command.generates.length === 0)
    return evaluateStatements(command, state, context, always);
  return evaluateTracked(command, state, context, (start, isSure) =>
    evaluateStatements(command, start, context, always && isSure),
  );
}

/** `on_signal` may run after any part of them. */
function evaluateStatements(command: Command, start: State, context: Context, always: boolean): Completion {
  const { analysis } = context;
  const handler = analysis.preset.anyStepMayFail ? command.onSignal : undefined;
  const completion = evaluateBlock(
    command.body,
    start,
    handler ? within(context, { catching: true }) : context,
    always,
  );
  const next = joinMaybe(
    analysis,
    completion.next && withValue(completion.next, RESULT, abstractValue("")),
    completion.return,
  );
  const interrupted =
    handler && [next, completion.error].reduce((all, state) => joinMaybe(analysis, all, state), start);
  if (interrupted) callCommand(handler, [], command.span, interrupted, context);
  return { ...completion, next, return: undefined, break: undefined, continue: undefined };
}

/** The context inside a callee: whether the manifest holds there. */
export function contextIn(callee: Callee, context: Context): Context {
  const isHeld = context.analysis.program.manifest?.holds.has(callee.span.file) === true;
  const [underManifest, inTestBody] =
    callee.kind === "template" ? [isHeld || context.underManifest, context.inTestBody] : [isHeld, false];
  return underManifest === context.underManifest && inTestBody === context.inTestBody
    ? context
    : within(context, { underManifest, inTestBody });
}

/** A callee's run, from a state in which its arguments are bound. */
export function evaluateBound(callee: Callee, span: Span, state: State, context: Context): Completion {
  const inner = contextIn(callee, context.catching ? lasting(context) : context);
  const argumentLocations = argumentNames(callee).map((name) => context.analysis.locations.binding(name));
  const evaluateCallee = (input: State): Completion =>
    callee.kind === "template"
      ? evaluateBlock(callee.body, input, inner, true)
      : withModifiers(callee, input, inner, (start, always) => evaluateBody(callee, start, inner, always));
  return summarise({ callee, span, argumentLocations, evaluateCallee }, state, inner);
}

function call(callee: Callee, words: readonly Word[], span: Span, state: State, context: Context): Completion {
  const { locations } = context.analysis;
  const argumentLocations = argumentNames(callee).map((name) => locations.binding(name));
  const bindAll = (current: Case): void => bindWords(current, callee, argvOfWords(current, words));
  const bound =
    words.length + argumentLocations.length === 0
      ? goOn(state)
      : joinCases(
          splitCases({ span, op: callee.name }, state, context, bindAll, (current) => bindLoosely(current, callee, [])),
        );
  return scoped(state, context, bound, argumentLocations, (start) => evaluateBound(callee, span, start, context));
}

export function callCommand(
  command: Command,
  words: readonly Word[],
  span: Span,
  state: State,
  context: Context,
): Completion {
  const called = asInvocation(state, context, (inner) => call(command, words, span, state, inner));
  // In a test, `exit 0` ends only the command that the test called.
  const ended = context.inTestBody && called.exit && withValue(called.exit, RESULT, abstractValue(""));
  const completion = ended
    ? { ...called, next: joinMaybe(context.analysis, called.next, ended), exit: undefined }
    : called;
  const value = completion.next && valueAt(completion.next, RESULT);
  return { ...mapStates(completion, (after) => withValue(after, RESULT, valueAt(state, RESULT))), value };
}

export function evaluateCall(statement: CommandCall | TemplateCall, state: State, context: Context): Completion {
  const { args, span } = statement;
  if (statement.kind === "command") return callCommand(statement.command, args, span, state, context);
  return { ...call(statement.template, args, span, state, context), value: abstractValue("") };
}
