// Reading and joining states during an analysis, which notes what each activation took from its caller.
import type { Abstract } from "../../language/mod.ts";
import { isAssumption, type Location } from "../domain/locations.ts";
import { forEachChange, joinAt, type State, valueAt, withValue } from "../domain/state.ts";
import type { AbstractValue, Constraint, Guarded } from "../domain/store.ts";
import type { Analysis } from "./analysis.ts";
import { ALTERNATIVES_PER_STEP, MAX_GUARDS } from "./limits.ts";

/** Reads a location, and notes that the current activation depends on it if its value came from the caller. */
export function load(analysis: Analysis, state: State, location: Location): AbstractValue | undefined {
  const stored = valueAt(state, location);
  noteRead(analysis, location, stored);
  return stored;
}

function noteRead({ frame }: Analysis, location: Location, stored: AbstractValue | undefined): void {
  if (frame.parent && stored === valueAt(frame.input, location)) frame.reads.add(location);
}

export function joinStates(analysis: Analysis, left: State, right: State, widen = false): State {
  if (left === right) return left;
  const { frame, locations, counters } = analysis;
  counters.joins += 1;
  let changes = 0;
  forEachChange(locations, left, right, (location, ours, theirs) => {
    changes += (ours?.alternatives.length ?? 0) + (theirs?.alternatives.length ?? 0);
    // A location that only one branch changed carries the caller's value into the result.
    noteRead(analysis, location, ours);
    noteRead(analysis, location, theirs);
  });
  analysis.steps += Math.floor(changes / ALTERNATIVES_PER_STEP);
  return joinAt(left, right, frame.visit.statement.span, widen);
}

export function joinMaybe(
  analysis: Analysis,
  left: State | undefined,
  right: State | undefined,
  widen = false,
): State | undefined {
  return left && right ? joinStates(analysis, left, right, widen) : (left ?? right);
}

function guardedBy(stored: AbstractValue | undefined, constraints: readonly Constraint[]): Guarded[] {
  const values = [...(stored?.alternatives ?? []), ...(stored && !stored.absent ? [] : [undefined])];
  return values.map((value) => ({ value, constraints }));
}

/**
 * Joins the two sides of a condition. A binding that differs between them remembers what the condition showed on each,
 * so that one set under a condition counts as set wherever the same condition holds again.
 */
export function joinBranches(analysis: Analysis, left: State | undefined, right: State | undefined): State | undefined {
  if (!left || !right) return left ?? right;
  const guards: [Constraint[], Constraint[]] = [[], []];
  const assigned: Location[] = [];
  forEachChange(analysis.locations, left, right, (location, ours, theirs) => {
    if (ours?.version !== theirs?.version && !isAssumption(location)) assigned.push(location);
    else
      [ours, theirs].forEach((stored, side) => {
        const isSingle = stored?.alternatives.length === 1 && !stored.absent;
        if (isSingle)
          guards[side]?.push({ kind: "value", location, version: stored.version, value: stored.alternatives[0] });
      });
  });
  const joined = joinStates(analysis, left, right);
  if (guards.every((constraints) => constraints.length === 0 || constraints.length > MAX_GUARDS)) return joined;
  return assigned.reduce((state, location) => {
    const stored = valueAt(joined, location);
    const guarded = [
      ...guardedBy(valueAt(left, location), guards[0]),
      ...guardedBy(valueAt(right, location), guards[1]),
    ];
    const isListed = (value: Abstract): boolean => guarded.some((each) => each.value === value);
    return stored?.alternatives.every(isListed) && guarded.length <= MAX_GUARDS * 2
      ? withValue(state, location, { ...stored, guarded })
      : state;
  }, joined);
}
