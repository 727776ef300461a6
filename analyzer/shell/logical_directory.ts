// A process is in the directory that a link led to when it entered, whatever becomes of the link. Only the shell
// remembers the name that it came by, for `cd`, `pwd` and `$PWD`.
import { contains, hasWildcard, type Place, placeText, type Text } from "../../language/mod.ts";
import { keyOf } from "../domain/identity.ts";
import { CWD, fixedLocation, LINKED } from "../domain/locations.ts";
import { type State, withValue } from "../domain/state.ts";
import { textOf } from "../domain/values.ts";
import { decodeWords, encodeWords } from "../domain/word_lists.ts";
import { isStable, locate } from "../host/files.ts";
import { hostFact, workingDirectory } from "../host/host_facts.ts";
import type { Case } from "../solver/case.ts";

/** A directory and the name by which `cd` entered it. The name no longer counts once anything else has moved away. */
const ENTERED_AS = fixedLocation("environment", "name of the working directory");

export const followsLinks = (current: Case): boolean => current.analysis.host.isDescribed && current.isMarked(LINKED);

/** The working directory as the shell names it. */
export function logicalDirectory(current: Case): Text {
  const here = hostFact(current, "cwd");
  const entered = followsLinks(current) ? current.read(ENTERED_AS) : undefined;
  if (entered === undefined) return here;
  const [directory = "", name = here] = decodeWords(textOf(entered));
  return keyOf(directory) === keyOf(here) ? name : here;
}

/** Moves to the directory that has this absolute name now. */
export function moveTo(current: Case, name: Text): void {
  if (!followsLinks(current)) return current.write(CWD, name);
  const directory = placeText(locate(current, name));
  current.write(CWD, directory);
  current.write(ENTERED_AS, keyOf(directory) === keyOf(name) ? undefined : encodeWords([directory, name]));
}

/** A shell stays in its directory when that moves. Its name for it is then out of date, as after a link has changed. */
export function followMove(current: Case, from: Place, to: Place): void {
  const here = workingDirectory(current);
  if (!isStable(from) || from.segments.some(hasWildcard) || contains(from, here) !== "yes") return;
  const name = logicalDirectory(current);
  const directory = placeText({ ...to, segments: [...to.segments, ...here.segments.slice(from.segments.length)] });
  current.mark(LINKED);
  current.write(CWD, directory);
  current.write(ENTERED_AS, encodeWords([directory, name]));
}

const isNameStale = (current: Case): boolean =>
  followsLinks(current) &&
  keyOf(placeText(locate(current, logicalDirectory(current)))) !== keyOf(hostFact(current, "cwd"));

/** A program takes the shell's name for the working directory only while that name still leads there. */
export function inheritedName(current: Case): Text {
  return isNameStale(current) ? hostFact(current, "cwd") : logicalDirectory(current);
}

/** The same holds for a new shell. */
export function withoutStaleName(current: Case, state: State): State {
  return isNameStale(current) ? withValue(state, ENTERED_AS, undefined) : state;
}
