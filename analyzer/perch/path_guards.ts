// The language's refusals of paths, on paths that may be partly unknown.
import {
  type Abstract,
  contains,
  type Effect,
  globalsAt,
  guardRemoval,
  isDiskPath,
  isLoose,
  isPlainSegment,
  keptDirectories,
  type KeptDirectory,
  loneHole,
  mayBeEmpty,
  mayBeEqual,
  type OpCall,
  type Place,
  refuseMisreadPath,
  show,
  showPlace,
  type Text,
  UnknownList,
} from "../../language/mod.ts";
import { textOf } from "../domain/values.ts";
import { locate } from "../host/files.ts";
import { hostFact } from "../host/host_facts.ts";
import { variable } from "../host/variables.ts";
import type { Case } from "../solver/case.ts";
import { unknownsIn } from "../solver/holes.ts";
import { equals } from "../solver/refinement.ts";
import { bindingOf, nameValue } from "./words.ts";

const HOME_OR_ABOVE = /^(?:[A-Z]:)?\/(?:root|(?:home|Users)(?:\/[^/]+)?)$/i;

/** A path that ends in a name of its own is taken not to hold a directory of the host that is not known. */
function mayHold(place: Place, { place: kept }: KeptDirectory): boolean {
  const last = place.segments.at(-1);
  if (last === undefined || !isPlainSegment(last)) return contains(place, kept) !== "no" || last !== undefined;
  const anchorOf = ({ anchor }: Place): string => (typeof anchor === "string" ? anchor : anchor.id);
  if (anchorOf(place) === anchorOf(kept) && !place.segments.includes("..")) return contains(place, kept) !== "no";
  if (loneHole(last)?.entry && place.segments.at(-2) === "..") return true;
  return anchorOf(kept) === "home_dir" && HOME_OR_ABOVE.test(showPlace(place));
}

function checkRemoval(current: Case, call: OpCall, path: Text): void {
  const kept = keptDirectories(
    (name) => hostFact(current, name),
    (directory) => locate(current, directory),
  );
  const place = locate(current, path, { onLink: true });
  const lookUp = (name: string): Text | undefined => {
    const isComputed = globalsAt(current.analysis.program, call.span).get(name)?.computation !== undefined;
    // What has not been worked out has not gone into the path.
    if (isComputed && bindingOf(current, name) === undefined) return undefined;
    const value = nameValue(current, name, call.span);
    return value === undefined ? variable(current, name) : textOf(value);
  };
  const isEqual = (left: Text, right: Text): boolean => {
    // No test narrows loose text, so the author could not clear a finding about one that is expected not to be empty.
    if (right === "" && isLoose(left) && !mayBeEmpty(left)) {
      current.mayFail("bad_value", `a segment of "${show(path)}" may be empty`, {
        unknowns: unknownsIn(current, left),
      });
      return false;
    }
    // A directory of the host is not empty, though a check leaves open what else it is.
    return mayBeEqual(left, right) && equals(current, left, right);
  };
  const { program } = current.analysis;
  current.guard(() => guardRemoval({ program, call, path, place, kept, lookUp, equals: isEqual }), {
    fault: "unsafe-removal",
  });
  const doubted = kept.find((directory) => mayHold(place, directory));
  if (!doubted) return;
  current.mayFail("file_path_disallowed", `"${show(path)}" may be or hold ${doubted.role}`, {
    unknowns: unknownsIn(current, path),
  });
}

function checkPath(current: Case, call: OpCall, index: number, value: Abstract): void {
  try {
    refuseMisreadPath(call, value);
  } catch (error) {
    current.failWith(error, { fault: "bad-literal", span: call.args[index]?.span });
  }
  if (value instanceof UnknownList)
    current.mayFail("bad_value", `${call.op.name} takes one path, and the list may hold several`);
}

export function guardPaths(current: Case, call: OpCall, values: readonly Abstract[], effects: readonly Effect[]): void {
  for (let at = 0; at < values.length; at += 1)
    if (isDiskPath(call.op, at)) checkPath(current, call, at, values[at] as Abstract);
  for (let at = 0; at < effects.length; at += 1) {
    const effect = effects[at] as Effect;
    if (effect.kind === "remove") checkRemoval(current, call, effect.path);
  }
}
