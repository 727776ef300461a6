// Splits a file into statements. Real files repeat most of their lines, so each distinct line is parsed once.
import type { SourceFile, Span } from "../source.ts";
import type { Leftover } from "./leftovers.ts";
import { PIECE_END } from "./line_trees.ts";
import { type Report, syntaxError } from "./report.ts";
import { readLoneLines, readShapes, type Shape } from "./shape.ts";
import type { Range } from "./token.ts";

/** A statement or a comment, in its place. */
export interface Line {
  readonly file: SourceFile;
  /** The offset of its first word. */
  readonly at: number;
  /** In columns. */
  readonly indent: number;
  readonly shape: Shape;
  /** The lines of the block that it opens, arms such as `else` among them, and that block's `end`. */
  body: Line[] | undefined;
  end: Line | undefined;
  /** Where a definition without `do` starts its statements: a line of `body`, or what follows `command NAME =`. */
  firstStatement: Line | undefined;
}

export const INDENT_WIDTH = 4;
const SPACE = 32;
const TAB = 9;

/** The parser gets this much at a time, so that its trees stay small and are cheap to collect. */
const BATCH_LENGTH = 32 * 1024;

/** Lines of earlier files, for a directory of files that look alike and for an editor's next keystroke. */
const recentShapes = new Map<string, Shape>();
const MOST_RECENT_SHAPES = 8192;

/** Each unclosed quote costs a read to the end of the file. After this many, a quote ends with its line. */
const UNCLOSED_QUOTES = 8;

/** The span of a token, or of the tokens from `first` to `last`. */
export function spanOf(line: Line, first: Range, last: Range = first): Span {
  return { file: line.file, start: line.at + first.start, end: line.at + last.end };
}

/** A statement's span, without its comment. */
export function lineSpan(line: Line): Span {
  const { file, at, shape } = line;
  return { file, start: at + (shape.words[0]?.start ?? 0), end: at + (shape.words[shape.words.length - 1]?.end ?? 0) };
}

/** From an opening line to its `end`. */
export function extentOf(line: Line): Span {
  return { file: line.file, start: lineSpan(line).start, end: lineSpan(line.end ?? line.body?.at(-1) ?? line).end };
}

/** Every statement and comment of a file, in order. */
export function readLines(file: SourceFile, report: Report): Line[] {
  const lines: Line[] = [];
  let resume = 0;
  let unclosed = 0;
  let rowStart = 0;
  readRows(file.text).forEach((row) => {
    const at = rowStart + row.blanks;
    rowStart = at + row.text.length + 1;
    let { shape } = row;
    if (at < resume || !shape) return;
    if (row.continued || (shape.unclosed && unclosed < UNCLOSED_QUOTES)) {
      shape = readLongStatement(file.text, at, unclosed < UNCLOSED_QUOTES) ?? shape;
    }
    const quote = shape.unclosed ? blameQuote(file.text, at, shape) : undefined;
    if (quote) {
      unclosed++;
      shape = shapeUntil(file.text, at, lineEnd(file.text, at + quote.start)) ?? shape;
    }
    const line = newLine(file, at, row.indent, shape);
    if (quote) reportQuote(line, quote, report);
    else if (shape.openPlaceholder ?? shape.leftover) reportWords(line, report);
    lines.push(line);
    resume = at + shape.length;
  });
  return lines;
}

function newLine(file: SourceFile, at: number, indent: number, shape: Shape): Line {
  return { file, at, indent, shape, body: undefined, end: undefined, firstStatement: undefined };
}

/** The rest of a line, from one of its words on, as a statement of its own. */
export function lineFrom(whole: Line, { start }: Range, report: Report): Line | undefined {
  const { file, at, indent, shape } = whole;
  const rest = shapeUntil(file.text, at + start, lineSpan(whole).end);
  const line = rest && newLine(file, at + start, indent, rest);
  if (line?.shape.leftover && !shape.leftover) reportLeftover(line, line.shape.leftover, report);
  return line;
}

/** What a line of the file holds. Equal lines share one. */
interface Row {
  /** Its leading blanks, in characters and in columns. */
  readonly blanks: number;
  readonly indent: number;
  /** What follows them. */
  readonly text: string;
  /** It ends with a backslash. */
  readonly continued: boolean;
  shape: Shape | undefined;
}

function newRow(whole: string): Row {
  let blanks = 0;
  let indent = 0;
  for (let code = whole.charCodeAt(0); code === SPACE || code === TAB; code = whole.charCodeAt(++blanks))
    indent += code === SPACE ? 1 : INDENT_WIDTH - (indent % INDENT_WIDTH);
  const text = whole.slice(blanks);
  return { blanks, indent, text, continued: text.trimEnd().endsWith("\\"), shape: undefined };
}

/** Every line, each parsed as if it stood alone. A blank one has no shape. */
function readRows(text: string): Row[] {
  const distinct = new Map<string, Row>();
  const rows = text.split("\n").map((whole) => {
    let row = distinct.get(whole);
    if (!row) distinct.set(whole, (row = newRow(whole)));
    return row;
  });
  parseRows(distinct.values());
  return rows;
}

function parseRows(rows: Iterable<Row>): void {
  let batch: Row[] = [];
  let input = "";
  const flush = () => {
    if (batch.length === 0) return;
    if (recentShapes.size > MOST_RECENT_SHAPES) recentShapes.clear();
    // The cache keys are cut from the batch, because a slice of the source would keep the whole source in memory.
    const keys = input.split(PIECE_END, batch.length);
    const shapes = readLoneLines(keys);
    batch.forEach((row, index) => {
      row.shape = shapes[index];
      if (row.shape && row.text.length < BATCH_LENGTH) recentShapes.set(keys[index] ?? "", row.shape);
    });
    batch = [];
    input = "";
  };
  for (const row of rows) {
    row.shape = recentShapes.get(row.text);
    if (row.shape || row.text === "") continue;
    batch.push(row);
    input += row.text + PIECE_END;
    if (input.length > BATCH_LENGTH) flush();
  }
  flush();
}

function lineEnd(text: string, from: number): number {
  const end = text.indexOf("\n", from);
  return end < 0 ? text.length : end;
}

function shapeUntil(text: string, at: number, end: number): Shape | undefined {
  return readShapes(text.slice(at, end) + PIECE_END, 1)[0];
}

/** A statement that spans lines: the text given to the parser doubles until the statement ends inside it. */
function readLongStatement(text: string, at: number, followQuotes: boolean): Shape | undefined {
  for (let end = lineEnd(text, at); ;) {
    end = lineEnd(text, end + 1 + (end - at));
    const last = end === text.length;
    const [shape] = readShapes(text.slice(at, end) + (last ? "\n" : "") + PIECE_END, 1);
    if (!shape || last || at + shape.length < end || (shape.unclosed && !followQuotes)) return shape;
  }
}

/**
 * After a forgotten quote every later one opens where it should close, up to the end of the file. The first that
 * "closes" straight before more text, as in `print "a⏎ print "b"`, is the one that was forgotten.
 */
function blameQuote(text: string, at: number, { longQuotes }: Shape): Range | undefined {
  return longQuotes.find(({ end }) => /\S/.test(text[at + end] ?? "")) ?? longQuotes.at(-1);
}

function reportQuote(line: Line, { start }: Range, report: Report): void {
  const mark = line.file.text[line.at + start] ?? "";
  const help = `close it with ${mark}, or write \\${mark} in a bare word for the character itself`;
  syntaxError(report, spanOf(line, { start, end: start + 1 }), "this quote is never closed", help);
}

function reportWords(line: Line, report: Report): void {
  const { openPlaceholder, leftover } = line.shape;
  if (openPlaceholder) {
    const help = "close it with `}`, or write `\\${` for the characters themselves";
    syntaxError(report, spanOf(line, openPlaceholder), "this placeholder is never closed", help);
  }
  if (leftover) reportLeftover(line, leftover, report);
}

export function reportLeftover(line: Line, leftover: Leftover, report: Report): void {
  const { message, help, isWarning } = leftover;
  const span = spanOf(line, leftover);
  if (isWarning) report.diagnostics.push({ severity: "warning", code: "bad-literal", message, span, help });
  else syntaxError(report, span, message, help);
}
