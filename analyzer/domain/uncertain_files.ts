// What is left known of a part of the file tree after a program that may or may not have changed it.
import { FILE, type FileNode, FOREIGN, MISSING } from "./file_tree.ts";
import { coversName, joinRemovedNames, type RemovedNames } from "./removed_names.ts";
import { mapValues } from "./trie.ts";

/** What was missing may be there now. With `changes`, what was there may hold something else. */
export function loosened(node: FileNode, changes: boolean, visited = { nodes: 0 }): FileNode {
  visited.nodes += 1;
  const widen = (kinds: number): number => (kinds & MISSING ? kinds | FOREIGN : kinds);
  const kinds = widen(node.kinds);
  const rest = node.kinds === FILE ? node.rest : widen(node.rest);
  const foreign = node.foreign || (node.kinds & MISSING) !== 0 || changes;
  const executable = node.executable || node.kinds === MISSING;
  const children = mapValues(node.children, (child) => loosened(child, changes, visited));
  // Joins and summaries pass over the nodes that two trees share.
  const isSame =
    kinds === node.kinds && rest === node.rest && foreign === node.foreign && executable === node.executable;
  if (isSame && !node.removed && node.removedNames.length === 0 && children === node.children) return node;
  return { ...node, kinds, rest, foreign, executable, removed: false, removedNames: [], children };
}

export const mayBeGone = (node: FileNode): FileNode => ({
  ...node,
  kinds: node.kinds | MISSING,
  rest: node.rest | MISSING,
  children: mapValues(node.children, mayBeGone),
});

/** As `mayBeGone`, where the run has aimed at this very entry. */
export const mayBeRemoved = (node: FileNode): FileNode => ({
  ...mayBeGone(node),
  removed: true,
  children: mapValues(node.children, mayBeRemoved),
});

/** A directory after the entries with these names may have been removed from it. */
export function withoutNames(directory: FileNode, names: RemovedNames): FileNode {
  const children = mapValues(directory.children, (child) =>
    coversName(names, child.name) ? mayBeRemoved(child) : names.isDeep ? withoutNames(child, names) : child,
  );
  return { ...directory, removedNames: joinRemovedNames(directory.removedNames, [names]), children };
}
