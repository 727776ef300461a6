// The perch front end: statements in order, each recorded as a visit.
import { type Assign, type Block, type Return, type Statement, statementName } from "../../language/mod.ts";
import { RESULT } from "../domain/locations.ts";
import { type State, withRecovery, withValue } from "../domain/state.ts";
import { abstractValue } from "../domain/store.ts";
import { freshVersion } from "../domain/versions.ts";
import { isOutOfBudget } from "../solver/analysis.ts";
import {
  addExits,
  addFailures,
  alwaysGoesOn,
  andThen,
  canSucceed,
  type Completion,
  goOn,
  mapStates,
} from "../solver/completion.ts";
import type { Context } from "../solver/context.ts";
import { emptyVisit } from "../solver/havoc.ts";
import { traceStates } from "../solver/trace.ts";
import { withValuesIn } from "./computed_values.ts";
import { evaluateAssert, evaluateIf, evaluateMatch, evaluatePlatform } from "./conditions.ts";
import { evaluateCache, evaluateParallel } from "./copies.ts";
import { evaluateExpression } from "./expressions.ts";
import { havocStatement } from "./havoc_statement.ts";
import { withHooks } from "./hooks.ts";
import { evaluateForEach } from "./loops.ts";
import { evaluateRetry, evaluateTry } from "./recovery.ts";
import { evaluateSandbox, evaluateTimeout, evaluateWithCwd, evaluateWithEnv, evaluateWithHeader } from "./scopes.ts";
import { evaluateWasm } from "./wasm.ts";

function evaluateAssign({ name, value }: Assign, state: State, context: Context, always: boolean): Completion {
  const { locations, settings } = context.analysis;
  const completion = evaluateExpression(value, state, context, { capture: name.text, always });
  const assigned = completion.value ?? abstractValue("");
  if (settings.onValue && completion.next)
    for (const each of assigned.alternatives) settings.onValue(name.text, name.span, each);
  completion.next &&= withValue(completion.next, locations.binding(name.text), {
    alternatives: assigned.alternatives,
    absent: false,
    version: freshVersion(),
    guarded: assigned.guarded,
  });
  return completion;
}

function evaluateReturn({ value: word, span }: Return, state: State, context: Context): Completion {
  const completion = word
    ? evaluateExpression({ kind: "word", span, word }, state, context, { capture: true, always: false })
    : goOn(state);
  return {
    ...completion,
    next: undefined,
    return: completion.next && withValue(completion.next, RESULT, completion.value ?? abstractValue("")),
  };
}

function dispatch(state: State, statement: Statement, context: Context, always: boolean): Completion {
  switch (statement.kind) {
    case "op":
    case "program":
    case "command":
    case "template":
    case "chain":
    case "pipe":
    case "unknown":
      return evaluateExpression(statement, state, context, { always });
    case "assign":
      return evaluateAssign(statement, state, context, always);
    case "assert":
      return withHooks(
        { span: statement.span, op: "assert" },
        ["assert"],
        () => ({ args: [], effects: [] }),
        state,
        context,
        (before, inner) => evaluateAssert(statement, before, inner),
      );
    case "return":
      return evaluateReturn(statement, state, context);
    case "break":
    case "continue":
      return { ...goOn(undefined), [statement.kind]: state };
    case "if":
      return evaluateIf(statement, state, context, always);
    case "match":
      return evaluateMatch(statement, state, context, always);
    case "os":
    case "arch":
      return evaluatePlatform(statement, state, context, always);
    case "for_each":
      return evaluateForEach(statement, state, context, always);
    case "try":
      return evaluateTry(statement, state, context, always);
    case "retry":
      return evaluateRetry(statement, state, context, always);
    case "parallel":
      return evaluateParallel(statement, state, context, always);
    case "cache":
      return evaluateCache(statement, state, context);
    case "timeout":
      return evaluateTimeout(statement, state, context, always);
    case "with_env":
      return evaluateWithEnv(statement, state, context, always);
    case "with_cwd":
      return evaluateWithCwd(statement, state, context, always);
    case "with_header":
      return evaluateWithHeader(statement, state, context, always);
    case "sandbox":
      return evaluateSandbox(statement, state, context, always);
    case "wasm_run":
      return evaluateWasm(statement, state, context);
  }
}

/** Runs `run` as the visit of a statement. It is judged on its own, as if any obstacle before it had been removed. */
export function visiting(
  statement: Statement,
  state: State,
  context: Context,
  always: boolean,
  run: typeof dispatch,
): Completion {
  const { analysis } = context;
  const { frame } = analysis;
  const outer = frame.visit;
  let visit = frame.activation.visits.get(statement);
  if (visit) frame.repeated.add(statement.span);
  else frame.activation.visits.set(statement, (visit = emptyVisit(statement)));
  frame.visit = visit;
  analysis.nesting += 1;
  const start = withRecovery(state, false);
  const completion = isOutOfBudget(analysis)
    ? havocStatement(statement, { span: statement.span, op: statementName(statement) }, start, context)
    : run(start, statement, context, always);
  analysis.nesting -= 1;
  traceStates(analysis, statement.span, start, completion);
  frame.visit = outer;
  visit.always ||= always;
  visit.succeeds ||= canSucceed(completion);
  if (completion.failures.length > 0) visit.failures = addFailures(visit.failures, completion.failures);
  return state.recovering ? mapStates(completion, (after) => withRecovery(after, true)) : completion;
}

const afterComputedValues: typeof dispatch = (state, statement, context, always) =>
  withValuesIn([statement], state, context, (ready) => dispatch(ready, statement, context, always));

export function evaluateStatement(statement: Statement, state: State, context: Context, always: boolean): Completion {
  const waits = context.analysis.program.computed.length > 0;
  return visiting(statement, state, context, always, waits ? afterComputedValues : dispatch);
}

/** A block's exits are joined in runs of this many statements. Joining each to all the earlier ones would be quadratic. */
const RUN_LENGTH = 16;

/** `always` says that the block is reached whenever its activation runs. */
export function evaluateBlock(block: Block, state: State, context: Context, always: boolean): Completion {
  let isSure = always;
  const evaluateRange = (from: number, to: number, start: State): Completion => {
    if (to - from > RUN_LENGTH) {
      const middle = (from + to) >> 1;
      return andThen(context, evaluateRange(from, middle, start), (next) => evaluateRange(middle, to, next));
    }
    const result = goOn(start);
    for (let at = from; at < to && result.next; at += 1) {
      const completion = evaluateStatement(block[at] as Statement, result.next, context, isSure);
      if (addExits(context, result, completion)) isSure &&= alwaysGoesOn(completion);
      result.next = completion.next;
    }
    return result;
  };
  return evaluateRange(0, block.length, state);
}
