import { Forwarded, isList, isObject, type Item, Numeral } from "../language/mod.ts";

/** JSON that keeps what plain JSON would lose: a numeral's spelling, forwarded words and the order of keys. */
export function encode(item: Item): unknown {
  if (item instanceof Numeral) return { numeral: item.spelling };
  if (item instanceof Forwarded) return { forwarded: item.words };
  if (isObject(item)) return { object: [...item].map(([key, inner]) => [key, encode(inner)]) };
  return isList(item) ? item.map(encode) : item;
}

export function decode(stored: unknown): Item {
  if (stored === null || typeof stored === "string" || typeof stored === "number" || typeof stored === "boolean")
    return stored;
  if (Array.isArray(stored)) return stored.map(decode);
  const { numeral, forwarded, object } = stored as Record<string, unknown>;
  if (typeof numeral === "string") return new Numeral(numeral);
  if (Array.isArray(forwarded)) return new Forwarded(forwarded.map(String));
  return new Map((object as [string, unknown][]).map(([key, inner]) => [key, decode(inner)]));
}
