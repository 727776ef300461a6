// A program that fails on one operand still goes on to the others, and reports the failure at its end.
import type { State } from "../domain/state.ts";
import { attempt } from "../solver/attempts.ts";
import { type Case, CASE_ENDED } from "../solver/case.ts";
import { joinMaybe } from "../solver/joins.ts";

/**
 * Takes each step on two paths: the one on which all have succeeded so far, and the one on which some have failed. The
 * failures get the state at the end of the second, after `finishFailed`.
 */
export function goPastFailures<T>(current: Case, steps: readonly (() => T)[], finishFailed: () => void): T[] {
  const results: T[] = [];
  const errors: Case["errors"] = [];
  let failed: State | undefined;
  let maySucceed = true;
  const addFailed = ({ state }: { readonly state: State }): void => {
    failed = joinMaybe(current.analysis, failed, state);
  };
  for (const step of steps) {
    if (failed) {
      const after = attempt(current, failed, step);
      failed = after.hasEnded ? undefined : after.state;
      after.errors.forEach(addFailed);
    }
    if (!maySucceed) continue;
    const own = attempt(current, current.state, () => results.push(step()));
    current.state = own.state;
    maySucceed = !own.hasEnded;
    own.errors.forEach(addFailed);
    errors.push(...own.errors);
  }
  const last = failed && attempt(current, failed, finishFailed).state;
  for (const { failure, state } of errors) current.errors.push({ failure, state: last ?? state });
  if (!maySucceed) throw CASE_ENDED;
  return results;
}
