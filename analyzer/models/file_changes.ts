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
import { loosenAliases } from "../domain/file_aliases.ts";
import {
  chargeFor,
  childOf,
  DIRECTORY,
  FILE,
  type FileNode,
  FOREIGN,
  FRESH_NAME,
  GONE,
  joinContents,
  joinNodes,
  LINK,
  lookUp,
  MISSING,
  nodesAlong,
  nodeWith,
  numberOf,
  treeWith,
  update,
} from "../domain/file_tree.ts";
import { NODES_PER_CONTENT } from "../domain/limits.ts";
import { LINKED } from "../domain/locations.ts";
import { mapValues, set, valuesOf } from "../domain/trie.ts";
import { madeAgain } from "../domain/uncertain_files.ts";
import { bounded } from "../domain/values.ts";
import { freshVersion } from "../domain/versions.ts";
import { contentsAt, isKind, isStable, locate, nodeAt, refuseKinds, tracksFiles } from "../host/files.ts";
import { hostFact } from "../host/host_facts.ts";
import type { Case } from "../solver/case.ts";
import { noteStored } from "../solver/exposure.ts";
import { derive, type HoleTraits, storedIn, unknownText, withVerified } from "../solver/holes.ts";
import { MAX_TEMPS_OF_ONE_LINE } from "../solver/limits.ts";
import { gate } from "./gate.ts";
import { doubtOtherNames, dropHardLinks } from "./hard_links.ts";
import { mayGoInside } from "./programs/mod.ts";

export const parentOf = (place: Place): Place => ({ ...place, segments: place.segments.slice(0, -1) });

const asDirectory = (node: FileNode): FileNode => nodeWith(madeAgain(node), { kinds: DIRECTORY });

function put(current: Case, place: Place, made: number, change: (node: FileNode) => FileNode): void {
  if (!tracksFiles(current)) return;
  const { round } = current.analysis;
  const { trustsFiles } = current.analysis.preset;
  // A scan's writes do not depend on what was there, which lets it reuse a call's result among other files.
  const before = trustsFiles ? loosenAliases(current.files(), place, made, current.analysis) : current.state.files;
  const replace = (node: FileNode): FileNode =>
    trustsFiles || isStable(place)
      ? nodeWith(change(trustsFiles ? nodeAt(current, place) : node), { round })
      : joinNodes(node, change(node), current.site.span);
  const above = (node: FileNode): FileNode => (made === MISSING ? node : nodeWith(asDirectory(node), { round }));
  current.setFiles(treeWith(update(before, place, replace, above), { epoch: freshVersion() }));
}

/** After a colon, Windows reads the name of a stream, which only some uses can take. */
function refuseWindowsNames(current: Case, place: Place): void {
  const written = place.segments.flatMap(piecesOf).filter((piece) => typeof piece === "string");
  const [forbidden] = /[<>"|?*]/.exec(written.join("")) ?? [];
  const problem = (character: string): string =>
    `a name in "${showPlace(place)}" holds ${character}, which Windows refuses`;
  if (forbidden !== undefined) current.fail("file_not_found", problem(forbidden));
  if (written.some((piece) => piece.includes(":"))) current.mayFail("file_not_found", `possibly, ${problem(":")}`);
}

function requireParents(current: Case, place: Place, create: boolean): void {
  if (!current.analysis.preset.trustsFiles) return;
  if (place.style === "windows") refuseWindowsNames(current, place);
  const nodes = nodesAlong(current.files(), place);
  for (let depth = place.segments.length - 1; depth > 0; depth -= 1) {
    if (((nodes[depth]?.kinds ?? 0) & FILE) === 0) continue;
    const above = { ...place, segments: place.segments.slice(0, depth) };
    refuseKinds(current, above, FILE, create ? "file_already_exists" : "file_not_found", "is a file, not a directory");
  }
  if (!create) refuseKinds(current, parentOf(place), MISSING, "file_not_found", "does not exist");
}

/** The system enters each directory that a `..` leaves again, though the place that the path names does not show it. */
export function requireDetours(current: Case, path: Text): void {
  if (!current.analysis.preset.trustsFiles) return;
  const pieces = piecesOf(path);
  for (const [at, piece] of pieces.entries()) {
    if (typeof piece !== "string") continue;
    for (const { index } of piece.matchAll(/(?<!(?:^|\/)\.\.?)\/\.\.(?=\/|$)/g)) {
      const detour = locate(current, concat(...pieces.slice(0, at), piece.slice(0, index) || "/"));
      refuseKinds(current, detour, MISSING | FILE, "file_not_found", "is not a directory that exists");
    }
  }
}

function recordStore(current: Case, path: Text, place: Place, content: Text, isWhole = false): void {
  if (!current.analysis.preset.tracksDataFlow) return;
  current.emit({ kind: "store", effect: { kind: "write", path, place }, content: withVerified(current, content) });
  current.mark(current.analysis.locations.stored((isWhole ? known(place.segments.at(-1) ?? "") : undefined) ?? "*"));
  noteStored(current, content);
}

export interface WriteOptions {
  readonly append?: boolean;
  readonly parents?: boolean;
}

export function writeFile(
  current: Case,
  path: Text,
  content: Text,
  { append = false, parents = true }: WriteOptions = {},
): void {
  if (!tracksFiles(current)) return;
  const place = locate(current, path);
  const { span } = current.site;
  requireParents(current, place, parents);
  if (current.analysis.preset.trustsFiles)
    refuseKinds(current, place, DIRECTORY, "file_already_exists", "is a directory");
  recordStore(current, path, place, content, true);
  const earlier = (): readonly Text[] => {
    const { kinds, contents, foreign } = nodeAt(current, place);
    return [
      ...contents,
      ...(kinds & MISSING && !foreign ? [""] : []),
      ...(foreign ? [unknownText(current, "file", showPlace(place))] : []),
    ];
  };
  const longer = (start: Text): Text => bounded(concat(start, content), { id: "merged:file", span });
  const contents = append ? joinContents([], earlier().map(longer), span) : [content];
  if (current.analysis.preset.trustsFiles) doubtOtherNames(current, place);
  put(current, place, FILE, (node) =>
    nodeWith(GONE, {
      kinds: FILE,
      contents,
      executable: node.kinds === FILE && node.executable,
    }),
  );
}

export function makeDirectory(current: Case, path: Text, content?: Text): void {
  if (!tracksFiles(current)) return;
  const place = locate(current, path);
  requireParents(current, place, true);
  if (current.analysis.preset.trustsFiles) refuseKinds(current, place, FILE, "file_already_exists", "is a file");
  if (content === undefined) return put(current, place, DIRECTORY, asDirectory);
  recordStore(current, path, place, content);
  const { rest } = current.state.files.root;
  const arrivals: FileNode = nodeWith(GONE, { kinds: DIRECTORY, rest, spread: [content] });
  put(current, place, DIRECTORY, (node) => {
    // What arrives may replace any file that is there, so each of them is joined with it.
    const visited = { nodes: 0 };
    const joined = joinNodes(node, arrivals, current.site.span, false, visited);
    chargeFor(current.analysis, visited.nodes * NODES_PER_CONTENT);
    return nodeWith(joined, { kinds: DIRECTORY });
  });
}

export function makeLink(current: Case, path: Text, target: Text): void {
  if (!tracksFiles(current)) return;
  const place = locate(current, path, { onLink: true });
  const pointee = placeText(placeOf(target, place.style, parentOf(place)));
  for (const content of contentsAt(current, locate(current, pointee))) recordStore(current, path, place, content);
  put(current, place, LINK, () => nodeWith(GONE, { kinds: LINK, contents: [target] }));
  current.mark(LINKED);
}

function mergeInto(current: Case, target: FileNode, source: FileNode): FileNode {
  const { span } = current.site;
  if (source.kinds === MISSING) return target;
  // What the run did not make may be a directory, and then what lay in the target stays.
  if (source.kinds === FOREIGN && target.kinds & (DIRECTORY | FOREIGN))
    return nodeWith(joinNodes(target, source, span), { kinds: target.kinds === DIRECTORY ? DIRECTORY : FOREIGN });
  if (source.kinds !== DIRECTORY)
    return source.kinds & (MISSING | DIRECTORY) ? joinNodes(target, source, span) : source;
  const unlisted = nodeWith(source, { children: undefined });
  const merged = source.rest === MISSING ? target : joinNodes(target, unlisted, span);
  let { children } = merged;
  for (const child of valuesOf(source.children)) {
    const copy = mergeInto(current, childOf(current.state.files, target, child.name), child);
    children = set(children, numberOf(current.state.files, child.name), nodeWith(copy, { name: child.name }));
  }
  return nodeWith(merged, { kinds: DIRECTORY, children });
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
export function followLinks(current: Case, directory: Text): Place[] {
  if (!tracksFiles(current) || !current.isMarked(LINKED)) return [];
  const place = locate(current, directory);
  const linked = linksBeneath(place, nodeAt(current, place));
  gate(
    current,
    linked.map((target) => ({ ...reads(placeText(target)), possible: true })),
  );
  if (current.analysis.preset.trustsFiles && linked.length > 0)
    current.mayFail("file_not_found", "a link in the directory may lead nowhere", { anyKind: true });
  return linked;
}

function withoutLinks(node: FileNode): FileNode {
  if (node.kinds & LINK)
    return nodeWith(GONE, { name: node.name, kinds: MISSING | FOREIGN, rest: MISSING | FOREIGN, foreign: true });
  return nodeWith(node, { children: mapValues(node.children, withoutLinks) });
}

/** What lies at the source, as the copy will have it. */
function copiedNode(current: Case, source: Place, kind: FileKind | undefined, hasLinks: boolean): FileNode {
  const node = nodeAt(current, source);
  if (kind === "file" && node.kinds === FOREIGN)
    return nodeWith(node, { kinds: FILE, rest: MISSING, children: undefined });
  return hasLinks ? withoutLinks(node) : node;
}

export function copy(current: Case, from: Text, to: Text, kind?: FileKind): void {
  if (!tracksFiles(current)) return;
  const [source, target] = [locate(current, from), locate(current, to)];
  const linked = kind === "directory" ? followLinks(current, from) : [];
  const contents = [source, ...linked].flatMap((place) => contentsAt(current, place));
  for (const content of contents) recordStore(current, to, target, content);
  if (!current.analysis.preset.trustsFiles)
    return keep(
      current,
      target,
      contents.map((text) => storedIn(current, to, text)),
      nodeAt(current, source).kinds !== FILE || mayGoInside(to, contents),
    );
  requireParents(current, target, true);
  if (isKind(current, source, DIRECTORY)) refuseKinds(current, target, FILE, "file_already_exists", "is a file");
  else if (isKind(current, source, FILE))
    refuseKinds(current, target, DIRECTORY, "file_already_exists", "is a directory");
  const node = copiedNode(current, source, kind, linked.length > 0);
  put(current, target, node.kinds, (old) =>
    // A target that the run did not make may be a directory, which then takes the file in.
    node.kinds === FILE && old.kinds & FOREIGN && !hasSameExtension(source, target)
      ? nodeWith(node, { kinds: FILE | FOREIGN, rest: MISSING | FOREIGN })
      : mergeInto(current, old, node),
  );
}

/** For a scan: the place holds these. If it may be a directory, so does everything beneath it. */
function keep(current: Case, place: Place, contents: readonly Text[], beneath: boolean): void {
  const { span } = current.site;
  const spread: FileNode = nodeWith(GONE, { kinds: FILE | DIRECTORY, contents, spread: contents });
  put(current, place, FILE, (node) =>
    beneath
      ? nodeWith(joinNodes(node, spread, span), {
          kinds: node.kinds,
          foreign: node.foreign && node.kinds === DIRECTORY,
        })
      : nodeWith(GONE, { kinds: FILE, contents }),
  );
}

export function remove(current: Case, path: Text): void {
  // A scan cannot be sure that what was downloaded is gone, only that it may be.
  if (!current.analysis.preset.trustsFiles) return;
  const place = locate(current, path, { onLink: true });
  const { files } = current.state;
  // What lies above a directory of unknown name hangs beneath it in the tree, and stays.
  const hasAbove = typeof place.anchor !== "string" && place.segments.every((name) => name === "..");
  dropHardLinks(current, place);
  put(current, place, MISSING, (node) =>
    nodeWith(GONE, {
      removed: true,
      children: hasAbove ? set(undefined, numberOf(files, ".."), childOf(files, node, "..")) : undefined,
    }),
  );
}

export function setMode(current: Case, path: Text, mode: number | undefined): void {
  const place = locate(current, path);
  current.emit({ kind: "chmod", effect: { ...writes(path), place }, mode });
  if (!current.analysis.preset.trustsFiles) return;
  const executable = mode !== undefined && (mode & 0o100) !== 0;
  current.setFiles(update(current.files(), place, (node) => nodeWith(node, { executable })));
}

export function makeTemp(current: Case, kind: FileKind, prefix: Text): Text {
  const id = `${FRESH_NAME}${current.holeId()}`;
  const pathOf = (traits: HoleTraits): Text =>
    concat(
      hostFact(current, "temp_dir"),
      "/",
      known(prefix) ?? derive(current, [prefix], { alphabet: "name" }),
      unknownText(current, "host", "temp", { alphabet: "name", not: [""], ...traits }),
    );
  const isUnused = (path: Text): boolean =>
    !current.analysis.preset.trustsFiles ||
    !(lookUp(current.files(), locate(current, path)).kinds & (FILE | DIRECTORY));
  const fresh = Array.from({ length: MAX_TEMPS_OF_ONE_LINE }, (_, count) =>
    pathOf({ id: `${id}#${count}`, constant: true }),
  );
  const path = fresh.find(isUnused) ?? pathOf({});
  const kinds = kind === "file" ? FILE : DIRECTORY;
  if (tracksFiles(current))
    put(current, locate(current, path), kinds, () => nodeWith(GONE, { kinds, contents: kind === "file" ? [""] : [] }));
  return path;
}

/** The directory that `TMPDIR` names for all the programs of a run that may not write elsewhere. */
export function privateTempDirectory(current: Case): Text {
  const traits = { id: `${FRESH_NAME}programs`, constant: true, alphabet: "name", not: [""] } as const;
  const path = concat(hostFact(current, "temp_dir"), "/perch-programs-", unknownText(current, "host", "temp", traits));
  if (tracksFiles(current)) put(current, locate(current, path), DIRECTORY, asDirectory);
  return path;
}
