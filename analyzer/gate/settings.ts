// What the gate keeps in the state: only what decides the meaning of a command's name and of a relative path.
import type { Location } from "../domain/locations.ts";
import { type State, valueAt, withValue } from "../domain/state.ts";
import { abstractValue } from "../domain/store.ts";
import { variableAt } from "../shell/locations.ts";
import type { Analysis } from "../solver/analysis.ts";
import { load } from "../solver/joins.ts";
import type { Step } from "./step.ts";
import { gateOf, type Setting } from "./tables.ts";

type Owner = { readonly analysis: Analysis };

export type Flag = "PATH is changed" | "CDPATH is set" | "PWD is set" | "a trap is set";

export const settingAt = ({ analysis }: Owner, name: Flag | "directory"): Location =>
  analysis.locations.named("shellSettings", name);

export interface Held {
  readonly values: readonly Setting[];
  /** The function has one of these definitions on every path. */
  readonly isCertain: boolean;
}

export function readSetting(step: Step, location: Location): Held {
  const { analysis, state, gate } = step;
  const held = load(analysis, state, location);
  const byTraps = gate.setByTraps.get(location);
  const added = byTraps && load(analysis, state, settingAt(step, "a trap is set")) ? byTraps : [];
  const values = [...new Set([...((held?.alternatives ?? []) as readonly Setting[]), ...added])];
  return { values, isCertain: held?.absent === false };
}

/** Adds to the set under a location, and gives whether that has grown. */
export function addSettings(all: Map<Location, Set<Setting>>, location: Location, values: readonly Setting[]): boolean {
  const earlier = all.get(location) ?? new Set();
  const { size } = earlier;
  for (const value of values) earlier.add(value);
  all.set(location, earlier);
  return earlier.size > size;
}

export function withSetting(owner: Owner, state: State, location: Location, { values, isCertain }: Held): State {
  addSettings(gateOf(owner).settings, location, values);
  return withValue(state, location, { ...abstractValue(...values), absent: !isCertain });
}

export function setFlag(step: Step, flag: Flag): void {
  step.state = withSetting(step, step.state, settingAt(step, flag), { values: [true], isCertain: true });
}

export function mayHaveFlag(step: Step, flag: Flag): boolean {
  return readSetting(step, settingAt(step, flag)).values.length > 0;
}

/** Whether the script has assigned the variable on every path, so that its value is not the environment's. */
export function isAssigned(step: Step, name: string): boolean {
  return load(step.analysis, step.state, variableAt(step, name))?.absent === false;
}

export function markAssigned(step: Step, name: string): void {
  if (!isAssigned(step, name)) step.state = withValue(step.state, variableAt(step, name), abstractValue(true));
}

/** The step's state, in which each setting may also be what it is in the other. */
export function withSettingsOf(step: Step, other: State): State {
  return [...step.gate.settings.keys()].reduce((state, location) => {
    const held = valueAt(state, location);
    const added = valueAt(other, location)?.alternatives.filter((value) => !held?.alternatives.includes(value)) ?? [];
    if (added.length === 0) return state;
    const values = abstractValue(...(held?.alternatives ?? []), ...added);
    return withValue(state, location, { ...values, absent: held?.absent ?? true });
  }, step.state);
}

/** The state at any later or earlier time. What was certainly defined or assigned in `state` stays so. */
export function atAnyTime(owner: Owner, state: State): State {
  return [...gateOf(owner).settings].reduce((all, [location, values]) => {
    const isCertain = load(owner.analysis, state, location)?.absent === false;
    return withValue(all, location, { ...abstractValue(...values), absent: !isCertain });
  }, state);
}
