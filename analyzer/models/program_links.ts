// How the file tools treat the symbolic links that a simulated run has made.
import { isSamePlace, type Place, prefixOf, show, showPlace, type Text } from "../../language/mod.ts";
import { DIRECTORY, type FileNode, FOREIGN, GONE, LINK, MISSING } from "../domain/file_tree.ts";
import { LINKED } from "../domain/locations.ts";
import { mapValues } from "../domain/trie.ts";
import { isKind, isStable, locate, nodeAt } from "../host/files.ts";
import type { Case } from "../solver/case.ts";
import { parentOf } from "./file_changes.ts";
import { beforePattern } from "./pattern_matches.ts";
import { baseName } from "./programs/words.ts";
import type { Running } from "./running_program.ts";

export const MAKES_BACKUP = /^-\w*[bS]|^--(?:backup|suffix)/;

/** An entry of which nothing is known but that it is there. */
export const SOMETHING: FileNode = {
  ...GONE,
  kinds: FOREIGN,
  rest: MISSING | FOREIGN,
  foreign: true,
  executable: true,
};

export const isRecursive = (running: Running): boolean => running.has(/^-\w*[rRa]|^--(?:rec|arch)/);

/** Whether the program takes a link that it is to read as it is, and not for what it leads to. */
export function readsLinkItself(running: Running): boolean {
  if (running.name !== "cp") return /^(?:mv|tar|rsync|zip)$/.test(running.name);
  return (isRecursive(running) || running.has(/^-\w*[Pd]|^--no-deref/)) && !running.has(/^-\w*[LH]|^--deref/);
}

/** Whether the program puts a new file in the place of a link, where others write through it. */
export const replacesLinks = (running: Running): boolean =>
  running.is("mv install sed rsync") ||
  (running.is("cp") && (running.has(MAKES_BACKUP) || running.has(/^-\w*[sl]|^--(?:remove-dest|symbolic|link)/)));

export const isLink = (current: Case, path: Text): boolean =>
  current.isMarked(LINKED) && isKind(current, locate(current, path, { onLink: true }), LINK);

/** GNU's tools refuse this, and others may let it pass. */
export function failWithGnu(current: Case, why: string, isSure = true): void {
  if (isSure && current.analysis.host.system?.tools === "gnu") current.fail("bad_value", why);
  current.mayFail("bad_value", `possibly, ${why}`);
}

const isOneFile = (left: Place, right: Place): boolean =>
  isStable(left) && !beforePattern(left) && isSamePlace(left, right) === "yes";

/** A copy fails if a link makes one file of its two ends, and `cp` does not write through a link that leads nowhere. */
export function requireApartThroughLinks(
  current: Case,
  running: Running,
  from: Text,
  to: Text,
  replaces: boolean,
): void {
  if (!current.isMarked(LINKED)) return;
  const target = locate(current, to, { onLink: replaces });
  const isMissing = nodeAt(current, target).kinds === MISSING;
  if (!isMissing && isOneFile(locate(current, from), target))
    failWithGnu(current, `"${showPlace(target)}" is both source and target`);
  if (isMissing && !replaces && running.is("cp") && isLink(current, to))
    failWithGnu(current, `\`cp\` does not write through a link to "${showPlace(target)}", which does not exist`);
}

/** `ln -f` does not replace the very file that it is to link to. */
export function requireOtherFile(current: Case, link: Place, target: Text): void {
  const { kinds } = nodeAt(current, link);
  if (kinds !== MISSING && isOneFile(link, locate(current, target)))
    failWithGnu(current, `"${showPlace(link)}" is both the link and its target`, !(kinds & MISSING));
}

/**
 * Whether the name that is given for a new link may be a directory that the run did not make, which takes the link in.
 * It is taken to be the link's own if `-n` or `-T` says so, if the target has that name too, or if the target is a
 * relative path to one of the run's directories, which would lead nowhere from in there.
 */
export function mayBeForeignDirectory(current: Case, running: Running, link: Place, target: Text): boolean {
  if (!(nodeAt(current, link).kinds & FOREIGN) || running.has(/^-\w*[nhT]|^--no-(?:deref|target)/)) return false;
  if (show(link.segments.at(-1) ?? "") === show(baseName(target))) return false;
  const isRelative = /^[^/]/.test(prefixOf(target));
  return !isRelative || nodeAt(current, locate(current, target, { directory: parentOf(link) })).kinds !== DIRECTORY;
}

/** An entry that has been removed, of which no link is left for a later path to lead through. */
export function withLinksGone(node: FileNode): FileNode {
  if (node.kinds & LINK) return { ...SOMETHING, name: node.name, kinds: MISSING | FOREIGN, removed: true };
  return { ...node, children: mapValues(node.children, withLinksGone) };
}
