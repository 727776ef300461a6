// Chains and pipes. Each clause and stage has its own visit.
import { type Chain, changesDirectory, type Clause, isRefusal, type Pipe } from "../../language/mod.ts";
import { CWD } from "../domain/locations.ts";
import { restore, type State, withRecovery } from "../domain/state.ts";
import type { AbstractValue } from "../domain/store.ts";
import { joinCaseValues, splitCases } from "../solver/case_splitting.ts";
import {
  addError,
  addExits,
  addFailures,
  andThen,
  canBeRescued,
  type Completion,
  goOn,
  mapStates,
  NO_FAILURES,
  type Raised,
} from "../solver/completion.ts";
import { type Context, within } from "../solver/context.ts";
import { derive } from "../solver/holes.ts";
import { joinMaybe } from "../solver/joins.ts";
import { withValuesIn } from "./computed_values.ts";
import { anything, evaluateExpression, evaluatePrint, evaluateProgram, type Use } from "./expressions.ts";
import { visiting } from "./statements.ts";

const isHandledByChain = (failure: Raised): boolean => canBeRescued(failure) && !isRefusal(failure.kind);

/** The context of a clause whose failure the line goes by. */
export function handling(context: Context): Context {
  const atLeast = (reach: Context["handled"]) => (reach === "all" ? reach : "failures");
  return within(context, { catching: true, handled: atLeast(context.handled), follows: atLeast(context.follows) });
}

/** Evaluates a clause, and takes the failures that its line may go by out of the completion. Both share its `error`. */
export function tryClause(clause: Clause, state: State, context: Context, use: Use) {
  const ran = visiting(clause, state, context, use.always, (before) =>
    withValuesIn([clause], before, context, (ready) => evaluateExpression(clause, ready, context, use)),
  );
  const completion: Completion = { ...ran, failures: ran.failures.filter((failure) => !isHandledByChain(failure)) };
  return { completion, handled: ran.failures.filter(isHandledByChain) };
}

export function evaluateChain(chain: Chain, state: State, context: Context, use: Use): Completion {
  const completion = evaluateClauses(chain, state, context, use);
  return changesDirectory(chain) ? mapStates(completion, (after) => restore(after, state, [CWD])) : completion;
}

function evaluateClauses(chain: Chain, state: State, context: Context, use: Use): Completion {
  const { analysis } = context;
  const links = [{ operator: ";", clause: chain.first } as const, ...chain.rest];
  const lastHandler = links.findLastIndex(({ operator }) => operator !== "&&");
  const result = goOn(undefined);
  const outputs: AbstractValue[] = [];
  let [worked, failed]: (State | undefined)[] = [state, undefined];
  let failures = NO_FAILURES;
  for (const [index, { operator, clause }] of links.entries()) {
    const start: State | undefined =
      operator === "&&" ? worked : operator === "||" ? failed : joinMaybe(analysis, worked, failed);
    if (operator !== "||") worked = undefined;
    if (operator !== "&&") [failed, failures] = [undefined, NO_FAILURES];
    if (!start) continue;
    const always = use.always && !worked && !failed && !result.error;
    const inner = index < lastHandler ? handling(context) : context;
    const { completion, handled } = tryClause(clause, start, inner, { ...use, always });
    addExits(context, result, completion);
    if (completion.value) outputs.push(completion.value);
    worked = joinMaybe(analysis, worked, completion.next);
    if (handled.length > 0)
      [failed, failures] = [joinMaybe(analysis, failed, completion.error), addFailures(failures, handled)];
  }
  addError(context, result, failed, failures);
  result.next = worked;
  if (!use.capture) return result;
  const all = outputs.flatMap(({ alternatives }) => alternatives);
  return andThen(context, result, (after) =>
    joinCaseValues(
      splitCases({ span: chain.span, op: "chain" }, after, context, (current) => derive(current, all), anything),
    ),
  );
}

/** The stages run together, so each is reached whatever the others do, and any that fails fails the pipe. */
export function evaluatePipe({ print, stages }: Pipe, state: State, context: Context, use: Use): Completion {
  const feeds = stages.length > 0;
  const result = print
    ? evaluatePrint(print, state, context, feeds ? { ...use, capture: true, feeds } : use)
    : goOn(state);
  if (print && !feeds) return result;
  let [reached, works] = [result.next ?? withRecovery(state, true), result.next !== undefined];
  for (const [index, stage] of stages.entries()) {
    const capture = index < stages.length - 1 ? true : use.capture;
    const input = result.value;
    const completion = visiting(stage, reached, context, use.always, (before) =>
      evaluateProgram(stage, before, context, { capture, input, always: use.always }),
    );
    addExits(context, result, completion);
    works &&= completion.next !== undefined;
    reached = completion.next ?? withRecovery(reached, true);
    result.value = completion.value;
  }
  result.next = works ? reached : undefined;
  // When one stage fails, the others may have done all of their work, or none.
  for (const other of result.error && !result.error.recovering ? [state, withRecovery(reached, state.recovering)] : [])
    result.error = joinMaybe(context.analysis, result.error, other);
  return result;
}
