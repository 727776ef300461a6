import { memoisedWeakly } from "./memoised.ts";

/** One loaded `.perch` file or shell script. */
export interface SourceFile {
  /** Absolute, or `-` for standard input. */
  readonly path: string;
  /** The text without its BOM and with `\n` line ends. Spans index into this. */
  readonly text: string;
  /** The text as it was saved, if that differs. A shell reads this one. */
  readonly saved?: string;
}

/** A stretch of a file, as offsets into its text. */
export interface Span {
  readonly file: SourceFile;
  readonly start: number;
  readonly end: number;
}

/** A place as people count it: both from 1. */
export interface Position {
  readonly line: number;
  readonly column: number;
}

/** The offset at which each line begins. */
export const lineStarts = memoisedWeakly(({ text }: SourceFile): readonly number[] => {
  const starts = [0];
  for (let at = text.indexOf("\n"); at >= 0; at = text.indexOf("\n", at + 1)) starts.push(at + 1);
  return starts;
});

/** Where a span begins. */
export function positionOf({ file, start }: Pick<Span, "file" | "start">): Position {
  const starts = lineStarts(file);
  let low = 0;
  let high = starts.length - 1;
  while (low < high) {
    const middle = (low + high + 1) >> 1;
    if ((starts[middle] ?? 0) <= start) low = middle;
    else high = middle - 1;
  }
  return { line: low + 1, column: start - (starts[low] ?? 0) + 1 };
}

/** The text of a line, without its line end. */
export function lineText(file: SourceFile, line: number): string {
  const starts = lineStarts(file);
  return file.text.slice(starts[line - 1] ?? file.text.length, (starts[line] ?? file.text.length + 1) - 1);
}

/** The source that a span covers. */
export function spanText(span: Span): string {
  return span.file.text.slice(span.start, span.end);
}
