import { memoised } from "../memoised.ts";
import { PerchError } from "../error.ts";
import type { Span } from "../source.ts";
import { isList, type Item, toText } from "../value.ts";
import { labelledSecrets, type Range } from "./labelled.ts";
import { isSecretName } from "./names.ts";
import { PrefixTree } from "./prefix_tree.ts";
import { spellings } from "./spellings.ts";

export const MASK = "***";
/** A message may cut a long value short, so a start of this length counts as the secret. */
const TELLING_PREFIX = 16;
const NAMED_WORD = /^-{0,2}([A-Za-z_][\w-]*)(?:=(.*))?$/s;

export interface Masker {
  /** Remembers the value if the name says that it is a secret. */
  learn(name: string, value: Item): void;
  /** Remembers what was encoded or decoded from text that holds a secret. */
  follow(from: Item, result: Item): void;
  /** Where the secrets are, in order. In `code`, a reference to a secret is not one. */
  find(text: string, kind?: "code"): Range[];
  readonly mask: (text: string) => string;
  /** Also learns from the words themselves: `TOKEN=x`, `-token=x`, `--token x`, `TOKEN x`. */
  maskWords(words: readonly string[]): string[];
  maskError(error: PerchError): PerchError;
}

function merged(ranges: Range[]): Range[] {
  if (ranges.length < 2) return ranges;
  const result: [number, number][] = [];
  for (const [start, end] of ranges.sort(([left], [right]) => left - right)) {
    const last = result.at(-1);
    if (last && start < last[1]) last[1] = Math.max(last[1], end);
    else result.push([start, end]);
  }
  return result;
}

function replaceRanges(text: string, ranges: Range[], cover: (secret: string) => string): string {
  let [result, from] = ["", 0];
  for (const [start, end] of merged(ranges)) {
    result += text.slice(from, start) + cover(text.slice(start, end));
    from = end;
  }
  return result + text.slice(from);
}

/** The text with stars in the ranges. Every character keeps its place, and so does every line. */
export function starOut(text: string, ranges: Range[]): string {
  return replaceRanges(text, ranges, (secret) => secret.replaceAll(/[^\n]/g, "*"));
}

/** A masker that knows the secrets among these variables. Most runs show nothing, so it does no work until asked. */
export function createMasker(environment: Readonly<Record<string, string | undefined>> = {}): Masker {
  const secrets = new Set<string>();
  const unindexed: string[] = [];
  let index: PrefixTree | undefined;
  // A report repeats the same messages on many lines.
  const labelledIn = memoised((text) => labelledSecrets(text, isSecretName, false));

  function remember(value: Item): void {
    if (isList(value)) return value.forEach(remember);
    const text = value === null ? "" : toText(value);
    if (text === "true" || text === "false" || secrets.has(text)) return;
    secrets.add(text);
    unindexed.push(text);
  }

  function learn(name: string, value: Item): void {
    if (isSecretName(name)) remember(value);
  }

  function currentIndex(): PrefixTree {
    if (!index) for (const [name, value] of Object.entries(environment)) learn(name, value ?? "");
    index ??= new PrefixTree();
    for (const secret of unindexed.splice(0)) for (const spelling of spellings(secret)) index.add(spelling);
    return index;
  }

  function find(text: string, kind?: "code"): Range[] {
    const labelled = kind === "code" ? labelledSecrets(text, isSecretName, true) : labelledIn(text);
    for (const { range, isCertain } of labelled) if (isCertain) remember(text.slice(...range));
    const ranges = labelled.map(({ range }) => range);
    const known = currentIndex();
    for (let at = 0; secrets.size > 0 && at < text.length;) {
      const length = known.match(text, at, TELLING_PREFIX);
      if (length > 0) ranges.push([at, at + length]);
      at += length || 1;
    }
    return merged(ranges);
  }

  function follow(from: Item, result: Item): void {
    if (from !== null && find(toText(from)).length > 0) remember(result);
  }

  function mask(text: string): string {
    // A report masks each of its texts, and most runs have no secret at all.
    if (index && secrets.size === 0 && labelledIn(text).length === 0) return text;
    const ranges = find(text);
    return ranges.length === 0 ? text : replaceRanges(text, ranges, () => MASK);
  }

  /** An error quotes its first source line, which may spell a secret out. */
  function maskSource(span: Span): Span {
    const { text } = span.file;
    const start = span.start === 0 ? 0 : text.lastIndexOf("\n", span.start - 1) + 1;
    const end = text.indexOf("\n", start);
    const line = text.slice(start, end < 0 ? undefined : end);
    const masked = starOut(line, find(line, "code"));
    if (masked === line) return span;
    return { ...span, file: { ...span.file, text: text.slice(0, start) + masked + text.slice(start + line.length) } };
  }

  function maskWords(words: readonly string[]): string[] {
    words.forEach((word, at) => {
      const [, name, value] = NAMED_WORD.exec(word) ?? [];
      const next = words[at + 1];
      if (name !== undefined && value !== undefined) learn(name, value);
      else if (name !== undefined && /^(-|[A-Z0-9_]+$)/.test(word) && next?.startsWith("-") === false)
        learn(name, next);
    });
    return words.map(mask);
  }

  function maskError({ kind, message, code, op, span, detail, help }: PerchError): PerchError {
    return new PerchError(kind, mask(message), {
      code,
      op,
      span: span && maskSource(span),
      detail: detail && mask(detail),
      help: help && mask(help),
    });
  }

  return { learn, follow, find, mask, maskWords, maskError };
}
