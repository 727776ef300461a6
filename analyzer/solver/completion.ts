// How a statement may end. An error is one more kind of completion, which is what makes `try` and `retry` exact.
import { copyWith } from "../../language/mod.ts";
import { isSameState, type State } from "../domain/state.ts";
import type { AbstractValue } from "../domain/store.ts";
import { mergeTexts } from "../domain/values.ts";
import { type Completion, COMPLETION_KINDS, type Raised } from "./completion_kinds.ts";
import type { Context } from "./context.ts";
import { joinBranches, joinMaybe } from "./joins.ts";

export * from "./completion_kinds.ts";

export const NO_FAILURES: readonly Raised[] = [];

export function goOn(next: State | undefined, value?: AbstractValue): Completion {
  return {
    next,
    failed: undefined,
    trapped: undefined,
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

/** For two failures of one kind. */
function isAlike(left: Raised, right: Raised): boolean {
  return (
    left.op === right.op &&
    left.code === right.code &&
    left.definite === right.definite &&
    !left.obstacle === !right.obstacle &&
    left.anyKind === right.anyKind &&
    left.interrupts === right.interrupts
  );
}

/** Nearly every statement that can fail comes here, and a loop is much quicker than `findIndex`. */
function indexOfAlike(failures: readonly Raised[], failure: Raised): number {
  for (let at = 0; at < failures.length; at += 1) {
    const other = failures[at] as Raised;
    if (other.kind === failure.kind && isAlike(other, failure)) return at;
  }
  return -1;
}

/** Keeps one failure of each sort, so that the list stays short however many statements can fail. */
export function addFailures(failures: readonly Raised[], more: readonly Raised[]): readonly Raised[] {
  if (more === failures || (failures.length === 0 && more.length === 1)) return more;
  let all: Raised[] | undefined;
  more.forEach((failure) => {
    const at = indexOfAlike(all ?? failures, failure);
    const twin = at < 0 ? undefined : (all ?? failures)[at];
    if (!twin) (all ??= failures.slice()).push(failure);
    else if (twin.text !== undefined && twin.text !== failure.text) {
      const text =
        failure.text === undefined
          ? undefined
          : mergeTexts([twin.text, failure.text], { id: "merged:error", span: twin.span });
      (all ??= failures.slice())[at] = copyWith(twin, { text });
    }
  });
  return all ?? failures;
}

export function addError(
  context: Context,
  into: Completion,
  state: State | undefined,
  failures: readonly Raised[],
): void {
  if (!state || failures.length === 0) return;
  into.error = context.catching ? joinMaybe(context.analysis, into.error, state) : (into.error ?? state);
  into.failures = addFailures(into.failures, failures);
}

/** Adds every kind of completion of `from` but `next`, and says whether there was one. */
export function addExits(context: Context, into: Completion, from: Completion): boolean {
  if (from.error) addError(context, into, from.error, from.failures);
  if (!(from.break ?? from.continue ?? from.return ?? from.exit)) return from.error !== undefined;
  for (const kind of ["break", "continue", "return", "exit"] as const)
    into[kind] = (kind === "return" ? joinBranches : joinMaybe)(context.analysis, into[kind], from[kind]);
  return true;
}

export function addCompletion(context: Context, into: Completion, from: Completion): Completion {
  addExits(context, into, from);
  into.next = joinMaybe(context.analysis, into.next, from.next);
  return into;
}

/** Goes on from the `next` state of a completion. */
export function andThen(context: Context, first: Completion, then: (state: State) => Completion): Completion {
  if (!first.next) return first;
  const second = then(first.next);
  if (!(first.error ?? first.exit ?? first.return ?? first.break ?? first.continue)) return second;
  const both = goOn(second.next, second.value);
  addExits(context, both, first);
  addExits(context, both, second);
  return both;
}

export function mapStates(completion: Completion, change: (state: State) => State): Completion {
  return {
    next: completion.next && change(completion.next),
    failed: completion.failed && change(completion.failed),
    trapped: completion.trapped && change(completion.trapped),
    break: completion.break && change(completion.break),
    continue: completion.continue && change(completion.continue),
    return: completion.return && change(completion.return),
    exit: completion.exit && change(completion.exit),
    error: completion.error && change(completion.error),
    failures: completion.failures,
    value: completion.value,
  };
}

/** Whether a real run can leave without an error. */
export function canSucceed(completion: Completion): boolean {
  return (
    completion.next?.recovering === false ||
    COMPLETION_KINDS.some((kind) => kind !== "error" && completion[kind]?.recovering === false)
  );
}

/** Whether the analysis is sure to go on to the next statement, obstacles aside. */
export function alwaysGoesOn(completion: Completion): boolean {
  if (completion.break ?? completion.continue ?? completion.return ?? completion.exit) return false;
  return (
    !completion.error ||
    (completion.next?.recovering === true && completion.failures.every((failure) => failure.obstacle))
  );
}

export function isSameCompletion(left: Completion, right: Completion): boolean {
  const isSame = (ours: State | undefined, theirs: State | undefined): boolean =>
    ours && theirs ? isSameState(ours, theirs) : ours === theirs;
  return (
    left.failures.length === right.failures.length && COMPLETION_KINDS.every((kind) => isSame(left[kind], right[kind]))
  );
}
