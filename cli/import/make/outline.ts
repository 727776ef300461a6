// Make decides by the words of a text which rule is meant. An outline is that text as far as it can be foreseen: a
// variable has its default, a `$(wildcard)` is its pattern, and one private character stands for each other part.
import { type Computed, joined, LONGEST_CONSTANT, sole, splitValue, type Value } from "../model/value.ts";

const FIRST_MARK = 0xf0000;
const MARKS = 0xfffe;
export const MARK = /[\u{f0000}-\u{ffffd}]/u;

export interface Word {
  readonly key: string;
  /** What the word is as a task runs. */
  readonly value: Value;
  /** Where the word stands for any number of files, the text that lists them. */
  readonly list?: Value | undefined;
}

export class Outliner {
  readonly #parts: Computed[] = [];
  readonly #marks = new Map<Computed, string>();
  readonly #outlines = new Map<Computed, string>();

  #mark(part: Computed): string {
    const mark = this.#marks.get(part) ?? String.fromCodePoint(FIRST_MARK + (this.#parts.length % MARKS));
    if (this.#parts.length >= MARKS) throw new RangeError("too many values");
    if (!this.#marks.has(part)) this.#parts.push(part);
    this.#marks.set(part, mark);
    return mark;
  }

  /** The value with a mark for each of its own computed parts. */
  marked(value: Value): string {
    return value.map((part) => (typeof part === "string" ? part : this.#mark(part))).join("");
  }

  unmarked(text: string): Value {
    return joined(
      text
        .split(new RegExp(`(${MARK.source})`, "u"))
        .map((piece, at) => (at % 2 === 0 ? piece : [this.#parts[(piece.codePointAt(0) ?? 0) - FIRST_MARK] ?? piece])),
    );
  }

  outline(value: Value): string {
    return value.map((part) => (typeof part === "string" ? part : this.#outlineOf(part))).join("");
  }

  #outlineOf(part: Computed): string {
    const known = this.#outlines.get(part);
    if (known !== undefined) return known;
    const inner =
      part.kind === "variable"
        ? part.value
        : part.kind === "environment"
          ? part.fallback
          : "like" in part
            ? part.like
            : undefined;
    const whole = inner && this.outline(inner);
    const outline = whole === undefined || whole.length > LONGEST_CONSTANT ? this.#mark(part) : whole;
    this.#outlines.set(part, outline);
    return outline;
  }

  /** A word keeps the variables that it is written with, where it is all of their text. */
  words(value: Value): Word[] {
    return splitValue(value, /\s+/).flatMap((chunk): Word[] => {
      const outline = this.outline(chunk);
      const keys = outline.split(/\s+/).filter((key) => key !== "");
      const isList = (key: string): boolean => /[*?]/.test(key);
      const [only = ""] = keys;
      if (only === outline && !isList(only)) return only === "" ? [] : [{ key: keyOf(only), value: chunk }];
      const part = sole(chunk);
      if (part?.kind === "variable" && keys.length > 0 && !keys.some(isList)) return this.words(part.value);
      const list = keys.some(isList) ? chunk : undefined;
      return keys.map((key) => ({ key: keyOf(key), value: this.unmarked(key), list }));
    });
  }
}

const keyOf = (word: string): string => word.replace(/^(?:\.\/)+(?=.)/, "");

/** What `%` matches of the word, if the pattern fits it. */
export function stemOf(pattern: string, word: string): string | undefined {
  const at = pattern.indexOf("%");
  if (at < 0) return pattern === word ? "" : undefined;
  const [prefix, suffix] = [pattern.slice(0, at), pattern.slice(at + 1)];
  const fits = word.length >= prefix.length + suffix.length && word.startsWith(prefix) && word.endsWith(suffix);
  return fits ? word.slice(at, word.length - suffix.length) : undefined;
}
