import { relative, sep } from "node:path";
import { positionOf, type SourceFile, type Span } from "../../language/mod.ts";

/** Controls but the tab, and whatever reorders or hides text: bidirectional marks, zero-width and tag characters. */
const UNSAFE =
  /[\0-\x08\x0a-\x1f\x7f-\x9f\xad\u061c\u180e\u200b\u200e\u200f\u2028-\u202e\u2060-\u2069\ufeff\ud800-\udfff\u{e0000}-\u{e007f}]/gu;

function spell(character: string): string {
  if (character === "\n") return "\\n";
  if (character === "\r") return "\\r";
  const code = character.codePointAt(0) ?? 0;
  const hex = code.toString(16);
  if (code > 0xffff) return `\\u{${hex}}`;
  return code > 0xff ? `\\u${hex.padStart(4, "0")}` : `\\x${hex.padStart(2, "0")}`;
}

/** Text from a file or a user as one line that cannot steer a terminal or hide anything. */
export function escapeText(text: string): string {
  return text.replace(UNSAFE, spell);
}

/** Like `escapeText`, but keeps line breaks. */
export function escapeLines(text: string): string {
  return text.split("\n").map(escapeText).join("\n");
}

/** `JSON.stringify`, with the same characters as `\u` escapes: the value is unchanged, and safe to look at. */
export function jsonText(value: unknown, indent?: number): string {
  const unit = (half: string) => `\\u${half.charCodeAt(0).toString(16).padStart(4, "0")}`;
  return JSON.stringify(value, undefined, indent).replace(UNSAFE, (found) =>
    found === "\n" ? found : found.split("").map(unit).join(""),
  );
}

const displayPaths = new WeakMap<SourceFile, string>();

/** A file's path as reports give it: relative to the working directory, and with `/` on every system. Not escaped. */
export function displayPath(file: SourceFile | string): string {
  if (typeof file === "string") return file === "-" ? file : relative(process.cwd(), file).replaceAll(sep, "/") || ".";
  let path = displayPaths.get(file);
  if (path === undefined) displayPaths.set(file, (path = displayPath(file.path)));
  return path;
}

/** A span's place, as the fields of a JSON report. */
export function locate(span: Span): { file: string; line: number; column: number } {
  return { file: displayPath(span.file), ...positionOf(span) };
}

/** `file:line:column`, escaped. */
export function placeText(span: Span): string {
  const { file, line, column } = locate(span);
  return `${escapeText(file)}:${line}:${column}`;
}
