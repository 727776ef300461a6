import type { Ignore } from "../ir.ts";
import { type SourceFile, spanText } from "../source.ts";
import { checkIndentation } from "./indentation.ts";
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

/** The `# perch-ignore CODE…` comments. A reason may follow the codes, after `--`, `:` or a bracket. */
export function readIgnores({ file, lines }: Document): Ignore[] {
  if (!file.text.includes("perch-ignore")) return [];
  return lines.flatMap((line) => {
    const span = line.shape.comment && spanOf(line, line.shape.comment);
    const listed = span && /^#\s*perch-ignore(?![\w-]):?([\w\s,-]*)/.exec(spanText(span))?.[1];
    if (!span || listed === undefined) return [];
    const [codes = ""] = listed.split(/\s-/, 1);
    return [{ span, codes: codes.match(/[\w-]+/g) ?? [] }];
  });
}
