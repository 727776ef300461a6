// `for_each`: a short known list is evaluated item by item, and any other loop until its state stops growing.
import {
  type Abstract,
  type ForEach,
  holesOf,
  isWithin,
  itemsOf,
  known,
  loneHole,
  mayBeEmpty,
  Pattern,
  splitText,
  type Text,
  UnknownList,
} from "../../language/mod.ts";
import { isSameState, restore, type State, withValue } from "../domain/state.ts";
import { abstractValue } from "../domain/store.ts";
import { concrete, joinValues, listBehind, mergeValues, textOf } from "../domain/values.ts";
import { isOverBudget } from "../solver/analysis.ts";
import type { Case } from "../solver/case.ts";
import { splitCases, stateAfter } from "../solver/case_splitting.ts";
import { addExits, alwaysGoesOn, type Completion, mapStates } from "../solver/completion.ts";
import { type Context, lasting } from "../solver/context.ts";
import { derive, unknownsIn, withStep } from "../solver/holes.ts";
import { joinMaybe, joinStates } from "../solver/joins.ts";
import {
  EXACT_ROUNDS,
  MAX_JOINED_ITEMS,
  MAX_ROUNDS,
  MAX_UNROLLED_ITEMS,
  MAX_UNROLLED_LISTS,
} from "../solver/limits.ts";
import { havocStatement } from "./havoc_statement.ts";
import { evaluateParallelLoop } from "./parallel_loop.ts";
import { evaluateBlock } from "./statements.ts";
import { wordValue } from "./words.ts";

interface Items {
  readonly values: readonly Abstract[];
  /** They come once each, in this order. Otherwise any of them may come any number of times. */
  readonly exact: boolean;
}

function linesOf(current: Case, text: Text): Items {
  const lines = splitText(text, /\r?\n/).filter((line) => known(line) !== "");
  const isOneLine = (line: Text): boolean => holesOf(line).every((hole) => hole.directory || isWithin(hole, "word"));
  const values = lines.flatMap((line) =>
    isOneLine(line) ? [line] : [...(loneHole(line) ? [] : [line]), derive(current, [line], { nonEmpty: true })],
  );
  return { values, exact: lines.every((line) => isOneLine(line) && !mayBeEmpty(line)) };
}

function itemsIn(current: Case, value: Abstract): Items {
  const list = value instanceof UnknownList ? value : value instanceof Pattern ? listBehind(value) : undefined;
  if (value instanceof UnknownList && value.items) return { values: value.items, exact: true };
  if (list) return { values: [list.item], exact: false };
  const whole = value instanceof Pattern ? undefined : concrete(value);
  return whole === undefined ? linesOf(current, textOf(value)) : { values: itemsOf(whole), exact: true };
}

/** A loop, with what its kind makes of the way in which a round ends. */
interface Loop {
  readonly statement: ForEach;
  readonly adapt?: (round: Completion, before: State) => Completion;
}

/** One round. Its `break` goes to the loop's result, and it gives the state in which another round may start. */
function evaluateRound(
  loop: Loop,
  items: readonly Abstract[],
  state: State,
  context: Context,
  always: boolean,
  result: Completion,
) {
  const { analysis } = context;
  analysis.round += 1;
  const { name, body: block } = loop.statement;
  for (const item of items) analysis.settings.onValue?.(name.text, name.span, item);
  const location = analysis.locations.binding(name.text);
  const body = evaluateBlock(block, withValue(state, location, abstractValue(...items)), lasting(context), always);
  const completion = loop.adapt?.(body, state) ?? mapStates(body, (after) => restore(after, state, [location]));
  result.next = joinMaybe(analysis, result.next, completion.break);
  addExits(context, result, { ...completion, break: undefined, continue: undefined });
  return {
    again: joinMaybe(analysis, completion.next, completion.continue),
    isSure: alwaysGoesOn({ ...completion, continue: undefined }),
  };
}

function unroll(
  loop: Loop,
  items: readonly Abstract[],
  state: State,
  context: Context,
  always: boolean,
  result: Completion,
): void {
  let reached: State | undefined = state;
  let isSure = always;
  for (const item of items) {
    if (!reached) break;
    const round = evaluateRound(loop, [item], reached, context, isSure, result);
    reached = round.again;
    isSure &&= round.isSure;
  }
  result.next = joinMaybe(context.analysis, result.next, reached);
}

function iterate(loop: Loop, items: readonly Abstract[], state: State, context: Context, result: Completion): void {
  const { analysis } = context;
  let head = state;
  for (let round = 0; ; round += 1) {
    if (round === MAX_ROUNDS) {
      const { statement } = loop;
      const havocked = havocStatement(statement, { span: statement.span, op: statement.kind }, head, context);
      addExits(context, result, { ...havocked, break: undefined, continue: undefined });
      result.next = joinMaybe(analysis, result.next, havocked.next);
      return;
    }
    const { again } = evaluateRound(loop, items, head, context, false, result);
    result.next = joinMaybe(analysis, result.next, again);
    const wider = again ? joinStates(analysis, head, again, round >= EXACT_ROUNDS || isOverBudget(analysis)) : head;
    if (isSameState(head, wider)) return;
    head = wider;
  }
}

function evaluateInOrder(loop: Loop, state: State, context: Context, always: boolean): Completion {
  const { kind, span, name, items: list } = loop.statement;
  const look = (current: Case): Items => {
    const value = wordValue(current, list);
    const { values, exact } = itemsIn(current, value);
    if (!exact) current.unknowns.push(...unknownsIn(current, value));
    return { values: values.map((item) => withStep(current, item, () => `each item becomes \`${name.text}\``)), exact };
  };
  const lists = splitCases({ span, op: kind }, state, context, look, (current) => ({
    values: [derive(current, [])],
    exact: false,
  }));
  const { completion, feasible } = lists;
  const isShort = ({ value }: (typeof feasible)[number]): boolean =>
    value.exact && value.values.length <= MAX_UNROLLED_ITEMS;
  if (feasible.length <= MAX_UNROLLED_LISTS && feasible.every(isShort) && !isOverBudget(context.analysis)) {
    for (const each of feasible)
      unroll(
        loop,
        each.value.values,
        stateAfter(lists, [each]) ?? state,
        context,
        always && lists.count === 1,
        completion,
      );
    return completion;
  }
  const start = stateAfter(lists, feasible);
  const site = { id: `merged:${span.start}`, span };
  const all: Abstract[] = [];
  feasible.forEach(({ value }) => value.values.forEach((item) => all.push(item)));
  const items =
    all.length > MAX_JOINED_ITEMS
      ? [mergeValues(all, site)]
      : all.reduce((some: readonly Abstract[], item) => joinValues(some, [item], site), []);
  if (!feasible.every(({ value }) => value.exact && value.values.length > 0)) completion.next = start;
  if (start && items.length > 0) iterate(loop, items, start, context, completion);
  return completion;
}

export function evaluateForEach(statement: ForEach, state: State, context: Context, always: boolean): Completion {
  if (!statement.parallel) return evaluateInOrder({ statement }, state, context, always);
  return evaluateParallelLoop(statement, state, context, (start, inner, adapt) =>
    evaluateInOrder({ statement, adapt }, start, inner, always),
  );
}
