// What a program needs of its paths in a simulation. It is taken to find what it is given, unless the run itself is why
// a path is missing. Then the programs that are listed here fail, and any other may.
import {
  contains,
  hasWildcard,
  isSamePlace,
  known,
  type Place,
  show,
  showPlace,
  type Text,
} from "../../language/mod.ts";
import { DIRECTORY, FILE, type FileNode, isDefinite, MISSING } from "../domain/file_tree.ts";
import { parseGlob } from "../domain/globs.ts";
import { ANY_NAME, coversName, mayMatch, mayOverlap, type RemovedNames } from "../domain/removed_names.ts";
import { valuesOf } from "../domain/trie.ts";
import { isStable, locate, nodeAt, refuseKinds } from "../host/files.ts";
import type { Case } from "../solver/case.ts";
import { parentOf } from "./file_changes.ts";
import type { Need } from "./programs/context.ts";
import { isProbe } from "./programs/probes.ts";
import { isAmong } from "./programs/words.ts";
import type { Running } from "./running_program.ts";

const COMPRESSORS = "gzip gunzip pigz bzip2 bunzip2 xz unxz zstd unzstd";
/** They fail on a directory too. */
const READS_FILES = `cat head tail sort cut wc tac nl od uniq base64 md5sum sha1sum sha256sum sha512sum shasum cksum
  ${COMPRESSORS}`;
/** They fail if a file that they are to read is missing. */
const NEEDS_INPUT = `${READS_FILES} cp mv install tar sed zcat bzcat xzcat paste comm join rev split dd scp unzip`;
/** They fail unless the directory of the file that they write is there. */
export const MAKES_NO_DIRECTORY = `tar zip sort uniq dd truncate split openssl base64 ${COMPRESSORS}`;

/** Fails only if the place is sure to be of these kinds. */
export function refuse(current: Case, place: Place, kinds: number, says: string): void {
  if ((nodeAt(current, place).kinds & ~kinds) === 0) refuseKinds(current, place, kinds, "file_not_found", says);
}

/** Whether the place is sure to be missing, or the run itself may be why it is. */
const mayLack = ({ kinds, removed }: FileNode): boolean => kinds === MISSING || (removed && (kinds & MISSING) !== 0);

export function requirePlace(current: Case, place: Place): void {
  if (mayLack(nodeAt(current, place))) refuseKinds(current, place, MISSING, "file_not_found", "does not exist");
}

export function requireDirectory(current: Case, place: Place): void {
  refuse(current, place, MISSING | FILE, "is not a directory that exists");
  requirePlace(current, place);
}

/** The part of a place before its first pattern, and that pattern. */
export function beforePattern(place: Place): { directory: Place; pattern: Text } | undefined {
  const at = place.segments.findIndex(hasWildcard);
  if (at < 0) return undefined;
  return { directory: { ...place, segments: place.segments.slice(0, at) }, pattern: place.segments[at] ?? "" };
}

/** Whether something matches the pattern that ends the place; `undefined` if that cannot be said. */
export function hasMatch(current: Case, place: Place): boolean | undefined {
  const pattern = known(place.segments.at(-1) ?? "");
  if (pattern === undefined || !parseGlob(pattern) || beforePattern(parentOf(place))) return undefined;
  const { rest, children } = nodeAt(current, parentOf(place));
  const candidates = valuesOf(children).filter(
    ({ kinds, name }) => kinds !== MISSING && (known(name) === undefined || mayMatch(pattern, show(name))),
  );
  const isSure = ({ kinds, name }: FileNode): boolean =>
    !(kinds & MISSING) && coversName({ pattern, isDeep: false }, name);
  if (candidates.some(isSure)) return true;
  return rest === MISSING && candidates.length === 0 ? false : undefined;
}

/** What the shell knows of the patterns among a program's words. */
export interface Patterns {
  /** Whether the command itself spells one. A variable that holds a pattern is mostly one of a loop's matches. */
  areSpelt(): boolean;
  /** Whether one that matches nothing is dropped. Otherwise it is handed to the program as it is. */
  areDropped(): boolean;
}

/** Whether the run itself may have left nothing in the directory that the pattern matches. */
function mayMatchNothing(current: Case, directory: Place, pattern: string, isSpelt: boolean): boolean {
  const { rest, removed, removedNames, children } = nodeAt(current, directory);
  const tookAll = (names: RemovedNames): boolean =>
    (names === ANY_NAME || (isSpelt && (names.pattern === "*" || names.pattern === pattern))) &&
    !names.except?.some((each) => mayOverlap(each, pattern));
  const isMatch = ({ kinds, name, removed: mayBeGone }: FileNode): boolean =>
    kinds !== MISSING &&
    !(isSpelt && mayBeGone && kinds & MISSING) &&
    (known(name) === undefined || mayMatch(pattern, show(name)));
  const isEmptied = rest === MISSING || removed || (isStable(directory) && removedNames.some(tookAll));
  return isEmptied && !valuesOf(children).some(isMatch);
}

function requireMatch(current: Case, place: Place, patterns: Patterns): void {
  const { directory = place, pattern = "" } = beforePattern(place) ?? {};
  const isSpelt = directory.segments.length === place.segments.length - 1 && patterns.areSpelt();
  // What `find` has found is there.
  if (!isSpelt && !directory.segments.every(isDefinite)) return;
  if (mayMatchNothing(current, directory, show(pattern), isSpelt) && !patterns.areDropped())
    current.mayFail("file_not_found", `possibly, nothing in "${showPlace(directory)}" matches ${show(pattern)}`);
}

/** `isSure` says that the program cannot do without the path. */
export function requirePath(current: Case, path: Text, need: Need, isSure: boolean, patterns: Patterns): void {
  // With a slash at its end, a link stands for what it leads to.
  const place = locate(current, path, { onLink: need.onLink && !/\/\.?$/.test(show(path)) });
  if (beforePattern(place)) return isSure || patterns.areSpelt() ? requireMatch(current, place, patterns) : undefined;
  if (isSure) (need.isDirectory ? requireDirectory : requirePlace)(current, place);
  else if (mayLack(nodeAt(current, place)))
    current.mayFail("file_not_found", `possibly, "${showPlace(place)}" does not exist`);
}

export const needsInput = (running: Running): boolean =>
  running.is(NEEDS_INPUT) && !running.has(/^--(?:ignore-failed-read|delete)$/);

const isRecursive = (running: Running): boolean => running.has(/^-\w*[rRa]|^--(?:rec|arch)/);

/** A file that the program reads. */
export function requireInput(current: Case, running: Running, path: Text, patterns: Patterns): void {
  const { name, args } = running;
  // A program that asks a question goes either way already.
  if (isProbe(name, args)) return;
  const onLink =
    isAmong(name, "mv tar rsync zip") || (name === "cp" && (isRecursive(running) || running.has(/^-\w*[Pd]/)));
  const takesTrees = name === "cp" ? onLink : isAmong(name, COMPRESSORS) && isRecursive(running);
  if ((running.is(READS_FILES) || running.is("cp")) && !takesTrees)
    refuse(current, locate(current, path), DIRECTORY, "is a directory");
  requirePath(current, path, { onLink }, needsInput(running), patterns);
}

/** A file that the program writes whole. */
export function requireOutput(current: Case, running: Running, path: Text): void {
  if (!running.is(MAKES_NO_DIRECTORY)) return;
  const place = locate(current, path);
  if (beforePattern(place)) return;
  requireDirectory(current, parentOf(place));
  const isTaken = isStable(place) && (nodeAt(current, place).kinds & MISSING) === 0;
  if (isTaken && running.is(COMPRESSORS) && !running.has(/^-\w*f|^--force/))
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
    parseGlob(pattern) !== undefined &&
    name !== undefined &&
    !hasWildcard(name) &&
    contains(vague.directory, directory) === "yes" &&
    coversName({ pattern, isDeep: false }, name);
  if (isMatched) current.mayFail("bad_value", `${pattern} matches "${show(name)}", which cannot go into itself`);
}
