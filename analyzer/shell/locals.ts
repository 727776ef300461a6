// `local` saves what a name holds, and the end of the function puts that back.
import { NO_ARMS } from "../domain/branches.ts";
import type { Location } from "../domain/locations.ts";
import { forEachChange, SHELL_VALUES, type State, valueAt, withParts, withValue } from "../domain/state.ts";
import { type AbstractValue, armsOf, joinAbstractValues } from "../domain/store.ts";
import { load } from "../solver/joins.ts";
import type { Command } from "./command.ts";
import { attributesAt, variableAt } from "./locations.ts";
import type { Shell } from "./shell.ts";

/** Among saved values, `true` stands for a variable that the script had not assigned. */
const UNASSIGNED: AbstractValue = { alternatives: [true], absent: false, version: -1 };

function toSaved(held: AbstractValue | undefined): AbstractValue {
  if (!held?.absent) return held ?? UNASSIGNED;
  return {
    ...held,
    alternatives: [...held.alternatives, true],
    absent: false,
    arms: held.arms && [...held.arms, NO_ARMS],
  };
}

function fromSaved(saved: AbstractValue): AbstractValue | undefined {
  const alternatives = saved.alternatives.filter((value) => value !== true);
  if (alternatives.length === 0) return undefined;
  const arms = saved.arms && [...alternatives, true].map((value) => armsOf(saved, value) ?? NO_ARMS);
  return { ...saved, alternatives, absent: alternatives.length < saved.alternatives.length, arms };
}

function save({ current, analysis }: Command, location: Location): void {
  const shadow = analysis.locations.named("shadowed", location.name);
  const earlier = valueAt(current.state, shadow);
  if (earlier && !earlier.absent) return;
  const now = toSaved(load(analysis, current.state, location));
  const site = { id: `merged:${location.name}`, span: current.site.span };
  const saved = earlier ? joinAbstractValues(SHELL_VALUES, { ...earlier, absent: false }, now, site) : now;
  current.state = withValue(current.state, shadow, saved);
}

/** Whether the function that is running has made the name local. */
export function isOwnLocal({ current, analysis }: Command, name: string): boolean {
  return valueAt(current.state, analysis.locations.named("shadowed", name))?.absent === false;
}

/** In bash, a function that unsets its caller's local uncovers the variable that was hidden by it. */
export function uncoveredLocal(shell: Shell, before: State, after: State | undefined): string | undefined {
  const { analysis, tables } = shell;
  if (!after || !before.shadowed || tables.unsetByCallees.size === 0) return undefined;
  return [...tables.unsetByCallees].find((name) => {
    const [old, now] = [before, after].map((state) => valueAt(state, variableAt(shell, name)));
    return valueAt(before, analysis.locations.named("shadowed", name)) && old?.version !== now?.version;
  });
}

/** Gives whether the name was already local. */
export function makeLocal(command: Command, name: string): boolean {
  const wasLocal = isOwnLocal(command, name);
  save(command, variableAt(command, name));
  save(command, attributesAt(command, name));
  return wasLocal;
}

/** The state after a function that began in `start`. */
export function restoreLocals(shell: Shell, state: State, start: State): State {
  const { analysis } = shell;
  let restored: State = withParts(state, { shadowed: undefined });
  const putBack = ({ name }: Location, saved: AbstractValue | undefined): void => {
    if (!saved) return;
    const location = variableAt(shell, name);
    const atStart = valueAt(start, location);
    const hidden = saved.version === atStart?.version ? atStart : fromSaved(saved);
    const site = { id: `merged:${name}`, span: shell.statement.span };
    // On a path without the `local`, the function has changed the variable itself.
    const held = saved.absent
      ? joinAbstractValues(SHELL_VALUES, hidden, load(analysis, state, location), site)
      : hidden;
    restored = withValue(restored, location, held);
  };
  forEachChange(analysis.locations, state, restored, putBack, ["shadowed"]);
  return restored;
}
