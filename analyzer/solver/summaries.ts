// Each callee is evaluated once for each input that it can tell apart: an evaluation is remembered with the locations that it read,
// and a later call that agrees on those takes over its changes. A recursive call assumes a result for the activation
// that it repeats, which is then evaluated again until the assumption holds.
import { LIMITS, type Span } from "../../language/mod.ts";
import { agreeOn } from "../domain/branches.ts";
import { isSameNode } from "../domain/file_tree.ts";
import { dataKey, keyOf } from "../domain/identity.ts";
import { HAVOC, type Location } from "../domain/locations.ts";
import { isSameState, type State, valueAt, withParts, withRecovery, withValue } from "../domain/state.ts";
import { type AbstractValue, feasiblePart, readsAlike } from "../domain/store.ts";
import { forEachDifference } from "../domain/trie.ts";
import type { Activation, Callee, Fact } from "../facts.ts";
import {
  type Analysis,
  type CalleeSummaries,
  type Frame,
  isOutOfBudget,
  isOverBudget,
  type Summary,
} from "./analysis.ts";
import {
  addError,
  addFailures,
  type Completion,
  COMPLETION_KINDS,
  goOn,
  isSameCompletion,
  mapStates,
  type Raised,
} from "./completion.ts";
import { type Context, reaches } from "./context.ts";
import { postponeIfDeep } from "./deep_calls.ts";
import { emptyVisit, havoc } from "./havoc.ts";
import { joinMaybe, joinStates, load } from "./joins.ts";
import {
  EXACT_RECURSION,
  EXACT_ROUNDS,
  FACTS_PER_VISIT,
  KEPT_SUMMARIES,
  MAX_ROUNDS,
  MAX_STEPS_WITH_ARMS,
} from "./limits.ts";
import { replay } from "./replay.ts";

export interface Invocation {
  readonly callee: Callee;
  readonly span: Span;
  /** Its calls share one input that covers them all, as all calls do once the budget is spent. */
  readonly generalises?: boolean;
  /** Only calls of one purpose share such an input. */
  readonly purpose?: string;
  readonly argumentLocations: readonly Location[];
  readonly evaluateCallee: (input: State) => Completion;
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
    reads: new Set<Location>().add(HAVOC),
    readsFiles: false,
    readsBranches: false,
    readsAllVariables: false,
    height: 0,
    // What goes wrong outside any statement, in a modifier for one, is gathered on a visit that stands for the head line.
    visit: emptyVisit({ kind: "return", span: callee.span }),
    repeated: new Set(),
    consulted: false,
    provisional: false,
  };
}

function dropRepeatedFacts({ activation: { facts }, repeated }: Frame): void {
  const seen = new Set<string>();
  const numbers = new Map<string, number>();
  const numberOf = (key: string): number => numbers.get(key) ?? numbers.set(key, numbers.size).size - 1;
  const isFirst = (fact: Fact): boolean =>
    !repeated.has(fact.span) || seen.size < seen.add(dataKey(fact, numberOf)).size;
  facts.splice(0).forEach((fact) => isFirst(fact) && facts.push(fact));
}

export function closeFrame(analysis: Analysis, frame: Frame): void {
  const { activation, visit } = frame;
  // A few twins do no harm, and finding them costs more than reading them.
  if (activation.facts.length > FACTS_PER_VISIT * (activation.visits.size + 1)) dropRepeatedFacts(frame);
  activation.failures.push(...visit.own);
  analysis.finished.push(activation);
}

function hasSameVariables({ shellVariables: ours }: State, { shellVariables: theirs }: State): boolean {
  let same = true;
  forEachDifference(ours, theirs, (left, right) => (same &&= readsAlike(left, right)));
  return same;
}

function fits({ frame }: Summary, state: State): boolean {
  if (frame.readsAllVariables && !hasSameVariables(frame.input, state)) return false;
  if (frame.readsFiles && !isSameNode(frame.input.files.root, state.files.root)) return false;
  const isElsewhere = frame.readsBranches && frame.input.branches !== state.branches;
  if (isElsewhere && frame.readsAllVariables) return false;
  for (const location of frame.reads) {
    const held = valueAt(frame.input, location);
    if (!readsAlike(held, valueAt(state, location))) return false;
    if (isElsewhere && held?.arms?.some((arms) => !agreeOn(arms, frame.input.branches, state.branches))) return false;
  }
  return true;
}

/** For a long chain of calls, any of which may be the one that fails. A failure for each would make every list as long. */
const SOME_CALL = { op: "call", anyKind: true };

function mayMeetLimit(
  call: Pick<Raised, "span" | "op" | "anyKind">,
  state: State,
  context: Context,
  completion: Completion,
): Completion {
  const { visit } = context.analysis.frame;
  const failure: Raised = {
    kind: "unclassified",
    message: `calls may nest past the limit of ${LIMITS.nestedCalls}`,
    ...call,
    definite: false,
    unknowns: [{ kind: "precision", name: "recursion" }],
    handled: reaches(context.handled, "unclassified"),
  };
  visit.own = addFailures(visit.own, [failure]);
  addError(context, completion, state, [failure]);
  return completion;
}

function applyAssumed(head: Frame, invocation: Invocation, state: State, context: Context): Completion {
  head.consulted = true;
  for (let frame: Frame | undefined = context.analysis.frame; frame && frame !== head; frame = frame.parent)
    frame.provisional = true;
  return mayMeetLimit(
    { span: invocation.span, op: invocation.callee.name },
    state,
    context,
    replay(head.assumed ?? goOn(undefined), head.input, state, context, invocation.span),
  );
}

function evaluateToFixedPoint(
  frame: Frame,
  { evaluateCallee, span, callee }: Invocation,
  context: Context,
): Completion {
  const { analysis } = context;
  for (let round = 0; round < MAX_ROUNDS; round += 1) {
    const completion = evaluateCallee(frame.input);
    if (!frame.consulted) return completion;
    const earlier = frame.assumed ?? goOn(undefined);
    const wider = { ...earlier, failures: addFailures(earlier.failures, completion.failures) };
    for (const kind of COMPLETION_KINDS)
      wider[kind] = joinMaybe(analysis, earlier[kind], completion[kind], round >= EXACT_ROUNDS);
    const { covering = frame.input } = frame;
    if (isSameCompletion(earlier, wider) && isSameState(frame.input, covering)) return wider;
    frame.input = covering;
    frame.assumed = wider;
    // The next round would give up on what this one has followed, so this one's facts stay.
    if (isOutOfBudget(analysis)) continue;
    frame.activation.visits.clear();
    frame.activation.facts.length = frame.activation.calls.length = 0;
  }
  evaluateCallee(frame.input);
  return havoc({ span, op: callee.name }, frame.input, context, "a recursion does not settle");
}

function evaluateAnew(
  history: CalleeSummaries,
  invocation: Invocation,
  input: State,
  context: Context,
): Summary & { provisional: boolean } {
  const { analysis } = context;
  const caller = analysis.frame;
  const frame = openFrame(invocation.callee, input, context.key, { frame: caller, span: invocation.span });
  if (input.shellSettings && history.active.some(({ contextKey }) => contextKey === context.key))
    frame.covering = input;
  const { steps } = analysis;
  history.active.push(frame);
  analysis.frame = frame;
  analysis.round += 1;
  const completion = evaluateToFixedPoint(frame, invocation, context);
  analysis.round += 1;
  analysis.frame = caller;
  history.active.pop();
  closeFrame(analysis, frame);
  const { activation, reads, readsFiles, readsBranches, readsAllVariables, height, provisional } = frame;
  const kept = { activation, input: frame.input, reads, readsFiles, readsBranches, readsAllVariables, height };
  return { frame: kept, completion, steps: analysis.steps - steps, provisional };
}

function applySummary(
  { frame: callee, completion }: Summary,
  invocation: Invocation,
  state: State,
  context: Context,
  isNew = false,
): Completion {
  const { analysis } = context;
  const { frame } = analysis;
  if (frame.parent) for (const location of callee.reads) load(analysis, state, location);
  analysis.steps += callee.reads.size >> 6;
  frame.readsFiles ||= callee.readsFiles;
  frame.readsBranches ||= callee.readsBranches;
  frame.readsAllVariables ||= callee.readsAllVariables;
  frame.height = Math.max(frame.height, callee.height + 1);
  if (!frame.visit.calls.includes(callee.activation)) {
    frame.visit.calls = [...frame.visit.calls, callee.activation];
    frame.activation.calls.push({ span: invocation.span, activation: callee.activation });
  }
  if (!isNew) analysis.counters.summaryHits += 1;
  const result =
    isNew && callee.input === state
      ? { ...completion }
      : replay(completion, callee.input, state, context, invocation.span);
  return frame.depth + callee.height + 1 >= LIMITS.nestedCalls
    ? mayMeetLimit({ span: invocation.span, ...SOME_CALL }, state, context, result)
    : result;
}

/** Each call comes through other branches, so an input that kept them would never be the same twice. */
function widenInput(analysis: Analysis, earlier: State, state: State): State {
  const wider = joinStates(analysis, earlier, state, true);
  return wider.branches ? withParts(wider, { branches: undefined }) : wider;
}

/** The input to evaluate with: the state itself, or one that also covers earlier calls, so that their number is bounded. */
function generalise(
  history: CalleeSummaries,
  state: State,
  context: Context,
  head: Frame | undefined,
  { generalises, purpose = "" }: Invocation,
): State {
  const { analysis } = context;
  const isExact =
    analysis.preset.unrollsRecursion && history.active.length < EXACT_RECURSION && !isOverBudget(analysis);
  if (head && state.shellSettings) return widenInput(analysis, head.input, state);
  if (head && !isExact) return joinStates(analysis, head.input, state, history.active.length > EXACT_ROUNDS);
  if (!generalises && !isOverBudget(analysis)) return state;
  const key = `${context.key} ${purpose}`;
  const earlier = history.widest.get(key);
  const widest = earlier ? widenInput(analysis, earlier, state) : state;
  history.widest.set(key, widest);
  return widest;
}

/**
 * Each call comes through other branches, so values that are the same may still differ in their arms. Once that alone has
 * had a costly callee evaluated twice, the callee is given those values without arms.
 */
function withoutArms(earlier: readonly Summary[], state: State): State {
  const bare = (of: State, location: Location): AbstractValue | undefined => {
    const held = feasiblePart(valueAt(of, location), of.branches);
    return held?.arms ? { ...held, arms: undefined } : held;
  };
  const isAlike = ({ frame: { input, reads }, steps }: Summary): boolean =>
    steps > MAX_STEPS_WITH_ARMS && [...reads].every((at) => readsAlike(bare(input, at), bare(state, at)));
  const [latest, another] = earlier.length < 2 ? [] : earlier.filter(isAlike);
  if (!latest || !another) return state;
  return [...latest.frame.reads].reduce((result, at) => withValue(result, at, bare(state, at)), state);
}

function summariseFrom(invocation: Invocation, state: State, context: Context): Completion {
  const { analysis } = context;
  const { callee, span, argumentLocations } = invocation;
  let history = analysis.summaries.get(callee);
  if (!history)
    analysis.summaries.set(callee, (history = { summaries: new Map(), widest: new Map(), active: [], postponed: 0 }));
  const { summaries } = history;
  const { generation } = analysis.locations;
  const keyFor = (input: State): string =>
    argumentLocations.reduce(
      (key, location) => `${key}|${valueAt(input, location)?.alternatives.map(keyOf).join()}`,
      `${context.key}|${generation}`,
    );
  const remembered = (input: State, key: string): Summary | undefined =>
    summaries.get(key)?.find((summary) => fits(summary, input));
  const exactKey = keyFor(state);
  const exact = remembered(state, exactKey);
  if (exact) return applySummary(exact, invocation, state, context);

  const head = history.active.findLast(({ contextKey }) => contextKey === context.key);
  if (head?.covering) {
    // A shell's state takes many rounds to settle. If each deeper call had rounds of its own, they would multiply.
    head.covering = widenInput(analysis, head.covering, state);
    return applyAssumed(head, invocation, state, context);
  }
  const widest = generalise(history, state, context, head, invocation);
  const input = widest === state && state.branches ? withoutArms(summaries.get(exactKey) ?? [], state) : widest;
  if (head && isSameState(head.input, input)) return applyAssumed(head, invocation, state, context);
  const general = input === state ? undefined : remembered(input, keyFor(input));
  if (general) return applySummary(general, invocation, state, context);
  if (analysis.frame.depth >= LIMITS.nestedCalls)
    return havoc({ span, op: callee.name }, state, context, `calls nest past the limit of ${LIMITS.nestedCalls}`);

  const evaluateAndRemember = (): Summary => {
    const summary = evaluateAnew(history, invocation, input, context);
    const key = summary.frame.input === state ? exactKey : keyFor(summary.frame.input);
    if (!summary.provisional) summaries.set(key, [summary, ...(summaries.get(key) ?? []).slice(0, KEPT_SUMMARIES)]);
    return summary;
  };
  postponeIfDeep(analysis, history, evaluateAndRemember);
  return applySummary(evaluateAndRemember(), invocation, state, context, true);
}

/** The completion of a callee's body, from a state in which its arguments are bound. */
export function summarise(invocation: Invocation, state: State, context: Context): Completion {
  const completion = summariseFrom(invocation, withRecovery(state, false), context);
  return state.recovering ? mapStates(completion, (after) => withRecovery(after, true)) : completion;
}
