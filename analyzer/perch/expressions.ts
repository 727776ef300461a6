// Everything that gives a value: words, ops, programs and calls.
import {
  type Abstract,
  concat,
  type Effect,
  effectsOfRoutes,
  type Expression,
  isExportedBinding,
  isPattern,
  known,
  type OpCall,
  passesEnv,
  type Pipe,
  placeText,
  type ProgramCall,
  spanText,
  spawns,
  type Text,
} from "../../language/mod.ts";
import { PERCH_VALUES, restore, type State } from "../domain/state.ts";
import { abstractValue, type AbstractValue, joinAbstractValues } from "../domain/store.ts";
import { concrete, textOf } from "../domain/values.ts";
import { besideFile } from "../host/host_facts.ts";
import { setVariable } from "../host/variables.ts";
import { passEnvFiles } from "../models/env_files.ts";
import { gate } from "../models/gate.ts";
import { checkExportedBindings, withoutFinalNewlines } from "../models/program_runs.ts";
import type { Case, CaseSite } from "../solver/case.ts";
import { joinCases, joinCaseValues, splitCases, stateAfter } from "../solver/case_splitting.ts";
import { addCompletion, addError, type Completion, goOn, mapStates, type Raised } from "../solver/completion.ts";
import type { Context } from "../solver/context.ts";
import { exposeToAll } from "../solver/exposure.ts";
import { derive, unknownResult, withStep } from "../solver/holes.ts";
import { joinMaybe } from "../solver/joins.ts";
import { evaluateCall } from "./calls.ts";
import { evaluateChain, evaluatePipe } from "./chains.ts";
import { errorText } from "./error_text.ts";
import { mayFireHooks, withHooks } from "./hooks.ts";
import { applyOp, opArguments, opEffects } from "./op_calls.ts";
import { checkPatterns, patternEffects } from "./patterns.ts";
import { printThrough, routesIn, runRedirected } from "./redirections.ts";
import { argvOfWords, nameValue, wordText, wordValue } from "./words.ts";

/** What the statement around an expression wants of it. */
export interface Use {
  /** Its value is wanted, under this name if it is being assigned. */
  readonly capture?: string | true;
  /** What the stage before it in a pipe gives. */
  readonly input?: AbstractValue | undefined;
  /** The next stage of a pipe takes its output as it is. */
  readonly feeds?: boolean;
  readonly always: boolean;
}

export const anything = (current: Case): Abstract => derive(current, []);
const nothing = (): undefined => undefined;

/** Runs a step that gives no value. */
export function step(site: CaseSite, state: State, context: Context, run: (current: Case) => void): Completion {
  return joinCases(splitCases(site, state, context, run, nothing));
}

const expectsAnyFailure = ({ catching, analysis }: Context): boolean => catching && analysis.preset.anyStepMayFail;

/** Where nothing is sure to work, a handler must expect an error from before, during or after an op. */
export function mayFailSomehow(
  { span, op }: CaseSite,
  before: State,
  context: Context,
  completion: Completion,
  text?: Text,
): Completion {
  if (!expectsAnyFailure(context)) return completion;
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
  if (completion.next) addError(context, completion, joinMaybe(context.analysis, before, completion.next), [failure]);
  return completion;
}

function traced(current: Case, value: Abstract, { capture }: Use): Abstract {
  if (typeof capture !== "string") return value;
  if (isExportedBinding(capture)) exposeToAll(current, textOf(value));
  return withStep(current, value, () => `assigned to \`${capture}\``);
}

function performOp(call: OpCall, state: State, context: Context, use: Use): Completion {
  const { op, span } = call;
  const site = { span, op: op.name };
  const run = (current: Case): Abstract => traced(current, applyOp(current, call), use);
  const result = splitCases(site, state, context, run, (current) => unknownResult(current, op.result, []));
  const completion = use.capture ? joinCaseValues(result) : joinCases(result);
  if (!expectsAnyFailure(context)) return completion;
  const isFolded = op.kind === "pure" && result.feasible.every(({ value }) => concrete(value) !== undefined);
  return isFolded ? completion : mayFailSomehow(site, state, context, completion, errorText(call, state, context));
}

function evaluateOp(call: OpCall, state: State, context: Context, use: Use): Completion {
  if (!mayFireHooks(context)) return performOp(call, state, context, use);
  const { op, span, name } = call;
  const look = (current: Case) => {
    const values = opArguments(current, call);
    return { args: values.map(textOf), effects: opEffects(current, op, values) };
  };
  return withHooks({ span, op: op.name }, [name, op.name, ...op.aliases], look, state, context, (before, inner) =>
    performOp(call, before, inner, use),
  );
}

function argvOf(current: Case, { program, args, alias }: ProgramCall): Text[] {
  if (!alias) return argvOfWords(current, [program, ...args]);
  const named = /[\\/]/.test(alias.name)
    ? placeText(besideFile(current.analysis, alias.span.file, alias.name))
    : alias.name;
  return [named, ...argvOfWords(current, args)];
}

function readProgramCall(current: Case, call: ProgramCall) {
  const args = argvOf(current, call);
  const routes = routesIn(current, call.redirections);
  const start = spawns(args[0] ?? "");
  return { args, routes, effects: call.redirections ? [start, ...effectsOfRoutes(routes)] : [start] };
}

/** Sets the variables that stand in front of the program, and gives the effects of passing them on. */
function setOwnVariables(current: Case, { env }: ProgramCall): Effect[] {
  const settings = env.map(({ name, value }) => [name.text, wordText(current, value)] as const);
  for (const [name, value] of settings) setVariable(current, name, value);
  return settings.map(([name]) => passesEnv(name));
}

function runProgramCall(current: Case, call: ProgramCall, use: Use): Abstract {
  const hasPatterns = call.args.some(isPattern);
  if (hasPatterns) checkPatterns(current, call.args, /^(?:(?:exec|sudo) +)*(?:rm|mv) /.test(spanText(call.span)));
  const { args, routes, effects } = readProgramCall(current, call);
  const all = call.env.length === 0 ? effects : [...effects, ...setOwnVariables(current, call)];
  passEnvFiles(current);
  gate(current, all);
  checkExportedBindings(current);
  const input = use.input && textOf(current.valueOf(use.input));
  const output = runRedirected(current, args, { routes, input, isTaken: use.capture !== undefined });
  // The table of programs takes a pattern for its own text.
  const isGuess = hasPatterns && known(output) !== undefined;
  return traced(current, isGuess ? derive(current, [output]) : output, use);
}

function performProgram(call: ProgramCall, state: State, context: Context, use: Use): Completion {
  const site = { span: call.span, op: "exec" };
  const cases = splitCases(site, state, context, (current) => runProgramCall(current, call, use), anything);
  const completion = mayFailSomehow(site, state, context, use.capture ? joinCaseValues(cases) : joinCases(cases));
  if (call.env.length === 0) return completion;
  const locations = call.env.map(({ name }) => context.analysis.locations.variable(name.text));
  return mapStates(completion, (after) => restore(after, state, locations));
}

export function evaluateProgram(call: ProgramCall, state: State, context: Context, use: Use): Completion {
  if (!mayFireHooks(context)) return performProgram(call, state, context, use);
  const look = (current: Case) => {
    const { args, effects } = readProgramCall(current, call);
    return { args, effects: [...effects, ...patternEffects(current, call.args)] };
  };
  return withHooks({ span: call.span, op: "exec" }, ["exec"], look, state, context, (before, inner) =>
    performProgram(call, before, inner, use),
  );
}

/** The `print` at the start of a pipe, or one that is redirected. */
export function evaluatePrint(
  { call, redirections }: NonNullable<Pipe["print"]>,
  state: State,
  context: Context,
  use: Use,
): Completion {
  const site = { span: call.span, op: call.op.name };
  const look = (current: Case) => {
    const [args, routes] = [opArguments(current, call).map(textOf), routesIn(current, redirections)];
    return { args, routes, effects: effectsOfRoutes(routes) };
  };
  const run = (current: Case): Abstract => {
    const { args, routes, effects } = look(current);
    gate(current, effects);
    const text = printThrough(current, args[0] ?? "", routes, use.capture !== undefined);
    return use.feeds ? concat(text, routes.stdout === "stdout" ? "\n" : "") : withoutFinalNewlines(text);
  };
  return withHooks(site, [call.name, call.op.name, ...call.op.aliases], look, state, context, (before, inner) =>
    mayFailSomehow(site, before, inner, joinCaseValues(splitCases(site, before, inner, run, anything))),
  );
}

/** A lone name: its binding where it has one, and elsewhere the call or `false`. */
function evaluateLookup(lookup: Expression & { kind: "lookup" }, state: State, context: Context, use: Use): Completion {
  const { name, span, otherwise } = lookup;
  const read = (current: Case): Abstract | undefined => {
    const value = nameValue(current, name, span);
    return value === undefined ? (otherwise ? undefined : false) : traced(current, value, use);
  };
  const result = splitCases({ span, op: "assign" }, state, context, read, anything);
  const bound = result.feasible.flatMap(({ current, value }) => (value === undefined ? [] : [{ current, value }]));
  const unbound = stateAfter(
    result,
    result.feasible.filter(({ value }) => value === undefined),
  );
  const completion = joinCaseValues({ ...result, feasible: bound });
  if (!unbound || !otherwise) return completion;
  const called = evaluateExpression(otherwise, unbound, context, use);
  const { value } = completion;
  completion.value =
    value && called.value
      ? joinAbstractValues(PERCH_VALUES, value, called.value, { id: "merged:lookup", span })
      : (value ?? called.value);
  return addCompletion(context, completion, called);
}

export function evaluateExpression(expression: Expression, state: State, context: Context, use: Use): Completion {
  const completion = evaluate(expression, state, context, use);
  return context.lasting
    ? mayFailSomehow({ span: expression.span, op: "assign" }, state, context, completion)
    : completion;
}

function evaluate(expression: Expression, state: State, context: Context, use: Use): Completion {
  switch (expression.kind) {
    case "op":
      return evaluateOp(expression, state, context, use);
    case "program":
      return evaluateProgram(expression, state, context, use);
    case "word": {
      const { word, span } = expression;
      if (word.kind === "literal") return goOn(state, abstractValue(word.value));
      return joinCaseValues(
        splitCases(
          { span, op: "assign" },
          state,
          context,
          (current) => traced(current, wordValue(current, word), use),
          anything,
        ),
      );
    }
    case "lookup":
      return evaluateLookup(expression, state, context, use);
    case "command":
    case "template":
      return evaluateCall(expression, state, context);
    case "chain":
      return evaluateChain(expression, state, context, use);
    case "pipe":
      return evaluatePipe(expression, state, context, use);
    case "unknown": {
      const { name, span } = expression;
      const fail = (current: Case): Abstract =>
        current.fail("command_not_found", `"${name}" is no op or command`, { fault: "unknown-op", name });
      return joinCaseValues(splitCases({ span, op: name }, state, context, fail, anything));
    }
  }
}
