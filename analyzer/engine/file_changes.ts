// Changing files: what each change leaves behind, and how it can fail on what the run itself has made.
import {
  concat,
  type FileKind,
  known,
  piecesOf,
  type Place,
  placeOf,
  placeText,
  reads,
  showPlace,
  suffixOf,
  type Text,
  writes,
} from "../../language/mod.ts";
import { mayGoInside } from "../models/programs/mod.ts";
import { freshVersion, LINKED } from "./cells.ts";
import {
  childOf,
  DIRECTORY,
  FILE,
  type FileNode,
  FOREIGN,
  FRESH_NAME,
  GONE,
  joinNodes,
  LINK,
  lookUp,
  loosenAliases,
  MISSING,
  numberOf,
  uniteContents,
  update,
} from "./file_tree.ts";
import { contentsAt, isKind, isStable, locate, nodeAt, refuseKinds, tracksFiles } from "./files.ts";
import { gate } from "./gate.ts";
import { derive, type HoleTraits, storedIn, unknownText } from "./holes.ts";
import { hostFact } from "./host_facts.ts";
import { mapValues, set, valuesOf } from "./trie.ts";
import type { Trial } from "./trial.ts";
import { bounded } from "./values.ts";

const MAX_TEMPS_OF_ONE_LINE = 4;

const parentOf = (place: Place): Place => ({ ...place, segments: place.segments.slice(0, -1) });

function put(trial: Trial, place: Place, made: number, change: (node: FileNode) => FileNode): void {
  if (!tracksFiles(trial)) return;
  const { host, round } = trial.walk;
  // A scan's writes do not depend on what was there, which lets it reuse a call's result among other files.
  const before = host ? loosenAliases(trial.files(), place, made) : trial.state.files;
  const replace = (node: FileNode): FileNode =>
    host || isStable(place)
      ? { ...change(host ? nodeAt(trial, place) : node), round }
      : joinNodes(node, change(node), trial.site.span);
  const above = (node: FileNode): FileNode => (made === MISSING ? node : { ...node, kinds: DIRECTORY, round });
  trial.setFiles({ ...update(before, place, replace, above), epoch: freshVersion() });
}

/** After a colon, Windows reads the name of a stream, which only some uses can take. */
function refuseWindowsNames(trial: Trial, place: Place): void {
  const written = place.segments.flatMap(piecesOf).filter((piece) => typeof piece === "string");
  const [forbidden] = /[<>"|?*]/.exec(written.join("")) ?? [];
  const problem = (character: string): string =>
    `a name in "${showPlace(place)}" holds ${character}, which Windows refuses`;
  if (forbidden !== undefined) trial.fail("file_not_found", problem(forbidden));
  if (written.some((piece) => piece.includes(":"))) trial.mayFail("file_not_found", `possibly, ${problem(":")}`);
}

function requireParents(trial: Trial, place: Place, create: boolean): void {
  if (!trial.walk.host) return;
  if (place.style === "windows") refuseWindowsNames(trial, place);
  for (let above = parentOf(place); above.segments.length > 0; above = parentOf(above)) {
    refuseKinds(trial, above, FILE, create ? "file_already_exists" : "file_not_found", "is a file, not a directory");
  }
  if (!create) refuseKinds(trial, parentOf(place), MISSING, "file_not_found", "does not exist");
}

function recordStore(trial: Trial, path: Text, place: Place, content: Text, isWhole = false): void {
  if (!trial.walk.settings.followPrograms) return;
  trial.emit({ kind: "store", effect: { kind: "write", path, place }, content });
  trial.mark(trial.walk.slots.stored((isWhole ? known(place.segments.at(-1) ?? "") : undefined) ?? "*"));
}

export interface WriteOptions {
  readonly append?: boolean;
  readonly parents?: boolean;
}

export function writeFile(
  trial: Trial,
  path: Text,
  content: Text,
  { append = false, parents = true }: WriteOptions = {},
): void {
  if (!tracksFiles(trial)) return;
  const place = locate(trial, path);
  const { span } = trial.site;
  requireParents(trial, place, parents);
  if (trial.walk.host) refuseKinds(trial, place, DIRECTORY, "file_already_exists", "is a directory");
  recordStore(trial, path, place, content, true);
  const earlier = (): readonly Text[] => {
    const { kinds, contents, foreign } = nodeAt(trial, place);
    return [
      ...contents,
      ...(kinds & MISSING && !foreign ? [""] : []),
      ...(foreign ? [unknownText(trial, "file", showPlace(place))] : []),
    ];
  };
  const longer = (start: Text): Text => bounded(concat(start, content), { id: "merged:file", span });
  const contents = append ? uniteContents([], earlier().map(longer), span) : [content];
  put(trial, place, FILE, (node) => ({
    ...GONE,
    kinds: FILE,
    contents,
    executable: node.kinds === FILE && node.executable,
  }));
}

export function makeDirectory(trial: Trial, path: Text, content?: Text): void {
  if (!tracksFiles(trial)) return;
  const place = locate(trial, path);
  requireParents(trial, place, true);
  if (trial.walk.host) refuseKinds(trial, place, FILE, "file_already_exists", "is a file");
  if (content === undefined) return put(trial, place, DIRECTORY, (node) => ({ ...node, kinds: DIRECTORY }));
  recordStore(trial, path, place, content);
  const { rest } = trial.state.files.root;
  const arrivals: FileNode = { ...GONE, kinds: DIRECTORY, rest, spread: [content] };
  put(trial, place, DIRECTORY, (node) => ({ ...joinNodes(node, arrivals, trial.site.span), kinds: DIRECTORY }));
}

export function makeLink(trial: Trial, path: Text, target: Text): void {
  if (!tracksFiles(trial)) return;
  const place = locate(trial, path, { onLink: true });
  const pointee = placeText(placeOf(target, place.style, parentOf(place)));
  for (const content of contentsAt(trial, locate(trial, pointee))) recordStore(trial, path, place, content);
  put(trial, place, LINK, () => ({ ...GONE, kinds: LINK, contents: [target] }));
  trial.mark(LINKED);
}

function mergeInto(trial: Trial, target: FileNode, source: FileNode): FileNode {
  const { span } = trial.site;
  if (source.kinds === MISSING) return target;
  // What the run did not make may be a directory, and then what lay in the target stays.
  if (source.kinds === FOREIGN && target.kinds & (DIRECTORY | FOREIGN))
    return { ...joinNodes(target, source, span), kinds: target.kinds === DIRECTORY ? DIRECTORY : FOREIGN };
  if (source.kinds !== DIRECTORY)
    return source.kinds & (MISSING | DIRECTORY) ? joinNodes(target, source, span) : source;
  const unlisted = { ...source, children: undefined };
  const merged = source.rest === MISSING ? target : joinNodes(target, unlisted, span);
  let { children } = merged;
  for (const child of valuesOf(source.children)) {
    const copy = mergeInto(trial, childOf(trial.state.files, target, child.name), child);
    children = set(children, numberOf(trial.state.files, child.name), { ...copy, name: child.name });
  }
  return { ...merged, kinds: DIRECTORY, children };
}

function hasSameExtension(source: Place, target: Place): boolean {
  const [one, other] = [source, target].map(({ segments }) => /\.\w+$/.exec(suffixOf(segments.at(-1) ?? ""))?.[0]);
  return one !== undefined && one === other;
}

/** Where each link that the run has made beneath a directory leads. */
function linksBeneath(place: Place, node: FileNode): Place[] {
  return valuesOf(node.children).flatMap((child) => [
    ...(child.kinds & LINK ? child.contents.map((target) => placeOf(target, place.style, place)) : []),
    ...linksBeneath({ ...place, segments: [...place.segments, child.name] }, child),
  ]);
}

/** Reads what the run's links beneath a directory lead to, as a step that takes each for its file does. */
export function followLinks(trial: Trial, directory: Text): Place[] {
  if (!tracksFiles(trial) || !trial.isMarked(LINKED)) return [];
  const place = locate(trial, directory);
  const linked = linksBeneath(place, nodeAt(trial, place));
  gate(
    trial,
    linked.map((target) => ({ ...reads(placeText(target)), possible: true })),
  );
  if (trial.walk.host && linked.length > 0)
    trial.mayFail("file_not_found", "a link in the directory may lead nowhere", { anyKind: true });
  return linked;
}

function withoutLinks(node: FileNode): FileNode {
  if (node.kinds & LINK)
    return { ...GONE, name: node.name, kinds: MISSING | FOREIGN, rest: MISSING | FOREIGN, foreign: true };
  return { ...node, children: mapValues(node.children, withoutLinks) };
}

/** What lies at the source, as the copy will have it. */
function copiedNode(trial: Trial, source: Place, kind: FileKind | undefined, hasLinks: boolean): FileNode {
  const node = nodeAt(trial, source);
  if (kind === "file" && node.kinds === FOREIGN) return { ...node, kinds: FILE, rest: MISSING, children: undefined };
  return hasLinks ? withoutLinks(node) : node;
}

export function copy(trial: Trial, from: Text, to: Text, kind?: FileKind): void {
  if (!tracksFiles(trial)) return;
  const [source, target] = [locate(trial, from), locate(trial, to)];
  const linked = kind === "directory" ? followLinks(trial, from) : [];
  const contents = [source, ...linked].flatMap((place) => contentsAt(trial, place));
  for (const content of contents) recordStore(trial, to, target, content);
  if (!trial.walk.host)
    return keep(
      trial,
      target,
      contents.map((text) => storedIn(trial, to, text)),
      nodeAt(trial, source).kinds !== FILE || mayGoInside(to, contents),
    );
  requireParents(trial, target, true);
  if (isKind(trial, source, DIRECTORY)) refuseKinds(trial, target, FILE, "file_already_exists", "is a file");
  else if (isKind(trial, source, FILE)) refuseKinds(trial, target, DIRECTORY, "file_already_exists", "is a directory");
  const node = copiedNode(trial, source, kind, linked.length > 0);
  put(trial, target, node.kinds, (old) =>
    // A target that the run did not make may be a directory, which then takes the file in.
    node.kinds === FILE && old.kinds & FOREIGN && !hasSameExtension(source, target)
      ? { ...node, kinds: FILE | FOREIGN, rest: MISSING | FOREIGN }
      : mergeInto(trial, old, node),
  );
}

/** For a scan: the place holds these. If it may be a directory, so does everything beneath it. */
function keep(trial: Trial, place: Place, contents: readonly Text[], beneath: boolean): void {
  const { span } = trial.site;
  const spread: FileNode = { ...GONE, kinds: FILE | DIRECTORY, contents, spread: contents };
  put(trial, place, FILE, (node) =>
    beneath
      ? { ...joinNodes(node, spread, span), kinds: node.kinds, foreign: node.foreign && node.kinds === DIRECTORY }
      : { ...GONE, kinds: FILE, contents },
  );
}

export function remove(trial: Trial, path: Text): void {
  // A scan cannot be sure that what was downloaded is gone, only that it may be.
  if (!trial.walk.host) return;
  const place = locate(trial, path, { onLink: true });
  const { files } = trial.state;
  // What lies above a directory of unknown name hangs beneath it in the tree, and stays.
  const hasAbove = typeof place.anchor !== "string" && place.segments.every((name) => name === "..");
  put(trial, place, MISSING, (node) =>
    hasAbove ? { ...GONE, children: set(undefined, numberOf(files, ".."), childOf(files, node, "..")) } : GONE,
  );
}

export function setMode(trial: Trial, path: Text, mode: number | undefined): void {
  const place = locate(trial, path);
  trial.emit({ kind: "chmod", effect: { ...writes(path), place }, mode });
  if (!trial.walk.host) return;
  const executable = mode !== undefined && (mode & 0o100) !== 0;
  trial.setFiles(update(trial.files(), place, (node) => ({ ...node, executable })));
}

export function makeTemp(trial: Trial, kind: FileKind, prefix: Text): Text {
  const id = `${FRESH_NAME}${trial.holeId()}`;
  const pathOf = (traits: HoleTraits): Text =>
    concat(
      hostFact(trial, "temp_dir"),
      "/",
      known(prefix) ?? derive(trial, [prefix], { alphabet: "name" }),
      unknownText(trial, "host", "temp", { alphabet: "name", not: [""], ...traits }),
    );
  const isUnused = (path: Text): boolean =>
    !trial.walk.host || !(lookUp(trial.files(), locate(trial, path)).kinds & (FILE | DIRECTORY));
  const fresh = Array.from({ length: MAX_TEMPS_OF_ONE_LINE }, (_, count) =>
    pathOf({ id: `${id}#${count}`, constant: true }),
  );
  const path = fresh.find(isUnused) ?? pathOf({});
  const kinds = kind === "file" ? FILE : DIRECTORY;
  if (tracksFiles(trial))
    put(trial, locate(trial, path), kinds, () => ({ ...GONE, kinds, contents: kind === "file" ? [""] : [] }));
  return path;
}
