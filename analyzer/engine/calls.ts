// Calls of commands and templates.
import { type Command, type CommandCall, type Span, type TemplateCall, type Word } from "../../language/mod.ts";
import { argumentNames, bindLoosely, bindWords, type Callee } from "./arguments.ts";
import { attempt, settle } from "./attempt.ts";
import { cellOf, CWD, RESULT } from "./cells.ts";
import { isOnPlatform } from "./conditions.ts";
import { type Context, lasting, within } from "./context.ts";
import { step } from "./expressions.ts";
import { goOn, mapStates, type Outcome } from "./outcome.ts";
import { enterDirectory, passVariables, scoped } from "./scopes.ts";
import { joinMaybe, type State, withCell } from "./state.ts";
import { walkBlock } from "./statements.ts";
import { summarise } from "./summaries.ts";
import { get } from "./trie.ts";
import type { Trial } from "./trial.ts";
import { wordSlots, wordText } from "./words.ts";

export function requirePlatform(
  trial: Trial,
  fact: "os" | "arch",
  names: readonly { text: string }[],
  who: string,
): void {
  const choices = trial.widths.length;
  if (names.length === 0 || names.some(({ text }) => isOnPlatform(trial, fact, text))) return;
  const message = `${who} needs the ${fact} to be ${names.map(({ text }) => text).join(" or ")}`;
  // Where the system is unknown, what follows runs only on the ones that are listed.
  if (trial.walk.host?.[fact] === undefined)
    trial.end("requirement_unmet", message, { definite: trial.widths.length === choices });
  trial.stumble("requirement_unmet", message);
}

/** Applies a command's modifiers, runs `body`, and undoes them. */
export function withModifiers(
  command: Command,
  state: State,
  context: Context,
  body: (start: State) => Outcome,
): Outcome {
  const { requireOs, requireArch, env, dir, name, span } = command;
  if (requireOs.length + requireArch.length + env.length === 0 && !dir) return body(state);
  const slots = new Set<number>(dir ? [CWD] : []);
  const opened = step({ span, op: name }, state, context, (trial) => {
    requirePlatform(trial, "os", requireOs, name);
    requirePlatform(trial, "arch", requireArch, name);
    for (const setting of env)
      passVariables(trial, [{ name: setting.name.text, value: wordText(trial, setting.value) }], slots);
    if (dir) enterDirectory(trial, dir);
  });
  return scoped(state, context, opened, [...slots], body);
}

/** A command's body. It leaves its value in `RESULT`, and `on_signal` may run after any part of it. */
export function walkBody(command: Command, start: State, context: Context): Outcome {
  const { walk } = context;
  const handler = walk.host ? undefined : command.onSignal;
  const outcome = walkBlock(command.body, start, handler ? within(context, { catching: true }) : context, true);
  const next = joinMaybe(walk, outcome.next && withCell(outcome.next, RESULT, cellOf("")), outcome.return);
  const interrupted = handler && [next, outcome.error].reduce((all, state) => joinMaybe(walk, all, state), start);
  if (interrupted) callCommand(handler, [], command.span, interrupted, context);
  return { ...outcome, next, return: undefined, break: undefined, continue: undefined };
}

/** The context inside a callee: whether the manifest holds there. */
export function contextIn(callee: Callee, context: Context): Context {
  const isHeld = context.walk.program.manifest?.holds.has(callee.span.file) === true;
  const [held, inTestBody] =
    callee.kind === "template" ? [isHeld || context.held, context.inTestBody] : [isHeld, false];
  return held === context.held && inTestBody === context.inTestBody ? context : within(context, { held, inTestBody });
}

function call(callee: Callee, words: readonly Word[], span: Span, state: State, context: Context): Outcome {
  const { slots } = context.walk;
  const inner = contextIn(callee, context.catching ? lasting(context) : context);
  const argumentSlots = argumentNames(callee).map((name) => slots.binding(name));
  const bindAll = (trial: Trial): void => bindWords(trial, callee, wordSlots(trial, words));
  const bound =
    words.length + argumentSlots.length === 0
      ? goOn(state)
      : settle(attempt({ span, op: callee.name }, state, context, bindAll, (trial) => bindLoosely(trial, callee, [])));
  const walkCallee = (input: State): Outcome =>
    callee.kind === "template"
      ? walkBlock(callee.body, input, inner, true)
      : withModifiers(callee, input, inner, (start) => walkBody(callee, start, inner));
  return scoped(state, context, bound, argumentSlots, (start) =>
    summarise({ callee, span, argumentSlots, walkCallee }, start, inner),
  );
}

export function callCommand(
  command: Command,
  words: readonly Word[],
  span: Span,
  state: State,
  context: Context,
): Outcome {
  const outcome = call(command, words, span, state, context);
  const value = get(outcome.next?.cells, RESULT);
  return { ...mapStates(outcome, (after) => withCell(after, RESULT, get(state.cells, RESULT))), value };
}

export function walkCall(statement: CommandCall | TemplateCall, state: State, context: Context): Outcome {
  const { args, span } = statement;
  if (statement.kind === "command") return callCommand(statement.command, args, span, state, context);
  return { ...call(statement.template, args, span, state, context), value: cellOf("") };
}
