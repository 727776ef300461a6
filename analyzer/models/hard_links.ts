// A hard link is one more name of a file, so a write under one name changes what the others hold. The file tree has a
// node for each name, and a simulation keeps groups of the paths that may share their content.
import { contains, joinTexts, type Place, placeText, splitText } from "../../language/mod.ts";
import { chargeFor, FILE, type FileNode, isDefinitePlace, nodeWith, treeWith, update } from "../domain/file_tree.ts";
import { keyOf } from "../domain/identity.ts";
import { NODES_PER_REBUILD } from "../domain/limits.ts";
import { fixedLocation } from "../domain/locations.ts";
import { abstractValue } from "../domain/store.ts";
import { mapValues } from "../domain/trie.ts";
import { textOf } from "../domain/values.ts";
import { locate } from "../host/files.ts";
import type { Case } from "../solver/case.ts";
import { load } from "../solver/joins.ts";
import { beforePattern } from "./pattern_matches.ts";

/** Paths that may share their content. A directory stands for all that lies beneath it. */
type Group = readonly Place[];

/** Each alternative is a group, with `SEPARATOR` between its paths. */
const HARD_LINKED = fixedLocation("history", "paths with hard links");
const SEPARATOR = "\0";

function linkedGroups(current: Case): Group[] | undefined {
  return load(current.analysis, current.state, HARD_LINKED)?.alternatives.map((group) =>
    splitText(textOf(group), SEPARATOR).map((path) => locate(current, path, { keepsLinks: true })),
  );
}

function keepGroups(current: Case, groups: readonly Group[]): void {
  const texts = groups.filter((group) => group.length > 0).map((group) => joinTexts(group.map(placeText), SEPARATOR));
  current.replace(HARD_LINKED, texts.length > 0 ? abstractValue(...texts) : undefined);
}

const mayOverlap = (left: Place, right: Place): boolean =>
  !isDefinitePlace(left) ||
  !isDefinitePlace(right) ||
  contains(left, right) === "yes" ||
  contains(right, left) === "yes";

const mayHold = (group: Group, place: Place): boolean => group.some((member) => mayOverlap(member, place));

/** The group with the place in it, or with the directory in which its pattern matches. */
function withMember(group: Group, place: Place): Group {
  const added = beforePattern(place)?.directory ?? place;
  const isThere = group.some(
    (member) => contains(member, added) === "yes" || keyOf(placeText(member)) === keyOf(placeText(added)),
  );
  return isThere ? group : [...group, added];
}

/** The places name one file, so their groups become one. */
export function noteHardLinks(current: Case, places: readonly Place[]): void {
  const groups = linkedGroups(current) ?? [];
  const joined = groups.filter((group) => places.some((place) => mayHold(group, place)));
  const apart = groups.filter((group) => !joined.includes(group));
  keepGroups(current, [...apart, [...joined.flat(), ...places].reduce(withMember, [])]);
}

/** A file keeps its other names when it moves. */
export function followHardLinks(current: Case, from: Place, to: Place): void {
  const groups = linkedGroups(current);
  if (groups?.some((group) => mayHold(group, from)))
    keepGroups(
      current,
      groups.map((group) => (mayHold(group, from) ? withMember(group, to) : group)),
    );
}

/** A file that takes the name of a removed one shares nothing with that one's other names. */
export function dropHardLinks(current: Case, removed: Place): void {
  const groups = linkedGroups(current);
  const isGone = (member: Place): boolean => isDefinitePlace(member) && contains(removed, member) === "yes";
  if (groups?.some((group) => group.some(isGone)) && isDefinitePlace(removed))
    keepGroups(
      current,
      groups.map((group) => group.filter((member) => !isGone(member))),
    );
}

/** Call it before a write to the place. If that may have other names, what they hold is no longer sure. */
export function doubtOtherNames(current: Case, written: Place): void {
  const places = linkedGroups(current)
    ?.filter((group) => mayHold(group, written))
    .flat();
  if (!places?.length) return;
  const areDefinite = places.every(isDefinitePlace);
  let visited = 0;
  const doubt = (node: FileNode): FileNode => {
    visited += 1;
    const children = mapValues(node.children, doubt);
    const foreign = node.foreign || (node.kinds & FILE) !== 0;
    return foreign === node.foreign && children === node.children ? node : nodeWith(node, { foreign, children });
  };
  const files = current.files();
  current.setFiles(
    areDefinite
      ? places.reduce((tree, place) => update(tree, place, doubt), files)
      : treeWith(files, { root: doubt(files.root) }),
  );
  chargeFor(current.analysis, visited * NODES_PER_REBUILD);
}
