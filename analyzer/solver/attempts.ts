// Trying a step on the side, to see what it would come to.
import type { State } from "../domain/state.ts";
import { type Case, CASE_ENDED } from "./case.ts";

/** What a step has come to. If it `hasEnded` the case, `state` is where it had got to. */
export interface Attempt {
  readonly state: State;
  readonly hasEnded: boolean;
  readonly errors: Case["errors"];
}

/** Takes a step from the given state, and leaves the case as it was. */
export function attempt(current: Case, from: State, step: () => void): Attempt {
  const [own, earlier] = [current.state, current.errors.length];
  let hasEnded = false;
  current.state = from;
  try {
    step();
  } catch (error) {
    if (error !== CASE_ENDED) throw error;
    hasEnded = true;
  }
  const { state } = current;
  current.state = own;
  return { state, hasEnded, errors: current.errors.splice(earlier) };
}
