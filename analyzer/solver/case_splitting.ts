// Runs every case of a statement and joins what they give.
import type { Abstract } from "../../language/mod.ts";
import { type State, withParts } from "../domain/state.ts";
import { abstractValue, type AbstractValue } from "../domain/store.ts";
import { joinValues } from "../domain/values.ts";
import { freshVersion } from "../domain/versions.ts";
import type { Failure } from "../facts.ts";
import { Case, CASE_ENDED, type CaseSite } from "./case.ts";
import { sharedByCases } from "./choices.ts";
import { addError, type Completion, goOn } from "./completion.ts";
import type { Context } from "./context.ts";
import { havoc } from "./havoc.ts";
import { joinMaybe } from "./joins.ts";
import { MAX_ALTERNATIVES, MAX_CASES, MAX_OWN_FAILURES, READS_PER_STEP } from "./limits.ts";
import { addUnknowns } from "./unknowns.ts";

export interface FeasibleCase<T> {
  readonly current: Case;
  readonly value: T;
}

export interface CaseSplit<T> {
  readonly input: State;
  /** Every kind of completion but `next`. */
  readonly completion: Completion;
  readonly feasible: readonly FeasibleCase<T>[];
  /** How many cases there were, feasible or not. */
  readonly count: number;
}

const FIRST: readonly number[] = [];

/** The next sequence of choices, depth first; `undefined` after the last one. */
function advance(script: readonly number[], widths: readonly number[]): number[] | undefined {
  const choiceAt = (at: number): number => (at < script.length ? (script[at] as number) : 0);
  let index = widths.length - 1;
  while (index >= 0 && choiceAt(index) + 1 >= (widths[index] as number)) index -= 1;
  return index < 0 ? undefined : widths.slice(0, index + 1).map((_, at) => choiceAt(at) + (at === index ? 1 : 0));
}

const isSameSort = (left: Failure, right: Failure): boolean =>
  left.kind === right.kind &&
  left.definite === right.definite &&
  left.fault === right.fault &&
  left.obstacle?.source === right.obstacle?.source;

const isSameFailure = (left: Failure, right: Failure): boolean =>
  left.kind === right.kind &&
  left.definite === right.definite &&
  left.span === right.span &&
  left.message === right.message;

function collect(current: Case, completion: Completion): void {
  const { context, analysis } = current;
  const { visit } = analysis.frame;
  for (const { failure, state } of current.errors) {
    addError(context, completion, state, [failure]);
    const isNew = !visit.own.some((other) =>
      visit.own.length < MAX_OWN_FAILURES ? isSameFailure(other, failure) : isSameSort(other, failure),
    );
    if (isNew && !(analysis.preset.anyStepMayFail && failure.anyKind)) visit.own = [...visit.own, failure];
  }
  visit.unknowns = addUnknowns(visit.unknowns, current.unknowns);
  if (current.exited) completion.exit = joinMaybe(analysis, completion.exit, current.refined());
}

/** `instead` gives the result of a case that failed where the analysis carries on as if it had not. */
export function splitCases<T>(
  site: CaseSite,
  input: State,
  context: Context,
  step: (current: Case) => T,
  instead: (current: Case) => T,
): CaseSplit<T> {
  const { analysis } = context;
  const completion = goOn(undefined);
  let feasible: FeasibleCase<T>[] = [];
  const shared = sharedByCases(analysis);
  let count = 0;
  for (let script: readonly number[] | undefined = FIRST; script;) {
    const current: Case = new Case(site, input, context, script, shared);
    try {
      const outcome = { current, value: step(current) };
      // Most statements have one case, and `push` would make room for many.
      if (count === 0) feasible = [outcome];
      else feasible.push(outcome);
    } catch (thrown) {
      if (thrown !== CASE_ENDED) throw thrown;
      if (current.state.recovering && current.errors.length > 0) feasible.push({ current, value: instead(current) });
    }
    if (!site.silent && (current.errors.length > 0 || current.unknowns.length > 0 || current.exited))
      collect(current, completion);
    count += 1;
    analysis.steps += Math.floor(current.dependencies / READS_PER_STEP);
    script = current.widths.length === 0 ? undefined : advance(script, current.widths);
    if (script && count === MAX_CASES) {
      const havocked = havoc(site, input, context, "it can go too many ways");
      addError(context, completion, havocked.error, havocked.failures);
      const last = new Case(site, havocked.next ?? input, context, []);
      last.changedFiles = true;
      feasible.push({ current: last, value: instead(last) });
      break;
    }
  }
  analysis.steps += count;
  analysis.counters.splits += count - 1;
  if (count > 1) analysis.frame.repeated.add(site.span);
  return { input, completion, feasible, count };
}

/** The state after some of the cases. Their choices refine it only if they are not all that there were. */
export function stateAfter<T>({ input, count }: CaseSplit<T>, feasible: readonly FeasibleCase<T>[]): State | undefined {
  if (count === 1 && feasible.length === 1) return feasible[0]?.current.refined();
  const refines = feasible.length < count;
  const keepsFiles = !refines && !feasible.some(({ current }) => current.changedFiles);
  let state: State | undefined;
  for (const { current } of feasible) {
    const own = refines ? current.refined() : current.state;
    state = joinMaybe(
      current.analysis,
      state,
      keepsFiles && own.files !== input.files ? withParts(own, { files: input.files }) : own,
    );
  }
  return state;
}

/** Goes on with all the cases that did. */
export function joinCases<T>(result: CaseSplit<T>): Completion {
  result.completion.next = stateAfter(result, result.feasible);
  return result.completion;
}

function joinedValue(feasible: readonly FeasibleCase<Abstract>[]): AbstractValue | undefined {
  const first = feasible[0];
  if (!first) return undefined;
  if (feasible.length === 1) return abstractValue(first.value);
  const site = { id: `merged:${first.current.site.span.start}`, span: first.current.site.span };
  const alternatives = feasible.reduce((all: readonly Abstract[], { value }) => joinValues(all, [value], site), []);
  const isWorthKeeping = alternatives.length > 1 && feasible.length <= MAX_ALTERNATIVES;
  const guarded = isWorthKeeping
    ? feasible.map(({ current, value }) => ({ value, constraints: current.constraints() }))
    : undefined;
  return {
    alternatives,
    absent: false,
    version: freshVersion(),
    guarded: guarded?.some(({ constraints }) => constraints.length > 0) ? guarded : undefined,
  };
}

/** As `joinCases`, with the cases' results as the value. */
export function joinCaseValues(result: CaseSplit<Abstract>): Completion {
  const completion = joinCases(result);
  completion.value = joinedValue(result.feasible);
  return completion;
}
