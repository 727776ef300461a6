// When two abstract values count as the same. Traces are left out, so that a loop that only lengthens them converges.
import {
  type Abstract,
  type Hole,
  type Origin,
  Pattern,
  type Piece,
  type SourceFile,
  toJson,
  UnknownList,
} from "../../language/mod.ts";
import { MAX_PLACED_ORIGINS } from "./limits.ts";

const keys = new WeakMap<object, string>();

function originKey({ source, name, span, decoded, verified }: Origin): string {
  return `${source}:${name}@${source === "lost" ? "" : span.start}${decoded ? "d" : ""}${verified ? "v" : ""}`;
}

const originsKey = (origins: readonly Origin[]): string => origins.map(originKey).toSorted().join();

export function holeKey(hole: Hole): string {
  let key = keys.get(hole);
  if (key === undefined) keys.set(hole, (key = makeHoleKey(hole)));
  return key;
}

function makeHoleKey(hole: Hole): string {
  const { id, alphabet, not, quotes, digestOf, origins } = hole;
  const traits = [hole.spread, hole.loose, hole.entry].map((trait) => (trait ? 1 : 0)).join("");
  // A constant is the same text wherever it was first read.
  const sources = hole.constant
    ? origins.map(({ source, decoded }) => `${source}${decoded ? "d" : ""}`).join()
    : originsKey(origins);
  const inner = `${quotes === undefined ? "" : keyOf(quotes)}|${digestOf ? originsKey(digestOf) : ""}`;
  return `\0${id}|${alphabet}|${not?.toSorted().join("\x01") ?? "-"}|${traits}|${inner}|${sources}\0`;
}

function objectKey(value: Abstract & object): string {
  if (value instanceof UnknownList) return `[${value.forwarded}${keyOf(value.item)}`;
  if (!(value instanceof Pattern)) return `${value.constructor.name}${toJson(value)}`;
  return `<${originsKey(value.marks)}>${value.pieces.map((piece) => (typeof piece === "string" ? piece : holeKey(piece))).join("")}`;
}

export function keyOf(value: Abstract): string {
  if (typeof value !== "object") return typeof value === "string" ? `"${value}` : String(value);
  let key = keys.get(value);
  if (key === undefined) keys.set(value, (key = objectKey(value)));
  return key;
}

/** Most patterns differ at a glance, which spares the making of their keys. */
function looksAlike({ pieces }: Pattern, { pieces: others }: Pattern): boolean {
  const isAlike = (piece: Piece, index: number): boolean => {
    const other = others[index];
    if (typeof piece === "string" || typeof other !== "object") return piece === other;
    return piece.id === other.id && piece.not?.length === other.not?.length;
  };
  return pieces.length === others.length && pieces.every(isAlike);
}

export function isSameValue(left: Abstract, right: Abstract): boolean {
  if (left === right) return true;
  if (typeof left !== "object" || typeof right !== "object") return false;
  if (left instanceof Pattern && right instanceof Pattern && !looksAlike(left, right)) return false;
  return keyOf(left) === keyOf(right);
}

export function includesValue(values: readonly Abstract[], value: Abstract): boolean {
  return values.some((other) => isSameValue(other, value));
}

export function distinctOrigins(origins: readonly Origin[]): readonly Origin[] {
  if (origins.length < 2) return origins;
  // Past a few, one place for each source is enough, and keeps a long accumulation linear.
  const key =
    origins.length > MAX_PLACED_ORIGINS
      ? (origin: Origin) => originKey({ ...origin, span: { ...origin.span, start: 0 } })
      : originKey;
  return [...new Map(origins.toReversed().map((origin) => [key(origin), origin])).values()].toReversed();
}

/** A key for plain data that holds texts and spans, such as a fact. */
export function dataKey(data: unknown): string {
  if (data instanceof Pattern) return keyOf(data);
  if (typeof data !== "object" || data === null) return JSON.stringify(data) ?? "";
  if ("file" in data && "start" in data) return `${Number(data.start)}${(data.file as SourceFile).path}`;
  return `{${Object.values(data).map(dataKey).join()}}`;
}
