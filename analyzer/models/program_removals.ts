// What a program removes in a simulation.
import { holesOf, known, type Place, show, showPlace, type Text } from "../../language/mod.ts";
import {
  DIRECTORY,
  FILE,
  type FileNode,
  isDefinite,
  isDefinitePlace,
  LINK,
  MISSING,
  nodeWith,
  update,
} from "../domain/file_tree.ts";
import { LINKED } from "../domain/locations.ts";
import { mapValues, valuesOf } from "../domain/trie.ts";
import { mayBeGone, mayBeRemoved, withoutNames } from "../domain/uncertain_files.ts";
import { nodeAt, refuseKinds } from "../host/files.ts";
import type { Case } from "../solver/case.ts";
import { parentOf, remove } from "./file_changes.ts";
import { beforePattern, isPattern, isSureMatch } from "./pattern_matches.ts";
import { withLinksGone } from "./program_links.ts";
import { type Patterns, refuse, requirePath } from "./program_needs.ts";
import { endsInSlash } from "./programs/words.ts";
import type { Running } from "./running_program.ts";
import { change } from "./uncertain_changes.ts";

/** Notes a removal by a pattern, of each name in a pattern's list, or of what `find` finds by its name. */
function noteRemovedNames(current: Case, running: Running, place: Place, patterns: Patterns): void {
  const last = place.segments.at(-1) ?? "";
  const depth = place.segments.findIndex((name) => isPattern(name) || !isDefinite(name));
  const isDeep = depth < place.segments.length - 1;
  const isByName =
    isPattern(last) ||
    holesOf(last).some(({ entry }) => entry) ||
    (isDeep && !running.surely("removesOperands") && known(last) !== undefined);
  if (depth < 0 || !isByName || (last === "*" && running.ifStarted("picksByMetadata"))) return;
  const directory = { ...place, segments: place.segments.slice(0, depth) };
  const { matchesDots = false, ignoresCase = false } = patterns.settings();
  const names = {
    pattern: show(last),
    isDeep,
    matchesDots: isDeep || matchesDots,
    ignoresCase: isDeep || ignoresCase,
  };
  current.setFiles(update(current.files(), directory, (node) => withoutNames(node, names)));
}

export function mayRemove(current: Case, running: Running, place: Place, patterns: Patterns): void {
  noteRemovedNames(current, running, place, patterns);
  const directory = beforePattern(place)?.directory;
  if (directory) change(current, directory, MISSING, (node) => nodeWith(mayBeGone(node), { kinds: node.kinds }));
  else change(current, place, MISSING, isDefinitePlace(place) ? mayBeRemoved : mayBeGone);
}

/** The matches are only doubted, since a pattern may have been quoted. No later path leads through a link among them. */
function removeMatches(current: Case, running: Running, path: Text, place: Place, patterns: Patterns): void {
  mayRemove(current, running, place, patterns);
  const [directory, pattern] = [parentOf(place), known(place.segments.at(-1) ?? "")];
  if (pattern === undefined || beforePattern(directory) || endsInSlash(path)) return;
  if (!current.isMarked(LINKED) || !running.surely("removesMatchedLinks") || !patterns.areSpelt()) return;
  const settings = patterns.settings();
  const after = (child: FileNode): FileNode =>
    isSureMatch(pattern, child.name, settings) ? withLinksGone(child) : child;
  current.setFiles(
    update(current.files(), directory, (node) => nodeWith(node, { children: mapValues(node.children, after) })),
  );
}

function requireEmpty(current: Case, place: Place): void {
  refuse(current, place, FILE, "is not a directory");
  if (valuesOf(nodeAt(current, place).children).some(({ kinds }) => (kinds & MISSING) === 0))
    current.fail("bad_value", `"${showPlace(place)}" is not empty`);
}

export function removePath(current: Case, running: Running, path: Text, place: Place, patterns: Patterns): void {
  if (running.surely("needsWhatItRemoves")) requirePath(current, path, { onLink: true }, true, patterns);
  if (!running.surely("removesOperands") || running.surely("mayKeepOperands"))
    return mayRemove(current, running, place, patterns);
  if (beforePattern(place)) return removeMatches(current, running, path, place, patterns);
  noteRemovedNames(current, running, place, patterns);
  if (running.surely("removesNoLink"))
    refuseKinds(current, place, LINK, "file_not_found", "is a link, not a directory");
  if (running.surely("removesOnlyEmpty")) requireEmpty(current, place);
  if (running.surely("removesNoDirectory")) refuse(current, place, DIRECTORY, "is a directory");
  remove(current, path);
}
