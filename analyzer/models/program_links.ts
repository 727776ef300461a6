// How the file tools treat the symbolic links that a simulated run has made.
import {
  concat,
  isSamePlace,
  loosened,
  type Place,
  placeText,
  prefixOf,
  show,
  showPlace,
  type Text,
} from "../../language/mod.ts";
import {
  DIRECTORY,
  FILE,
  type FileNode,
  FOREIGN,
  GONE,
  isDefinitePlace,
  LINK,
  MISSING,
  nodeWith,
  update,
} from "../domain/file_tree.ts";
import { keyOf } from "../domain/identity.ts";
import { LINKED } from "../domain/locations.ts";
import { mapValues } from "../domain/trie.ts";
import { orMade } from "../domain/uncertain_files.ts";
import { textOf } from "../domain/values.ts";
import { isKind, isStable, locate, nodeAt } from "../host/files.ts";
import { hostFact } from "../host/host_facts.ts";
import type { Case } from "../solver/case.ts";
import { makeLink, parentOf } from "./file_changes.ts";
import { beforePattern } from "./pattern_matches.ts";
import { type Patterns, refuse, requireDirectory } from "./program_needs.ts";
import { baseName, endsInSlash, isAnchored } from "./programs/words.ts";
import type { Running } from "./running_program.ts";
import { change, leave, mayWriteMatches } from "./uncertain_changes.ts";

/** An entry of which nothing is known but that it is there. */
const SOMETHING: FileNode = nodeWith(GONE, {
  kinds: FOREIGN,
  rest: MISSING | FOREIGN,
  foreign: true,
  executable: true,
});

/** The working directory, or one above it. */
const ONLY_DOTS = /^(?:\.\.?(?:\/+|$))+$/;

export const isLink = (current: Case, path: Text): boolean =>
  current.isMarked(LINKED) && isKind(current, locate(current, path, { onLink: true }), LINK);

/** What a link that the run has made holds, if the path names one. */
export function linkTarget(current: Case, path: Text): Text | undefined {
  if (!isLink(current, path)) return undefined;
  return textOf(current.oneOf(nodeAt(current, locate(current, path, { onLink: true })).contents));
}

/** `touch` leaves a file's content open, but in a directory whose names are all known only the run can have made it. */
function isOwnEntry(current: Case, place: Place): boolean {
  const { kinds, foreign } = nodeAt(current, place);
  if (kinds & (FOREIGN | MISSING)) return false;
  return !foreign || (place.segments.length > 0 && nodeAt(current, parentOf(place)).rest === MISSING);
}

/** What the run has written may lie behind a link that was there before, so the failure is not sure. */
export function requireLink(current: Case, path: Text): void {
  const place = locate(current, path, { onLink: !endsInSlash(path) });
  if (isOwnEntry(current, place) && !(nodeAt(current, place).kinds & LINK))
    current.mayFail("bad_value", `"${showPlace(place)}" may be no link`);
}

/** The absolute path, with its links as they are. Unknown text may hold slashes, so a path with any is not tidied. */
export function absolutePath(current: Case, path: Text): Text {
  const place = locate(current, path, { keepsLinks: true });
  if (isDefinitePlace(place)) return placeText(place);
  return isAnchored(path) ? path : concat(hostFact(current, "cwd"), "/", path);
}

/** The absolute path without links. A name that the run has not made may be a link of the host, which is not followed. */
export function realPath(current: Case, path: Text): Text {
  const place = locate(current, path);
  const real = placeText(place);
  if (isOwnEntry(current, place)) return real;
  if (current.isMarked(LINKED) && keyOf(real) !== keyOf(placeText(locate(current, path, { keepsLinks: true }))))
    return real;
  const absolute = absolutePath(current, path);
  return isAnchored(path) || ONLY_DOTS.test(show(path)) ? absolute : loosened(absolute);
}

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
  if (isMissing && !replaces && running.surely("refusesDanglingLink") && isLink(current, to))
    failWithGnu(
      current,
      `\`${running.name}\` does not write through a link to "${showPlace(target)}", which does not exist`,
    );
}

/** `ln -f` does not replace the very file that it is to link to. */
function requireOtherFile(current: Case, link: Place, target: Text): void {
  const { kinds } = nodeAt(current, link);
  if (kinds !== MISSING && isOneFile(link, locate(current, target)))
    failWithGnu(current, `"${showPlace(link)}" is both the link and its target`, !(kinds & MISSING));
}

/**
 * Whether the name that is given for a new link may be a directory that the run did not make, which takes the link in.
 * It is taken to be the link's own if `-n` or `-T` says so, if the target has that name too, or if the target is a
 * relative path to one of the run's directories, which would lead nowhere from in there.
 */
function mayBeForeignDirectory(current: Case, running: Running, link: Place, target: Text): boolean {
  if (!(nodeAt(current, link).kinds & FOREIGN) || running.surely("namesLinkItself")) return false;
  if (show(link.segments.at(-1) ?? "") === show(baseName(target))) return false;
  const isRelative = /^[^/]/.test(prefixOf(target));
  return !isRelative || nodeAt(current, locate(current, target, { directory: parentOf(link) })).kinds !== DIRECTORY;
}

/** An entry that has been removed, of which no link is left for a later path to lead through. */
export function withLinksGone(node: FileNode): FileNode {
  if (node.kinds & LINK) return nodeWith(SOMETHING, { name: node.name, kinds: MISSING | FOREIGN, removed: true });
  return nodeWith(node, { children: mapValues(node.children, withLinksGone) });
}

/** What is put in the place of a link leaves alone what that led to. */
export function dropLink(current: Case, path: Text): void {
  if (!current.isMarked(LINKED)) return;
  const place = locate(current, path, { onLink: true });
  const { kinds, contents } = nodeAt(current, place);
  if (kinds & LINK) change(current, place, FOREIGN, () => SOMETHING);
  // Where the entry is a link on another path, a join would take what it held here for one more target.
  else if (kinds & FOREIGN && contents.length > 0)
    current.setFiles(update(current.files(), place, (node) => nodeWith(node, { contents: [], foreign: true })));
}

export function putLink(current: Case, running: Running, path: Text, target: Text): void {
  const place = locate(current, path, { onLink: true });
  const mayGoInside = mayBeForeignDirectory(current, running, place, target);
  if (mayGoInside && current.either([{ kind: "file", name: showPlace(place) }])) {
    dropLink(current, path);
    return leave(current, running, place, FOREIGN);
  }
  requireDirectory(current, parentOf(place));
  makeLink(current, path, target);
  // A later path that leads beneath a link to a file shows that the name was a directory, so it is not refused.
  const file = locate(current, target, { directory: parentOf(place), onLink: true });
  if (mayGoInside && nodeAt(current, file).kinds === FILE)
    current.setFiles(update(current.files(), file, (node) => nodeWith(node, { rest: orMade(node.rest) })));
}

function requireFreeName(current: Case, place: Place): void {
  refuse(current, place, FILE, "is there already");
  if ((nodeAt(current, place).kinds & (MISSING | DIRECTORY)) === 0)
    current.mayFail("bad_value", `"${showPlace(place)}" is there already, and may be no directory`);
}

/** What `ln` does. Gives false if the link cannot be followed, so that the caller is to store it as unknown content. */
export function linkPath(current: Case, running: Running, path: Text, target: Text, patterns: Patterns): boolean {
  const place = locate(current, path, { onLink: true });
  if (beforePattern(place)) {
    mayWriteMatches(current, running, place, patterns);
    return true;
  }
  const { kinds } = nodeAt(current, place);
  // A directory takes the new link in, and so does a link to one.
  const mayTakeItIn =
    kinds & LINK &&
    !running.surely("namesLinkItself") &&
    nodeAt(current, locate(current, path)).kinds & (DIRECTORY | FOREIGN);
  if (!running.surely("linksOverFiles")) requireFreeName(current, place);
  else if (!running.surely("makesBackup")) requireOtherFile(current, place, target);
  const isFollowed = !mayTakeItIn && !(kinds & DIRECTORY) && running.surely("linksAsGiven");
  if (isFollowed) putLink(current, running, path, target);
  else dropLink(current, path);
  return isFollowed;
}
