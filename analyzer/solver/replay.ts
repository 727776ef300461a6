// Applies the changes that one evaluation of a callee made to the state of another call.
import type { Span } from "../../language/mod.ts";
import { addWrites, treeWith } from "../domain/file_tree.ts";
import { isAssumption, type Location } from "../domain/locations.ts";
import { forEachChange, type State, valueAt, withParts, withValue } from "../domain/state.ts";
import { type AbstractValue, type Constraint, feasiblePart } from "../domain/store.ts";
import { joinValues } from "../domain/values.ts";
import { freshVersion } from "../domain/versions.ts";
import { type Completion, mapStates } from "./completion.ts";
import type { Context } from "./context.ts";
import { noteJoined } from "./joins.ts";

/** Any other constraint is about the bindings and files of the call that was evaluated. */
const isAboutTheHost = (constraint: Constraint): boolean =>
  constraint.kind === "value" && isAssumption(constraint.location);

/** What the callee has left at a location, without the arms and constraints that tell of the call that was evaluated. */
function forAnotherCall(
  stored: AbstractValue,
  before: AbstractValue | undefined,
  held: AbstractValue | undefined,
): AbstractValue {
  const { alternatives, absent, compared } = stored;
  const isRefinement = stored.version === 0 || before?.version === stored.version;
  const version = isRefinement ? (held?.version ?? stored.version) : freshVersion();
  const guarded = stored.guarded?.map(({ value, constraints }) => ({
    value,
    constraints: constraints.filter(isAboutTheHost),
  }));
  return { alternatives, absent, version, guarded, compared };
}

/** A binding that the callee sets on only some paths keeps the caller's value on the others. */
function overCallers(assigned: AbstractValue, held: AbstractValue, { id }: Location, span: Span): AbstractValue {
  const alternatives = joinValues(assigned.alternatives, held.alternatives, { id: `merged:binding${id}`, span });
  const kept = held.absent ? [...held.alternatives, undefined] : held.alternatives;
  const guarded = assigned.guarded?.flatMap((each) =>
    each.value === undefined ? kept.map((value) => ({ ...each, value })) : each,
  );
  const isListed = alternatives.every((value) => guarded?.some((each) => each.value === value));
  return { alternatives, absent: held.absent, version: freshVersion(), guarded: isListed ? guarded : undefined };
}

/** Makes in `state` the changes that led from `input` to each kind of completion. */
export function replay(completion: Completion, input: State, state: State, context: Context, span: Span): Completion {
  const { analysis } = context;
  return mapStates(completion, (after) => {
    let { files } = state;
    let result: State = state.answers ? withParts(state, { answers: undefined }) : state;
    forEachChange(analysis.locations, input, after, (location, before, changed) => {
      const stored = feasiblePart(changed, after.branches);
      const held = valueAt(state, location);
      let value = stored && forAnotherCall(stored, before, held);
      if (value?.absent && held && !before && location.part === "bindings") {
        noteJoined(analysis, location, held);
        value = overCallers(value, held, location, span);
      }
      result = withValue(result, location, value);
    });
    if (after.files !== input.files) {
      const root = analysis.preset.trustsFiles
        ? after.files.root
        : addWrites(files.root, input.files.root, after.files.root, span);
      files = treeWith(after.files, { root, vague: files.vague || after.files.vague, epoch: freshVersion() });
    }
    return withParts(result, { files, recovering: after.recovering });
  });
}
