// What a program or a shell's redirection writes in a simulation.
import type { Place, Text } from "../../language/mod.ts";
import {
  DIRECTORY,
  FILE,
  type FileNode,
  FOREIGN,
  isDefinitePlace,
  MISSING,
  nodeWith,
  PRESENT,
  update,
} from "../domain/file_tree.ts";
import { ANY_NAME } from "../domain/removed_names.ts";
import { locate, nodeAt } from "../host/files.ts";
import { noteInstall } from "../host/installed_programs.ts";
import type { Case } from "../solver/case.ts";
import { unknownText } from "../solver/holes.ts";
import { makeDirectory, parentOf, requireDetours, writeFile } from "./file_changes.ts";
import { doubtOtherNames } from "./hard_links.ts";
import { beforePattern } from "./pattern_matches.ts";
import { linkTarget, putLink, requireApartThroughLinks } from "./program_links.ts";
import { type Patterns, refuse, requireApart, requireDirectory, requirePath, requirePlace } from "./program_needs.ts";
import type { CopySource, StoreOptions } from "./programs/context.ts";
import { endsInSlash } from "./programs/words.ts";
import type { Running } from "./running_program.ts";
import { noteTouched } from "./touched_files.ts";
import { leave, mayWrite, mayWriteMatches } from "./uncertain_changes.ts";

/** What a copy or a move leaves at its target, if the run has made the source and the target is sure to be new. */
function nodeForNewName(current: Case, from: Text, to: Text): FileNode | undefined {
  const [source, target] = [locate(current, from, { onLink: true }), locate(current, to, { onLink: true })];
  const isPlain = (place: Place): boolean =>
    place.segments.length > 0 && isDefinitePlace(place) && !beforePattern(place) && !place.segments.includes("..");
  if (!isPlain(source) || !isPlain(target) || nodeAt(current, target).kinds !== MISSING) return undefined;
  const node = nodeAt(current, source);
  return node.kinds === FILE || node.kinds === DIRECTORY ? node : undefined;
}

/** Checks the two ends of a copy or a move, and gives what is known of its source. */
export function beginCopy(current: Case, running: Running, from: Text, to: Text, patterns: Patterns): CopySource {
  requireApart(current, from, to, patterns);
  const link = running.surely("readsLinkItself") && !endsInSlash(from) ? linkTarget(current, from) : undefined;
  requireApartThroughLinks(current, running, from, to, link !== undefined || running.surely("replacesLinks"));
  return { link, node: running.surely("copiesExactly") ? nodeForNewName(current, from, to) : undefined };
}

/** After `[ -d PATH ]` has said no, the path is taken to be missing and not a file, unless the run may have made one. */
function assumeNot(current: Case, place: Place, kind: number): void {
  const { kinds, foreign, contents } = nodeAt(current, place);
  if (kinds & kind && kinds !== kind && foreign && contents.length === 0) current.assumeFile(place, kinds & ~kind);
}

function createDirectory(current: Case, running: Running, path: Text, place: Place): void {
  if (running.surely("makesOnlyNew")) {
    requirePlace(current, parentOf(place));
    refuse(current, place, PRESENT, "is there already");
  }
  assumeNot(current, place, FILE);
  makeDirectory(current, path);
  const emptied = (node: FileNode): FileNode => nodeWith(node, { rest: MISSING, removedNames: [ANY_NAME] });
  if (running.surely("makesTemporary")) current.setFiles(update(current.files(), place, emptied));
}

/** A program creates or changes a path. If it puts content there, that comes to `storeContent` afterwards. */
export function writePath(current: Case, running: Running, path: Text, place: Place, patterns: Patterns): void {
  if (running.surely("changesAttributes"))
    return requirePath(current, path, { onLink: running.surely("changesLinkItself") }, true, patterns);
  if (beforePattern(place)) return mayWriteMatches(current, running, place, patterns);
  if (running.surely("needsParent")) requireDirectory(current, parentOf(place));
  if (running.surely("makesDirectory")) return createDirectory(current, running, path, place);
  if (running.surely("makesTemporary")) return writeFile(current, path, "");
  if (running.surely("makesMissingFile")) {
    noteTouched(current, place);
    return leave(current, running, place, FILE);
  }
  if (running.surely("writesFile") || (running.surely("delivers") && !running.surely("makesBackup"))) return;
  mayWrite(current, place);
  if (place.segments.at(-1) === "bin") noteInstall(current);
}

export function redirectInto(current: Case, path: Text, content: Text, { append }: StoreOptions): void {
  requireDetours(current, path);
  assumeNot(current, locate(current, path), DIRECTORY);
  writeFile(current, path, content, { append, parents: false });
}

export function storeContent(current: Case, running: Running, path: Text, content: Text, options: StoreOptions): void {
  const { append, beneath, source } = options;
  const [writesFile, isExact] = [running.surely("writesFile"), running.surely("writesItsInput")];
  if (writesFile) requireDetours(current, path);
  const place = locate(current, path);
  if (isExact) assumeNot(current, place, DIRECTORY);
  if (beforePattern(place)) return;
  if (source?.link !== undefined) return putLink(current, running, path, source.link);
  if (writesFile && !beneath) {
    const text = isExact ? content : unknownText(current, "program", running.name);
    if (!running.surely("makesParents")) requirePlace(current, parentOf(place));
    return writeFile(current, path, text, { append });
  }
  if (!running.ifStarted("replacesLinks") && !running.ifStarted("makesLinks")) doubtOtherNames(current, place);
  if (running.surely("delivers") || (running.surely("makesNoDirectory") && !beneath))
    leave(current, running, place, FOREIGN);
  else mayWrite(current, place);
  const copied = source?.node;
  if (copied) current.setFiles(update(current.files(), place, () => copied));
  if (beneath && place.segments.some((name) => name === "bin" || name === "usr")) noteInstall(current);
}
