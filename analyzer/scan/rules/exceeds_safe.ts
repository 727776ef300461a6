import { isBaselineVariable, isPlainSegment, known, type Place } from "../../../language/mod.ts";
import type { Fact } from "../../facts.ts";

function isInWorkingDirectory(place: Place | undefined): boolean {
  return typeof place?.anchor === "object" && place.anchor.id === "cwd" && place.segments.every(isPlainSegment);
}

/** Whether the fact rules out the rating `safe`. Anything that is not known to be harmless does. */
export function exceedsSafe(fact: Fact): boolean {
  if (fact.kind === "print" || fact.kind === "variable" || fact.kind === "wasm" || fact.kind === "verify") return false;
  if (fact.kind !== "effect") return true;
  const { effect } = fact;
  if (effect.kind === "read") return !isInWorkingDirectory(effect.place);
  if (effect.kind === "env") return !isBaselineVariable(known(effect.name) ?? "*", false);
  return effect.kind !== "setenv" && effect.kind !== "passenv";
}
