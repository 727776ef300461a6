// `for_each`: a short known list is walked item by item, and any other loop until its state stops growing.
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
import { attempt, stateAfter } from "./attempt.ts";
import { cellOf } from "./cells.ts";
import { type Context, lasting } from "./context.ts";
import { giveUpOn } from "./give_up.ts";
import { derive, unknownsIn, withStep } from "./holes.ts";
import { addExits, alwaysGoesOn, mapStates, type Outcome } from "./outcome.ts";
import { isSameState, joinMaybe, joinStates, restoreCells, type State, withCell } from "./state.ts";
import { walkBlock } from "./statements.ts";
import type { Trial } from "./trial.ts";
import { concrete, listBehind, MAX_ALTERNATIVES, mergeValues, textOf, unite } from "./values.ts";
import { isOverBudget } from "./walk.ts";
import { wordValue } from "./words.ts";

const MAX_UNROLLED_ITEMS = 256;
const MAX_UNROLLED_LISTS = 4;
/** Rounds before values that still grow are merged, and before the engine gives up. */
const EXACT_ROUNDS = 2;
export const MAX_ROUNDS = 60;

interface Items {
  readonly values: readonly Abstract[];
  /** They come once each, in this order. Otherwise any of them may come any number of times. */
  readonly exact: boolean;
}

function linesOf(trial: Trial, text: Text): Items {
  const lines = splitText(text, /\r?\n/).filter((line) => known(line) !== "");
  const isOneLine = (line: Text): boolean => holesOf(line).every((hole) => hole.directory || isWithin(hole, "word"));
  const values = lines.flatMap((line) =>
    isOneLine(line) ? [line] : [...(loneHole(line) ? [] : [line]), derive(trial, [line], { nonEmpty: true })],
  );
  return { values, exact: lines.every((line) => isOneLine(line) && !mayBeEmpty(line)) };
}

function itemsIn(trial: Trial, value: Abstract): Items {
  const list = value instanceof UnknownList ? value : value instanceof Pattern ? listBehind(value) : undefined;
  if (list) return { values: [list.item], exact: false };
  const whole = value instanceof Pattern ? undefined : concrete(value);
  return whole === undefined ? linesOf(trial, textOf(value)) : { values: itemsOf(whole), exact: true };
}

/** One round. Its `break` goes to the loop's result, and it gives the state in which another round may start. */
function walkRound(
  loop: ForEach,
  items: readonly Abstract[],
  state: State,
  context: Context,
  always: boolean,
  result: Outcome,
) {
  const { walk } = context;
  walk.round += 1;
  for (const item of items) walk.settings.onValue?.(loop.name.text, loop.name.span, item);
  const slot = walk.slots.binding(loop.name.text);
  const body = walkBlock(loop.body, withCell(state, slot, cellOf(...items)), lasting(context), always);
  const outcome = mapStates(body, (after) => restoreCells(after, state, [slot]));
  result.next = joinMaybe(walk, result.next, outcome.break);
  addExits(context, result, { ...outcome, break: undefined, continue: undefined });
  return {
    again: joinMaybe(walk, outcome.next, outcome.continue),
    isSure: alwaysGoesOn({ ...outcome, continue: undefined }),
  };
}

function unroll(
  loop: ForEach,
  items: readonly Abstract[],
  state: State,
  context: Context,
  always: boolean,
  result: Outcome,
): void {
  let current: State | undefined = state;
  let isSure = always;
  for (const item of items) {
    if (!current) break;
    const round = walkRound(loop, [item], current, context, isSure, result);
    current = round.again;
    isSure &&= round.isSure;
  }
  result.next = joinMaybe(context.walk, result.next, current);
}

function iterate(loop: ForEach, items: readonly Abstract[], state: State, context: Context, result: Outcome): void {
  const { walk } = context;
  let head = state;
  for (let round = 0; ; round += 1) {
    if (round === MAX_ROUNDS) {
      const lost = giveUpOn(loop, { span: loop.span, op: loop.kind }, head, context);
      addExits(context, result, { ...lost, break: undefined, continue: undefined });
      result.next = joinMaybe(walk, result.next, lost.next);
      return;
    }
    const { again } = walkRound(loop, items, head, context, false, result);
    result.next = joinMaybe(walk, result.next, again);
    const wider = again ? joinStates(walk, head, again, round >= EXACT_ROUNDS || isOverBudget(walk)) : head;
    if (isSameState(head, wider)) return;
    head = wider;
  }
}

export function walkForEach(loop: ForEach, state: State, context: Context, always: boolean): Outcome {
  const { span, name } = loop;
  const look = (trial: Trial): Items => {
    const value = wordValue(trial, loop.items);
    const { values, exact } = itemsIn(trial, value);
    if (!exact) trial.unknowns.push(...unknownsIn(trial, value));
    return { values: values.map((item) => withStep(trial, item, () => `each item becomes \`${name.text}\``)), exact };
  };
  const lists = attempt({ span, op: loop.kind }, state, context, look, (trial) => ({
    values: [derive(trial, [])],
    exact: false,
  }));
  const { outcome, survivors } = lists;
  const isShort = ({ value }: (typeof survivors)[number]): boolean =>
    value.exact && value.values.length <= MAX_UNROLLED_ITEMS;
  if (survivors.length <= MAX_UNROLLED_LISTS && survivors.every(isShort) && !isOverBudget(context.walk)) {
    for (const each of survivors)
      unroll(
        loop,
        each.value.values,
        stateAfter(lists, [each]) ?? state,
        context,
        always && lists.trials === 1,
        outcome,
      );
    return outcome;
  }
  const start = stateAfter(lists, survivors);
  const site = { id: `merged:${span.start}`, span };
  const all = survivors.flatMap(({ value }) => value.values);
  const items =
    all.length > MAX_ALTERNATIVES * 4
      ? [mergeValues(all, site)]
      : all.reduce((some: readonly Abstract[], item) => unite(some, [item], site), []);
  if (!survivors.every(({ value }) => value.exact && value.values.length > 0)) outcome.next = start;
  if (start && items.length > 0) iterate(loop, items, start, context, outcome);
  return outcome;
}
