// The evaluator's core. It stays synchronous for as long as the statements do, and turns to promises from the first
// one that has to wait. Every call starts on a fresh stack, so only nested blocks, which are limited, use it up.
// The paths that wait are functions of their own: a closure costs its function an allocation even when it is not made.
import {
  type Block,
  type Call,
  type Expression,
  nearNames,
  OPS,
  PerchError,
  type Statement,
  statementName,
  type UnknownCall,
  type Value,
} from "../../language/mod.ts";
import { Exit, located } from "../errors.ts";
import { yieldIfDue } from "../interrupts.ts";
import { createCapture } from "../output.ts";
import { andThen, bind, type Flow, type Scope, type Soon } from "../scope.ts";
import { runBlockStatement } from "./blocks.ts";
import { callCommand, callTemplate } from "./calls.ts";
import { needValuesIn } from "./computed_values.ts";
import { runOp } from "./op_calls.ts";
import { runChain, runPrograms } from "./program_calls.ts";
import { describe, watch } from "./steps.ts";
import { bindingOf, slotsFor, wordValue } from "./words.ts";

type Work<S, T> = (statement: S, scope: Scope) => Soon<T>;

const STEPS_BETWEEN_CLOCKS = 7;
const NOTHING = (): undefined => undefined;
const OR_EMPTY = (value: Value | undefined): Value => value ?? "";

function unknownName({ name }: UnknownCall, { run }: Scope): PerchError {
  const [near] = nearNames(name, [...OPS.map((op) => op.name), ...run.program.commands.keys()]);
  return new PerchError("command_not_found", `there is no op or command "${name}"`, {
    help: near && `did you mean ${near}?`,
  });
}

/** Whatever an interrupted op threw, it is the interruption that ended it. */
function blame(error: unknown, statement: Statement, { signal }: Scope): never {
  const isStopped = signal.aborted && !(error instanceof Exit) && !(error instanceof PerchError && error.span);
  throw located(isStopped ? signal.reason : error, statement.span, statementName(statement));
}

function blameLater<T>(result: Promise<T>, statement: Statement, scope: Scope): Promise<T> {
  return result.catch((error: unknown) => blame(error, statement, scope));
}

/** Runs a statement's own work so that errors get its place. */
function attempt<S extends Statement, T>(statement: S, scope: Scope, work: Work<S, T>): Soon<T> {
  try {
    const result = work(statement, scope);
    return result instanceof Promise ? blameLater(result, statement, scope) : result;
  } catch (error) {
    return blame(error, statement, scope);
  }
}

function watchedStep<S extends Statement, T>(
  statement: S,
  scope: Scope,
  work: Work<S, T>,
  capture?: string,
): Promise<T | undefined> {
  return watch(scope, describe(statement, scope, capture), (inner) => attempt(statement, inner, work));
}

/** Like `attempt`, but also reports the statement to the observers, if there are any. */
function step<S extends Statement, T>(
  statement: S,
  scope: Scope,
  work: Work<S, T>,
  capture?: string,
): Soon<T | undefined> {
  if (!scope.run.isWatched) return attempt(statement, scope, work);
  return watchedStep(statement, scope, work, capture);
}

function perform(call: Call, scope: Scope): Soon<Value | undefined> {
  switch (call.kind) {
    case "op":
      return runOp(call, scope);
    case "program":
    case "pipe":
      return runPrograms(call, scope).then(NOTHING);
    case "chain":
      return runChain(call, scope).then(NOTHING);
    case "command":
      return callCommand(call.command, slotsFor(call.args, scope), scope);
    case "template":
      return callTemplate(call, scope).then((flow) => (typeof flow === "object" ? flow.returned : undefined));
    case "unknown":
      throw unknownName(call, scope);
  }
}

/** Runs a call with its output shown. */
export function runCall(call: Call, scope: Scope): Soon<Value | undefined> {
  return step(call, scope, perform);
}

async function captureOutput(call: Call, scope: Scope): Promise<Value> {
  const stdout = createCapture();
  await perform(call, { ...scope, stdout });
  return stdout.text();
}

/** `capture` is the binding that the value is for. */
export function evaluate(expression: Expression, scope: Scope, capture?: string): Soon<Value> {
  if (expression.kind === "word") return wordValue(expression.word, scope);
  if (expression.kind === "lookup") {
    const { name, span, otherwise } = expression;
    return bindingOf(name, span, scope) ?? (otherwise ? evaluate(otherwise, scope, capture) : false);
  }
  const { kind } = expression;
  const work = kind === "program" || kind === "pipe" || kind === "chain" ? captureOutput : perform;
  return andThen(step(expression, scope, work, capture), OR_EMPTY);
}

async function bindLater(scope: Scope, name: string, value: Promise<Value>): Promise<undefined> {
  bind(scope, name, await value);
}

function dispatch(statement: Statement, scope: Scope): Soon<Flow> {
  switch (statement.kind) {
    case "assign": {
      const name = statement.name.text;
      const value = evaluate(statement.value, scope, name);
      if (value instanceof Promise) return bindLater(scope, name, value);
      bind(scope, name, value);
      return undefined;
    }
    case "return":
      return { returned: statement.value ? wordValue(statement.value, scope) : "" };
    case "break":
    case "continue":
      return statement.kind;
    case "template":
      return step(statement, scope, callTemplate);
    case "op":
    case "program":
    case "pipe":
    case "chain":
    case "command":
    case "unknown":
      return andThen(runCall(statement, scope), NOTHING);
    default:
      return step(statement, scope, runBlockStatement);
  }
}

async function dispatchAfter(values: Promise<void>, statement: Statement, scope: Scope): Promise<Flow> {
  await values;
  return dispatch(statement, scope);
}

function checked(statement: Statement, scope: Scope): Soon<Flow> {
  if (scope.signal.aborted) throw scope.signal.reason;
  const { observers } = scope.run;
  for (let index = 0; index < observers.length; index += 1) observers[index]?.reach?.(statement);
  const values = scope.run.program.computed.length > 0 ? needValuesIn([statement], scope) : undefined;
  return values ? dispatchAfter(values, statement, scope) : dispatch(statement, scope);
}

async function runAfter(pause: Promise<void>, statement: Statement, scope: Scope): Promise<Flow> {
  await pause;
  return attempt(statement, scope, checked);
}

/**
 * As `yieldIfDue`, but a row of pure assignments reads the clock only now and then, since that takes as long as they do.
 * Under a time limit every statement reads it, so that none runs late.
 */
function yieldBefore(statement: Statement, { run, deadline }: Scope): Promise<void> | undefined {
  const value = statement.kind === "assign" && deadline === undefined ? statement.value : undefined;
  const isPure = value?.kind === "word" || (value?.kind === "op" && value.op.kind === "pure");
  if (isPure && run.stepsToClock-- > 0) return undefined;
  run.stepsToClock = isPure ? STEPS_BETWEEN_CLOCKS : 0;
  return yieldIfDue(run);
}

export function runStatement(statement: Statement, scope: Scope): Soon<Flow> {
  const pause = yieldBefore(statement, scope);
  return pause ? runAfter(pause, statement, scope) : attempt(statement, scope, checked);
}

async function finishBlock(block: Block, scope: Scope, index: number, pending: Promise<Flow>): Promise<Flow> {
  let flow = await pending;
  for (let next = index + 1; flow === undefined && next < block.length; next += 1) {
    const result = runStatement(block[next] as Statement, scope);
    flow = result instanceof Promise ? await result : result;
  }
  return flow;
}

export function runBlock(block: Block, scope: Scope): Soon<Flow> {
  for (let index = 0; index < block.length; index += 1) {
    const flow = runStatement(block[index] as Statement, scope);
    if (flow instanceof Promise) return finishBlock(block, scope, index, flow);
    if (flow !== undefined) return flow;
  }
  return undefined;
}

/** Runs statements that stand in no command, and gives the value of the last one if it is an op or a command. */
export async function runStatements(block: Block, scope: Scope): Promise<Value> {
  const last = block.at(-1);
  const gives = last?.kind === "op" || last?.kind === "command";
  const flow = await runBlock(gives ? block.slice(0, -1) : block, scope);
  if (flow !== undefined || !gives) return typeof flow === "object" ? flow.returned : "";
  if (scope.signal.aborted) throw scope.signal.reason;
  await needValuesIn([last], scope);
  // At the prompt, a check such as `exists` shows its answer instead of failing on a no.
  return evaluate(last.kind === "op" ? { ...last, mustHold: false } : last, scope);
}
