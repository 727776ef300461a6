// No text of the analysis holds a NUL. It is kept as a line end, which separates names as well. Such text is doubted,
// and its mark records which of its line ends stand for NULs.
import { concat, mapLiterals, type Origin, Pattern, show, type Span, type Text } from "../../language/mod.ts";
import { DOUBTED } from "./trust_marks.ts";

export const nulsAsLineEnds = (text: string): string => text.replaceAll("\0", "\n");

/** Printed text, in the form in which the analysis keeps it. */
export function withoutNuls(text: Text, span: Span): Text {
  if (!show(text).includes("\0")) return text;
  const mark: Origin = { source: "program", name: DOUBTED, span, withNuls: show(text) };
  return concat(new Pattern([], [mark]), mapLiterals(text, nulsAsLineEnds));
}

export const isNulMark = ({ withNuls }: Origin): boolean => withNuls !== undefined;

/** The marks for what a filter prints of the text. Unless it `isCopy`, that need not have NULs in the same places. */
export function marksAfterFilter(text: Text, isCopy: boolean): readonly Origin[] {
  if (typeof text === "string") return [];
  return isCopy ? text.marks : text.marks.map((mark) => (isNulMark(mark) ? { ...mark, withNuls: "" } : mark));
}

/** `shown` with each of the parts in its place. They come in this order, and must fit in one way only. */
function withParts(shown: string, parts: readonly string[]): string | undefined {
  const kept = parts.map(nulsAsLineEnds);
  let end = shown.length;
  const latest = kept.toReversed().map((part) => (end = shown.slice(0, Math.max(end, 0)).lastIndexOf(part)));
  let restored = "";
  for (const [at, part] of parts.entries()) {
    const start = shown.indexOf(kept[at] ?? "", restored.length);
    if (part === "" || start < 0 || start !== latest.pop()) return undefined;
    restored += shown.slice(restored.length, start) + part;
  }
  return restored + shown.slice(restored.length);
}

export interface Restored {
  readonly text: Text;
  /** Nothing about it is in doubt any more. */
  readonly isExact: boolean;
  /** If it is not known which line ends are NULs, `text` takes them all, and this takes none. */
  readonly otherwise?: Text | undefined;
}

/** The text with its NULs put back. */
export function restoreNuls(text: Text): Restored {
  if (typeof text === "string") return { text, isExact: true };
  const parts = text.marks.filter(isNulMark).map(({ withNuls = "" }) => withNuls);
  const restored = withParts(show(text), parts);
  const breaks = restored?.match(/[\0\n]/g) ?? [];
  let at = 0;
  return {
    text: mapLiterals(text, (literal) => literal.replaceAll("\n", () => breaks[at++] ?? "\0")),
    isExact: restored !== undefined && parts.length === text.marks.length,
    otherwise: restored === undefined ? text : undefined,
  };
}
