import { existsSync, realpathSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import type { Location, Position, Range } from "vscode-languageserver";
import type { TextDocument } from "vscode-languageserver-textdocument";
import { check, type CheckDiagnostic, checkWithGaps, gapWarnings } from "../../analyzer/mod.ts";
import {
  canAnalyse,
  lineStarts,
  lineText,
  type Loaded,
  loadScriptOrProgram,
  once,
  type PlacedLine,
  placeLines,
  type PolicyFlags,
  positionOf,
  type SourceFile,
  type SourceReader,
  type Span,
} from "../../language/mod.ts";
import { diskReader } from "../frame/mod.ts";
import { type Mention, mentionsOf, ownersOf } from "./mentions.ts";

/** One version of an open document, loaded. The costly parts are worked out when first asked for. */
export interface View {
  readonly document: TextDocument;
  readonly loaded: Loaded;
  /** Loads the document as if it had this text. */
  readonly reload: (text: string) => Loaded;
  /** Whether the editor holds that file with a byte order mark, which it counts and the loaded text lacks. */
  readonly hasBom: (file: SourceFile) => boolean;
  readonly lines: () => readonly PlacedLine[];
  /** The mentions in the document and all its imports. */
  readonly mentions: () => readonly Mention[];
  /** What `--check` reports. */
  readonly checked: () => readonly CheckDiagnostic[];
}

/** A document that was never saved, or is no file of this machine, is taken to lie in the working directory. */
function pathOf({ uri }: TextDocument): string {
  try {
    return fileURLToPath(uri);
  } catch {
    return resolve(encodeURIComponent(uri));
  }
}

function realPath(path: string): string {
  return existsSync(path) ? realpathSync(path) : path;
}

/** Reads what the editor has open from there, saved or not, and the rest from disk. */
function overlayReader(disk: SourceReader, texts: ReadonlyMap<string, string>): SourceReader {
  const textAt = (path: string) => texts.get(realPath(path));
  return {
    ...disk,
    canonical: (path) => (textAt(path) === undefined ? disk.canonical(path) : realPath(path)),
    size: (path) => textAt(path)?.length ?? disk.size(path),
    read(path) {
      const text = textAt(path);
      return text === undefined ? disk.read(path) : Buffer.from(text);
    },
  };
}

/** Whether a span lies in a command or template that has no syntax error. In a file that loads, every span counts. */
export function intactIn({ program, fatal }: Loaded): (span: Span) => boolean {
  const holds = (outer: Span, { file, start }: Span) =>
    outer.file === file && outer.start <= start && start <= outer.end;
  const extents = fatal.length === 0 ? undefined : ownersOf(program).map(({ extent }) => extent);
  const intact = extents?.filter((extent) => !fatal.some(({ span }) => holds(extent, span)));
  return (span) => intact?.some((extent) => holds(extent, span)) ?? true;
}

/** `--check` stops at syntax errors. An editor goes on with the intact commands, but a lost line may be a name's only use. */
function checkIntact(loaded: Loaded): CheckDiagnostic[] {
  if (loaded.fatal.length === 0 || !canAnalyse(loaded)) {
    const checked = checkWithGaps(loaded);
    return [...checked.diagnostics, ...gapWarnings(checked)];
  }
  const isIntact = intactIn(loaded);
  const further = check({ program: loaded.program, diagnostics: [], fatal: [] });
  return [...check(loaded), ...further.filter(({ code, span }) => !code.startsWith("unused-") && isIntact(span))];
}

export function createView(document: TextDocument, open: readonly TextDocument[], policy: PolicyFlags): View {
  const path = pathOf(document);
  const disk = diskReader({ path, cwd: dirname(path) }, policy);
  const texts = new Map(open.map((each) => [realPath(pathOf(each)), each.getText()]));
  const reload = (text: string) =>
    loadScriptOrProgram(path, overlayReader(disk, new Map(texts).set(realPath(path), text)));
  const loaded = reload(document.getText());
  return {
    document,
    loaded,
    reload,
    hasBom: (file) => texts.get(file.path)?.startsWith("\ufeff") ?? false,
    lines: once(() => placeLines(loaded.program.root)),
    mentions: once(() => mentionsOf(loaded.program)),
    checked: once(() => checkIntact(loaded)),
  };
}

export function positionAt(view: View, file: SourceFile, offset: number): Position {
  const { line, column } = positionOf({ file, start: offset });
  return { line: line - 1, character: column - 1 + (line === 1 && view.hasBom(file) ? 1 : 0) };
}

export function rangeOf(view: View, { file, start, end }: Span): Range {
  return { start: positionAt(view, file, start), end: positionAt(view, file, end) };
}

export function locationOf(view: View, span: Span): Location {
  const { document, loaded } = view;
  return {
    uri: span.file === loaded.program.root ? document.uri : pathToFileURL(span.file.path).href,
    range: rangeOf(view, span),
  };
}

/** A position as an offset into the loaded text, which has no carriage returns and no byte order mark. */
export function offsetOf(view: View, { line, character }: Position): number {
  const { root } = view.loaded.program;
  const column = line === 0 && view.hasBom(root) ? Math.max(0, character - 1) : character;
  return (lineStarts(root)[line] ?? root.text.length) + Math.min(column, lineText(root, line + 1).length);
}

/** Whether a span of the view's own file holds the offset, or ends just before it. */
export function covers(view: View, span: Span, offset: number): boolean {
  return span.file === view.loaded.program.root && span.start <= offset && offset <= span.end;
}

export function mentionAt(view: View, position: Position): Mention | undefined {
  const offset = offsetOf(view, position);
  return view.mentions().findLast(({ span }) => covers(view, span, offset));
}
