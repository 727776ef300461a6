// Environment variables: those that the file sets, over those of the host.
import {
  concat,
  isExportedBinding,
  isSameText,
  known,
  piecesOf,
  prefixOf,
  splitText,
  type Text,
} from "../../language/mod.ts";
import { ANY_VARIABLE, type Location } from "../domain/locations.ts";
import { textOf } from "../domain/values.ts";
import type { Case } from "../solver/case.ts";
import { exposeToAll } from "../solver/exposure.ts";
import { derive, withAssumptions } from "../solver/holes.ts";
import { hostVariable } from "./host_facts.ts";
import { isInherited, mayComeFromEnvFile, searchFolders, surroundingVariable } from "./surroundings.ts";

/** A script's command looks up many variables for its program, so there one answer holds for all of them. */
function isSetUnnamed(current: Case): boolean {
  if (!current.site.script) return current.either();
  const answers = (current.answers ??= new Map());
  if (!answers.has(ANY_VARIABLE)) answers.set(ANY_VARIABLE, current.either());
  return answers.get(ANY_VARIABLE) === true;
}

/** `false` if the file has unset it, and `undefined` if the file has not touched it. */
export function setByFile(current: Case, name: string): Text | false | undefined {
  if (current.atStart) return undefined;
  const unnamed = current.analysis.locations.mayHoldAnyName ? current.read(ANY_VARIABLE) : undefined;
  if (unnamed !== undefined && isSetUnnamed(current))
    return current.analysis.host.isDescribed && current.either() ? false : derive(current, [unnamed]);
  const value = current.read(current.analysis.locations.variable(name));
  return value === undefined || value === false ? value : textOf(withAssumptions(current, value));
}

/** What the file gives programs under this name: a variable, or else a capitalised binding. */
export function ownVariable(current: Case, name: string): Text | false | undefined {
  const own = setByFile(current, name);
  if (own !== undefined || !isExportedBinding(name)) return own;
  const bound = current.analysis.frontEnd.bindingOf(current, name);
  return bound === undefined ? undefined : textOf(bound);
}

/** As `ownVariable`, and quicker, for one of the few names that well-known programs look for at every start. */
export function watchedVariable(current: Case, name: string): Text | false | undefined {
  return current.analysis.locations.watch(name) ? ownVariable(current, name) : undefined;
}

/** Most files never name a variable that loads code, which spares every program's start the search for one. */
export function mayHaveSetLoader(current: Case): boolean {
  const { loaders, mayHoldAnyName } = current.analysis.locations;
  return loaders.length > 0 || (mayHoldAnyName && current.isMarked(ANY_VARIABLE));
}

/** As a program started now would see it; `undefined` if it is unset. */
export function variable(current: Case, name: Text): Text | undefined {
  const whole = known(name);
  if (whole === undefined) return current.either() ? hostVariable(current, name) : undefined;
  const own = ownVariable(current, whole);
  if (own !== undefined) return own === false ? undefined : own;
  const mayBeUnset = current.analysis.host.isDescribed && mayComeFromEnvFile(current, whole);
  const isInDoubt = mayBeUnset && (current.analysis.host.variable(whole) === false || !isInherited(current, whole));
  return isInDoubt && current.either() ? undefined : inheritedVariable(current, whole);
}

/** A variable that the file has not set itself. */
export function inheritedVariable(current: Case, name: string): Text | undefined {
  return surroundingVariable(current, name) ?? hostVariable(current, name);
}

export function setVariable(current: Case, name: Text, value: Text | undefined): void {
  const whole = known(name);
  if (value !== undefined) {
    current.emit({ kind: "variable", name, value });
    exposeToAll(current, value);
  }
  if (whole !== undefined) return current.write(current.analysis.locations.variable(whole), value ?? false);
  current.write(ANY_VARIABLE, derive(current, [current.read(ANY_VARIABLE) ?? "", value ?? ""]));
}

export function variableLocation(current: Case, name: Text): Location {
  const whole = known(name);
  return whole === undefined ? ANY_VARIABLE : current.analysis.locations.variable(whole);
}

export function searchPath(current: Case): Text {
  return variable(current, "PATH") ?? "";
}

/** Whether a bare name may find another program than it did at the start. Adding to the end changes nothing. */
export function isPathChanged(current: Case): boolean {
  return searchFolders(current) !== undefined || isPathChangedByFile(current);
}

/** Whether the file has changed the PATH by other means than `path` entries. */
export function isPathChangedByFile(current: Case): boolean {
  const own = watchedVariable(current, "PATH");
  if (own === undefined || own === false) return own === false || mayComeFromEnvFile(current, "PATH");
  const start = hostVariable(current, "PATH") ?? "";
  if (typeof start === "string")
    return start === "" || !`${prefixOf(own)}${known(own) === undefined ? "" : ":"}`.startsWith(`${start}:`);
  const [first = "", next = ":"] = piecesOf(own);
  return !(isSameText(concat(first), start) && typeof next === "string" && /^[:;]/.test(next));
}

/** Whether every directory of the PATH at the start is still on it, so that no program is lost. */
export function isPathKept(current: Case): boolean {
  const own = watchedVariable(current, "PATH");
  const start = hostVariable(current, "PATH") ?? "";
  if (own === undefined || own === false || start === "") return own === undefined;
  const separator = current.analysis.host.os === "windows" ? ";" : ":";
  const entries = splitText(own, separator);
  return splitText(start, separator).every((wanted) => entries.some((entry) => isSameText(entry, wanted)));
}
