// Calls of commands and templates.
import {
  type Command,
  type CommandCall,
  defaultsFor,
  modifierWords,
  type Span,
  type TemplateCall,
  toText,
  type Word,
} from "../../language/mod.ts";
import { type Location, RESULT } from "../domain/locations.ts";
import { type State, valueAt, withValue } from "../domain/state.ts";
import { abstractValue } from "../domain/store.ts";
import type { Callee } from "../facts.ts";
import { COMMAND_ENV } from "../host/surroundings.ts";
import type { Analysis } from "../solver/analysis.ts";
import type { Case } from "../solver/case.ts";
import { joinCases, splitCases } from "../solver/case_splitting.ts";
import { alwaysGoesOn, andThen, type Completion, goOn, mapStates } from "../solver/completion.ts";
import { type Context, lasting, within } from "../solver/context.ts";
import { joinMaybe } from "../solver/joins.ts";
import { summarise } from "../solver/summaries.ts";
import { argumentNames, bindLoosely, bindWords } from "./arguments.ts";
import { withValuesIn } from "./computed_values.ts";
import { isOnPlatform } from "./conditions.ts";
import { asInvocation, evaluateDependencies } from "./dependencies.ts";
import { step } from "./expressions.ts";
import { withOwnBlock } from "./own_blocks.ts";
import { passVariables, scoped } from "./scopes.ts";
import { evaluateBlock } from "./statements.ts";
import { DIR_LOCATIONS, enterFile, enterOwnDirectory, locationsAround, readOwnEnvFiles } from "./surroundings.ts";
import type { CalleeLocations } from "./tables.ts";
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

/**
 * Checks a command's platform, runs its dependencies, and gives `body` its modifiers and whether it is sure to run.
 * For an invoked command, `ruled` gives the context with the manifest filled in a state.
 */
export function withModifiers(
  command: Command,
  state: State,
  context: Context,
  body: (start: State, inner: Context, always: boolean) => Completion,
  ruled: (state: State) => Context = () => context,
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
    if (needs.length === 0) return withSettings(command, start, ruled, (ready, inner) => body(ready, inner, true));
    const needed = evaluateDependencies(command, start, context);
    return andThen(context, needed, (after) =>
      withSettings(command, after, ruled, (ready, inner) => body(ready, inner, alwaysGoesOn(needed))),
    );
  });
}

/**
 * Applies a command's variables, directory, env files and own block, runs `body`, and undoes them. An env file lies in
 * the command's directory and serves its `env` lines, so with one, `dir` comes first.
 */
function withSettings(
  command: Command,
  state: State,
  ruled: (state: State) => Context,
  body: (start: State, inner: Context) => Completion,
): Completion {
  const { env, dir, envFiles, manifest, name, span } = command;
  if (env.length === 0 && !dir && !envFiles && !manifest) return body(state, ruled(state));
  const site = { span, op: name };
  const filled = (at: State): Context => withOwnBlock(command, at, ruled(at));
  const context = filled(state);
  const locations = new Set<Location>([...(dir ? DIR_LOCATIONS : []), ...(envFiles ? [COMMAND_ENV] : [])]);
  const setVariables = (current: Case): void => {
    readOwnEnvFiles(current, command);
    for (const setting of env)
      passVariables(current, [{ name: setting.name.text, value: wordText(current, setting.value) }], locations);
    if (!envFiles) enterOwnDirectory(current, command);
  };
  const opened = withValuesIn(modifierWords(command), state, context, (ready) => {
    if (!envFiles) return step(site, ready, context, setVariables);
    const moved = step(site, ready, context, (current) => enterOwnDirectory(current, command));
    return andThen(context, moved, (there) => step(site, there, filled(there), setVariables));
  });
  return scoped(state, context, opened, [...locations], (start) => body(start, filled(start)));
}

/** A command's body, unless it is up to date. It leaves its value in `RESULT`. */
export function evaluateBody(command: Command, state: State, context: Context, always: boolean): Completion {
  if (command.sources.length + command.generates.length === 0)
    return evaluateStatements(command, state, context, always);
  return evaluateTracked(command, state, context, (start, isSure) =>
    evaluateStatements(command, start, context, always && isSure),
  );
}

/** Evaluates a command's statements, and its `on_signal` handler, which may run after any of them. */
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
  completion.next = next;
  completion.return = completion.break = completion.continue = undefined;
  return completion;
}

/** The context inside a callee: whether the manifest holds there. */
export function contextIn(callee: Callee, context: Context): Context {
  const isHeld =
    context.rules.ownBlocks !== undefined || context.analysis.program.manifest?.holds.has(callee.span.file) === true;
  const isTemplate = callee.kind === "template";
  const underManifest = isHeld || (isTemplate && context.underManifest);
  const inTestBody = isTemplate && context.inTestBody;
  return underManifest === context.underManifest && inTestBody === context.inTestBody
    ? context
    : within(context, { underManifest, inTestBody });
}

function locationsOf(callee: Callee, analysis: Analysis): CalleeLocations {
  const { locations, perch } = analysis;
  let found = perch.calleeLocations.get(callee);
  if (found) return found;
  const argumentLocations = argumentNames(callee).map((name) => locations.binding(name));
  const locals = callee.kind === "template" ? [] : callee.locals.map((name) => locations.binding(name));
  found = { argumentLocations, restored: [...argumentLocations, ...locals, ...locationsAround(callee, analysis)] };
  perch.calleeLocations.set(callee, found);
  return found;
}

/** A callee's run, from a state in which its arguments are bound. */
export function evaluateBound(
  callee: Callee,
  span: Span,
  state: State,
  context: Context,
  ruled?: (state: State) => Context,
): Completion {
  const inner = contextIn(callee, context.catching ? lasting(context) : context);
  const { argumentLocations } = locationsOf(callee, context.analysis);
  const evaluateCallee = (input: State): Completion =>
    callee.kind === "template"
      ? evaluateBlock(callee.body, input, inner, true)
      : withModifiers(callee, input, inner, (start, own, always) => evaluateBody(callee, start, own, always), ruled);
  return summarise({ callee, span, argumentLocations, evaluateCallee }, state, inner);
}

/** Goes on once the computed values are there that the defaults of a call with these words name. */
export function withDefaults(
  callee: Callee,
  words: readonly (Word | string)[] | undefined,
  state: State,
  context: Context,
  run: (state: State) => Completion,
): Completion {
  if (context.analysis.program.computed.length === 0 || callee.args.length === 0) return run(state);
  const texts = words?.flatMap((word) =>
    typeof word === "string" ? word : word.kind === "literal" ? toText(word.value) : [],
  );
  const isSure = texts !== undefined && texts.length === words?.length;
  const inner = callee.kind === "template" ? context : withOwnBlock(callee, state, context);
  return withValuesIn(defaultsFor(callee, isSure ? texts : undefined), state, inner, run, isSure);
}

function call(callee: Callee, words: readonly Word[], span: Span, state: State, context: Context): Completion {
  const changed = locationsOf(callee, context.analysis).restored.slice();
  const bindAll = (current: Case): void => {
    const argv = argvOfWords(current, words);
    enterFile(current, callee, changed);
    bindWords(current, callee, argv);
  };
  const bound =
    words.length + changed.length === 0
      ? goOn(state)
      : withDefaults(callee, words, state, context, (ready) =>
          joinCases(
            splitCases({ span, op: callee.name }, ready, context, bindAll, (current) =>
              bindLoosely(current, callee, []),
            ),
          ),
        );
  return scoped(state, context, bound, changed, (start) => evaluateBound(callee, span, start, context));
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
  const result = mapStates(completion, (after) => withValue(after, RESULT, valueAt(state, RESULT)));
  result.value = completion.next && valueAt(completion.next, RESULT);
  return result;
}

export function evaluateCall(statement: CommandCall | TemplateCall, state: State, context: Context): Completion {
  const { args, span } = statement;
  if (statement.kind === "command") return callCommand(statement.command, args, span, state, context);
  const completion = call(statement.template, args, span, state, context);
  completion.value = abstractValue("");
  return completion;
}
