// `JSON.parse` moves keys such as "10" to the front and rounds long integers, so here it is used only to check the
// syntax.
import { isList, isObject, type Item, Numeral, toText, type Value } from "../value.ts";
import { badValue } from "./bad_value.ts";

const DEEPEST = 1000;
const TOKEN = /[[\]{}"]|[^\s,:[\]{}"]+/g;
const STEP = /\.?(?:\[(\d+)\]|\[("(?:[^"\\]|\\.)*")\]|([^.[]+))/gy;

function stringEnd(text: string, start: number): number {
  let at = start + 1;
  while (text[at] !== '"') at += text[at] === "\\" ? 2 : 1;
  return at + 1;
}

function scalar(token: string): Item {
  const item = JSON.parse(token) as string | number | boolean | null;
  const losesDigits =
    typeof item === "number" && !Number.isSafeInteger(item) && (/^-?\d+$/.test(token) || !Number.isFinite(item));
  return losesDigits ? new Numeral(token) : item;
}

/** Builds the value of text that is known to be JSON. */
function build(text: string, op: string): Item {
  const tokens = new RegExp(TOKEN);
  const read = (depth: number): Item | undefined => {
    const found = tokens.exec(text);
    if (!found) return undefined;
    const { 0: token, index } = found;
    if (token === "]" || token === "}") return undefined;
    if (token === '"') tokens.lastIndex = stringEnd(text, index);
    if (token !== "[" && token !== "{") return scalar(text.slice(index, tokens.lastIndex));
    if (depth >= DEEPEST) throw badValue(op, text.slice(0, 20), `begins JSON that is nested more than ${DEEPEST} deep`);
    const items: Item[] = [];
    for (let item = read(depth + 1); item !== undefined; item = read(depth + 1)) items.push(item);
    if (token === "[") return items;
    const object = new Map<string, Item>();
    for (let at = 0; at < items.length; at += 2) object.set(toText(items[at] ?? ""), items[at + 1] ?? null);
    return object;
  };
  return read(0) ?? null;
}

// The last document that was parsed is kept, because scripts often query one document many times in a row.
let latest: { readonly text: string; readonly value: Value } | undefined;

/** A list or object as it is, and anything else read as JSON text. `null` becomes empty text. */
export function documentOf(given: Value, op: string): Value {
  if (isList(given) || isObject(given)) return given;
  const text = toText(given).replace(/^\ufeff/, "");
  if (latest?.text === text) return latest.value;
  try {
    JSON.parse(text);
  } catch (error) {
    const position = /position (\d+)/.exec(String(error))?.[1];
    throw badValue(op, text, `is not JSON${position === undefined ? "" : ` (see character ${Number(position) + 1})`}`);
  }
  latest = { text, value: build(text, op) ?? "" };
  return latest.value;
}

function keyOf([, index, quoted, bare]: RegExpExecArray): string | undefined {
  try {
    return index ?? bare ?? (JSON.parse(quoted ?? "") as string);
  } catch {
    return undefined;
  }
}

/** What a path such as `.items[0].id` leads to, or empty text. */
export function valueAt(document: Value, path: string): Value {
  let item: Item | undefined = document;
  let length = 0;
  for (const step of path.matchAll(STEP)) {
    const key = keyOf(step);
    if (key === undefined) return "";
    item = isObject(item) ? item.get(key) : isList(item) && /^\d+$/.test(key) ? item[Number(key)] : undefined;
    length += step[0].length;
  }
  return length === path.length || path === "." ? (item ?? "") : "";
}
