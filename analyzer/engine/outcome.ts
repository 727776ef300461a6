// The ways out of a statement. Errors are one of them, which is what makes `try` and `retry` exact.
import type { Text } from "../../language/mod.ts";
import type { Failure } from "../facts.ts";
import type { Cell } from "./cells.ts";
import type { Context } from "./context.ts";
import { isSameState, joinBranches, joinMaybe, type State } from "./state.ts";
import { mergeTexts } from "./values.ts";

export const WAYS = ["next", "break", "continue", "return", "exit", "error"] as const;
export type Way = (typeof WAYS)[number];

export interface Raised extends Failure {
  /** What `err.message` is, where the file itself chose it. */
  readonly text?: Text;
  /** It may be of any kind. */
  readonly anyKind?: boolean;
  /** It is a `timeout` on its way to the block that set it; no `rescue` inside sees it. */
  readonly interrupts?: boolean;
}

export type Outcome = { [Name in Way]: State | undefined } & {
  /** What `error` may be. */
  failures: readonly Raised[];
  /** An expression's value on the `next` way. */
  value: Cell | undefined;
};

export const NO_FAILURES: readonly Raised[] = [];

export function goOn(next: State | undefined, value?: Cell): Outcome {
  return {
    next,
    break: undefined,
    continue: undefined,
    return: undefined,
    exit: undefined,
    error: undefined,
    failures: NO_FAILURES,
    value,
  };
}

export function canBeRescued({ kind, interrupts }: Raised): boolean {
  return kind !== "exit" && !interrupts;
}

function isAlike(left: Raised, right: Raised): boolean {
  return (
    left.kind === right.kind &&
    left.op === right.op &&
    left.code === right.code &&
    left.definite === right.definite &&
    !left.obstacle === !right.obstacle &&
    left.anyKind === right.anyKind &&
    left.interrupts === right.interrupts
  );
}

/** Keeps one failure of each sort, so that the list stays short however many statements can fail. */
export function addFailures(failures: readonly Raised[], more: readonly Raised[]): readonly Raised[] {
  let all = failures;
  for (const failure of more === failures ? NO_FAILURES : more) {
    const twin = all.find((other) => isAlike(other, failure));
    if (!twin) all = [...all, failure];
    else if (twin.text !== undefined && twin.text !== failure.text) {
      const text =
        failure.text === undefined
          ? undefined
          : mergeTexts([twin.text, failure.text], { id: "merged:error", span: twin.span });
      all = all.map((other) => (other === twin ? { ...twin, text } : other));
    }
  }
  return all;
}

export function addError(context: Context, into: Outcome, state: State | undefined, failures: readonly Raised[]): void {
  if (!state || failures.length === 0) return;
  into.error = context.catching ? joinMaybe(context.walk, into.error, state) : (into.error ?? state);
  into.failures = addFailures(into.failures, failures);
}

/** Adds every way out of `from` but `next`, and says whether there was one. */
export function addExits(context: Context, into: Outcome, from: Outcome): boolean {
  addError(context, into, from.error, from.failures);
  if (!(from.break ?? from.continue ?? from.return ?? from.exit)) return from.error !== undefined;
  for (const way of ["break", "continue", "return", "exit"] as const)
    into[way] = (way === "return" ? joinBranches : joinMaybe)(context.walk, into[way], from[way]);
  return true;
}

export function addOutcome(context: Context, into: Outcome, from: Outcome): Outcome {
  addExits(context, into, from);
  into.next = joinMaybe(context.walk, into.next, from.next);
  return into;
}

/** Goes on from the `next` way of an outcome. */
export function andThen(context: Context, first: Outcome, then: (state: State) => Outcome): Outcome {
  if (!first.next) return first;
  const second = then(first.next);
  if (!(first.error ?? first.exit ?? first.return ?? first.break ?? first.continue)) return second;
  const both = goOn(second.next, second.value);
  addExits(context, both, first);
  addExits(context, both, second);
  return both;
}

export function mapStates(outcome: Outcome, change: (state: State) => State): Outcome {
  return {
    next: outcome.next && change(outcome.next),
    break: outcome.break && change(outcome.break),
    continue: outcome.continue && change(outcome.continue),
    return: outcome.return && change(outcome.return),
    exit: outcome.exit && change(outcome.exit),
    error: outcome.error && change(outcome.error),
    failures: outcome.failures,
    value: outcome.value,
  };
}

/** Whether a real run can leave without an error. */
export function canSucceed(outcome: Outcome): boolean {
  return outcome.next?.doomed === false || WAYS.some((way) => way !== "error" && outcome[way]?.doomed === false);
}

/** Whether the walk is sure to go on to the next statement, obstacles aside. */
export function alwaysGoesOn(outcome: Outcome): boolean {
  if (outcome.break ?? outcome.continue ?? outcome.return ?? outcome.exit) return false;
  return !outcome.error || (outcome.next?.doomed === true && outcome.failures.every((failure) => failure.obstacle));
}

export function isSameOutcome(left: Outcome, right: Outcome): boolean {
  const isSame = (ours: State | undefined, theirs: State | undefined): boolean =>
    ours && theirs ? isSameState(ours, theirs) : ours === theirs;
  return left.failures.length === right.failures.length && WAYS.every((way) => isSame(left[way], right[way]));
}
