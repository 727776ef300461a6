// Runs every trial of a statement and joins what they give.
import type { Abstract } from "../../language/mod.ts";
import type { Failure, Unknown } from "../facts.ts";
import { type Cell, freshVersion } from "./cells.ts";
import type { Context } from "./context.ts";
import { giveUp } from "./give_up.ts";
import { addError, goOn, type Outcome } from "./outcome.ts";
import { joinMaybe, type State } from "./state.ts";
import { ENDED, type Site, Trial } from "./trial.ts";
import { MAX_ALTERNATIVES, unite } from "./values.ts";

const MAX_TRIALS = 2000;
const MAX_OWN_FAILURES = 12;

export interface Survivor<T> {
  readonly trial: Trial;
  readonly value: T;
}

export interface Attempt<T> {
  readonly input: State;
  /** Every way out but `next`. */
  readonly outcome: Outcome;
  readonly survivors: readonly Survivor<T>[];
  readonly trials: number;
}

const FIRST: readonly number[] = [];

/** The next sequence of choices, depth first; `undefined` after the last one. */
function advance(script: readonly number[], widths: readonly number[]): number[] | undefined {
  const index = widths.findLastIndex((width, at) => (script[at] ?? 0) + 1 < width);
  return index < 0 ? undefined : widths.slice(0, index + 1).map((_, at) => (script[at] ?? 0) + (at === index ? 1 : 0));
}

const isSameFailure = (left: Failure, right: Failure): boolean =>
  left.kind === right.kind &&
  left.definite === right.definite &&
  left.span === right.span &&
  left.message === right.message;

const isSameUnknown = (left: Unknown, right: Unknown): boolean => left.kind === right.kind && left.name === right.name;

function collect(trial: Trial, outcome: Outcome): void {
  const { context, walk } = trial;
  const { visit } = walk.frame;
  for (const { failure, state } of trial.errors) {
    addError(context, outcome, state, [failure]);
    const isNew = !visit.own.some((other) =>
      visit.own.length < MAX_OWN_FAILURES ? isSameFailure(other, failure) : other.kind === failure.kind,
    );
    if (isNew && (walk.host || !failure.anyKind)) visit.own = [...visit.own, failure];
  }
  for (const unknown of trial.unknowns) {
    if (!visit.unknowns.some((other) => isSameUnknown(other, unknown))) visit.unknowns = [...visit.unknowns, unknown];
  }
  if (trial.exited) outcome.exit = joinMaybe(walk, outcome.exit, trial.narrowed());
}

/** `instead` gives the result of a trial that failed where the walk carries on as if it had not. */
export function attempt<T>(
  site: Site,
  input: State,
  context: Context,
  step: (trial: Trial) => T,
  instead: (trial: Trial) => T,
): Attempt<T> {
  const { walk } = context;
  const outcome = goOn(undefined);
  const survivors: Survivor<T>[] = [];
  let trials = 0;
  for (let script: readonly number[] | undefined = FIRST; script;) {
    const trial: Trial = new Trial(site, input, context, script);
    try {
      survivors.push({ trial, value: step(trial) });
    } catch (thrown) {
      if (thrown !== ENDED) throw thrown;
      if (trial.state.doomed && trial.errors.length > 0) survivors.push({ trial, value: instead(trial) });
    }
    if (!site.silent && (trial.errors.length > 0 || trial.unknowns.length > 0 || trial.exited)) collect(trial, outcome);
    trials += 1;
    script = trial.widths.length === 0 ? undefined : advance(script, trial.widths);
    if (script && trials === MAX_TRIALS) {
      const lost = giveUp(site, input, context, "it can go too many ways");
      addError(context, outcome, lost.error, lost.failures);
      const last = new Trial(site, lost.next ?? input, context, []);
      last.changedFiles = true;
      survivors.push({ trial: last, value: instead(last) });
      break;
    }
  }
  walk.steps += trials;
  if (trials > 1) walk.frame.repeated.add(site.span);
  return { input, outcome, survivors, trials };
}

/** The state after some of the trials. Their choices narrow it only if they are not all that there were. */
export function stateAfter<T>({ input, trials }: Attempt<T>, survivors: readonly Survivor<T>[]): State | undefined {
  if (trials === 1 && survivors.length === 1) return survivors[0]?.trial.narrowed();
  const narrows = survivors.length < trials;
  const keepsFiles = !narrows && !survivors.some(({ trial }) => trial.changedFiles);
  let state: State | undefined;
  for (const { trial } of survivors) {
    const own = narrows ? trial.narrowed() : trial.state;
    state = joinMaybe(
      trial.walk,
      state,
      keepsFiles && own.files !== input.files ? { ...own, files: input.files } : own,
    );
  }
  return state;
}

/** Goes on with all the trials that did. */
export function settle<T>(result: Attempt<T>): Outcome {
  result.outcome.next = stateAfter(result, result.survivors);
  return result.outcome;
}

function cellFrom(survivors: readonly Survivor<Abstract>[]): Cell | undefined {
  const [first] = survivors;
  if (!first) return undefined;
  if (survivors.length === 1) return { alternatives: [first.value], absent: false, version: freshVersion() };
  const site = { id: `merged:${first.trial.site.span.start}`, span: first.trial.site.span };
  const alternatives = survivors.reduce((all: readonly Abstract[], { value }) => unite(all, [value], site), []);
  const isWorthKeeping = alternatives.length > 1 && survivors.length <= MAX_ALTERNATIVES;
  const cases = isWorthKeeping ? survivors.map(({ trial, value }) => ({ value, lessons: trial.lessons() })) : undefined;
  return {
    alternatives,
    absent: false,
    version: freshVersion(),
    cases: cases?.some(({ lessons }) => lessons.length > 0) ? cases : undefined,
  };
}

/** As `settle`, with the trials' results as the value. */
export function settleValue(result: Attempt<Abstract>): Outcome {
  const outcome = settle(result);
  outcome.value = cellFrom(result.survivors);
  return outcome;
}
