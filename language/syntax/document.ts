import type { Ignore } from "../ir.ts";
import { type SourceFile, spanText } from "../source.ts";
import { checkIndentation } from "./indentation.ts";
import { ignoredCodes } from "./ignore_comments.ts";
import { type Line, readLines, spanOf } from "./lines.ts";
import { outline } from "./outline.ts";
import type { Report } from "./report.ts";

/** One file's syntax, before any name has a meaning. */
export interface Document {
  readonly file: SourceFile;
  /** Every statement and comment, in order. */
  readonly lines: readonly Line[];
  /** The statements of the outermost level, each with the block that it opens. */
  readonly top: readonly Line[];
}

export function readDocument(file: SourceFile, outermost: "file" | "body", report: Report): Document {
  const faults = report.fatal.length;
  const lines = readLines(file, report);
  const top = outline(lines, outermost, report);
  if (report.fatal.length === faults) checkIndentation(top, report);
  return { file, lines, top };
}

export function readIgnores({ file, lines }: Document): Ignore[] {
  if (!file.text.includes("perch-ignore")) return [];
  return lines.flatMap((line) => {
    const span = line.shape.comment && spanOf(line, line.shape.comment);
    const codes = span && ignoredCodes(spanText(span));
    return span && codes ? [{ span, codes }] : [];
  });
}
