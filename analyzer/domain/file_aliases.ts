// Paths of the file tree that may name the same file, because a name in one of them is unknown.
import { isExact, isLoose, isPlainSegment, mayBe, type Place, show, suffixOf, type Text } from "../../language/mod.ts";
import {
  chargeFor,
  childOf,
  type FileNode,
  type FileTree,
  FOREIGN,
  isDefinite,
  MISSING,
  nameKey,
  namesOf,
  nodeWith,
  treeWith,
} from "./file_tree.ts";
import type { Work } from "./lattice.ts";
import { NODES_PER_NAME, NODES_PER_REBUILD } from "./limits.ts";
import { exceptWritten } from "./removed_names.ts";
import { mapValues, valuesOf } from "./trie.ts";
import { orMade } from "./uncertain_files.ts";

function mayBeSameName(left: Text, right: Text): boolean {
  if (nameKey(left) === nameKey(right)) return true;
  if (isDefinite(left) && isDefinite(right)) return false;
  if (typeof left === "string") return mayBe(right, left);
  return typeof right === "string" ? mayBe(left, right) : mayEndAlike(left, right);
}

/** `tool-*.tgz` is not `tool-*.tgz.sha256`, whatever the unknown parts hold. */
function mayEndAlike(left: Text, right: Text): boolean {
  const ours = suffixOf(left).toLowerCase();
  const theirs = suffixOf(right).toLowerCase();
  return ours.endsWith(theirs) || theirs.endsWith(ours) || isLoose(left) || isLoose(right);
}

/** Other nodes under the same anchor that the place may mean, because a name of either is unknown. */
export function lookAlikes(tree: FileTree, place: Place, work: Work): FileNode[] {
  if (!tree.vague && isExact(place)) return [];
  const [anchor = "", ...names] = namesOf(place);
  let nodes = [childOf(tree, tree.root, anchor)];
  for (const name of names) {
    const children = nodes.flatMap((node) => valuesOf(node.children));
    chargeFor(work, children.length);
    nodes = children.filter((child) => mayBeSameName(child.name, name));
  }
  return nodes;
}

/** Whether `inner` may be `outer` or lie beneath it, by a route that the tree does not show. */
function mayLieIn(inner: readonly Text[], outer: readonly Text[]): boolean {
  if (
    nameKey(inner[0] ?? "") === nameKey(outer[0] ?? "") &&
    [...inner.slice(1), ...outer.slice(1)].every(isPlainSegment)
  ) {
    const prefix = inner.slice(0, outer.length);
    const isShown = prefix.every((name, index) => nameKey(name) === nameKey(outer[index] ?? ""));
    return (
      !isShown &&
      prefix.length === outer.length &&
      prefix.every((name, index) => mayBeSameName(name, outer[index] ?? ""))
    );
  }
  const last = outer.at(-1) ?? "";
  if (outer.length === 1) return !isDefinite(last);
  return inner.some((name, index) => (index === 0 ? !isDefinite(name) : mayBeSameName(name, last)));
}

/** Whether the path's name just beneath this directory is unknown, and so may be any that the tree does not list. */
function hasUnknownNameIn(path: readonly Text[], directory: readonly Text[]): boolean {
  const isOnTheWay = (name: Text, index: number): boolean => nameKey(name) === nameKey(path[index] ?? "");
  return !isDefinite(path[directory.length] ?? "") && directory.every(isOnTheWay);
}

/**
 * The node, if it may or may not be what has been removed or written. `made` is the kind that the change has left, and
 * `written` the pattern of the names that it has made in the node.
 */
function afterChange(node: FileNode, made: number, written: string): FileNode {
  if (made === MISSING) return node.kinds & MISSING ? node : nodeWith(node, { kinds: node.kinds | MISSING });
  const kinds = orMade(node.kinds);
  const removedNames = exceptWritten(node.removedNames, written);
  const isSame = kinds === node.kinds && node.rest & FOREIGN && node.foreign && removedNames === node.removedNames;
  return isSame ? node : nodeWith(node, { kinds, rest: node.rest | FOREIGN, foreign: true, removedNames });
}

/**
 * After a change at a place, loosens what is known of every other path that may be the same one. `inside` is the pattern
 * of the names that the change has made beneath the place.
 */
export function loosenAliases(tree: FileTree, place: Place, made: number, work: Work, inside = "*"): FileTree {
  const names = namesOf(place);
  let visited = 0;
  const asAlias = (node: FileNode, path: readonly Text[]): FileNode => {
    visited += NODES_PER_NAME * path.length;
    if (path.length > 1 && mayLieIn(path, names)) return afterChange(node, made, inside);
    const mayHoldIt = made !== MISSING && (mayLieIn(names, path) || hasUnknownNameIn(names, path));
    return mayHoldIt ? afterChange(node, made, inside === "*" ? show(names.at(-1) ?? "") : inside) : node;
  };
  const loosen = (node: FileNode, path: readonly Text[]): FileNode => {
    visited += NODES_PER_REBUILD;
    const children = mapValues(node.children, (child) => loosen(child, [...path, child.name]));
    // Joins and summaries pass over the nodes that two trees share, so a node is copied only if it changes.
    const own = children === node.children ? node : nodeWith(node, { children });
    return afterChange(own, made, "*") === own ? own : asAlias(own, path);
  };
  const isShown = (anchor: FileNode): boolean =>
    !tree.vague &&
    names.every(isDefinite) &&
    !place.segments.includes("..") &&
    nameKey(anchor.name) === nameKey(names[0] ?? "");
  const children = mapValues(tree.root.children, (anchor) =>
    isShown(anchor) ? anchor : loosen(anchor, [anchor.name]),
  );
  chargeFor(work, visited);
  return treeWith(tree, { root: nodeWith(tree.root, { children }) });
}
