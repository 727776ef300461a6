// The file that is imported, and the way to those that it includes.
import { LoadError } from "../../frame/mod.ts";

export interface SourceText {
  /** From the directory of the imported file, with `/` between names. */
  readonly path: string;
  readonly text: string;
}

export interface Project {
  readonly main: SourceText;
  /** A file's text. Nothing, if it is no file or cannot be read. */
  read(path: string): SourceText | undefined;
  exists(path: string): boolean;
}

export function syntaxFault(file: SourceText, offset: number, message: string, help?: string): LoadError {
  const at = Math.min(offset, file.text.trimEnd().length);
  const span = { file, start: at, end: at };
  return new LoadError([{ severity: "error", code: "syntax", message, span, ...(help !== undefined && { help }) }]);
}

/** How deep values, blocks and includes may nest. Real files stay far below, and the stack holds far more. */
export const DEEPEST_NESTING = 100;

export function tooDeep(file: SourceText, offset: number): LoadError {
  return syntaxFault(file, offset, `this nests deeper than the limit of ${DEEPEST_NESTING} levels`);
}
