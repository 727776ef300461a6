// Everything that gives a value: words, ops, programs and calls.
import {
  type Abstract,
  type Expression,
  type OpCall,
  passesEnv,
  placeText,
  type ProgramCall,
  spawns,
  type Text,
} from "../../language/mod.ts";
import { attempt, settle, settleValue, stateAfter } from "./attempt.ts";
import { walkCall } from "./calls.ts";
import { type Cell, cellOf, joinCells, RESULT } from "./cells.ts";
import { walkChain, walkPipe } from "./chains.ts";
import type { Context } from "./context.ts";
import { errorText } from "./error_text.ts";
import { gate } from "./gate.ts";
import { derive, unknownResult, withStep } from "./holes.ts";
import { withHooks } from "./hooks.ts";
import { besideFile } from "./host_facts.ts";
import { applyOp, opArguments, opEffects } from "./op_calls.ts";
import { addError, addOutcome, goOn, mapStates, type Outcome, type Raised } from "./outcome.ts";
import { checkExportedBindings, runProgram } from "./programs.ts";
import { joinMaybe, restoreCells, type State } from "./state.ts";
import type { Site, Trial } from "./trial.ts";
import { concrete, textOf } from "./values.ts";
import { setVariable } from "./variables.ts";
import { nameValue, wordSlots, wordText, wordValue } from "./words.ts";

/** What the statement around an expression wants of it. */
export interface Use {
  /** Its value is wanted, under this name if it is being assigned. */
  readonly capture?: string | true;
  /** What the stage before it in a pipe gives. */
  readonly input?: Cell | undefined;
  readonly always: boolean;
}

export const anything = (trial: Trial): Abstract => derive(trial, []);
const nothing = (): undefined => undefined;

/** Runs a step that gives no value. */
export function step(site: Site, state: State, context: Context, run: (trial: Trial) => void): Outcome {
  return settle(attempt(site, state, context, run, nothing));
}

/** Without a host nothing is sure to work, so a handler must expect an error from before, during or after an op. */
export function mayFailSomehow(
  { span, op }: Site,
  before: State,
  context: Context,
  outcome: Outcome,
  text?: Text,
): Outcome {
  if (context.walk.host || !context.catching) return outcome;
  const failure: Raised = {
    kind: "unclassified",
    message: "it may fail",
    span,
    op,
    definite: false,
    anyKind: true,
    text,
    handled: context.handled !== "none",
  };
  if (outcome.next) addError(context, outcome, joinMaybe(context.walk, before, outcome.next), [failure]);
  return outcome;
}

function traced(trial: Trial, value: Abstract, { capture }: Use): Abstract {
  return typeof capture === "string" ? withStep(trial, value, () => `assigned to \`${capture}\``) : value;
}

function walkOp(call: OpCall, state: State, context: Context, use: Use): Outcome {
  const { op } = call;
  const site = { span: call.span, op: op.name };
  const look = (trial: Trial) => {
    const values = opArguments(trial, call);
    return { args: values.map(textOf), effects: opEffects(trial, op, values) };
  };
  return withHooks(site, [call.name, op.name, ...op.aliases], look, state, context, (before, inner) => {
    const run = (trial: Trial): Abstract => traced(trial, applyOp(trial, call), use);
    const result = attempt(site, before, inner, run, (trial) => unknownResult(trial, op.result, []));
    const outcome = use.capture ? settleValue(result) : settle(result);
    const isFolded = op.kind === "pure" && result.survivors.every(({ value }) => concrete(value) !== undefined);
    return isFolded ? outcome : mayFailSomehow(site, before, inner, outcome, errorText(call, before, inner));
  });
}

function argvOf(trial: Trial, { program, args, alias }: ProgramCall): Text[] {
  if (!alias) return wordSlots(trial, [program, ...args]);
  const named = /[\\/]/.test(alias.name) ? placeText(besideFile(trial.walk, alias.span.file, alias.name)) : alias.name;
  return [named, ...wordSlots(trial, args)];
}

export function walkProgram(call: ProgramCall, state: State, context: Context, use: Use): Outcome {
  const site = { span: call.span, op: "exec" };
  const look = (trial: Trial) => {
    const args = argvOf(trial, call);
    return { args, effects: [spawns(args[0] ?? "")] };
  };
  const run = (trial: Trial): Abstract => {
    const { args, effects } = look(trial);
    const settings = call.env.map(({ name, value }) => [name.text, wordText(trial, value)] as const);
    for (const [name, value] of settings) setVariable(trial, name, value);
    gate(trial, [...effects, ...settings.map(([name]) => passesEnv(name))]);
    checkExportedBindings(trial);
    const input = use.input && textOf(trial.valueOf(use.input));
    return traced(trial, runProgram(trial, args, { capture: use.capture !== undefined, input }).output, use);
  };
  return withHooks(site, ["exec"], look, state, context, (before, inner) => {
    const outcome = mayFailSomehow(site, before, inner, settleValue(attempt(site, before, inner, run, anything)));
    const slots = call.env.map(({ name }) => context.walk.slots.variable(name.text));
    return slots.length === 0 ? outcome : mapStates(outcome, (after) => restoreCells(after, before, slots));
  });
}

/** A lone name: its binding where it has one, and elsewhere the call or `false`. */
function walkLookup(lookup: Expression & { kind: "lookup" }, state: State, context: Context, use: Use): Outcome {
  const { name, span, otherwise } = lookup;
  const read = (trial: Trial): Abstract | undefined => {
    const value = nameValue(trial, name, span);
    return value === undefined ? (otherwise ? undefined : false) : traced(trial, value, use);
  };
  const result = attempt({ span, op: "assign" }, state, context, read, anything);
  const bound = result.survivors.flatMap(({ trial, value }) => (value === undefined ? [] : [{ trial, value }]));
  const unbound = stateAfter(
    result,
    result.survivors.filter(({ value }) => value === undefined),
  );
  const outcome = settleValue({ ...result, survivors: bound });
  if (!unbound || !otherwise) return outcome;
  const called = walkExpression(otherwise, unbound, context, use);
  const { value } = outcome;
  outcome.value = value && called.value ? joinCells(value, called.value, RESULT, span, false) : (value ?? called.value);
  return addOutcome(context, outcome, called);
}

export function walkExpression(expression: Expression, state: State, context: Context, use: Use): Outcome {
  const outcome = evaluate(expression, state, context, use);
  return context.lasting ? mayFailSomehow({ span: expression.span, op: "assign" }, state, context, outcome) : outcome;
}

function evaluate(expression: Expression, state: State, context: Context, use: Use): Outcome {
  const { span } = expression;
  switch (expression.kind) {
    case "word": {
      const { word } = expression;
      if (word.kind === "literal") return goOn(state, cellOf(word.value));
      return settleValue(
        attempt(
          { span, op: "assign" },
          state,
          context,
          (trial) => traced(trial, wordValue(trial, word), use),
          anything,
        ),
      );
    }
    case "lookup":
      return walkLookup(expression, state, context, use);
    case "op":
      return walkOp(expression, state, context, use);
    case "program":
      return walkProgram(expression, state, context, use);
    case "command":
    case "template":
      return walkCall(expression, state, context);
    case "chain":
      return walkChain(expression, state, context, use);
    case "pipe":
      return walkPipe(expression, state, context, use);
    case "unknown": {
      const { name } = expression;
      const fail = (trial: Trial): Abstract =>
        trial.fail("command_not_found", `"${name}" is no op or command`, { fault: "unknown-op", name });
      return settleValue(attempt({ span, op: name }, state, context, fail, anything));
    }
  }
}
