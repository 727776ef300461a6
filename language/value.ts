/** A number whose source spelling differs from its computed one, such as `1.10` or `007`. */
export class Numeral {
  readonly value: number;
  readonly spelling: string;

  constructor(spelling: string) {
    this.value = Number(spelling);
    this.spelling = spelling;
  }
}

/** `${proxy_args}`: words that keep their boundaries in a program call and in a shell. */
export class Forwarded {
  readonly words: readonly string[];

  constructor(words: readonly string[]) {
    this.words = words;
  }
}

/** `null` lives only inside a list or an object. */
export type Item = Value | null;
export type List = readonly Item[];
export type JsonObject = ReadonlyMap<string, Item>;

/** Text holds a byte that is not UTF-8 as a lone surrogate; see `bytes.ts`. */
export type Value = string | number | boolean | Numeral | Forwarded | List | JsonObject;

export function isList(value: unknown): value is List {
  return Array.isArray(value);
}

export function isObject(value: unknown): value is JsonObject {
  return value instanceof Map;
}

const DECIMAL = /^[-+]?(\d+(\.\d*)?|\.\d+)([eE][-+]?\d+)?$/;

/** The number that a spelling stands for, keeping the spelling where it would be lost. */
export function numeral(spelling: string): number | Numeral {
  const value = Number(spelling);
  return numberText(value) === spelling ? value : new Numeral(spelling);
}

/** The value as a number, if it is one or reads as one. */
export function toNumber(value: Value): number | undefined {
  if (typeof value === "number") return value;
  if (value instanceof Numeral) return value.value;
  if (typeof value !== "string" || !DECIMAL.test(value)) return undefined;
  return Number.isFinite(Number(value)) ? Number(value) : undefined;
}

function numberText(value: number): string {
  const text = String(value);
  if (!text.includes("e")) return text;
  const [mantissa = "", exponent = ""] = Math.abs(value).toExponential().split("e");
  const digits = mantissa.replace(".", "");
  const power = Number(exponent);
  return (value < 0 ? "-" : "") + (power < 0 ? `0.${"0".repeat(-power - 1)}${digits}` : digits.padEnd(power + 1, "0"));
}

/** Compact JSON, with an object's keys in their order. */
export function toJson(item: Item): string {
  if (item === null) return "null";
  if (typeof item === "string") return JSON.stringify(item);
  if (item instanceof Numeral) return /^-?0\d/.test(item.spelling) ? numberText(item.value) : item.spelling;
  if (item instanceof Forwarded) return toJson(item.words);
  if (isList(item)) return `[${item.map(toJson).join(",")}]`;
  if (isObject(item))
    return `{${[...item].map(([key, inner]) => `${JSON.stringify(key)}:${toJson(inner)}`).join(",")}}`;
  return toText(item);
}

/** The text of one item of a list. */
function itemText(item: Item): string {
  return item === null || isList(item) ? toJson(item) : toText(item);
}

/** A value's text form: a list is its items on separate lines, and an object is JSON. */
export function toText(value: Value): string {
  if (typeof value === "string") return value;
  if (typeof value === "number") return numberText(value);
  if (typeof value === "boolean") return String(value);
  if (value instanceof Numeral) return value.spelling;
  if (value instanceof Forwarded) return value.words.join(" ");
  return isList(value) ? value.map(itemText).join("\n") : toJson(value);
}

/** The texts that do not hold as a condition. */
export const FALSE_TEXTS: readonly string[] = ["", "false", "0"];

/** Whether a value holds as a condition. */
export function holds(value: Value): boolean {
  if (typeof value === "boolean") return value;
  if (isList(value)) return value.length > 0;
  if (value instanceof Numeral) return value.value !== 0;
  return !FALSE_TEXTS.includes(toText(value));
}

const BATCH_LENGTH = 8192;

function* nonEmptyLines(text: string): Generator<string[]> {
  for (let start = 0, end = 0; start < text.length; start = end + 1) {
    end = text.indexOf("\n", start + BATCH_LENGTH);
    if (end < 0) end = text.length;
    const lines = text.slice(start, end).split("\n");
    yield lines.includes("") ? lines.filter(Boolean) : lines;
  }
}

/**
 * What `for_each` visits: a list's items, or the non-empty lines of text. They come in batches, so that a loop never
 * holds all the lines of a long text.
 */
export function itemBatches(value: Value): Iterable<readonly Value[]> {
  if (value instanceof Forwarded) return [value.words];
  if (isList(value)) return [value.map((item) => item ?? "")];
  return nonEmptyLines(
    toText(value)
      .replace(/^\ufeff/, "")
      .replaceAll("\r\n", "\n"),
  );
}

export function itemsOf(value: Value): readonly Value[] {
  return [...itemBatches(value)].flat();
}

/** The argv slots that a placeholder fills when it stands alone and unquoted. */
export function slotsOf(value: Value): readonly string[] {
  if (value instanceof Forwarded) return value.words;
  return isList(value) ? value.map(itemText) : [toText(value)];
}

/** One POSIX shell word that stands for exactly this text. */
export function shellQuote(text: string): string {
  return `'${text.replaceAll("'", `'\\''`)}'`;
}

/** A placeholder's text inside a `shell` op's script: only forwarded words are quoted. */
export function scriptText(value: Value): string {
  return value instanceof Forwarded ? value.words.map(shellQuote).join(" ") : toText(value);
}
