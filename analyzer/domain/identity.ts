// When two abstract values count as the same. Traces are left out, so that a loop that only lengthens them converges.
// Each key shows where it ends, so the keys of a list may be joined: different lists never give the same text.
import {
  type Abstract,
  delimited,
  type Hole,
  isCredentialName,
  isLost,
  memoisedWeakly,
  type Origin,
  Pattern,
  type Piece,
  type SourceFile,
  toJson,
  UnknownList,
} from "../../language/mod.ts";
import { MAX_NAMED_VARIABLES, MAX_PLACED_ORIGINS } from "./limits.ts";

const keys = new WeakMap<object, string>();

function sourceKey({ source, name, decoded, partial, verified, option = "" }: Origin): string {
  return `${source}:${delimited(name)}@${decoded ? "d" : ""}${partial ? "p" : ""}${verified ? "v" : ""}${option && delimited(option)}`;
}

const originKey = (origin: Origin): string => sourceKey(origin) + (isLost(origin) ? "" : origin.span.start);

/** A long list is merged again and again, with nearly the same origins each time. */
const keptOriginKey = memoisedWeakly(originKey);
const isLong = (origins: readonly Origin[]): boolean => origins.length > MAX_PLACED_ORIGINS;

export function originsKey(origins: readonly Origin[]): string {
  if (origins.length < 2) return origins[0] ? originKey(origins[0]) : "";
  let key = keys.get(origins);
  if (key === undefined) {
    const each = origins.map(isLong(origins) ? keptOriginKey : originKey);
    keys.set(origins, (key = each.sort().join()));
  }
  return key;
}

export function holeKey(hole: Hole): string {
  let key = keys.get(hole);
  if (key === undefined) keys.set(hole, (key = makeHoleKey(hole)));
  return key;
}

function makeHoleKey(hole: Hole): string {
  const { id, alphabet, not, quotes, digestOf, origins } = hole;
  const traits = `${hole.spread ? "s" : ""}${hole.loose ? "l" : ""}${hole.entry ? "e" : ""}`;
  // A constant is the same text wherever it was first read.
  const sources = hole.constant
    ? origins.map(({ source, decoded }) => `${source}${decoded ? "d" : ""}`).join()
    : originsKey(origins);
  const inner = `${quotes === undefined ? "" : keyOf(quotes)}|${digestOf ? originsKey(digestOf) : ""}`;
  return `(${delimited(id)}|${alphabet}|${not?.toSorted().map(delimited).join() ?? "-"}|${traits}|${inner}|${sources})`;
}

function objectKey(value: Abstract & object): string {
  if (value instanceof UnknownList)
    return `[${value.forwarded}${keyOf(value.item)}|${value.items?.map(keyOf).join() ?? "-"}]`;
  if (!(value instanceof Pattern)) return `{${value.constructor.name}${delimited(toJson(value))}}`;
  const pieces = value.pieces.map((piece) => (typeof piece === "string" ? delimited(piece) : holeKey(piece)));
  return `<${originsKey(value.marks)}|${pieces.join("")}>`;
}

export function keyOf(value: Abstract): string {
  if (typeof value !== "object") return typeof value === "string" ? delimited(value) : String(value);
  if (value instanceof Pattern) return value.keyBy(objectKey);
  let key = keys.get(value);
  if (key === undefined) keys.set(value, (key = objectKey(value)));
  return key;
}

/** Most patterns differ at a glance, which spares the making of their keys. */
function looksAlike({ pieces }: Pattern, { pieces: others }: Pattern): boolean {
  if (pieces.length !== others.length) return false;
  for (let at = 0; at < pieces.length; at += 1) if (!isAlike(pieces[at] as Piece, others[at] as Piece)) return false;
  return true;
}

function isAlike(piece: Piece, other: Piece): boolean {
  if (typeof piece === "string" || typeof other === "string") return piece === other;
  return piece.id === other.id && piece.not?.length === other.not?.length;
}

export function isSameValue(left: Abstract, right: Abstract): boolean {
  if (left === right) return true;
  if (typeof left !== "object" || typeof right !== "object") return false;
  if (left instanceof Pattern && right instanceof Pattern && !looksAlike(left, right)) return false;
  return keyOf(left) === keyOf(right);
}

export function indexOfValue(values: readonly Abstract[], value: Abstract): number {
  const index = values.indexOf(value);
  if (index >= 0 || typeof value !== "object") return index;
  for (let at = 0; at < values.length; at += 1) if (isSameValue(values[at] as Abstract, value)) return at;
  return -1;
}

export function includesValue(values: readonly Abstract[], value: Abstract): boolean {
  return indexOfValue(values, value) >= 0;
}

export function distinctOrigins(origins: readonly Origin[]): readonly Origin[] {
  if (origins.length < 2) return origins;
  // Past a few, one place for each source is enough, and keeps a long accumulation linear. A download keeps its place,
  // since a hash check holds for that one alone.
  const key = isLong(origins) ? keyInLongList : originKey;
  const firsts = new Map<string, Origin>();
  origins.toReversed().forEach((origin) => firsts.set(key(origin), origin));
  const distinct = [...firsts.values()].reverse();
  return distinct.length > MAX_NAMED_VARIABLES ? withFewVariables(distinct) : distinct;
}

const keyInLongList = (origin: Origin): string =>
  origin.source === "network" ? keptOriginKey(origin) : sourceKey(origin);

const isPlainVariable = ({ source, name, decoded }: Origin): boolean =>
  source === "env" && name !== "*" && !decoded && !isCredentialName(name);

/** The rules treat all plain variables alike. Keeping the first by name gives one result in whatever order they came. */
function withFewVariables(origins: readonly Origin[]): readonly Origin[] {
  const names = origins.filter(isPlainVariable).map(({ name }) => name);
  const last = names.sort()[MAX_NAMED_VARIABLES - 1];
  return last === undefined ? origins : origins.filter((origin) => !isPlainVariable(origin) || origin.name <= last);
}

/** A key for plain data that holds texts and spans, such as a fact. `name` may give a long text's key a short stand-in. */
export function dataKey(data: unknown, name: (key: string) => string | number = String): string {
  if (typeof data === "string") return delimited(data);
  if (typeof data !== "object" || data === null) return String(data);
  if (data instanceof Pattern) return `<${name(keyOf(data))}`;
  if ("file" in data && "start" in data) return `${Number(data.start)}@${name((data.file as SourceFile).path)}`;
  if ("alphabet" in data && "origins" in data) return `<${name(holeKey(data as Hole))}`;
  let key = "{";
  for (const part of Array.isArray(data) ? data : Object.values(data)) key += `${dataKey(part, name)},`;
  return `${key}}`;
}
