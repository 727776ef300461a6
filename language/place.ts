// Absolute, cleaned paths that may be partly unknown, and how they relate. Links are the caller's business.
import type { PathStyle } from "./host.ts";
import {
  concat,
  concatAll,
  dropPrefix,
  hasSamePieces,
  type Hole,
  holesOf,
  isWithin,
  joinTexts,
  known,
  mapHoles,
  mapLiterals,
  mayBe,
  mayBeEmpty,
  piecesOf,
  prefixOf,
  show,
  splitText,
  type Text,
  Pattern,
} from "./text.ts";

export interface Place {
  /** `/`, a drive such as `C:/`, a share such as `//server/share/`, or the unknown text that the path starts with. */
  readonly anchor: string | Hole;
  /** No `.`, and `..` only where it cannot be resolved: first after an unknown anchor, or after an unknown segment. */
  readonly segments: readonly Text[];
  readonly style: PathStyle;
}

export type Answer = "yes" | "no" | "maybe";

/** Real directories for unknown anchors, by hole id. They serve only to say whether a root in the project holds a path outside it. */
export type AnchorHints = ReadonlyMap<string, string>;

const WINDOWS_ANCHOR = /^(?:[A-Za-z]:(?:\/|$)|\/\/[^/]+\/[^/]+\/?)/;
/** The suffix of an anchor's id when the place's first segment already spells that anchor out. */
const BESIDE = "+";
const PROJECT_ANCHORS: ReadonlySet<string> = new Set(["cwd", "script_dir"]);

/** Whether the hole is taken for one name of a path. */
export const isPathName = (hole: Hole): boolean => hole.entry === true || isWithin(hole, "name");

/** Whether pieces that are all names may add up to at most this many dots. No name is `..` by itself. */
function mayBeDots(segment: Pattern, most: number): boolean {
  let least = 0;
  for (const piece of segment.pieces) {
    if (typeof piece === "string") least += /^\.*$/.test(piece) ? piece.length : Infinity;
    else if (piece.alphabet === "number") return false;
    else if (!piece.loose && piece.not?.includes(""))
      least += isWithin(piece, "name") || piece.not.includes(".") ? Infinity : 1;
  }
  return least <= most;
}

/** Whether a segment is certain to stay beneath its directory. */
export function isPlainSegment(segment: Text): boolean {
  if (typeof segment === "string") return segment !== "..";
  return holesOf(segment).every(isPathName) && (segment.pieces.length === 1 || !mayBeDots(segment, 2));
}

/** Applies a `..`. If the last segment may be empty or `.`, nothing is known of where that leads. */
function climb(segments: Text[], anchor: Place["anchor"]): void {
  const last = segments.pop();
  if (last === undefined) {
    if (typeof anchor !== "string") segments.push("..");
  } else if (!isPlainSegment(last)) segments.push(last, "..");
  else if (typeof last !== "string" && mayBeDots(last, 1))
    segments.push(
      mapHoles(last, (hole) => ({ ...hole, alphabet: "any", entry: false })),
      "..",
    );
}

/**
 * Whether the path's first name may be empty, which would make it absolute. A cleaned directory entry is at least `.`.
 */
function mayStartEmpty(path: Text): boolean {
  const [first = "", second] = splitText(path, "/");
  return second !== undefined && mayBeEmpty(first) && !holesOf(first).some(({ entry, loose }) => entry && loose);
}

function extend(base: Place, path: Text): Place {
  const segments = [...base.segments];
  for (const part of splitText(path, "/")) {
    const segment = known(part) ?? part;
    if (segment === "" || segment === ".") continue;
    if (segment === "..") climb(segments, base.anchor);
    else segments.push(segment);
  }
  return { anchor: base.anchor, segments, style: base.style };
}

function startsUnknown(path: Text): boolean {
  const first = piecesOf(path)[0];
  return typeof first === "object" && (!isPathName(first) || mayStartEmpty(path));
}

/** Whether the path leads to the same place from any directory. On Windows, even `/a` depends on the drive. */
export function isRooted(path: Text, style: PathStyle): boolean {
  return style === "posix" && (prefixOf(path).startsWith("/") || startsUnknown(path));
}

/** Resolves a path against a directory. Without one, a relative path starts at the root. */
export function placeOf(path: Text, style: PathStyle, directory?: Place): Place {
  const text = style === "windows" ? mapLiterals(path, (literal) => literal.replaceAll("\\", "/")) : path;
  const first = piecesOf(text)[0];
  if (typeof first === "object" && startsUnknown(text)) {
    const rest = piecesOf(text).slice(1);
    const tail = concatAll(rest);
    if (rest.length === 0 || prefixOf(tail).startsWith("/"))
      return extend({ anchor: first, segments: [], style }, tail);
    // Text glued to an unknown path, as in `${home}-old`, names something beside it.
    const stem = { ...first, directory: false };
    return extend({ anchor: { ...stem, id: first.id + BESIDE }, segments: [], style }, concat(stem, tail));
  }
  const prefix = prefixOf(text);
  const drive = style === "windows" ? WINDOWS_ANCHOR.exec(prefix)?.[0] : undefined;
  if (drive !== undefined) {
    const anchor = drive.toUpperCase().replace(/\/?$/, "/");
    return extend({ anchor, segments: [], style }, dropPrefix(text, drive.length));
  }
  if (directory && !prefix.startsWith("/")) return extend({ ...directory, style }, text);
  const anchor = style === "windows" && typeof directory?.anchor === "string" ? directory.anchor : "/";
  return extend({ anchor, segments: [], style }, text);
}

/** The place as a path again, with `/` between its names. */
export function placeText({ anchor, segments }: Place): Text {
  const tail = joinTexts(segments, "/");
  if (typeof anchor === "string") return concat(anchor, tail);
  if (anchor.id.endsWith(BESIDE) && segments.length > 0) return tail;
  return segments.length === 0 ? new Pattern([anchor]) : concat(anchor, "/", tail);
}

/** The place for a reader: `./out/*`, `~/.ssh`, `/etc/hosts`, `${temp_dir}/x`. */
export function showPlace({ anchor, segments }: Place): string {
  const path = segments.map(show).join("/");
  if (typeof anchor === "string") return anchor + path;
  const beneath = segments.length > 0 ? `/${path}` : "";
  if (!anchor.directory) return anchor.id.endsWith(BESIDE) && segments.length > 0 ? path : `*${beneath}`;
  if (anchor.id === "cwd") return show(segments[0] ?? "") === ".." ? path : `.${beneath}`;
  return anchor.id === "home_dir" ? `~${beneath}` : `\${${anchor.id}}${beneath}`;
}

/** Whether the place is one definite path, though its anchor may be a directory of the host. */
export function isExact({ anchor, segments }: Place): boolean {
  return (
    (typeof anchor === "string" || anchor.directory === true) && segments.every((name) => typeof name === "string")
  );
}

function sameAnchor(left: Place, right: Place): boolean {
  if (typeof left.anchor === "string" || typeof right.anchor === "string") return left.anchor === right.anchor;
  return left.anchor.id === right.anchor.id && left.anchor.constant === true;
}

function sameSegment(left: Text, right: Text, style: PathStyle): Answer {
  if (typeof left === "string" && typeof right === "string") {
    return left === right || (style === "windows" && left.toLowerCase() === right.toLowerCase()) ? "yes" : "no";
  }
  if (typeof left === "string") return sameSegment(right, left, style);
  if (typeof right === "string")
    return style === "windows" || !isPlainSegment(left) || mayBe(left, right) ? "maybe" : "no";
  return hasSamePieces(left, right) ? "yes" : "maybe";
}

function containsUnderOneAnchor(root: Place, place: Place): Answer {
  const compare = (index: number): Answer => {
    const wanted = root.segments[index];
    const found = place.segments[index];
    return wanted === undefined || found === undefined ? "no" : sameSegment(wanted, found, place.style);
  };
  let shared = 0;
  while (compare(shared) === "yes") shared += 1;
  if (shared === root.segments.length && place.segments.every(isPlainSegment)) return "yes";
  const rootRest = root.segments.slice(shared);
  const placeRest = place.segments.slice(shared);
  if (placeRest.some((segment) => typeof segment !== "string" && !isPlainSegment(segment))) return "maybe";
  if (rootRest.some((segment) => typeof segment !== "string" && !isPlainSegment(segment))) return "maybe";
  // A path that leaves an unknown directory by `..` is taken not to come back in through that directory's name.
  if (placeRest.includes("..")) return "no";
  if (rootRest.every((segment) => segment === "..")) return "yes";
  if (rootRest[0] === "..") return "no";
  return rootRest.every((_, index) => compare(shared + index) !== "no") ? "maybe" : "no";
}

function withHint(place: Place, hints: AnchorHints): Place {
  const hint = typeof place.anchor === "string" ? undefined : hints.get(place.anchor.id);
  return hint === undefined ? place : extend(placeOf(hint, place.style), joinTexts(place.segments, "/"));
}

function isInProject({ anchor }: Place): boolean {
  return typeof anchor !== "string" && PROJECT_ANCHORS.has(anchor.id);
}

/** Whether `place` is `root` or lies beneath it. */
export function contains(root: Place, place: Place, hints?: AnchorHints): Answer {
  if (sameAnchor(root, place)) {
    const answer = containsUnderOneAnchor(root, place);
    const mayComeBack = hints && answer === "no" && [root, place].some(({ segments }) => segments[0] === "..");
    return mayComeBack && contains(withHint(root, hints), withHint(place, hints)) === "yes" ? "maybe" : answer;
  }
  if (root.anchor === "/" && root.segments.length === 0) return "yes";
  if (!isExact(root) || !place.segments.every((segment) => segment === ".." || isPlainSegment(segment))) return "maybe";
  if (typeof root.anchor === "string" && typeof place.anchor === "string") return "no";
  if (typeof place.anchor !== "string" && !place.anchor.directory) return "maybe";
  const name = root.segments.at(-1);
  // The host's own directories are taken not to lie in a folder of the project.
  if (isInProject(root) && !isInProject(place) && name !== undefined && name !== "..") {
    if (place.segments.every((segment) => sameSegment(segment, name, place.style) === "no")) return "no";
  }
  if (!hints || !isInProject(root)) return "maybe";
  const [realRoot, realPlace] = [withHint(root, hints), withHint(place, hints)];
  return realRoot === root && realPlace === place ? "maybe" : contains(realRoot, realPlace);
}

/** Whether two places are the same path. */
export function isSamePlace(left: Place, right: Place, hints?: AnchorHints): Answer {
  const answers = [contains(left, right, hints), contains(right, left, hints)];
  const [leftName, rightName] = [left.segments.at(-1), right.segments.at(-1)];
  if (leftName !== undefined && rightName !== undefined) answers.push(sameSegment(leftName, rightName, left.style));
  return answers.includes("no") ? "no" : answers.includes("maybe") ? "maybe" : "yes";
}
