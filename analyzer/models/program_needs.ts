// What a program needs of its paths in a simulation. It is taken to find what it is given, unless the run itself is why
// a path is missing. Then a program fails if its traits say so, and any other may.
import {
  contains,
  hasWildcard,
  isSamePlace,
  known,
  type Place,
  show,
  showPlace,
  suffixOf,
  type Text,
} from "../../language/mod.ts";
import { DIRECTORY, FILE, type FileNode, isDefinite, MISSING } from "../domain/file_tree.ts";
import { isStable, locate, nodeAt, refuseKinds } from "../host/files.ts";
import type { Case } from "../solver/case.ts";
import { parentOf } from "./file_changes.ts";
import { beforePattern, type GlobSettings, isSureMatch, mayMatchNothing } from "./pattern_matches.ts";
import type { Need } from "./programs/context.ts";
import { endsInSlash } from "./programs/words.ts";
import type { Running } from "./running_program.ts";

/** Fails only if the place is sure to be of these kinds. */
export function refuse(current: Case, place: Place, kinds: number, says: string): void {
  if ((nodeAt(current, place).kinds & ~kinds) === 0) refuseKinds(current, place, kinds, "file_not_found", says);
}

/** Whether the place is sure to be missing, or the run itself may be why it is. */
const mayLack = ({ kinds, removed }: FileNode): boolean => kinds === MISSING || (removed && (kinds & MISSING) !== 0);

export function requirePlace(current: Case, place: Place): void {
  // No host is taken to have a name that ends in a line end.
  const isUnlikely = suffixOf(place.segments.at(-1) ?? "").endsWith("\n");
  if (isUnlikely || mayLack(nodeAt(current, place)))
    refuseKinds(current, place, MISSING, "file_not_found", "does not exist");
}

export function requireDirectory(current: Case, place: Place): void {
  refuse(current, place, MISSING | FILE, "is not a directory that exists");
  requirePlace(current, place);
}

/** What the shell knows of the patterns among a program's words. */
export interface Patterns {
  /** Whether the command itself spells one. A variable that holds a pattern is mostly one of a loop's matches. */
  areSpelt(): boolean;
  /** Whether one that matches nothing is dropped. Otherwise it is handed to the program as it is. */
  areDropped(): boolean;
  /** Whether one was dropped here only because files that the run has not touched may be missing. */
  wasDroppedUnseen(): boolean;
  settings(): GlobSettings;
}

function requireMatch(current: Case, path: Text, place: Place, patterns: Patterns): void {
  const { directory = place, pattern = "" } = beforePattern(place) ?? {};
  const isSpelt = directory.segments.length === place.segments.length - 1 && patterns.areSpelt();
  // What `find` has found is there.
  if (!isSpelt && !directory.segments.every(isDefinite)) return;
  if (mayMatchNothing(current, path, patterns.settings(), isSpelt) && !patterns.areDropped())
    current.mayFail("file_not_found", `possibly, nothing in "${showPlace(directory)}" matches ${show(pattern)}`);
}

/** `isSure` says that the program cannot do without the path. */
export function requirePath(current: Case, path: Text, need: Need, isSure: boolean, patterns: Patterns): void {
  const place = locate(current, path, { onLink: need.onLink && !endsInSlash(path) });
  if (beforePattern(place))
    return isSure || patterns.areSpelt() ? requireMatch(current, path, place, patterns) : undefined;
  if (isSure) (need.isDirectory ? requireDirectory : requirePlace)(current, place);
  else if (mayLack(nodeAt(current, place)))
    current.mayFail("file_not_found", `possibly, "${showPlace(place)}" does not exist`);
}

/** A file that the program reads. */
export function requireInput(current: Case, running: Running, path: Text, patterns: Patterns): void {
  // A program that asks a question goes either way already, unless it is sure to fail without its input.
  if (!running.surely("needsInput") && running.ifStarted("asksQuestion")) return;
  const onLink = running.ifStarted("readsLinkItself");
  if (running.surely("readsOnlyFiles")) refuse(current, locate(current, path, { onLink }), DIRECTORY, "is a directory");
  requirePath(current, path, { onLink }, running.surely("needsInput"), patterns);
}

/** A file that the program writes whole. */
export function requireOutput(current: Case, running: Running, path: Text): void {
  if (!running.surely("makesNoDirectory")) return;
  const place = locate(current, path);
  if (beforePattern(place)) return;
  requireDirectory(current, parentOf(place));
  const isTaken = isStable(place) && (nodeAt(current, place).kinds & MISSING) === 0;
  if (isTaken && running.surely("keepsOldOutput"))
    current.mayFail("bad_value", `"${showPlace(place)}" is there already, and \`${running.name}\` does not replace it`);
}

/** A copy or a move fails onto its own source, and into it. */
export function requireApart(current: Case, from: Text, to: Text, patterns: Patterns): void {
  const [source, target] = [locate(current, from, { onLink: true }), locate(current, to, { onLink: true })];
  if (!isStable(source) || !isStable(target) || target.segments.includes("..")) return;
  const vague = beforePattern(source);
  if (!vague) {
    if (isSamePlace(source, target) === "yes")
      current.fail("bad_value", `"${showPlace(source)}" is both source and target`);
    if (contains(source, target) === "yes") current.fail("bad_value", `"${showPlace(source)}" cannot go into itself`);
    return;
  }
  // In `mv * dist/`, the pattern matches the target too.
  const [directory, pattern] = [parentOf(target), show(vague.pattern)];
  const name = directory.segments[vague.directory.segments.length];
  const isMatched =
    patterns.areSpelt() &&
    source.segments.at(-1) === vague.pattern &&
    known(vague.pattern) !== undefined &&
    name !== undefined &&
    !hasWildcard(name) &&
    contains(vague.directory, directory) === "yes" &&
    isSureMatch(pattern, name, { ...patterns.settings(), hidesSome: false });
  if (isMatched) current.mayFail("bad_value", `${pattern} matches "${show(name)}", which cannot go into itself`);
}
