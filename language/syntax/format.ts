// The one layout. Only blanks change: every word and comment keeps its spelling.
import type { Diagnostic } from "../diagnostic.ts";
import type { Loaded } from "../ir.ts";
import type { SourceFile } from "../source.ts";
import { type PlacedLine, placeLines } from "./layout.ts";
import { INDENT_WIDTH } from "./lines.ts";
import type { Range, Token } from "./token.ts";

/** What keeps the invoked file from being formatted. A fault in an import, or a missing one, does not. */
export function formatObstacles({ program, fatal }: Loaded): Diagnostic[] {
  return fatal.filter(({ code, span }) => span.file === program.root && (code === "syntax" || code === "limit"));
}

/** The formatted text of a file that has no obstacles, with the BOM and line ends of its `original` text. */
export function formatSource(file: SourceFile, original = file.text): string {
  const rows: string[] = [];
  let previous: PlacedLine | undefined;
  for (const placed of placeLines(file)) {
    const row = formatLine(placed);
    if (row === "") continue;
    if (previous && isParted(previous, placed)) rows.push("");
    rows.push(indentation(placed.depth) + row);
    previous = placed;
  }
  const text = rows.join("\n") + (rows.length === 0 || rows.at(-1)?.endsWith("\n") ? "" : "\n");
  const windows = original[original.indexOf("\n") - 1] === "\r";
  return (original.startsWith("\uFEFF") ? "\uFEFF" : "") + (windows ? text.replaceAll("\n", "\r\n") : text);
}

function indentation(depth: number): string {
  return " ".repeat(depth * INDENT_WIDTH);
}

/** One blank line stays where the author left any, except at a block's edges; top-level blocks always get one. */
function isParted(above: PlacedLine, below: PlacedLine): boolean {
  if (below.role === "end" || above.role === "arm" || above.line.body) return false;
  if (above.role === "end" && above.depth === 0) return true;
  if (below.depth === 0 && below.line.body && above.role !== "comment") return true;
  const between = below.line.file.text.slice(above.line.at + above.line.shape.length, below.line.at);
  return between.indexOf("\n") !== between.lastIndexOf("\n");
}

function formatLine(placed: PlacedLine): string {
  const { file, at, shape } = placed.line;
  const source = ({ start, end }: Range) => file.text.slice(at + start, at + end);
  // What follows a backslash, an escaped blank or a carriage return decides what it means.
  if (shape.tokens.some((token) => /[\\ \r]/.test(file.text[at + token.end - 1] ?? ""))) {
    return source({ start: shape.words[0]?.start ?? 0, end: shape.length });
  }
  let row = "";
  let last: Token | undefined;
  for (const token of spacesOperator(placed) ? shape.tokens : shape.words) {
    // A continuation straight after an operator belongs to the word, until a blank is put before it.
    const text = last ? source(token).replace(/^(?:\\[ \t]*\n)+/, "") : source(token);
    const continued = last && source({ start: last.end, end: token.end - text.length }).includes("\n");
    if (last) row += continued ? ` \\\n${indentation(placed.depth + 1)}` : " ";
    row += text;
    last = token;
  }
  return shape.comment ? `${row}${last ? "  " : ""}${source(shape.comment).trimEnd()}` : row;
}

/** Whether blanks can go around the line's `=` or comparison without making it something else. */
function spacesOperator({ line, context }: PlacedLine): boolean {
  const { kind, words, tokens, operator } = line.shape;
  const value = tokens[operator + 1];
  if (operator < 0 || context === "pipe" || value?.lead.startsWith("#")) return false;
  // In `if not>3`, `not` is a name.
  if (tokens[operator - 1]?.bare === "not" && kind === "conditional") return false;
  if (kind === "conditional") return line.shape.keyword === "if" || line.shape.keyword === "else";
  // `local stage=dev` may call a command of that name, and `expr ?=x` a program.
  if (context !== "file" && (tokens[operator]?.bare === "?=" || (operator > 1 && tokens[0]?.bare === "local")))
    return false;
  // `LEVEL=debug make` sets a variable for one program.
  return context === "file" || words.length === 1 || words[0]?.end !== value?.end;
}
