// Chains and pipes. Each clause and stage has its own visit.
import { type Chain, isRefusal, type Pipe } from "../../language/mod.ts";
import { attempt, settleValue } from "./attempt.ts";
import type { Cell } from "./cells.ts";
import { type Context, within } from "./context.ts";
import { anything, type Use, walkExpression, walkProgram } from "./expressions.ts";
import { derive } from "./holes.ts";
import {
  addError,
  addExits,
  addFailures,
  andThen,
  canBeRescued,
  goOn,
  NO_FAILURES,
  type Outcome,
  type Raised,
} from "./outcome.ts";
import { joinMaybe, type State, withDoom } from "./state.ts";
import { visiting } from "./statements.ts";

const isHandledByChain = (failure: Raised): boolean => canBeRescued(failure) && !isRefusal(failure.kind);

export function walkChain(chain: Chain, state: State, context: Context, use: Use): Outcome {
  const { walk } = context;
  const links = [{ operator: ";", clause: chain.first } as const, ...chain.rest];
  const lastHandler = links.findLastIndex(({ operator }) => operator !== "&&");
  const atLeast = (reach: Context["handled"]) => (reach === "all" ? reach : "failures");
  const handling = within(context, {
    catching: true,
    handled: atLeast(context.handled),
    follows: atLeast(context.follows),
  });
  const result = goOn(undefined);
  const outputs: Cell[] = [];
  let [worked, failed]: (State | undefined)[] = [state, undefined];
  let failures = NO_FAILURES;
  for (const [index, { operator, clause }] of links.entries()) {
    const start: State | undefined =
      operator === "&&" ? worked : operator === "||" ? failed : joinMaybe(walk, worked, failed);
    if (operator !== "||") worked = undefined;
    if (operator !== "&&") [failed, failures] = [undefined, NO_FAILURES];
    if (!start) continue;
    const always = use.always && !worked && !failed && !result.error;
    const inner = index < lastHandler ? handling : context;
    const outcome = visiting(clause, start, inner, always, (before) =>
      walkExpression(clause, before, inner, { ...use, always }),
    );
    const handled = outcome.failures.filter(isHandledByChain);
    addExits(context, result, {
      ...outcome,
      failures: outcome.failures.filter((failure) => !isHandledByChain(failure)),
    });
    if (outcome.value) outputs.push(outcome.value);
    worked = joinMaybe(walk, worked, outcome.next);
    if (handled.length > 0)
      [failed, failures] = [joinMaybe(walk, failed, outcome.error), addFailures(failures, handled)];
  }
  addError(context, result, failed, failures);
  result.next = worked;
  if (!use.capture) return result;
  const all = outputs.flatMap(({ alternatives }) => alternatives);
  return andThen(context, result, (after) =>
    settleValue(attempt({ span: chain.span, op: "chain" }, after, context, (trial) => derive(trial, all), anything)),
  );
}

/** The stages run together, so each is reached whatever the others do, and any that fails fails the pipe. */
export function walkPipe({ stages }: Pipe, state: State, context: Context, use: Use): Outcome {
  const result = goOn(undefined);
  let [current, works] = [state, true];
  for (const [index, stage] of stages.entries()) {
    const capture = index < stages.length - 1 ? true : use.capture;
    const input = result.value;
    const outcome = visiting(stage, current, context, use.always, (before) =>
      walkProgram(stage, before, context, { capture, input, always: use.always }),
    );
    addExits(context, result, outcome);
    works &&= outcome.next !== undefined;
    current = outcome.next ?? withDoom(current, true);
    result.value = outcome.value;
  }
  result.next = works ? current : undefined;
  return result;
}
