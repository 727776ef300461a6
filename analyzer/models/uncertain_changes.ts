// Changes to the file tree that a program may have made, or whose result is only partly known.
import { type Place, show } from "../../language/mod.ts";
import { loosenAliases } from "../domain/file_aliases.ts";
import { chargeFor, type FileNode, FOREIGN, MISSING, nodeWith, treeWith, update } from "../domain/file_tree.ts";
import { NODES_PER_REBUILD } from "../domain/limits.ts";
import { afterWrites, madeAgain, orMade } from "../domain/uncertain_files.ts";
import { freshVersion } from "../domain/versions.ts";
import { nodeAt } from "../host/files.ts";
import type { Case } from "../solver/case.ts";
import { parentOf } from "./file_changes.ts";
import { beforePattern } from "./pattern_matches.ts";
import { type Patterns, requireDirectory } from "./program_needs.ts";
import type { Running } from "./running_program.ts";

export function change(
  current: Case,
  place: Place,
  made: number,
  how: (node: FileNode) => FileNode,
  inside?: string,
): void {
  const above = (node: FileNode): FileNode =>
    made === MISSING || !(node.kinds & MISSING) ? node : nodeWith(madeAgain(node), { kinds: orMade(node.kinds) });
  const files = update(loosenAliases(current.files(), place, made, current.analysis, inside), place, how, above);
  current.setFiles(treeWith(files, { epoch: freshVersion() }));
}

/** `names` is the pattern of what is written beneath the place. */
export function mayWrite(current: Case, place: Place, names = "*"): void {
  const visited = { nodes: 0 };
  change(current, place, FOREIGN, (node) => afterWrites(madeAgain(node), { changes: true, names }, visited), names);
  chargeFor(current.analysis, visited.nodes * NODES_PER_REBUILD);
}

export function mayWriteMatches(current: Case, running: Running, place: Place, patterns: Patterns): void {
  const { directory = place } = beforePattern(place) ?? {};
  // In `for f in *; do mv "$f" out/; done`, one round seems to move `out` itself away before the next. So where the
  // pattern comes from a variable, the directory is required only if it is sure to be missing.
  const isSettled = patterns.areSpelt() || nodeAt(current, directory).kinds === MISSING;
  if (running.surely("needsTargetDirectory") && isSettled) requireDirectory(current, directory);
  mayWrite(current, directory, show(place.segments.at(-1) ?? ""));
}

/** Something lies at the place afterwards: what was there, or else a new entry of this kind. */
export function leave(current: Case, running: Running, place: Place, kind: number): void {
  if (!running.ifStarted("makesParents")) requireDirectory(current, parentOf(place));
  const { kinds } = nodeAt(current, place);
  mayWrite(current, place);
  const made = kinds & MISSING && !(kinds & FOREIGN) ? kind : 0;
  current.assumeFile(place, (kinds & ~MISSING) | made);
}

/** One such program often follows another, and then the tree need not be searched again. */
const alreadyLoosened = new WeakSet<FileNode>();

/** After a program whose writes are unknown, a missing file may be there. */
export function forgetMissingFiles(current: Case): void {
  const files = current.files();
  const visited = { nodes: 0 };
  const root = alreadyLoosened.has(files.root)
    ? files.root
    : afterWrites(files.root, { changes: false, names: "*" }, visited);
  alreadyLoosened.add(root);
  current.setFiles(treeWith(files, { root, epoch: freshVersion() }));
  chargeFor(current.analysis, visited.nodes * NODES_PER_REBUILD);
}

/** Whether such a program may have run. The root of the tree is no entry, so only that makes it foreign. */
export const mayHaveUnknownFiles = (current: Case): boolean => (current.files().root.kinds & FOREIGN) !== 0;
