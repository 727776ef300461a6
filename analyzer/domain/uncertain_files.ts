// What is left known of a part of the file tree after a program that may or may not have changed it.
import { show } from "../../language/mod.ts";
import { FILE, type FileNode, FOREIGN, MISSING, nodeWith } from "./file_tree.ts";
import {
  ANY_NAME,
  coversName,
  exceptWritten,
  joinRemovedNames,
  mayOverlap,
  type RemovedNames,
  sparesName,
} from "./removed_names.ts";
import { mapValues } from "./trie.ts";

/** The kinds of an entry that something may have made. */
export const orMade = (kinds: number): number => (kinds & MISSING ? kinds | FOREIGN : kinds);

/** A directory that is made again no longer lacks itself, but still lacks what it held. */
export const madeAgain = (node: FileNode): FileNode =>
  node.removed ? nodeWith(node, { removed: false, removedNames: [ANY_NAME] }) : node;

/** What a program may have written. */
export interface Writes {
  /** What was there may hold something else. */
  readonly changes: boolean;
  /** The pattern of the names that it makes, at any depth. Of the others, what was removed is not taken to be back. */
  readonly names: string;
}

/** What was missing may be there now. */
export function afterWrites(node: FileNode, writes: Writes, visited = { nodes: 0 }): FileNode {
  visited.nodes += 1;
  const kinds = orMade(node.kinds);
  const rest = node.kinds === FILE ? node.rest : orMade(node.rest);
  const foreign = node.foreign || (node.kinds & MISSING) !== 0 || writes.changes;
  const executable = node.executable || node.kinds === MISSING;
  const removed = node.removed && writes.names !== "*";
  const removedNames = exceptWritten(node.removedNames, writes.names);
  const children = mapValues(node.children, (child) => {
    const isWritten = writes.names !== "*" && mayOverlap(writes.names, show(child.name));
    return afterWrites(child, isWritten ? { ...writes, names: "*" } : writes, visited);
  });
  // Joins and summaries pass over the nodes that two trees share.
  const isSame =
    kinds === node.kinds && rest === node.rest && foreign === node.foreign && executable === node.executable;
  if (isSame && removed === node.removed && removedNames === node.removedNames && children === node.children)
    return node;
  return nodeWith(node, { kinds, rest, foreign, executable, removed, removedNames, children });
}

export const mayBeGone = (node: FileNode): FileNode =>
  nodeWith(node, {
    kinds: node.kinds | MISSING,
    rest: node.rest | MISSING,
    children: mapValues(node.children, mayBeGone),
  });

/** As `mayBeGone`, where the run has aimed at this very entry. */
export function mayBeRemoved(node: FileNode): FileNode {
  const children = mapValues(node.children, mayBeRemoved);
  if (node.removed && node.kinds & node.rest & MISSING && children === node.children) return node;
  return nodeWith(node, { kinds: node.kinds | MISSING, rest: node.rest | MISSING, removed: true, children });
}

/** A directory after the entries with these names may have been removed from it. */
export function withoutNames(directory: FileNode, names: RemovedNames): FileNode {
  // `*.log` takes a name such as `app-${version}.log` too, whatever its unknown part is.
  const children = mapValues(directory.children, (child) =>
    coversName(names, show(child.name)) && show(child.name) !== "*"
      ? mayBeRemoved(child)
      : names.isDeep && !sparesName(names, child.name)
        ? withoutNames(child, names)
        : child,
  );
  return { ...directory, removedNames: joinRemovedNames(directory.removedNames, [names]), children };
}
