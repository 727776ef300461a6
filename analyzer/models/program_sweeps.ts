// Removals of entries that a program's arguments do not name, as with `git clean` and `rsync --delete`.
import { known, type Place, type Text } from "../../language/mod.ts";
import {
  chargeFor,
  childOf,
  DIRECTORY,
  FILE,
  type FileNode,
  FOREIGN,
  MISSING,
  nodeWith,
  treeWith,
  update,
} from "../domain/file_tree.ts";
import { NODES_PER_CONTENT, NODES_PER_REBUILD } from "../domain/limits.ts";
import { coversName, joinRemovedNames, type RemovedNames, sparesName } from "../domain/removed_names.ts";
import { mapValues, valuesOf } from "../domain/trie.ts";
import { mayBeRemoved } from "../domain/uncertain_files.ts";
import { freshVersion } from "../domain/versions.ts";
import { locate, nodeAt } from "../host/files.ts";
import type { Case } from "../solver/case.ts";
import { entryIn, entryOf, type Tracking, trackingOf, tracksAnything } from "./git_index.ts";
import { beforePattern } from "./pattern_matches.ts";
import type { Sweep } from "./programs/context.ts";
import { baseName } from "./programs/words.ts";

/** Which states of a file let a git command remove it. */
const TAKEN: Partial<Record<Sweep["takes"], readonly Tracking[]>> = {
  tracked: ["staged", "committed", "unsure"],
  staged: ["staged", "unsure"],
  untracked: ["untracked", "unsure"],
};

/** Whether the run knows of a directory whose name matches, at the place or beneath it. */
export function holdsDirectory(current: Case, place: Place, pattern: string): boolean {
  let visited = 0;
  const search = ({ kinds, name, children }: FileNode): boolean => {
    visited += 1;
    const entries = valuesOf(children).filter((child) => child.kinds !== MISSING && child.name !== "..");
    const isDirectory = (kinds & DIRECTORY) !== 0 || entries.some((child) => !(child.kinds & MISSING));
    return (isDirectory && coversName({ pattern, isDeep: true }, name)) || entries.some(search);
  };
  const isFound = search(nodeAt(current, place));
  chargeFor(current.analysis, visited * NODES_PER_REBUILD);
  return isFound;
}

export function sweepDirectory(current: Case, path: Text, sweep: Sweep): void {
  const { takes, named = "*", keepsDirectories = false, mirrored } = sweep;
  const whole = locate(current, path);
  const place = beforePattern(whole)?.directory ?? whole;
  const except = (sweep.except ?? [])
    .flatMap((pattern) => known(baseName(pattern)) ?? [])
    .filter((each) => /[^*]/.test(each));
  const names: RemovedNames = { pattern: named, isDeep: true, except };
  const takesUnlisted = takes === "any";
  const asksGit = tracksAnything(current);
  const tree = current.files();
  let visited = 0;

  /** git keeps a directory for the sake of the tracked files in it, so `git clean` takes one that has none. */
  const isSparedByGit = (node: FileNode, entry: string): boolean => {
    const taken = TAKEN[takes];
    if (!taken || !asksGit) return taken?.includes("untracked") === false;
    visited += NODES_PER_CONTENT;
    const entries = takes === "untracked" ? valuesOf(node.children).filter(({ kinds }) => !(kinds & MISSING)) : [];
    if (entries.length > 0 || (takes === "untracked" && node.kinds & DIRECTORY))
      return entries.some((child) => isSparedByGit(child, entryIn(entry, child.name)));
    return !taken.includes(trackingOf(current, entry));
  };

  /** `original` is the same entry of the mirrored directory. */
  const sweepIn = (directory: FileNode, original: FileNode | undefined, entry: string): FileNode => {
    const children = mapValues(directory.children, (child) => {
      visited += NODES_PER_REBUILD;
      // What the run has only asked about, it does not count on.
      const isOnlyAsked = !takesUnlisted && child.kinds === (MISSING | FOREIGN);
      if (!child.children && (isOnlyAsked || (child.removed && child.kinds & MISSING))) return child;
      if (child.kinds === MISSING || child.name === ".." || sparesName(names, child.name)) return child;
      const twin = original && childOf(tree, original, child.name);
      const inner = entryIn(entry, child.name);
      const stays =
        isOnlyAsked ||
        (known(child.name) !== undefined && !coversName(names, child.name)) ||
        (twin !== undefined && (twin.kinds & MISSING) === 0) ||
        (keepsDirectories && child.kinds === DIRECTORY) ||
        isSparedByGit(child, inner);
      return stays ? sweepIn(child, twin, inner) : mayBeRemoved(child);
    });
    const removedNames = takesUnlisted ? joinRemovedNames(directory.removedNames, [names]) : directory.removedNames;
    const isSame = children === directory.children && removedNames === directory.removedNames;
    return isSame || directory.kinds === FILE ? directory : nodeWith(directory, { children, removedNames });
  };

  const source = mirrored === undefined ? undefined : nodeAt(current, locate(current, mirrored));
  const files = update(tree, place, (node) => sweepIn(node, source, entryOf(place)));
  current.setFiles(treeWith(files, { epoch: freshVersion() }));
  chargeFor(current.analysis, visited);
}
