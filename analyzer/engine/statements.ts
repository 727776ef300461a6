// The walk itself: statements in order, each recorded as a visit.
import { type Assign, type Block, type Return, type Statement, statementName } from "../../language/mod.ts";
import { cellOf, freshVersion, RESULT } from "./cells.ts";
import { walkAssert, walkIf, walkMatch, walkPlatform } from "./conditions.ts";
import type { Context } from "./context.ts";
import { walkCache, walkParallel } from "./copies.ts";
import { walkExpression } from "./expressions.ts";
import { emptyVisit, giveUpOn } from "./give_up.ts";
import { withHooks } from "./hooks.ts";
import { walkForEach } from "./loops.ts";
import { addExits, addFailures, alwaysGoesOn, canSucceed, goOn, mapStates, type Outcome } from "./outcome.ts";
import { walkRetry, walkTry } from "./recovery.ts";
import { walkSandbox, walkTimeout, walkWithCwd, walkWithEnv, walkWithHeader } from "./scopes.ts";
import { type State, withCell, withDoom } from "./state.ts";
import { mustGiveUp } from "./walk.ts";
import { walkWasm } from "./wasm.ts";

function walkAssign({ name, value }: Assign, state: State, context: Context, always: boolean): Outcome {
  const { slots, settings } = context.walk;
  const outcome = walkExpression(value, state, context, { capture: name.text, always });
  const cell = outcome.value ?? cellOf("");
  if (settings.onValue && outcome.next)
    for (const each of cell.alternatives) settings.onValue(name.text, name.span, each);
  outcome.next &&= withCell(outcome.next, slots.binding(name.text), {
    alternatives: cell.alternatives,
    absent: false,
    version: freshVersion(),
    cases: cell.cases,
  });
  return outcome;
}

function walkReturn({ value: word, span }: Return, state: State, context: Context): Outcome {
  const outcome = word
    ? walkExpression({ kind: "word", span, word }, state, context, { capture: true, always: false })
    : goOn(state);
  return {
    ...outcome,
    next: undefined,
    return: outcome.next && withCell(outcome.next, RESULT, outcome.value ?? cellOf("")),
  };
}

function dispatch(statement: Statement, state: State, context: Context, always: boolean): Outcome {
  switch (statement.kind) {
    case "op":
    case "program":
    case "command":
    case "template":
    case "chain":
    case "pipe":
    case "unknown":
      return walkExpression(statement, state, context, { always });
    case "assign":
      return walkAssign(statement, state, context, always);
    case "assert":
      return withHooks(
        { span: statement.span, op: "assert" },
        ["assert"],
        () => ({ args: [], effects: [] }),
        state,
        context,
        (before, inner) => walkAssert(statement, before, inner),
      );
    case "return":
      return walkReturn(statement, state, context);
    case "break":
    case "continue":
      return { ...goOn(undefined), [statement.kind]: state };
    case "if":
      return walkIf(statement, state, context, always);
    case "match":
      return walkMatch(statement, state, context, always);
    case "os":
    case "arch":
      return walkPlatform(statement, state, context, always);
    case "for_each":
      return walkForEach(statement, state, context, always);
    case "try":
      return walkTry(statement, state, context, always);
    case "retry":
      return walkRetry(statement, state, context, always);
    case "parallel":
      return walkParallel(statement, state, context, always);
    case "cache":
      return walkCache(statement, state, context);
    case "timeout":
      return walkTimeout(statement, state, context, always);
    case "with_env":
      return walkWithEnv(statement, state, context, always);
    case "with_cwd":
      return walkWithCwd(statement, state, context, always);
    case "with_header":
      return walkWithHeader(statement, state, context, always);
    case "sandbox":
      return walkSandbox(statement, state, context, always);
    case "wasm_run":
      return walkWasm(statement, state, context);
  }
}

/** Runs `run` as the visit of a statement. It is judged on its own, as if any obstacle before it had been removed. */
export function visiting(
  statement: Statement,
  state: State,
  context: Context,
  always: boolean,
  run: (state: State) => Outcome,
): Outcome {
  const { walk } = context;
  const { frame } = walk;
  const outer = frame.visit;
  let visit = frame.activation.visits.get(statement);
  if (visit) frame.repeated.add(statement.span);
  else frame.activation.visits.set(statement, (visit = emptyVisit(statement)));
  frame.visit = visit;
  walk.nesting += 1;
  const start = withDoom(state, false);
  const outcome = mustGiveUp(walk)
    ? giveUpOn(statement, { span: statement.span, op: statementName(statement) }, start, context)
    : run(start);
  walk.nesting -= 1;
  frame.visit = outer;
  visit.always ||= always;
  visit.succeeds ||= canSucceed(outcome);
  if (outcome.failures.length > 0) visit.failures = addFailures(visit.failures, outcome.failures);
  return state.doomed ? mapStates(outcome, (after) => withDoom(after, true)) : outcome;
}

export function walkStatement(statement: Statement, state: State, context: Context, always: boolean): Outcome {
  return visiting(statement, state, context, always, (start) => dispatch(statement, start, context, always));
}

/** `always` says that the block is reached whenever its activation runs. */
export function walkBlock(block: Block, state: State, context: Context, always: boolean): Outcome {
  const result = goOn(state);
  let isSure = always;
  for (const statement of block) {
    if (!result.next) break;
    const outcome = walkStatement(statement, result.next, context, isSure);
    if (addExits(context, result, outcome)) isSure &&= alwaysGoesOn(outcome);
    result.next = outcome.next;
  }
  return result;
}
