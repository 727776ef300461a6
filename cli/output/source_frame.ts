import { type Diagnostic, lineText, type Note, positionOf, type SourceFile, type Span } from "../../language/mod.ts";
import type { Colors } from "./colors.ts";
import { escapeLines, escapeText, placeText } from "./escape.ts";

/** A message about a place. All of its text is escaped when it is rendered. */
export interface Frame {
  readonly severity: "error" | "warning" | "high" | "med" | "low";
  readonly code: string;
  readonly message: string;
  readonly span?: Span;
  /** Stands beside the carets. */
  readonly label?: string;
  readonly notes?: readonly Note[];
  readonly help?: string;
}

interface Mark extends Note {
  readonly primary: boolean;
  readonly line: number;
  readonly column: number;
}

const TONES = { error: "red", high: "red", warning: "yellow", med: "yellow", low: "cyan" } as const;
/** A longer line is cut to a window round its mark. */
const WINDOW = 160;
const WIDE = /[\u1100-\u115f\u2e80-\ua4cf\uac00-\ud7a3\uf900-\ufaff\ufe30-\ufe6f\uff00-\uff60\u{1f300}-\u{1faff}]/gu;

function shown(text: string): string {
  return escapeText(text).replaceAll("\t", "    ");
}

/** The columns that text takes in a terminal. */
function widthOf(text: string): number {
  return shown(text)
    .replace(WIDE, "..")
    .replace(/[\u0300-\u036f]/g, "").length;
}

/** The source line of a mark, and where its underline goes. */
function excerpt({ span, line, column }: Mark) {
  const text = lineText(span.file, line);
  const from = text.length > WINDOW ? Math.max(0, column - 1 - WINDOW / 2) : 0;
  const to = Math.min(text.length, from + WINDOW);
  const lead = (from > 0 ? "…" : "") + text.slice(from, column - 1);
  return {
    source: shown(lead + text.slice(column - 1, to)) + (to < text.length ? "…" : ""),
    indent: widthOf(lead),
    width: Math.max(1, widthOf(text.slice(column - 1, Math.min(to, column - 1 + span.end - span.start)))),
  };
}

function markedLines(marks: readonly Mark[], gutter: number, tone: (text: string) => string, colors: Colors): string[] {
  const margin = (label = "") => colors.blue(`${label.padStart(gutter)} |`);
  const lines = [margin()];
  let previous: { line: number; source: string } | undefined;
  for (const mark of marks.toSorted((a, b) => a.span.start - b.span.start)) {
    const { source, indent, width } = excerpt(mark);
    if (previous && mark.line > previous.line + 1) lines.push(colors.blue("..."));
    if (previous?.line !== mark.line || previous.source !== source)
      lines.push(`${margin(String(mark.line))} ${source}`.trimEnd());
    const underline = `${(mark.primary ? "^" : "-").repeat(width)} ${escapeText(mark.text)}`.trimEnd();
    lines.push(`${margin()} ${" ".repeat(indent)}${mark.primary ? tone(underline) : colors.blue(underline)}`);
    previous = { line: mark.line, source };
  }
  return lines;
}

/** The heading, the source with carets and notes, and the help. It ends with a line break. */
export function renderFrame(frame: Frame, colors: Colors): string {
  const tone = colors[TONES[frame.severity]];
  const primary = frame.span ? [{ span: frame.span, text: frame.label ?? "" }] : [];
  const marks = [...primary, ...(frame.notes ?? [])].map((note): Mark => ({
    primary: note === primary[0],
    ...note,
    ...positionOf(note.span),
  }));
  const gutter = Math.max(1, ...marks.map((mark) => String(mark.line).length));
  const pad = " ".repeat(gutter);
  // Further lines of a message are indented, so that none can pass for a heading.
  const hanging = (text: string) => escapeLines(text).replaceAll("\n", `\n${pad}   `);
  const lines = [`${colors.bold(tone(`${frame.severity}[${frame.code}]`))}: ${colors.bold(hanging(frame.message))}`];
  const files = new Set<SourceFile>();
  for (const { span } of marks) {
    if (files.has(span.file)) continue;
    lines.push(`${pad}${colors.blue(files.size === 0 ? "-->" : ":::")} ${placeText(span)}`);
    lines.push(
      ...markedLines(
        marks.filter((mark) => mark.span.file === span.file),
        gutter,
        tone,
        colors,
      ),
    );
    files.add(span.file);
  }
  if (frame.help) lines.push(`${pad} ${colors.blue("=")} ${colors.bold("help")}: ${hanging(frame.help)}`);
  return `${lines.join("\n")}\n`;
}

export function renderDiagnostic(diagnostic: Diagnostic, colors: Colors): string {
  return renderFrame(diagnostic, colors);
}
