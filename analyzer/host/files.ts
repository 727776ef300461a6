// Looking at files. A preset that trusts files goes by what the run and the host say of them. Any other never trusts
// that a file is or is not there, since a program may have changed that, and follows what files hold only for data flow.
import {
  concat,
  type ErrorKind,
  type FileKind,
  holesOf,
  isRooted,
  isSamePlace,
  joinTexts,
  known,
  loneHole,
  loosened,
  mayBeEmpty,
  type Place,
  placeOf,
  placeText,
  show,
  showPlace,
  splitText,
  type Text,
} from "../../language/mod.ts";
import { lookAlikes } from "../domain/file_aliases.ts";
import {
  contentsBeneath,
  DIRECTORY,
  FILE,
  type FileNode,
  FOREIGN,
  FRESH_NAME,
  isDefinite,
  LINK,
  lookUp,
  MISSING,
  namesOf,
  PRESENT,
  refineFile,
  nodeWith,
} from "../domain/file_tree.ts";
import { keyOf } from "../domain/identity.ts";
import { LINKED, PROGRAM_RAN } from "../domain/locations.ts";
import { valuesOf } from "../domain/trie.ts";
import { joinValues, textOf } from "../domain/values.ts";
import type { Case, FailureDetails } from "../solver/case.ts";
import { noteObtained } from "../solver/exposure.ts";
import { havocCase } from "../solver/havoc.ts";
import { unknownsIn, unknownText } from "../solver/holes.ts";
import { MAX_LINKS } from "../solver/limits.ts";
import { styleFor, workingDirectory } from "./host_facts.ts";
import { otherSpellings } from "./other_spellings.ts";

export function tracksFiles({ analysis }: Case): boolean {
  return analysis.preset.trustsFiles || analysis.preset.tracksDataFlow;
}

/** Whether the place's names are sure to mean the same file whenever they come up. */
export function isStable(place: Place): boolean {
  return namesOf(place).every((name) => isDefinite(name) || holesOf(name).every((hole) => hole.constant));
}

export function nodeAt(current: Case, place: Place): FileNode {
  const node = lookUp(current.files(), place);
  const isStale = current.analysis.preset.trustsFiles && node.round !== current.analysis.round && !isStable(place);
  return isStale ? nodeWith(node, { kinds: MISSING | FOREIGN, foreign: true, removed: false }) : node;
}

/** Whether what lies at the place is of one of these kinds. */
export function isKind(current: Case, place: Place, wanted: number): boolean {
  const node = nodeAt(current, place);
  const kinds = Number(current.answers?.get(node) ?? node.kinds);
  if ((kinds & wanted) === 0 || (kinds & ~wanted) === 0) return (kinds & wanted) !== 0;
  const answer = current.either([{ kind: "file", name: showPlace(place) }]);
  const left = kinds & (answer ? wanted : ~wanted);
  if (current.analysis.preset.trustsFiles) current.assumeFile(place, left);
  else if (isStable(place)) (current.answers ??= new Map()).set(node, left);
  return answer;
}

function throughLinks(current: Case, place: Place, onLink: boolean, followed: readonly Place[]): Place {
  const { segments, style } = place;
  if (followed.length === MAX_LINKS) {
    if (current.analysis.preset.trustsFiles)
      current.mayFail("file_not_found", `"${showPlace(place)}" may lead through a circle of links`);
    else if (!followed.some((earlier) => isSamePlace(earlier, place) === "yes"))
      havocCase(current, `a path leads through more than ${MAX_LINKS} links`);
    return place;
  }
  for (let length = 1; length <= segments.length - (onLink ? 1 : 0); length += 1) {
    const link = { ...place, segments: segments.slice(0, length) };
    if (!isKind(current, link, LINK)) continue;
    const target = placeOf(textOf(current.oneOf(nodeAt(current, link).contents)), style, {
      ...place,
      segments: segments.slice(0, length - 1),
    });
    return throughLinks(current, placeOf(joinTexts([".", ...segments.slice(length)], "/"), style, target), onLink, [
      ...followed,
      place,
    ]);
  }
  return place;
}

/** The system takes each `..` from where the links before it have led, and not from the name before it. */
function afterClimbs(current: Case, path: Text, directory: Place | undefined): Place {
  const names = splitText(path, "/");
  let [from, start] = [directory, 0];
  for (const [at, name] of names.entries()) {
    if (known(name) !== "..") continue;
    const stretch = at === 0 ? "." : concat(joinTexts(names.slice(start, at), "/"), "/");
    [from, start] = [throughLinks(current, placeOf(stretch, "posix", from), false, []), at];
  }
  return placeOf(joinTexts(names.slice(start), "/"), "posix", from);
}

/** Where a path leads, through the links that the run has made. */
export function locate(
  current: Case,
  path: Text,
  options: { directory?: Place | undefined; onLink?: boolean | undefined; keepsLinks?: boolean } = {},
): Place {
  const style = styleFor(current, path);
  // Asking for the working directory splits the statement over every directory that it may be, so ask only if the path
  // needs it.
  const directory = options.directory ?? (isRooted(path, style) ? undefined : workingDirectory(current));
  const { start, places } = current.analysis;
  const isUsual = typeof path === "string" && directory === start && style === start.style;
  const place = (isUsual && places.get(path)) || placeOf(path, style, directory);
  if (isUsual) places.set(path, place);
  if (!tracksFiles(current) || !current.isMarked(LINKED) || options.keepsLinks) return place;
  const climbs = current.analysis.preset.trustsFiles && style === "posix" && show(path).includes("..");
  return throughLinks(current, climbs ? afterClimbs(current, path, directory) : place, options.onLink === true, []);
}

export function exists(current: Case, path: Text, kind?: FileKind): boolean {
  if (known(path) === "") return false;
  if (!current.analysis.preset.trustsFiles) return current.either();
  const place = locate(current, path);
  if (!isKind(current, place, PRESENT & ~LINK)) return false;
  if (!kind) return !mayBeEmpty(path) || current.either(unknownsIn(current, path));
  if (!isKind(current, place, FOREIGN)) return isKind(current, place, kind === "file" ? FILE : DIRECTORY);
  const holdsFiles = valuesOf(nodeAt(current, place).children).some(({ kinds }) => (kinds & MISSING) === 0);
  const found = current.choose(holdsFiles ? [DIRECTORY] : [FILE, DIRECTORY], [
    { kind: "file", name: showPlace(place) },
  ]);
  current.assumeFile(place, found);
  return found === (kind === "file" ? FILE : DIRECTORY);
}

export function madeKind(current: Case, path: Text): FileKind | "link" | undefined {
  if (!tracksFiles(current)) return undefined;
  const place = locate(current, path, { onLink: true });
  return isKind(current, place, DIRECTORY)
    ? "directory"
    : isKind(current, place, FILE)
      ? "file"
      : isKind(current, place, LINK)
        ? "link"
        : undefined;
}

/** Fails if the place is of one of these kinds, and goes on knowing that it is not. */
export function refuseKinds(current: Case, place: Place, unwanted: number, error: ErrorKind, says: string): void {
  const { kinds } = nodeAt(current, place);
  if ((kinds & unwanted) === 0) return;
  const name = showPlace(place);
  if ((kinds & ~unwanted) === 0) current.fail(error, `"${name}" ${says}`);
  const details: FailureDetails = {
    unknowns: [{ kind: "file", name }, ...unknownsIn(current, joinTexts(place.segments, "/"))],
  };
  current.mayFail(error, `possibly, "${name}" ${says}`, details);
  current.setFiles(refineFile(current.files(), place, kinds & ~unwanted, current.analysis.round));
}

export function expect(current: Case, path: Text, kind?: FileKind, wrongKind: ErrorKind = "bad_value"): void {
  if (!current.analysis.preset.trustsFiles) return;
  const place = locate(current, path);
  refuseKinds(current, place, MISSING | LINK, "file_not_found", "does not exist");
  if (kind === "file" && /^$|(^|\/)\.\.?$/.test(show(path)))
    current.fail(wrongKind, `"${showPlace(place)}" is not a file`);
  if (kind) refuseKinds(current, place, kind === "file" ? DIRECTORY : FILE, wrongKind, `is not a ${kind}`);
}

/** The name of a file for messages. One whose path is only a host variable is named after that variable. */
function fileName(place: Place): string {
  const { anchor, segments } = place;
  const [origin] = typeof anchor === "string" || segments.length > 0 ? [] : anchor.origins;
  return origin?.source === "env" && origin.name !== "*" ? `\${${origin.name}}` : showPlace(place);
}

const CHECKSUM_FILE = /(?:sums?|\.sha\d*|\.asc|\.sig)(?:\.txt)?$/i;

/** For a download, whether its address is that of a checksum or a signature. */
function isChecksum(content: Text): boolean | undefined {
  const [origin, another] = loneHole(content)?.origins ?? [];
  return origin?.source === "network" && !another ? CHECKSUM_FILE.test(origin.name) : undefined;
}

/** An entry that is a link on only some paths keeps the link's target among its contents, though no reader gets that. */
function withoutLinkTargets({ kinds }: FileNode, contents: readonly Text[]): readonly Text[] {
  const isPath = (text: Text): boolean =>
    /^[\w.*+@-]*(?:\/[\w.*+@-]+)+$/.test(show(text)) && holesOf(text).every(({ directory }) => directory);
  return kinds & LINK ? contents.filter((text) => !isPath(text)) : contents;
}

/** What the file may hold under another name. An archive and its checksums are two files, however alike their names. */
function contentsOfAliases(current: Case, place: Place, own: readonly Text[]): Text[] {
  const kinds = new Set(own.map(isChecksum).filter((kind) => kind !== undefined));
  const others = aliasesOf(current, place).flatMap((node) => withoutLinkTargets(node, contentsBeneath(node)));
  if (kinds.size > 1) return others;
  const wanted = kinds.size === 1 ? kinds.has(true) : CHECKSUM_FILE.test(showPlace(place));
  const hasWanted = kinds.size === 1 || others.some((content) => isChecksum(content) === wanted);
  return hasWanted ? others.filter((content) => isChecksum(content) !== !wanted) : others;
}

/** No archive that was unpacked further up holds a name that `mktemp` has only just made up. */
function isUnusedFreshName(current: Case, place: Place): boolean {
  const at = place.segments.findIndex((name) => holesOf(name).some(({ id }) => id.startsWith(FRESH_NAME)));
  if (at < 0) return false;
  const { children } = lookUp(current.files(), { ...place, segments: place.segments.slice(0, at) });
  return valuesOf(children).every(({ name }) => typeof name === "string");
}

function aliasesOf(current: Case, place: Place): FileNode[] {
  // A path that the user gives whole is not taken for one of the run's own files.
  const origins = typeof place.anchor === "string" || place.segments.length > 0 ? [] : place.anchor.origins;
  if (origins.length > 0 && origins.every(({ source }) => source === "argument")) return [];
  const others = otherSpellings(place)
    .filter((other) => !isUnusedFreshName(current, other))
    .map((other) => lookUp(current.files(), other));
  return [...lookAlikes(current.files(), place, current.analysis), ...others];
}

/** Every text that a file may hold, or unless it `isFile` for sure, anything in a directory. */
export function contentsAt(current: Case, place: Place, isFile = false): readonly Text[] {
  const texts = possibleContents(current, place, isFile);
  for (const text of texts) noteObtained(current, text);
  return texts;
}

function possibleContents(current: Case, place: Place, isFile: boolean): readonly Text[] {
  const foreign = (): Text => unknownText(current, "file", fileName(place));
  if (!tracksFiles(current)) return [foreign()];
  const node = nodeAt(current, place);
  const direct = withoutLinkTargets(node, isFile ? node.contents : contentsBeneath(node));
  const own = current.analysis.preset.trustsFiles ? direct : [...direct, ...contentsOfAliases(current, place, direct)];
  // Copying a tree into itself makes this list long, so it counts against the budget.
  current.analysis.steps += own.length >> 1;
  if (own.length === 0) return [foreign()];
  const all = node.foreign || node.kinds & DIRECTORY ? [...own, foreign()] : own;
  const site = { id: current.holeId(), span: current.site.span };
  return joinValues([], [...new Map(all.map((text) => [keyOf(text), text])).values()], site).map(textOf);
}

/** One text that the path may hold when perch itself reads it. */
export function content(current: Case, path: Text): Text {
  const place = locate(current, path);
  const texts = contentsAt(current, place);
  const isKnown = (text: Text): boolean => known(text) !== undefined;
  const isOpen = (text: Text): boolean => loneHole(text)?.alphabet === "any" && mayBeEmpty(text);
  if (current.analysis.preset.trustsFiles || texts.every(isOpen) || !current.isMarked(PROGRAM_RAN))
    return textOf(current.oneOf(texts));
  // A program may have changed the file.
  const changed = texts.some(isKnown) ? [unknownText(current, "program", show(placeText(place)))] : [];
  for (const text of changed) noteObtained(current, text);
  return textOf(current.oneOf([...texts.map((text) => (isOpen(text) ? text : loosened(text))), ...changed]));
}
