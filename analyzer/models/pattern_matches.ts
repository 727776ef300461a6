// What a simulation knows of the files that a shell pattern matches.
import { hasWildcard, known, type Place, show, type Text } from "../../language/mod.ts";
import { DIRECTORY, FILE, type FileNode, FOREIGN, MISSING } from "../domain/file_tree.ts";
import { parseGlob } from "../domain/globs.ts";
import { ANY_NAME, coversName, mayOverlap, type RemovedNames } from "../domain/removed_names.ts";
import { valuesOf } from "../domain/trie.ts";
import { isStable, locate, nodeAt } from "../host/files.ts";
import type { Case } from "../solver/case.ts";
import { endsInSlash } from "./programs/words.ts";

/** The shell's settings that change what a pattern matches. */
export interface GlobSettings extends Pick<RemovedNames, "matchesDots" | "ignoresCase"> {
  /** `GLOBIGNORE` may hold back any match. */
  readonly hidesSome?: boolean;
}

/** bash's `@(a|b)` and its kin need no wildcard. A name such as `c++(1)` is not taken for one. */
const EXTENDED = /(?:^|[._-])[+@!]\(|[+@!]\([^()|]*\|/;

export const isPattern = (name: Text): boolean => hasWildcard(name) || EXTENDED.test(show(name));

/** The part of a place before its first pattern, and that pattern. */
export function beforePattern(place: Place): { directory: Place; pattern: Text } | undefined {
  const at = place.segments.findIndex(isPattern);
  if (at < 0) return undefined;
  return { directory: { ...place, segments: place.segments.slice(0, at) }, pattern: place.segments[at] ?? "" };
}

/** Whether the shell is sure to match the name. How case is ignored within brackets depends on the locale. */
export function isSureMatch(pattern: string, name: Text, settings: GlobSettings): boolean {
  if (settings.hidesSome || !parseGlob(pattern) || (settings.ignoresCase && pattern.includes("["))) return false;
  return coversName({ ...settings, pattern, isDeep: false }, name);
}

/** The first pattern of a path, with the listed entries that it may match. */
function firstPatternOf(current: Case, path: Text, settings: GlobSettings) {
  const place = locate(current, path);
  const first = beforePattern(place);
  if (!first) return undefined;
  const pattern = show(first.pattern);
  const isLast = first.directory.segments.length === place.segments.length - 1;
  // Under `globstar`, `**` stands for no directory at all too.
  const spansDepths = pattern === "**";
  const wantsDirectory = !spansDepths && (!isLast || endsInSlash(path));
  const directory = nodeAt(current, first.directory);
  const candidates = valuesOf(directory.children).filter(
    ({ kinds, name }) =>
      (kinds & ~(wantsDirectory ? MISSING | FILE : MISSING)) !== 0 &&
      name !== ".." &&
      (known(name) === undefined || coversName({ ...settings, pattern, isDeep: false }, name)),
  );
  const isPlain = known(first.pattern) !== undefined && !spansDepths;
  return { place: first.directory, directory, pattern, isLast, isPlain, wantsDirectory, candidates };
}

/** Whether something matches the path; `undefined` if that cannot be said. */
export function hasMatch(current: Case, path: Text, settings: GlobSettings): boolean | undefined {
  const first = firstPatternOf(current, path, settings);
  // Some shells match `.` and `..` with `.*`.
  if (!first?.isPlain || /^\.[*?]/.test(first.pattern)) return undefined;
  const { directory, pattern, isLast, wantsDirectory, candidates } = first;
  const isSure = ({ kinds, name }: FileNode): boolean =>
    (wantsDirectory ? kinds === DIRECTORY : !(kinds & MISSING)) && isSureMatch(pattern, name, settings);
  if (isLast && candidates.some(isSure)) return true;
  return directory.rest === MISSING && candidates.length === 0 ? false : undefined;
}

/** Whether the run itself may have left nothing that the path's first pattern matches. */
export function mayMatchNothing(current: Case, path: Text, settings: GlobSettings, isSpelt: boolean): boolean {
  const first = firstPatternOf(current, path, settings);
  if (!first) return false;
  const { place, directory, pattern, candidates } = first;
  const tookAll = (names: RemovedNames): boolean =>
    (names === ANY_NAME || (isSpelt && (names.pattern === "*" || names.pattern === pattern))) &&
    !names.except?.some((each) => mayOverlap(each, pattern));
  const isLeft = ({ kinds, removed }: FileNode): boolean =>
    !(isSpelt && (settings.hidesSome || (removed && kinds & MISSING)));
  const isEmptied =
    directory.rest === MISSING || directory.removed || (isStable(place) && directory.removedNames.some(tookAll));
  return isEmptied && !candidates.some(isLeft);
}

/** Whether files that the run has not touched may match. A program is taken to find those. */
export function mayMatchUntouched(current: Case, path: Text, settings: GlobSettings): boolean {
  const { directory } = beforePattern(locate(current, path)) ?? {};
  const holdsOthers = directory !== undefined && (nodeAt(current, directory).rest & FOREIGN) !== 0;
  return holdsOthers && !mayMatchNothing(current, path, settings, true);
}
