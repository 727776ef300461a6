// The abstract domain. A value is a small set of alternatives, each a concrete value, a pattern or an unknown list.
// Every operation here over-approximates: the result covers each real value that its inputs cover. Past a bound,
// alternatives merge into one pattern that keeps their common ends and all their origins. Merging only ever shortens
// those ends, widens the alphabet or adds origins, so repeating it settles. Text that a merge drops leaves a `lost`
// origin behind, which is why running out of precision reads as "unknown" and never as harmless.
import {
  type Abstract,
  type Alphabet,
  ALPHABETS,
  concat,
  concatAll,
  copyWith,
  type Hole,
  holesOf,
  isList,
  isLost,
  itemsOf,
  known,
  loneHole,
  mayBeEmpty,
  type Origin,
  originsOf,
  Pattern,
  type Piece,
  piecesOf,
  type Span,
  type Text,
  toNumber,
  toText,
  UnknownList,
  type Value,
} from "../../language/mod.ts";
import { distinctOrigins, holeKey, includesValue, keyOf } from "./identity.ts";
import { MAX_ALTERNATIVES, MAX_PIECES, MAX_TEXT_LENGTH } from "./limits.ts";
import { ANY_OPTION, withLostOptions } from "./lost_options.ts";
import { isSurprise } from "./trust_marks.ts";

/** Where and under what name a merge happens. */
export interface MergeSite {
  /** Is told what each alternative that is merged away has gone into. */
  readonly merged?: Map<Abstract, Abstract> | undefined;
  readonly id: string;
  readonly span: Span;
}

const listsBehindText = new WeakMap<Hole, UnknownList>();

/** The value, if nothing of it is unknown. */
export function concrete(value: Abstract): Value | undefined {
  if (typeof value !== "object") return value;
  return value instanceof Pattern ? known(value) : value instanceof UnknownList ? undefined : value;
}

export function textOf(value: Abstract): Text {
  if (typeof value === "string" || value instanceof Pattern) return value;
  if (!(value instanceof UnknownList)) return toText(value);
  const hole: Hole = {
    id: `${holesOf(value.item)[0]?.id ?? "list"}[]`,
    origins: carriedOrigins(value.item),
    alphabet: "any",
  };
  if (!value.forwarded) listsBehindText.set(hole, value);
  return new Pattern([hole]);
}

function showHole({ id, directory, origins, not }: Hole): string {
  if (directory) return `<${id}>`;
  const sources = new Set(origins.map(({ source, name }) => `${source} ${name}`));
  return `<${[...sources].join(", ")}${not?.length ? `, not ${not.map((text) => `'${text}'`).join(" ")}` : ""}>`;
}

/** For developers: a hole shows where it comes from, and what it is known not to be. */
export function showText(text: Text): string {
  return piecesOf(text)
    .map((piece) => (typeof piece === "string" ? piece : showHole(piece)))
    .join("");
}

export function showValue(value: Abstract): string {
  if (typeof value === "boolean") return String(value);
  return value instanceof UnknownList ? `a list of ${showValue(value.item)}` : JSON.stringify(showText(textOf(value)));
}

/** The list whose text form this is. */
export function listBehind(text: Text): UnknownList | undefined {
  const hole = loneHole(text);
  return hole && listsBehindText.get(hole);
}

export function isNumeric(value: Abstract): boolean {
  const whole = concrete(value);
  return whole === undefined ? loneHole(textOf(value))?.alphabet === "number" : toNumber(whole) !== undefined;
}

function sanitised(origin: Origin): Origin {
  return ["argument", "catch", "proxy_args"].includes(origin.source) ? copyWith(origin, { source: "caller" }) : origin;
}

/** The origins that text made from this text has. An argument that was validated stays validated. */
export function carriedOrigins(text: Text): Origin[] {
  if (typeof text === "string") return [];
  // Unknown text holds no further surprise.
  const origins = text.marks.filter((mark) => !isSurprise(mark));
  text.pieces.forEach((piece) => {
    if (typeof piece !== "string")
      piece.origins.forEach((origin) => origins.push(piece.alphabet === "any" ? origin : sanitised(origin)));
  });
  return origins;
}

/** The name of lost text that had no shell syntax in it, so that it can be a command's words and no further command. */
export const LOST_WORDS = "words";
/** The same, where one of the words may have been a path from the root, from a home directory, or upwards. */
export const LOST_PATHS = "paths";

const leavesDirectory = (piece: Piece): boolean =>
  typeof piece === "string" ? /(?:^| )[/~]|\.\./.test(piece) : piece.directory === true;

const isPlainWords = (piece: Piece): boolean =>
  typeof piece === "string" ? /^[\w+=,@%./: *~-]*$/.test(piece) : !piece.quotes;

function nameOfLost(dropped: readonly Piece[]): string {
  if (!dropped.every(isPlainWords)) return "*";
  return dropped.some(leavesDirectory) ? LOST_PATHS : LOST_WORDS;
}

function lostOrigin(span: Span, name: string): Origin {
  return { source: "lost", name, span };
}

export function lostText(site: MergeSite, option = ANY_OPTION): Pattern {
  return new Pattern([{ id: site.id, origins: [{ ...lostOrigin(site.span, "*"), option }], alphabet: "any" }]);
}

/** Whether a merge has dropped known text from it. Numbers leave no `lost` origin, but a hole without any origin. */
export function isMerged(text: Text): boolean {
  return holesOf(text).some(({ origins }) => origins.length === 0 || origins.some(isLost));
}

function alphabetOf(piece: Piece): Alphabet {
  if (typeof piece !== "string") return piece.alphabet === "number" ? "name" : piece.alphabet;
  if (/^[\w+=,@%-]*(\.[\w+=,@%-]+)*$/.test(piece)) return "name";
  return /^[\w+=,@%./:-]*$/.test(piece) ? "word" : "any";
}

function sharedLength(left: string, right: string, end: 0 | -1): number {
  const at = (text: string, index: number): string | undefined => text[end === 0 ? index : text.length - 1 - index];
  let length = 0;
  while (length < left.length && at(left, length) === at(right, length)) length += 1;
  return length;
}

/** Removes the common prefix (`end` is 0) or suffix (-1) of the rows, and returns it. */
function takeShared(rows: Piece[][], end: 0 | -1, site: MergeSite): Piece[] {
  const shared: Piece[] = [];
  const take = (row: Piece[]): unknown => (end === 0 ? row.shift() : row.pop());
  for (;;) {
    const edges = rows.map((row) => row.at(end));
    const [first] = edges;
    // The hole of an earlier merge takes in what has grown beside it, or a loop would add holes for ever.
    if (typeof first === "object" && first.id === site.id) break;
    if (
      typeof first === "object" &&
      edges.every((edge) => typeof edge === "object" && holeKey(edge) === holeKey(first))
    ) {
      shared.push(first);
      rows.forEach(take);
      continue;
    }
    const twins = edges.flatMap((edge) => (typeof edge === "object" && edge.constant ? [edge] : []));
    const general = (hole: Hole): string => holeKey(copyWith(hole, { not: undefined }));
    if (
      typeof first === "object" &&
      twins.length === edges.length &&
      twins.every((twin) => general(twin) === general(first))
    ) {
      shared.push(copyWith(first, { not: first.not?.filter((text) => twins.every(({ not }) => not?.includes(text))) }));
      rows.forEach(take);
      continue;
    }
    if (typeof first !== "string" || !edges.every((edge) => typeof edge === "string")) break;
    const length = edges.reduce((least, edge) => Math.min(least, sharedLength(first, edge, end)), first.length);
    if (length === 0) break;
    shared.push(end === 0 ? first.slice(0, length) : first.slice(-length));
    rows.forEach((row, index) => {
      const edge = edges[index] ?? "";
      if (edge.length === length) take(row);
      else row[end === 0 ? 0 : row.length - 1] = end === 0 ? edge.slice(length) : edge.slice(0, -length);
    });
  }
  return end === 0 ? shared : shared.toReversed();
}

/** One text that covers them all. */
export function mergeTexts(texts: readonly Text[], site: MergeSite): Text {
  const [first = ""] = texts;
  if (texts.every((text) => keyOf(text) === keyOf(first))) return first;
  if (texts.every(isNumeric))
    return concat({ id: site.id, origins: distinctOrigins(texts.flatMap(originsOf)), alphabet: "number" });
  const rows = texts.map((text) => [...piecesOf(text)]);
  const prefix = takeShared(rows, 0, site);
  const suffix = takeShared(rows, -1, site);
  const dropped = rows.flat();
  const marks = distinctOrigins(texts.flatMap((text) => (typeof text === "string" ? [] : text.marks)));
  if (dropped.length === 0) return concatAll([new Pattern([], marks), ...prefix, ...suffix]);
  // Quoted words stay harmless as a loop strings them together, unless a quote of the file's own stands among them.
  const staysQuoted = !dropped.some((piece) => typeof piece === "string" && /['"`\\]/.test(piece));
  const settled = (piece: Piece): Piece =>
    staysQuoted && typeof piece === "object" && piece.quotes
      ? copyWith(piece, { origins: piece.origins.map(sanitised) })
      : piece;
  const origins = carriedOrigins(new Pattern(dropped.map(settled)));
  if (dropped.some((piece) => typeof piece === "string" || piece.directory || piece.quotes))
    origins.push(lostOrigin(site.span, nameOfLost(dropped)));
  const hole: Hole = {
    id: site.id,
    origins: distinctOrigins(
      origins.some(isLost) ? withLostOptions(origins, texts, lostOrigin(site.span, LOST_WORDS)) : origins,
    ),
    alphabet: ALPHABETS.find((alphabet) => dropped.some((piece) => alphabetOf(piece) === alphabet)) ?? "any",
    not: rows.some((row) => mayBeEmpty(new Pattern(row))) ? undefined : [""],
    loose: dropped.some((piece) => typeof piece === "object" && piece.loose),
  };
  return concatAll([new Pattern([], marks), ...prefix, hole, ...suffix]);
}

/** One value that covers them all. */
export function mergeValues(values: readonly Abstract[], site: MergeSite): Abstract {
  const [first = "", second] = values;
  if (second === undefined) return first;
  if (!values.every((value) => value instanceof UnknownList || isList(value)))
    return mergeTexts(values.map(textOf), site);
  const items = values.flatMap((list) => (list instanceof UnknownList ? [list.item] : itemsOf(list).map(toText)));
  return new UnknownList(mergeTexts(items, site));
}

/** Merges all but the bools, which are few, and in a variable stand for "unset". */
export function widenValues(values: readonly Abstract[], site: MergeSite): readonly Abstract[] {
  const others = values.filter((value) => typeof value !== "boolean");
  return others.length < 2
    ? values
    : [...values.filter((value) => typeof value === "boolean"), mergeValues(others, site)];
}

/** The union of two sets of alternatives; `left` itself if it already covers `right`. */
export function joinValues(
  left: readonly Abstract[],
  right: readonly Abstract[],
  site: MergeSite,
): readonly Abstract[] {
  if (left === right) return left;
  const added = right.filter((value) => !includesValue(left, value));
  if (added.length === 0) return left;
  const all = [...left, ...added];
  return all.length > MAX_ALTERNATIVES ? widenValues(all, site) : all;
}

const holeOf = (value: Abstract): Hole | undefined => (value instanceof Pattern ? loneHole(value) : undefined);
const widest = (left: Alphabet, right: Alphabet): Alphabet =>
  ALPHABETS.indexOf(left) < ALPHABETS.indexOf(right) ? left : right;

/**
 * Undoes refinements: `"a"` and "anything but a" are "anything" again. If `literals` is given, only those are taken in.
 */
export function rejoin(values: readonly Abstract[], literals?: readonly string[]): readonly Abstract[] {
  const ids = new Set<string>();
  values.forEach((value) => {
    const hole = holeOf(value);
    if (hole && (hole.not ?? hole.alphabet !== "any")) ids.add(hole.id);
  });
  return [...ids].reduce((all, id) => rejoinHole(all, id, literals), values);
}

function rejoinHole(values: readonly Abstract[], id: string, literals?: readonly string[]): readonly Abstract[] {
  const isPart = (value: Abstract): boolean =>
    value instanceof Pattern && value.marks.length === 0 && holeOf(value)?.id === id;
  const [first, ...parts] = values.filter(isPart).map(holeOf) as Hole[];
  const sources = (hole: Hole): string => holeKey(copyWith(hole, { not: undefined, alphabet: "any" }));
  if (!first || parts.some((part) => sources(part) !== sources(first))) return values;
  const alphabet = parts.reduce((wide, part) => widest(wide, part.alphabet), first.alphabet);
  const excluded = (first.not ?? []).filter((text) => parts.every((part) => part.not?.includes(text)));
  const isTakenIn = (value: Abstract): boolean => {
    if (value instanceof Pattern || value instanceof UnknownList || (literals && typeof value === "boolean"))
      return false;
    return excluded.includes(toText(value)) && (literals?.includes(toText(value)) ?? true);
  };
  const takenIn = values.filter(isTakenIn).map(textOf);
  if (parts.length === 0 && takenIn.length === 0) return values;
  const not = excluded.filter((text) => !takenIn.includes(text));
  const whole = concat(copyWith(first, { alphabet, not: not.length > 0 ? not : undefined }));
  return [whole, ...values.filter((value) => !isPart(value) && !isTakenIn(value))];
}

/** Whether these say no more of a fact such as `os` than holds on every host: it is a name, and not empty. */
export function isAnyHostFact(values: readonly Abstract[]): boolean {
  const hole = values.length === 1 ? holeOf(values[0] ?? "") : undefined;
  return hole?.alphabet === "name" && hole.origins[0]?.source === "host" && !hole.not?.some(Boolean);
}

/** A hole under the constraints of both. */
export function meetHoles(hole: Hole, other: Hole): Hole {
  const not = [...new Set([...(hole.not ?? []), ...(other.not ?? [])])];
  const alphabet = widest(hole.alphabet, other.alphabet) === hole.alphabet ? other.alphabet : hole.alphabet;
  return copyWith(hole, { alphabet, not: not.length > 0 ? not : undefined });
}

/** What two descriptions of one value both allow, or `undefined` if they contradict each other. */
export function meet(current: Abstract, assumed: Abstract): Abstract | undefined {
  const [ours, theirs] = [concrete(current), concrete(assumed)];
  const [ourHole, theirHole] = [holeOf(current), holeOf(assumed)];
  if (ours !== undefined && theirs !== undefined) return toText(ours) === toText(theirs) ? current : undefined;
  if (ours !== undefined) return theirHole?.not?.includes(toText(ours)) ? undefined : current;
  if (theirs !== undefined) return ourHole?.not?.includes(toText(theirs)) ? undefined : assumed;
  return ourHole && ourHole.id === theirHole?.id ? concat(meetHoles(ourHole, theirHole)) : assumed;
}

export function isOversized(text: Text): boolean {
  return knownLength(text) > MAX_TEXT_LENGTH || (typeof text !== "string" && text.pieces.length > MAX_PIECES);
}

/** How many characters the text has besides its holes. */
export function knownLength(text: Text): number {
  if (typeof text === "string") return text.length;
  return text.pieces.reduce(addKnownLength, 0);
}

const addKnownLength = (sum: number, piece: Piece): number => (typeof piece === "string" ? sum + piece.length : sum);

/** Keeps text that doubles and doubles from filling memory. */
export function bounded(text: Text, site: MergeSite): Text {
  return isOversized(text) ? mergeTexts([text, lostText(site)], site) : text;
}
