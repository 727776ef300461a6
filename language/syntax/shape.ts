// Reads the grammar's trees into plain data.
import type { SyntaxNode } from "@lezer/common";
import { parser } from "#parser";
import { findLeftover, type Leftover } from "./leftovers.ts";
import { type Cursor, skeletonOf, SourceCursor } from "./skeleton.ts";
import { bareToken, joinTouching, makeToken, type Piece, type Range, type Slot, type Token } from "./token.ts";

/** One statement, as far as it can be read without knowing the block around it. */
export interface Shape {
  readonly kind: "blank" | "phrase" | "assignment" | "conditional";
  /** The words as blanks divide them. */
  readonly words: readonly Token[];
  /** The same, with an assignment's `=` and a comparison's operator standing alone. */
  readonly tokens: readonly Token[];
  /** Where in `tokens` that operator is, or -1. */
  readonly operator: number;
  /** Where in `tokens` the condition begins, after the keywords and each `not`. */
  readonly subject: number;
  readonly comment: Range | undefined;
  /** Up to the line end, comment included. */
  readonly length: number;
  /** Each quoted part that holds a line end or is never closed. */
  readonly longQuotes: readonly Range[];
  /** The input stopped inside a quote. */
  readonly unclosed: boolean;
  /** The first `${` without a `}`. */
  readonly openPlaceholder: Range | undefined;
  readonly leftover: Leftover | undefined;
}

type Draft = { -readonly [Key in keyof Shape]: Shape[Key] } & { tokens: Token[]; longQuotes: Range[] };

interface Reading {
  readonly cursor: Cursor;
  readonly input: string;
  /** Where the statement begins in the input. */
  readonly base: number;
  readonly shape: Draft;
}

const ESCAPES: Readonly<Record<string, string>> = { n: "\n", t: "\t", r: "\r" };

/** Ends a piece of the parser's input, even inside a quote. */
export const PIECE_END = "\0\n";

/** The statements of `input`, which ends with `PIECE_END`, up to `limit` of them. */
export function readShapes(input: string, limit = Infinity): Shape[] {
  const shapes: Shape[] = [];
  const cursor = parser.parse(input).cursor();
  for (let more = cursor.firstChild(); more && shapes.length < limit; more = cursor.nextSibling()) {
    shapes.push(readLine(cursor, input));
  }
  return shapes;
}

/** The statement of each line, read as if the line stood alone. The grammar sees each distinct skeleton once. */
export function readLoneLines(lines: readonly string[]): (Shape | undefined)[] {
  const pieces = lines.map((line) => line + PIECE_END);
  const skeletons = pieces.map(skeletonOf);
  const distinct = [...new Set(skeletons.map(({ text }) => text))];
  const nodes = new Map<string, SyntaxNode | null | undefined>();
  let node: SyntaxNode | null | undefined = parser.parse(distinct.join("")).topNode.firstChild;
  for (const text of distinct) {
    nodes.set(text, node);
    node = node?.nextSibling;
  }
  return skeletons.map((skeleton, index) => {
    const line = nodes.get(skeleton.text);
    return line ? readLine(new SourceCursor(line, skeleton), pieces[index] ?? "") : undefined;
  });
}

function readLine(cursor: Cursor, input: string): Shape {
  const tokens: Token[] = [];
  const shape: Draft = {
    kind: "blank",
    words: tokens,
    tokens,
    operator: -1,
    subject: 0,
    comment: undefined,
    length: cursor.to - cursor.from,
    longQuotes: [],
    unclosed: false,
    openPlaceholder: undefined,
    leftover: undefined,
  };
  readChildren({ cursor, input, base: cursor.from, shape });
  if (tokens.length === 0) shape.kind = "blank";
  const text = input.slice(cursor.from, cursor.to);
  shape.leftover = findLeftover({
    tokens,
    text,
    isConditional: shape.kind === "conditional",
    operator: shape.operator,
  });
  if (shape.operator < 0) return shape;
  shape.words = joinTouching(tokens);
  const [sign, value] = [tokens[shape.operator], tokens[shape.operator + 1]];
  // `echo === done` is a call.
  if (shape.kind === "assignment" && sign?.end === value?.start && value?.lead.startsWith("=")) {
    return { ...shape, kind: "phrase", tokens: shape.words, operator: -1 };
  }
  return shape;
}

function readChildren(reading: Reading): void {
  const { cursor } = reading;
  if (!cursor.firstChild()) return;
  do readNode(reading);
  while (cursor.nextSibling());
  cursor.parent();
}

function readNode(reading: Reading): void {
  const { cursor, base, shape } = reading;
  switch (cursor.name) {
    case "Word":
      return readWord(reading);
    case "Comment":
      shape.comment = { start: cursor.from - base, end: cursor.to - base };
      return;
    case "Target":
    case "Operator":
      readBareWords(reading);
      shape.operator = shape.tokens.length - 1;
      return;
    case "If":
    case "ElseIf":
    case "Assert":
    case "Not":
      shape.kind = "conditional";
      readBareWords(reading);
      shape.subject = shape.tokens.length;
      return;
    case "Assignment":
      shape.kind = "assignment";
      break;
    case "Phrase":
      shape.kind = "phrase";
      break;
  }
  readChildren(reading);
}

/** Keywords, targets and operators are tokens that hold their own blanks. */
function readBareWords({ cursor, input, base, shape }: Reading): void {
  for (const found of input.slice(cursor.from, cursor.to).matchAll(/[\w-]+|[?=!<>]+/g)) {
    shape.tokens.push(bareToken(found[0], cursor.from - base + found.index));
  }
}

function readWord(reading: Reading): void {
  const { cursor, input, base, shape } = reading;
  const range = { start: cursor.from - base, end: cursor.to - base };
  const pieces: Piece[] = [];
  const form = { lead: "", plain: true, quoted: false };
  cursor.firstChild();
  do {
    const { name } = cursor;
    if (name !== "Join" && name !== "Comment") range.end = cursor.to - base;
    if (name === "Text" && form.plain) form.lead += input.slice(cursor.from, cursor.to);
    else if (name === "Quoted") {
      form.plain = false;
      form.quoted = true;
      // Even empty quotes end the name in `$A""B`.
      pieces.push("");
      readQuoted(reading, pieces);
    } else if (name === "Comment") readNode(reading);
    else if (name === "Text") pieces.push({ bare: input.slice(cursor.from, cursor.to), start: cursor.from - base });
    else if (name !== "Join") {
      form.plain = false;
      pieces.push(readPiece(reading));
    }
  } while (cursor.nextSibling());
  cursor.parent();
  // The mark that ends an unclosed quote is no part of the source.
  if (shape.unclosed) range.end--;
  if (!form.plain) shape.tokens.push(makeToken(range, [{ bare: form.lead, start: range.start }, ...pieces], form));
  else if (form.lead !== "") shape.tokens.push(bareToken(form.lead, range.start, range.end));
}

function readQuoted(reading: Reading, pieces: Piece[]): void {
  const { cursor, input, base, shape } = reading;
  const { from, to } = cursor;
  if (cursor.firstChild()) {
    do {
      if (cursor.name === "Unclosed") shape.unclosed = true;
      else pieces.push(readPiece(reading));
    } while (cursor.nextSibling());
    cursor.parent();
  }
  if (shape.unclosed || input.slice(from, to).includes("\n")) {
    shape.longQuotes.push({ start: from - base, end: to - base });
  }
}

function readPiece({ cursor, input, base, shape }: Reading): string | Slot {
  const text = input.slice(cursor.from, cursor.to);
  if (cursor.name === "Text") return text;
  if (cursor.name === "Escape") return ESCAPES[text.slice(1)] ?? text.slice(1);
  const start = cursor.from - base;
  if (!text.endsWith("}")) shape.openPlaceholder ??= { start, end: start + 2 };
  return { start, end: cursor.to - base, name: text.slice(2, -1).replaceAll(/[ \t]/g, "") };
}
