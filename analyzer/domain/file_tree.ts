// What is known of the file system: a persistent tree of names, with what each may be and may hold.
import {
  type Hole,
  memoisedWeakly,
  Pattern,
  type Piece,
  type Place,
  type Span,
  type Text,
} from "../../language/mod.ts";
import { includesValue } from "./identity.ts";
import type { JoinSite, Lattice, Work } from "./lattice.ts";
import { MAX_FREE_JOIN, NODES_PER_REBUILD, NODES_PER_STEP } from "./limits.ts";
import { coversName, isSameRemovedNames, joinRemovedNames, type RemovedNames, sparesName } from "./removed_names.ts";
import { forEachDifference, get, merge, set, type Trie, valuesOf } from "./trie.ts";
import { joinValues, showText, showValue, textOf, widenValues } from "./values.ts";
import { freshVersion } from "./versions.ts";

export const MISSING = 1;
export const FILE = 2;
export const DIRECTORY = 4;
export const LINK = 8;
/** It is there, but the run did not make it, so it is of whatever kind is needed. */
export const FOREIGN = 16;
export const PRESENT = FILE | DIRECTORY | LINK | FOREIGN;

/** Holes with this id prefix are fresh names: no other name equals one. */
export const FRESH_NAME = "temp:";

export interface FileNode {
  readonly name: Text;
  /** What it may be, as bits. */
  readonly kinds: number;
  /** What the run may have put in it; in a link, its target. */
  readonly contents: readonly Text[];
  /** It may also hold content that the run did not put there. */
  readonly foreign: boolean;
  readonly executable: boolean;
  /** If it is missing, the run may have removed it or not made it. Programs are otherwise taken to find what they are given. */
  readonly removed: boolean;
  /** What the run has removed of the children that are not listed. */
  readonly removedNames: readonly RemovedNames[];
  /** When it was last known, for a name that may mean another file by now. */
  readonly round: number;
  /** The `kinds` and `contents` of every child that is not listed. */
  readonly rest: number;
  readonly spread: readonly Text[];
  readonly children: Trie<FileNode> | undefined;
}

export interface FileTree {
  /** Its children are the anchors. */
  readonly root: FileNode;
  /** Changes with each write, but not when something is merely learnt. */
  readonly epoch: number;
  /** Some name in it is unknown, and so may be the same as another. */
  readonly vague: boolean;
  readonly numbers: Map<string, number>;
}

export const GONE: FileNode = {
  name: "",
  kinds: MISSING,
  contents: [],
  foreign: false,
  executable: false,
  removed: false,
  removedNames: [],
  round: 0,
  rest: MISSING,
  spread: [],
  children: undefined,
};

/** Each write copies a node for every name of its path, and V8 runs this several times as fast as `copyWith`. */
export function nodeWith(node: FileNode, changes: Partial<FileNode>): FileNode {
  const { name, kinds, contents, foreign, executable, removed, removedNames, round, rest, spread, children } = node;
  const copy = { name, kinds, contents, foreign, executable, removed, removedNames, round, rest, spread, children };
  return Object.assign(copy, changes);
}

export function treeWith(tree: FileTree, changes: Partial<FileTree>): FileTree {
  const { root = tree.root, epoch = tree.epoch, vague = tree.vague, numbers = tree.numbers } = changes;
  return { root, epoch, vague, numbers };
}

/** Searches and joins of the tree count as work, so that the budget bounds those too. */
export function chargeFor(work: Work, nodes: number): void {
  work.steps += Math.floor(nodes / NODES_PER_STEP);
}

export function unknownFiles(numbers = new Map<string, number>()): FileTree {
  return { root: nodeWith(GONE, { rest: MISSING | FOREIGN }), epoch: freshVersion(), vague: false, numbers };
}

const inLowerCase = (name: Text): Text => (typeof name === "string" ? name.toLowerCase() : name);

/** Nearly every path starts at one of a few directories of the host. */
const anchorName = memoisedWeakly((anchor: Hole) => new Pattern([anchor]));

export function namesOf({ anchor, segments, style }: Place): Text[] {
  const names = style === "windows" ? segments.map(inLowerCase) : segments;
  return [typeof anchor === "string" ? anchor : anchorName(anchor), ...names];
}

const patternKey = memoisedWeakly(({ pieces }: Pattern): string =>
  pieces.map((piece) => (typeof piece === "string" ? piece : `\0${piece.id}\0`)).join(""),
);

export function nameKey(name: Text): string {
  return typeof name === "string" ? name : patternKey(name);
}

export function numberOf({ numbers }: FileTree, name: Text): number {
  const key = nameKey(name);
  let number = numbers.get(key);
  if (number === undefined) numbers.set(key, (number = numbers.size));
  return number;
}

/** A name that stands for one file, which no other name of its directory does. */
export function isDefinite(name: Text): boolean {
  return typeof name === "string" || name.pieces.every(isDefinitePiece);
}

const isDefinitePiece = (piece: Piece): boolean =>
  typeof piece === "string" || piece.directory === true || piece.id.startsWith(FRESH_NAME);

/** Whether each name is known, or made up by `mktemp`. */
export const isDefinitePlace = (place: Place): boolean => namesOf(place).every(isDefinite);

function unlisted(parent: FileNode, name: Text): FileNode {
  const { rest, spread } = parent;
  const isAnchor = parent.name === "" && isDefinite(name);
  const kinds = isAnchor || name === ".." ? DIRECTORY : rest;
  const foreign = (rest & FOREIGN) !== 0;
  const hasPatterns = parent.removedNames.length > 0;
  return {
    name,
    kinds,
    contents: spread,
    foreign,
    executable: true,
    removed: parent.removed || (hasPatterns && parent.removedNames.some((names) => coversName(names, name))),
    removedNames: hasPatterns
      ? parent.removedNames.filter((names) => names.isDeep && !sparesName(names, name))
      : parent.removedNames,
    round: 0,
    rest,
    spread,
    children: undefined,
  };
}

export function childOf(tree: FileTree, parent: FileNode, name: Text): FileNode {
  return get(parent.children, numberOf(tree, name)) ?? unlisted(parent, name);
}

export function lookUp(tree: FileTree, place: Place): FileNode {
  const names = namesOf(place);
  let node = tree.root;
  for (let at = 0; at < names.length; at += 1) node = childOf(tree, node, names[at] as Text);
  return node;
}

/** The node of each start of the place, from its anchor down. */
export function nodesAlong(tree: FileTree, place: Place): FileNode[] {
  let node = tree.root;
  return namesOf(place).map((name) => (node = childOf(tree, node, name)));
}

/** Replaces the node at a place. `above` adjusts each directory on the way there. */
export function update(
  tree: FileTree,
  place: Place,
  change: (node: FileNode) => FileNode,
  above = (node: FileNode) => node,
): FileTree {
  const names = namesOf(place);
  const descend = (parent: FileNode, depth: number): FileNode => {
    const name = names[depth] ?? "";
    const child = childOf(tree, parent, name);
    const changed = depth === names.length - 1 ? nodeWith(change(child), { name }) : above(descend(child, depth + 1));
    return nodeWith(parent, { children: set(parent.children, numberOf(tree, name), changed) });
  };
  return treeWith(tree, { root: descend(tree.root, 0), vague: tree.vague || !names.every(isDefinite) });
}

/** The tree once the place is known to be of one of these kinds. */
export function refineFile(tree: FileTree, place: Place, kinds: number, round: number): FileTree {
  if (kinds === MISSING) return update(tree, place, () => nodeWith(GONE, { round }));
  const above = (node: FileNode): FileNode =>
    kinds & MISSING ? node : nodeWith(node, { kinds: node.kinds & PRESENT || FOREIGN, round });
  return update(tree, place, (node) => nodeWith(node, { kinds, round }), above);
}

/** All that a node, or anything beneath it, may hold. */
export function contentsBeneath(node: FileNode): Text[] {
  return [...node.contents, ...node.spread, ...valuesOf(node.children).flatMap(contentsBeneath)];
}

export function joinContents(
  left: readonly Text[],
  right: readonly Text[],
  span: Span,
  widen = false,
): readonly Text[] {
  if (right.length === 0) return left;
  const site = { id: "merged:file", span };
  const all = joinValues(left, right, site);
  return all === left ? left : (widen ? widenValues(all, site) : all).map(textOf);
}

export function joinNodes(
  left: FileNode,
  right: FileNode,
  span: Span,
  widen = false,
  visited = { nodes: 0 },
): FileNode {
  if (left === right) return left;
  visited.nodes += 1;
  const runs = (node: FileNode): boolean => node.executable || node.kinds === MISSING;
  return {
    name: left.name,
    kinds: left.kinds | right.kinds,
    contents: joinContents(left.contents, right.contents, span, widen),
    foreign: left.foreign || right.foreign,
    executable: runs(left) && runs(right),
    removed: left.removed || right.removed,
    removedNames: joinRemovedNames(left.removedNames, right.removedNames),
    round: Math.min(left.round, right.round),
    rest: left.rest | right.rest,
    spread: joinContents(left.spread, right.spread, span, widen),
    children: merge(left.children, right.children, (ours, theirs) => {
      const name = (ours ?? theirs)?.name ?? "";
      return joinNodes(ours ?? unlisted(left, name), theirs ?? unlisted(right, name), span, widen, visited);
    }),
  };
}

function joinFiles(left: FileTree, right: FileTree, { span, work }: JoinSite, widen: boolean): FileTree {
  if (left === right) return left;
  const epoch = left.epoch === right.epoch ? left.epoch : freshVersion();
  const visited = { nodes: 0 };
  const root = joinNodes(left.root, right.root, span, widen, visited);
  if (work && visited.nodes > MAX_FREE_JOIN) chargeFor(work, visited.nodes * NODES_PER_REBUILD);
  return treeWith(left, { root, epoch, vague: left.vague || right.vague });
}

export const filesLattice: Lattice<FileTree> = {
  join: (left, right, site) => joinFiles(left, right, site, false),
  widen: (left, right, site) => joinFiles(left, right, site, true),
  isSame: (left, right) => isSameNode(left.root, right.root),
  show: (tree) => showFiles(tree).join("; "),
};

const KIND_NAMES = { missing: MISSING, file: FILE, directory: DIRECTORY, link: LINK, foreign: FOREIGN };

/** One line for each node that holds something or has no listed children. */
export function showFiles({ root }: FileTree): string[] {
  const showNode = ({ name, kinds, contents, spread, children }: FileNode, above: string): string[] => {
    const path = above + showText(name);
    const may = Object.entries(KIND_NAMES).flatMap(([kind, bit]) => (kinds & bit ? [kind] : []));
    const texts = [...contents, ...spread];
    const holding = texts.length > 0 ? `, holding ${texts.map(showValue).join(" | ")}` : "";
    const beneath = valuesOf(children).flatMap((child) => showNode(child, path.endsWith("/") ? path : `${path}/`));
    return beneath.length > 0 && !holding ? beneath : [`${path} = ${may.join(" | ")}${holding}`, ...beneath];
  };
  return valuesOf(root.children).flatMap((anchor) => showNode(anchor, ""));
}

const isSameSet = (left: readonly Text[], right: readonly Text[]): boolean =>
  left === right || (left.length === right.length && left.every((text) => includesValue(right, text)));

export function isSameNode(left: FileNode, right: FileNode): boolean {
  if (left === right) return true;
  let same =
    left.kinds === right.kinds &&
    left.rest === right.rest &&
    left.foreign === right.foreign &&
    left.executable === right.executable &&
    left.removed === right.removed &&
    isSameRemovedNames(left.removedNames, right.removedNames) &&
    isSameSet(left.contents, right.contents) &&
    isSameSet(left.spread, right.spread);
  if (!same) return false;
  forEachDifference(left.children, right.children, (ours, theirs) => {
    const name = (ours ?? theirs)?.name ?? "";
    same &&= isSameNode(ours ?? unlisted(left, name), theirs ?? unlisted(right, name));
  });
  return same;
}

/** Adds to `node` what was written between `before` and `after`. It never forgets, so it serves only a scan. */
export function addWrites(node: FileNode, before: FileNode, after: FileNode, span: Span): FileNode {
  if (before === after) return node;
  if (node === before) return after;
  const added = (field: "contents" | "spread"): readonly Text[] =>
    joinContents(
      node[field],
      after[field].filter((text) => !includesValue(before[field], text)),
      span,
    );
  let { children } = node;
  forEachDifference(before.children, after.children, (old, written, key) => {
    if (!written) return;
    const current = get(children, key) ?? unlisted(node, written.name);
    children = set(children, key, addWrites(current, old ?? unlisted(before, written.name), written, span));
  });
  const foreign = node.foreign && after.foreign;
  return nodeWith(node, {
    kinds: node.kinds | after.kinds,
    contents: added("contents"),
    spread: added("spread"),
    foreign,
    children,
  });
}
