// A hard link is one more name of a file, so a write under one name changes what the others hold. The file tree has a
// node for each name, and a simulation keeps a list of the paths that may share their content.
import { contains, type Place, placeText } from "../../language/mod.ts";
import { chargeFor, FILE, type FileNode, isDefinitePlace, nodeWith, treeWith, update } from "../domain/file_tree.ts";
import { NODES_PER_REBUILD } from "../domain/limits.ts";
import { fixedLocation } from "../domain/locations.ts";
import { abstractValue } from "../domain/store.ts";
import { mapValues } from "../domain/trie.ts";
import { textOf } from "../domain/values.ts";
import { locate } from "../host/files.ts";
import type { Case } from "../solver/case.ts";
import { load } from "../solver/joins.ts";
import { beforePattern } from "./pattern_matches.ts";

/** Its alternatives are the paths. A directory stands for all that lies beneath it. */
const HARD_LINKED = fixedLocation("marks", "paths with hard links");

function linkedPlaces(current: Case): Place[] | undefined {
  const paths = load(current.analysis, current.state, HARD_LINKED)?.alternatives;
  return paths?.map((path) => locate(current, textOf(path), { keepsLinks: true }));
}

export function noteHardLinks(current: Case, places: readonly Place[]): void {
  const earlier = linkedPlaces(current) ?? [];
  const added = places
    .map((place) => beforePattern(place)?.directory ?? place)
    .filter((place) => !earlier.some((other) => contains(other, place) === "yes"));
  if (added.length > 0) current.replace(HARD_LINKED, abstractValue(...[...earlier, ...added].map(placeText)));
}

const overlaps = (left: Place, right: Place): boolean =>
  contains(left, right) === "yes" || contains(right, left) === "yes";

/** A file keeps its other names when it moves. */
export function followHardLinks(current: Case, from: Place, to: Place): void {
  if (linkedPlaces(current)?.some((place) => overlaps(place, from))) noteHardLinks(current, [to]);
}

/** Call it before a write to the place. If that may have other names, what they hold is no longer sure. */
export function doubtOtherNames(current: Case, written: Place): void {
  const places = linkedPlaces(current);
  if (!places) return;
  const areDefinite = places.every(isDefinitePlace);
  if (areDefinite && isDefinitePlace(written) && !places.some((place) => overlaps(place, written))) return;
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
