// What can stand in for a top-level binding's own value: `--set`, a variable for `?=`, and a computed result.
import {
  type Abstract,
  concat,
  type Global,
  loneHole,
  notWorkedOut,
  readsEnv,
  type SourceFile,
  type Text,
} from "../../language/mod.ts";
import type { Location } from "../domain/locations.ts";
import { mergeValues } from "../domain/values.ts";
import { mayComeFromEnvFile } from "../host/surroundings.ts";
import { inheritedVariable } from "../host/variables.ts";
import { objectionsTo } from "../models/gate.ts";
import type { Analysis } from "../solver/analysis.ts";
import type { Case } from "../solver/case.ts";
import { withAssumptions } from "../solver/holes.ts";
import { load } from "../solver/joins.ts";

/** Runs `fill` as at the start of the run, where only the file's own manifest and the operator decide on variables. */
export function atTopLevel<T>(current: Case, file: SourceFile, fill: () => T): T {
  const { atStart, layers } = current;
  const { manifest } = current.analysis.program;
  const { others } = current.context.rules;
  const env = manifest?.holds.has(file) ? manifest.env.map(({ name }) => name) : undefined;
  current.atStart = file;
  current.layers = env ? [{ source: "manifest", env }, ...others] : others;
  try {
    return fill();
  } finally {
    Object.assign(current, { atStart, layers });
  }
}

/** The variable that a `?=` yields to, if the file may see one. */
function overridingVariable(
  current: Case,
  name: string,
): { readonly value: Text; readonly isSure: boolean } | undefined {
  const { host, asked } = current.analysis;
  const effect = readsEnv(name);
  const mayRead = objectionsTo(current, [effect]).length === 0;
  if (mayRead) current.emit({ kind: "effect", effect });
  else asked.withheld.add(name);
  const isFromFile = mayComeFromEnvFile(current, name);
  const value = mayRead || isFromFile ? inheritedVariable(current, name) : undefined;
  return value === undefined
    ? undefined
    : { value, isSure: !isFromFile && (host.setsVariable(name) || name === "PWD") };
}

/** What `--set` or a variable puts in the place of the binding's `own` value. A crowded case gets both in one. */
export function overrideOf(
  current: Case,
  { name, span, isDefault }: Global,
  own?: () => Abstract,
): Abstract | undefined {
  const { program, locations, fileNumbers } = current.analysis;
  const given = program.given?.get(name.text);
  if (given !== undefined || !isDefault) return given;
  const override = atTopLevel(current, span.file, () => overridingVariable(current, name.text));
  if (!override || override.isSure) return override?.value;
  const location = locations.assumption(`${name.text} is set for ${fileNumbers.get(span.file)}`);
  const assumed = current.read(location);
  if (assumed === undefined && own && current.isCrowded)
    return mergeValues([override.value, own()], { id: current.holeId(), span });
  const isSet = assumed ?? current.either([{ kind: "env", name: name.text }]);
  if (assumed === undefined) current.assume(location, isSet);
  const hole = current.analysis.host.isDescribed ? undefined : loneHole(override.value);
  if (!hole?.constant || hole.directory) return isSet ? override.value : undefined;
  // Nothing reads this hole where the variable is unset. Calling it non-empty there lets a test for "" survive the join.
  const whenSet = { ...hole, id: `${hole.id} where ${location.name}` };
  if (isSet) return withAssumptions(current, concat(whenSet));
  current.refine(whenSet, concat({ ...whenSet, not: [""] }));
  return undefined;
}

/** Where a computed value is kept once it has been worked out. */
export function computedLocation({ locations, fileNumbers }: Analysis, { name, span }: Global): Location {
  return locations.named("history", `${name.text} at ${fileNumbers.get(span.file)}:${span.start}`);
}

/** A computed value, if it has been worked out or needs no working out. */
export function workedOutValue(current: Case, global: Global): Abstract | undefined {
  const value = current.read(computedLocation(current.analysis, global));
  return value === undefined ? overrideOf(current, global) : withAssumptions(current, value);
}

/** A computed value that a word names. The statement has asked for it, so it is missing only where a binding hides it. */
export function computedValue(current: Case, global: Global): Abstract {
  const stored = load(current.analysis, current.state, computedLocation(current.analysis, global));
  if (stored?.absent) {
    current.dependencies += 1;
    return withAssumptions(current, current.valueOf(stored));
  }
  const value = workedOutValue(current, global);
  if (value !== undefined) return value;
  const message = `the top-level binding ${global.name.text} has no value: ${notWorkedOut().message}`;
  return current.fail("unresolved_var", message, { fault: "bad-literal" });
}
