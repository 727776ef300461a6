// Loops. A loop is unrolled while its rounds are certain, and then evaluated until its state stops growing.
import { known, mapHoles, memoisedWeakly, type ShellCommand, type ShellList, type Text } from "../../language/mod.ts";
import { mergeToFit } from "../domain/clusters.ts";
import { includesValue, keyOf } from "../domain/identity.ts";
import { isSameState, type State, withParts, withValue } from "../domain/state.ts";
import { abstractValue } from "../domain/store.ts";
import { valuesOf } from "../domain/trie.ts";
import { knownLength, lostText, textOf } from "../domain/values.ts";
import { isSpread, oneOfSpread } from "../domain/word_lists.ts";
import { type Frame, isOutOfBudget, isOverBudget } from "../solver/analysis.ts";
import { joinMaybe, joinStates, load } from "../solver/joins.ts";
import { EXACT_SHELL_ROUNDS, MAX_ALTERNATIVES, MAX_ROUNDS, MAX_UNROLLED_ROUNDS } from "../solver/limits.ts";
import { type Command, splitCommand } from "./command.ts";
import { widenCounters } from "./counters.ts";
import { expandFields } from "./expansion.ts";
import { asWordList } from "./fields.ts";
import { evaluateList } from "./lists.ts";
import { attributesAt, variableAt } from "./locations.ts";
import { eitherWay, ending, joinResults, type Result, withAnyStatus } from "./results.ts";
import { type Shell, shellWith, spanOf } from "./shell.ts";
import { noteInterruption } from "./signal_traps.ts";
import { keepSubstitutionStatus } from "./substitutions.ts";
import { havocCommand } from "./unseen_code.ts";
import { attributesOf, readWords } from "./variables.ts";

type Of<Kind> = ShellCommand & { readonly kind: Kind };

/** One round: where the next may start, and whether that is the only way on. */
interface Round {
  readonly again: State | undefined;
  readonly isCertain: boolean;
}

const settledHeadsIn = memoisedWeakly<Frame, Map<ShellCommand, State>>(() => new Map());

export class Loop {
  readonly shell: Shell;
  /** The ways out so far. */
  result: Result = {};
  private readonly node: ShellCommand;

  constructor(shell: Shell, node: ShellCommand) {
    this.shell = shellWith(shell, { loops: shell.loops + 1 });
    this.node = node;
  }

  leave(result: Result): void {
    this.result = joinResults(this.shell, this.result, result);
  }

  /** Takes the jumps out of a result. A `continue` becomes an ordinary end of the round. */
  landed({ jumps = [], ...result }: Result): Result {
    return jumps.reduce((all, jump) => {
      if (jump.loops === 1 && jump.kind === "continue") return joinResults(this.shell, all, { ok: jump.state });
      this.leave(jump.loops === 1 ? { ok: jump.state } : { jumps: [{ ...jump, loops: Math.max(jump.loops - 1, 0) }] });
      return all;
    }, result);
  }

  run(list: ShellList, state: State, shell = this.shell): Result {
    return this.landed(evaluateList(shell, list, state));
  }

  /** Time passes from round to round, so files may have come and gone. */
  static atRound(shell: Shell, state: State): State {
    shell.analysis.round += 1;
    return state.answers ? withParts(state, { answers: undefined }) : state;
  }

  toFixedPoint(start: State, round: (state: State) => Round): Result {
    const { shell, node } = this;
    const { analysis } = shell;
    const heads = settledHeadsIn(analysis.frame);
    // Past the budget, a loop inside a loop starts where it has settled before, or their rounds would multiply.
    const settled = isOverBudget(analysis) ? heads.get(node) : undefined;
    let head = Loop.atRound(shell, settled ? joinStates(analysis, settled, start, true) : start);
    for (let [unrolled, joined] = [0, 0]; ;) {
      const givesUp = joined === MAX_ROUNDS || isOutOfBudget(analysis);
      if (givesUp) head = eitherWay(shell, havocCommand(shell, node, head, "a loop does not settle")) ?? head;
      const { again, isCertain } = round(head);
      if (givesUp) this.leave(ending(shell, again ?? head, "either"));
      if (!again || givesUp) return this.result;
      const next = Loop.atRound(shell, again);
      const goesOn = (isCertain || unreadLength(next) < unreadLength(head)) && joined === 0 && !isOverBudget(analysis);
      if (goesOn && (unrolled += 1) < MAX_UNROLLED_ROUNDS && !isSameState(head, next)) head = next;
      else {
        const widens = (joined += 1) > EXACT_SHELL_ROUNDS || isOverBudget(analysis);
        const wider = widenCounters(shell, head, joinStates(analysis, head, next, widens));
        if (isSameState(head, wider)) {
          if (isOverBudget(analysis)) heads.set(node, head);
          return this.result;
        }
        head = wider;
      }
    }
  }
}

/** How much known text the streams hold at most. While that shrinks, a loop is reading its way to an end. */
function unreadLength({ streams }: State): number {
  return valuesOf(streams).reduce(
    (sum, { alternatives }) => sum + Math.max(...alternatives.map(textOf).map(knownLength)),
    0,
  );
}

export function evaluateWhile(outer: Shell, node: Of<"while">, state: State): Result {
  const loop = new Loop(outer, node);
  const { shell } = loop;
  const testing = shellWith(shell, { tested: true, dialect: node.counts ? "bash" : shell.dialect });
  const [first, condition, step] = node.counts ? node.condition.map((each) => [each]) : [undefined, node.condition];
  const afterExpression = (list: ShellList | undefined, before: State | undefined): State | undefined =>
    list && before ? eitherWay(shell, evaluateList(testing, list, before)) : before;
  let mayFail = false;
  const start = afterExpression(first, state);
  const result = !start
    ? {}
    : loop.toFixedPoint(start, (head) => {
        const ways = loop.result;
        const { ok, failed } = loop.run(condition ?? [], head, testing);
        const [inside, outside] = node.until ? [failed, ok] : [ok, failed];
        if (outside) loop.leave({ ok: outside });
        // The expressions of `for ((…))` leave the status as it was.
        const begun = inside && node.counts ? withAnyStatus(shell, inside) : inside;
        const body = begun ? loop.run(node.body, begun) : {};
        mayFail ||= body.failed !== undefined;
        return { again: afterExpression(step, eitherWay(shell, body)), isCertain: loop.result === ways };
      });
  // Its status is that of the body's last command.
  return joinResults(shell, { ...result, ok: undefined }, ending(shell, result.ok, mayFail ? "either" : 0));
}

function withItems(loop: Loop, { name }: Of<"for">, items: readonly Text[], state: State): State {
  const { shell } = loop;
  // An earlier round may have made the variable read-only.
  if (
    load(shell.analysis, state, attributesAt(shell, name))?.alternatives.some(
      (each) => known(textOf(each))?.includes("r") ?? true,
    )
  ) {
    shell.exits.add(ending(shell, state, "failed"));
    loop.leave(ending(shell, state, 1));
  }
  const after = withValue(state, variableAt(shell, name), abstractValue(...items));
  noteInterruption(shell, state, after);
  return after;
}

function unroll(loop: Loop, node: Of<"for">, items: readonly Text[], state: State): Result {
  const { shell } = loop;
  let last: Result = items.length === 0 ? ending(shell, state, 0) : { ok: state };
  for (const [index, item] of items.entries()) {
    const start = eitherWay(shell, last);
    if (!start) break;
    if (isOverBudget(shell.analysis) && index > 0) return iterate(loop, node, [{ items: items.slice(index) }], start);
    last = loop.run(node.body, withItems(loop, node, [item], Loop.atRound(shell, start)));
  }
  loop.leave(last);
  return loop.result;
}

/** Evaluates a `for` loop to a fixed point, as if any of its items could come any number of times. */
function iterate(loop: Loop, node: Of<"for">, lists: readonly ItemList[], state: State): Result {
  const { shell } = loop;
  const all = [
    ...new Map(
      lists
        .flatMap(({ items }) => items)
        .map(oneOfSpread)
        .map((item) => [keyOf(item), item]),
    ).values(),
  ];
  if (node.select && !includesValue(all, "")) all.push("");
  const site = { id: `merged:${node.name}`, span: spanOf(shell.code, node) };
  const items = mergeToFit(all, MAX_ALTERNATIVES, site).map(textOf);
  if (node.select || lists.some((list) => !list.hasPattern && list.items.every(isSpread)))
    loop.leave(ending(shell, state, node.select ? "either" : 0));
  if (items.length === 0) return loop.result;
  return loop.toFixedPoint(state, (head) => {
    // `select` waits for a person, who may change what earlier tests have found.
    const start = node.select ? withParts(head, { answers: undefined }) : head;
    const body = loop.run(node.body, withItems(loop, node, items, start));
    loop.leave(body);
    return { again: joinMaybe(shell.analysis, body.ok, body.failed), isCertain: false };
  });
}

/** The items of a `for` loop in one case, or `undefined` if its variable is read-only and the loop fails. */
function itemsOf(command: Command, node: Of<"for">): ItemList | undefined {
  const fields = node.items?.flatMap((word) => expandFields(command, word));
  keepSubstitutionStatus(command);
  const items = fields ? asWordList(command, fields) : readWords(command, "@");
  if (items.length === 0 || !attributesOf(command, node.name).includes("r"))
    return { items, hasPattern: command.analysis.host.isDescribed && fields?.some(({ isPattern }) => isPattern) };
  if (items.every(isSpread) && command.current.either()) return { items: [] };
  command.mayExit(`$${node.name} is read-only`);
  return undefined;
}

interface ItemList {
  readonly items: readonly Text[];
  /** A pattern that matches nothing is an item itself, so the loop has a round. */
  readonly hasPattern?: boolean | undefined;
  /** Only a list that is unrolled by itself has a key. All the others are iterated together. */
  readonly key?: string;
}

export function evaluateFor(shell: Shell, node: Of<"for">, state: State): Result {
  const range = { start: node.start, end: node.items?.at(-1)?.end ?? node.start + "for".length };
  const unrolled = new Set<string>();
  const withKey = (list: ItemList): ItemList => {
    const { items } = list;
    const key = items.map(keyOf).join();
    const isShort =
      !node.select && items.length <= MAX_UNROLLED_ROUNDS && !items.some(isSpread) && !isOverBudget(shell.analysis);
    // The limit is on the rounds of all the lists together.
    if (isShort && unrolled.size * items.length < MAX_UNROLLED_ROUNDS) unrolled.add(key);
    return unrolled.has(key) ? { items, key } : list;
  };
  const lost = lostText({ id: "lost", span: spanOf(shell.code, range) });
  return splitCommand<ItemList | undefined>(shell, range, state, {
    run(command) {
      const list = itemsOf(command, node);
      return list && withKey(list);
    },
    keyOf: (list) => (list ? (list.key ?? "iterated") : "read-only"),
    goOn(start, [first, ...others]) {
      if (!first) return ending(shell, start, 1);
      const loop = new Loop(shell, node);
      if (first.key !== undefined) return unroll(loop, node, first.items, start);
      const lists = [first, ...others].filter((list) => list !== undefined);
      return iterate(loop, node, lists, start);
    },
    unknown: { items: [mapHoles(lost, (hole) => ({ ...hole, spread: true }))] },
  });
}
