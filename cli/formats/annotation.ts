import { type Diagnostic, positionOf, type SourceFile, type Span } from "../../language/mod.ts";

/** A file's path as reports give it: relative to the working directory. */
export type ShowPath = (file: SourceFile) => string;

export interface Location {
  readonly file: string;
  readonly line: number;
  readonly column: number;
  readonly endLine: number;
  /** The column after the last character. */
  readonly endColumn: number;
}

export type Level = "error" | "warning" | "note";

export interface LocatedNote {
  readonly location: Location;
  readonly text: string;
}

/** A diagnostic or a finding, as code-review tools take it. */
export interface Annotation {
  readonly rule: string;
  readonly level: Level;
  readonly message: string;
  readonly help?: string;
  readonly location: Location;
  /** The steps from a source to `location`. */
  readonly trace?: readonly LocatedNote[];
  /** Other places that explain it. */
  readonly related?: readonly LocatedNote[];
  /** What it is about, in words that stay the same when lines move. By default, the message. */
  readonly subject?: string;
  /** Whether the baseline has it, if there is a baseline. */
  readonly baseline?: "new" | "unchanged";
}

export function locationOf(span: Span, showPath: ShowPath): Location {
  const end = positionOf({ file: span.file, start: Math.max(span.start, span.end) });
  return { file: showPath(span.file), ...positionOf(span), endLine: end.line, endColumn: end.column };
}

export function annotateDiagnostic(diagnostic: Diagnostic, showPath: ShowPath): Annotation {
  const { code, severity, message, help, span, notes = [] } = diagnostic;
  const related = notes.map((note) => ({ location: locationOf(note.span, showPath), text: note.text }));
  return { rule: code, level: severity, message, help, location: locationOf(span, showPath), related };
}
