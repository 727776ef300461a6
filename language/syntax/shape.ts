// Reads the grammar's trees into plain data.
import { COMMON_TREES } from "#common-trees";
import { findLeftover, type Leftover } from "./leftovers.ts";
import { type Node, parseLines, PIECE_END, unpackTree } from "./line_trees.ts";
import { type Skeleton, skeletonOf } from "./skeleton.ts";
import { bareToken, joinTouching, makeToken, type Piece, type Range, type Slot, type Token } from "./token.ts";

/** One statement, as far as it can be read without knowing the block around it. */
export interface Shape {
  readonly kind: "blank" | "phrase" | "assignment" | "conditional";
  /** The first word, if it can be a keyword. */
  readonly keyword: string | undefined;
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
  /** It holds a character that may chain, redirect or be a habit from the shell. Most lines are spared those searches. */
  readonly hasSigns: boolean;
}

type Draft = { -readonly [Key in keyof Shape]: Shape[Key] } & { tokens: Token[]; longQuotes: Range[] };

interface Reading {
  /** The statement's text. */
  readonly input: string;
  /** Where each offset of the tree lies in that text, if the tree is that of its skeleton. */
  readonly offsets: readonly number[] | undefined;
  readonly shape: Draft;
}

const ESCAPES: Readonly<Record<string, string>> = { n: "\n", t: "\t", r: "\r" };

/** The `$` of a placeholder is no sign. */
const SIGN = /[|&;,<>~]|\$(?!\{)/;

/** The statements of `input`, which ends with `PIECE_END`, up to `limit` of them. */
export function readShapes(input: string, limit = Infinity): Shape[] {
  return parseLines(input, limit).map(({ node, at }) => readLine(node, input.slice(at), undefined));
}

/** The grammar sees each distinct skeleton once, unless the build has parsed it already. */
function treesOf(skeletons: readonly Skeleton[]): Map<string, Node | undefined> {
  const trees = new Map<string, Node | undefined>();
  const rare: string[] = [];
  skeletons.forEach(({ text }) => {
    if (trees.has(text)) return;
    const common = COMMON_TREES[text];
    trees.set(text, common === undefined ? undefined : unpackTree(common));
    if (common === undefined) rare.push(text);
  });
  if (rare.length > 0) parseLines(rare.join("")).forEach(({ node }, index) => trees.set(rare[index] ?? "", node));
  return trees;
}

/** The statement of each line, read as if the line stood alone. */
export function readLoneLines(lines: readonly string[]): (Shape | undefined)[] {
  const pieces = lines.map((line) => line + PIECE_END);
  const skeletons = pieces.map(skeletonOf);
  const trees = treesOf(skeletons);
  return skeletons.map(({ text, offsets }, index) => {
    const tree = trees.get(text);
    return tree && readLine(tree, pieces[index] ?? "", offsets);
  });
}

function place({ offsets }: Reading, offset: number): number {
  return offsets ? (offsets[offset] ?? 0) : offset;
}

function rangeOf(reading: Reading, { from, to }: Node): Range {
  return { start: place(reading, from), end: place(reading, to) };
}

function textOf(reading: Reading, { from, to }: Node): string {
  return reading.input.slice(place(reading, from), place(reading, to));
}

function readLine(tree: Node, input: string, offsets: Reading["offsets"]): Shape {
  const tokens: Token[] = [];
  const shape: Draft = {
    kind: "blank",
    keyword: undefined,
    words: tokens,
    tokens,
    operator: -1,
    subject: 0,
    comment: undefined,
    length: 0,
    longQuotes: [],
    unclosed: false,
    openPlaceholder: undefined,
    leftover: undefined,
    hasSigns: false,
  };
  const reading = { input, offsets, shape };
  const text = textOf(reading, tree);
  shape.length = text.length;
  shape.hasSigns = SIGN.test(text);
  readNode(reading, tree);
  if (tokens.length === 0) shape.kind = "blank";
  shape.leftover = findLeftover({
    tokens,
    text,
    isConditional: shape.kind === "conditional",
    operator: shape.operator,
  });
  if (shape.operator >= 0) joinAtOperator(shape);
  if (shape.kind !== "assignment") shape.keyword = shape.words[0]?.bare;
  return shape;
}

function joinAtOperator(shape: Draft): void {
  const words = joinTouching(shape.tokens);
  const sign = shape.tokens[shape.operator];
  const value = shape.tokens[shape.operator + 1];
  shape.words = words;
  // `echo === done` is a call.
  if (shape.kind === "assignment" && sign?.end === value?.start && value?.lead.startsWith("="))
    Object.assign(shape, { kind: "phrase", tokens: words, operator: -1 });
}

function readNode(reading: Reading, node: Node): void {
  const { shape } = reading;
  switch (node.name) {
    case "Word":
      return readWord(reading, node);
    case "Comment":
      shape.comment = rangeOf(reading, node);
      return;
    case "Target":
    case "Operator":
      readBareWords(reading, node);
      shape.operator = shape.tokens.length - 1;
      return;
    case "If":
    case "ElseIf":
    case "Assert":
    case "Not":
      shape.kind = "conditional";
      readBareWords(reading, node);
      shape.subject = shape.tokens.length;
      return;
    case "Assignment":
      shape.kind = "assignment";
      break;
    case "Phrase":
      shape.kind = "phrase";
      break;
  }
  node.children.forEach((child) => readNode(reading, child));
}

const BARE_WORD = /[\w-]+|[?=!<>]+/g;

/** Keywords, targets and operators are tokens that hold their own blanks. */
function readBareWords(reading: Reading, node: Node): void {
  const text = textOf(reading, node);
  for (let found = BARE_WORD.exec(text); found; found = BARE_WORD.exec(text))
    reading.shape.tokens.push(bareToken(found[0], place(reading, node.from) + found.index));
}

function readWord(reading: Reading, word: Node): void {
  const { shape } = reading;
  const range = { start: place(reading, word.from), end: place(reading, word.to) };
  if (word.children.length === 1 && word.children[0]?.name === "Text" && !shape.unclosed)
    return void shape.tokens.push(bareToken(reading.input.slice(range.start, range.end), range.start));
  const pieces: Piece[] = [];
  const form = { lead: "", plain: true, quoted: false };
  word.children.forEach((node) => {
    const { name } = node;
    if (name !== "Join" && name !== "Comment") range.end = place(reading, node.to);
    if (name === "Text" && form.plain) form.lead += textOf(reading, node);
    else if (name === "Quoted") {
      form.plain = false;
      form.quoted = true;
      // Even empty quotes end the name in `$A""B`.
      pieces.push("");
      readQuoted(reading, node, pieces);
    } else if (name === "Comment") readNode(reading, node);
    else if (name === "Text") pieces.push({ bare: textOf(reading, node), start: place(reading, node.from) });
    else if (name !== "Join") {
      form.plain = false;
      pieces.push(readPiece(reading, node));
    }
  });
  // The mark that ends an unclosed quote is no part of the source.
  if (shape.unclosed) range.end--;
  if (!form.plain) shape.tokens.push(makeToken(range, [{ bare: form.lead, start: range.start }, ...pieces], form));
  else if (form.lead !== "") shape.tokens.push(bareToken(form.lead, range.start, range.end));
}

function readQuoted(reading: Reading, quoted: Node, pieces: Piece[]): void {
  const { shape } = reading;
  quoted.children.forEach((node) => {
    if (node.name === "Unclosed") shape.unclosed = true;
    else pieces.push(readPiece(reading, node));
  });
  if (shape.unclosed || textOf(reading, quoted).includes("\n")) shape.longQuotes.push(rangeOf(reading, quoted));
}

function readPiece(reading: Reading, node: Node): string | Slot {
  const text = textOf(reading, node);
  if (node.name === "Text") return text;
  if (node.name === "Escape") return ESCAPES[text.slice(1)] ?? text.slice(1);
  const { start, end } = rangeOf(reading, node);
  if (!text.endsWith("}")) reading.shape.openPlaceholder ??= { start, end: start + 2 };
  return { start, end, name: text.slice(2, -1).replaceAll(/[ \t]/g, "") };
}
