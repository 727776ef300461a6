// Each callee is walked once for each input that it can tell apart: a walk is remembered with the cells that it read,
// and a later call that agrees on those takes over its changes. A recursive call assumes a result for the activation
// that it repeats, which is then walked again until the assumption holds.
import { LIMITS, type Span } from "../../language/mod.ts";
import type { Activation, Fact } from "../facts.ts";
import type { Callee } from "./arguments.ts";
import { FOG, freshVersion, isKnowledge, isSameCell, type Lesson } from "./cells.ts";
import { type Context, reaches } from "./context.ts";
import { postponeIfDeep } from "./deep_calls.ts";
import { addWrites, isSameNode } from "./file_tree.ts";
import { emptyVisit, giveUp } from "./give_up.ts";
import { dataKey, keyOf } from "./identity.ts";
import { MAX_ROUNDS } from "./loops.ts";
import { addError, addFailures, goOn, isSameOutcome, mapStates, type Outcome, type Raised, WAYS } from "./outcome.ts";
import { isSameState, joinMaybe, joinStates, readCell, type State, withDoom } from "./state.ts";
import { forEachDifference, get, set } from "./trie.ts";
import { type Frame, isOverBudget, type Walk } from "./walk.ts";

/** How often a simulation follows a recursion with known values before it generalises. */
const EXACT_RECURSION = 100;
const KEPT_SUMMARIES = 6;
const FACTS_PER_VISIT = 8;

interface Summary {
  readonly frame: Pick<Frame, "activation" | "input" | "reads" | "readsFiles" | "height">;
  readonly outcome: Outcome;
}

export interface Memo {
  /** By context and arguments, latest first. */
  readonly summaries: Map<string, Summary[]>;
  /** By context: an input that covers all since the budget ran out. */
  readonly widest: Map<string, State>;
  readonly active: Frame[];
  postponed: number;
}

export interface Invocation {
  readonly callee: Callee;
  readonly span: Span;
  readonly argumentSlots: readonly number[];
  readonly walkCallee: (input: State) => Outcome;
}

export function openFrame(
  callee: Callee,
  input: State,
  contextKey: string,
  from?: { frame: Frame; span: Span },
): Frame {
  const caller = from && { span: from.span, activation: from.frame.activation };
  const activation: Activation = { callee, facts: [], visits: new Map(), calls: [], failures: [], caller };
  return {
    activation,
    parent: from?.frame,
    depth: from ? from.frame.depth + 1 : 0,
    input,
    contextKey,
    reads: new Set([FOG]),
    readsFiles: false,
    height: 0,
    // What goes wrong outside any statement, in a modifier for one, is gathered on a visit that stands for the head line.
    visit: emptyVisit({ kind: "return", span: callee.span }),
    repeated: new Set(),
    consulted: false,
    provisional: false,
  };
}

export function closeFrame(walk: Walk, { activation, repeated, visit }: Frame): void {
  const seen = new Set<string>();
  const isFirst = (fact: Fact): boolean => !repeated.has(fact.span) || seen.size < seen.add(dataKey(fact)).size;
  // A few twins do no harm, and finding them costs more than reading them.
  if (activation.facts.length > FACTS_PER_VISIT * (activation.visits.size + 1))
    activation.facts.splice(0).forEach((fact) => isFirst(fact) && activation.facts.push(fact));
  activation.failures.push(...visit.own);
  walk.finished.push(activation);
}

function fits({ frame }: Summary, state: State): boolean {
  if (frame.readsFiles && !isSameNode(frame.input.files.root, state.files.root)) return false;
  for (const slot of frame.reads) if (!isSameCell(get(frame.input.cells, slot), get(state.cells, slot))) return false;
  return true;
}

/** Any other lesson is about the bindings and files of the call that was walked. */
const isAboutTheHost = (lesson: Lesson): boolean => lesson.kind === "cell" && isKnowledge(lesson.slot);

/** Makes in `state` the changes that led from `input` to each way out. */
function replay(outcome: Outcome, input: State, state: State, context: Context, span: Span): Outcome {
  if (input === state) return { ...outcome };
  return mapStates(outcome, (after) => {
    let { cells, files } = state;
    forEachDifference(input.cells, after.cells, (before, cell, slot) => {
      const isNarrowing = cell !== undefined && (cell.version === 0 || before?.version === cell.version);
      const version = isNarrowing ? (get(state.cells, slot)?.version ?? cell.version) : freshVersion();
      const cases = cell?.cases?.map(({ value, lessons }) => ({ value, lessons: lessons.filter(isAboutTheHost) }));
      cells = set(cells, slot, cell && { alternatives: cell.alternatives, absent: cell.absent, version, cases });
    });
    if (after.files !== input.files) {
      const root = context.walk.host
        ? after.files.root
        : addWrites(files.root, input.files.root, after.files.root, span);
      files = { ...after.files, root, vague: files.vague || after.files.vague, epoch: freshVersion() };
    }
    return { cells, files, doomed: after.doomed };
  });
}

function mayMeetLimit({ callee, span }: Invocation, state: State, context: Context, outcome: Outcome): Outcome {
  const { visit } = context.walk.frame;
  const failure: Raised = {
    kind: "unclassified",
    message: `calls may nest past the limit of ${LIMITS.nestedCalls}`,
    span,
    op: callee.name,
    definite: false,
    unknowns: [{ kind: "precision", name: "recursion" }],
    handled: reaches(context.handled, "unclassified"),
  };
  visit.own = addFailures(visit.own, [failure]);
  addError(context, outcome, state, [failure]);
  return outcome;
}

function assume(head: Frame, invocation: Invocation, state: State, context: Context): Outcome {
  head.consulted = true;
  for (let frame: Frame | undefined = context.walk.frame; frame && frame !== head; frame = frame.parent)
    frame.provisional = true;
  return mayMeetLimit(
    invocation,
    state,
    context,
    replay(head.assumed ?? goOn(undefined), head.input, state, context, invocation.span),
  );
}

function walkToFixedPoint(frame: Frame, { walkCallee, span, callee }: Invocation, context: Context): Outcome {
  const { walk } = context;
  for (let round = 0; round < MAX_ROUNDS; round += 1) {
    const outcome = walkCallee(frame.input);
    if (!frame.consulted) return outcome;
    const earlier = frame.assumed ?? goOn(undefined);
    const wider = { ...earlier, failures: addFailures(earlier.failures, outcome.failures) };
    for (const way of WAYS) wider[way] = joinMaybe(walk, earlier[way], outcome[way], round > 1);
    if (isSameOutcome(earlier, wider)) return wider;
    frame.assumed = wider;
    frame.activation.visits.clear();
    frame.activation.facts.length = frame.activation.calls.length = 0;
  }
  walkCallee(frame.input);
  return giveUp({ span, op: callee.name }, frame.input, context, "a recursion does not settle");
}

function walkAnew(
  memo: Memo,
  invocation: Invocation,
  input: State,
  context: Context,
): Summary & { provisional: boolean } {
  const { walk } = context;
  const caller = walk.frame;
  const frame = openFrame(invocation.callee, input, context.key, { frame: caller, span: invocation.span });
  memo.active.push(frame);
  walk.frame = frame;
  walk.round += 1;
  const outcome = walkToFixedPoint(frame, invocation, context);
  walk.round += 1;
  walk.frame = caller;
  memo.active.pop();
  closeFrame(walk, frame);
  const { activation, reads, readsFiles, height, provisional } = frame;
  return { frame: { activation, input, reads, readsFiles, height }, outcome, provisional };
}

function adopt({ frame: callee, outcome }: Summary, invocation: Invocation, state: State, context: Context): Outcome {
  const { walk } = context;
  const { frame } = walk;
  for (const slot of callee.reads) readCell(walk, state, slot);
  walk.steps += callee.reads.size >> 6;
  frame.readsFiles ||= callee.readsFiles;
  frame.height = Math.max(frame.height, callee.height + 1);
  if (!frame.visit.calls.includes(callee.activation)) {
    frame.visit.calls = [...frame.visit.calls, callee.activation];
    frame.activation.calls.push({ span: invocation.span, activation: callee.activation });
  }
  const result = replay(outcome, callee.input, state, context, invocation.span);
  return frame.depth + callee.height + 1 >= LIMITS.nestedCalls
    ? mayMeetLimit(invocation, state, context, result)
    : result;
}

/** The input to walk with: the state itself, or one that also covers earlier calls, so that their number is bounded. */
function generalise(memo: Memo, state: State, context: Context, head: Frame | undefined): State {
  const { walk } = context;
  const isExact = walk.host !== undefined && memo.active.length < EXACT_RECURSION && !isOverBudget(walk);
  if (head && !isExact) return joinStates(walk, head.input, state, memo.active.length > 2);
  if (!isOverBudget(walk)) return state;
  const earlier = memo.widest.get(context.key);
  const widest = earlier ? joinStates(walk, earlier, state, true) : state;
  memo.widest.set(context.key, widest);
  return widest;
}

function summariseFrom(invocation: Invocation, state: State, context: Context): Outcome {
  const { walk } = context;
  const { callee, span, argumentSlots } = invocation;
  let memo = walk.memos.get(callee);
  if (!memo) walk.memos.set(callee, (memo = { summaries: new Map(), widest: new Map(), active: [], postponed: 0 }));
  const { summaries } = memo;
  const keyFor = ({ cells }: State): string =>
    `${context.key}|${argumentSlots.map((slot) => get(cells, slot)?.alternatives.map(keyOf).join()).join("|")}`;
  const remembered = (input: State): Summary | undefined =>
    summaries.get(keyFor(input))?.find((summary) => fits(summary, input));
  const exact = remembered(state);
  if (exact) return adopt(exact, invocation, state, context);

  const head = memo.active.findLast(({ contextKey }) => contextKey === context.key);
  const input = generalise(memo, state, context, head);
  if (head && isSameState(head.input, input)) return assume(head, invocation, state, context);
  const general = input === state ? undefined : remembered(input);
  if (general) return adopt(general, invocation, state, context);
  if (walk.frame.depth >= LIMITS.nestedCalls)
    return giveUp({ span, op: callee.name }, state, context, `calls nest past the limit of ${LIMITS.nestedCalls}`);

  const walkAndRemember = (): Summary => {
    const summary = walkAnew(memo, invocation, input, context);
    const key = keyFor(input);
    if (!summary.provisional) summaries.set(key, [summary, ...(summaries.get(key) ?? []).slice(0, KEPT_SUMMARIES)]);
    return summary;
  };
  postponeIfDeep(walk, memo, walkAndRemember);
  return adopt(walkAndRemember(), invocation, state, context);
}

/** The outcome of a callee's body, from a state in which its arguments are bound. */
export function summarise(invocation: Invocation, state: State, context: Context): Outcome {
  const outcome = summariseFrom(invocation, withDoom(state, false), context);
  return state.doomed ? mapStates(outcome, (after) => withDoom(after, true)) : outcome;
}
