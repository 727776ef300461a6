// Reading and joining states during an analysis, which notes what each activation took from its caller.
import type { Abstract } from "../../language/mod.ts";
import { isAssumption, type Location, VALUE_STORES } from "../domain/locations.ts";
import { forEachChange, joinAt, type State, valueAt, withValue } from "../domain/state.ts";
import type { AbstractValue, Constraint, Guarded } from "../domain/store.ts";
import type { Analysis } from "./analysis.ts";
import { ALTERNATIVES_PER_STEP, MAX_ALTERNATIVES, MAX_GUARDS } from "./limits.ts";

/** Reads a location, and notes that the current activation depends on it if its value may have come from the caller. */
export function load({ frame }: Analysis, state: State, location: Location): AbstractValue | undefined {
  const stored = valueAt(state, location);
  if (frame.parent && !frame.reads.has(location)) {
    const given = valueAt(frame.input, location);
    if (stored === given || (!given && stored?.absent)) frame.reads.add(location);
  }
  return stored;
}

/**
 * Notes that a value goes into a join. If it is the caller's, the result depends on it. A binding that the caller lacks
 * is the exception: it leaves the result `absent`, and another caller's value can take that place when the summary is applied.
 */
export function noteJoined({ frame }: Analysis, location: Location, stored: AbstractValue | undefined): void {
  if (frame.parent && (stored || location.part !== "bindings") && stored === valueAt(frame.input, location))
    frame.reads.add(location);
}

export function joinStates(analysis: Analysis, left: State, right: State, widen = false): State {
  if (left === right) return left;
  const { frame, locations, counters } = analysis;
  counters.joins += 1;
  let changes = 0;
  const noteChange = (location: Location, ours: AbstractValue | undefined, theirs: AbstractValue | undefined): void => {
    const ourCount = ours?.alternatives.length ?? 0;
    const theirCount = theirs?.alternatives.length ?? 0;
    // A shell's settings may have any number of alternatives, and each is compared with those of the other side.
    changes += Math.max(ourCount + theirCount, (ourCount * theirCount) / MAX_ALTERNATIVES);
    noteJoined(analysis, location, ours);
    noteJoined(analysis, location, theirs);
  };
  forEachChange(locations, left, right, noteChange, VALUE_STORES);
  analysis.steps += Math.floor(changes / ALTERNATIVES_PER_STEP);
  return joinAt(left, right, frame.visit.statement.span, widen, analysis);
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
  const sort = (location: Location, ours: AbstractValue | undefined, theirs: AbstractValue | undefined): void => {
    if (ours?.version !== theirs?.version && !isAssumption(location)) assigned.push(location);
    else
      [ours, theirs].forEach((stored, side) => {
        const isSingle = stored?.alternatives.length === 1 && !stored.absent;
        if (isSingle)
          guards[side]?.push({ kind: "value", location, version: stored.version, value: stored.alternatives[0] });
      });
  };
  forEachChange(analysis.locations, left, right, sort, VALUE_STORES);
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
