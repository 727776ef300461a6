// Follows `import` lines. Each file is read once for each sub-project, however many ways lead to it.
import { dirname, isAbsolute, join } from "node:path";
import { PerchError } from "../error.ts";
import type { Folder, Placeholder } from "../ir.ts";
import type { SourceFile, Span } from "../source.ts";
import { readSource } from "./decode.ts";
import { type Document, readDocument } from "./document.ts";
import { expectForm, formOf, misformed } from "./forms.ts";
import { postorder } from "./graph.ts";
import { type Line, lineSpan, spanOf } from "./lines.ts";
import { IMPORT_FACTS, type SourceReader } from "./reader.ts";
import { mention, refuse, type Report, syntaxError } from "./report.ts";
import type { Token } from "./token.ts";
import { DASHED_NAME, expectName, writtenText } from "./words.ts";

/** A loaded file. */
export interface Unit extends Document {
  /** Its well-formed top-level lines, by keyword. Assignments are under `=`. */
  readonly declarations: ReadonlyMap<string, readonly Line[]>;
  readonly links: readonly Link[];
  readonly project: Folder | undefined;
}

/** An `import` line. */
interface Link {
  readonly line: Line;
  readonly span: Span;
  readonly path: Token;
  readonly alias: string | undefined;
  /** Its `dir`. */
  readonly directory: string | undefined;
  readonly variables: Placeholder[];
  /** Absent if the import failed. */
  target: Unit | undefined;
}

interface Loading {
  readonly reader: SourceReader;
  readonly report: Report;
  /** By sub-project, and then by canonical path. */
  readonly units: Map<Folder | undefined, Map<string, Unit>>;
  /** By absolute path. */
  readonly projects: Map<string, Folder>;
}

const PERCH_FILE = /\.perch$/i;

export function declared(unit: Unit, keyword: string): readonly Line[] {
  return unit.declarations.get(keyword) ?? [];
}

export function importsOf(unit: Unit): Unit[] {
  return unit.links.flatMap((link) => link.target ?? []);
}

/** The invoked file and all that it imports. Importers come before what they import, and earlier imports first. */
export function readUnits(path: string, reader: SourceReader, report: Report): [Unit, ...Unit[]] {
  const root = readUnit(readSource(path, reader, report), undefined, report);
  if (root.links.length === 0) return [root];
  const own = new Map([[path === "-" ? path : reader.canonical(path), root]]);
  const loading: Loading = { reader, report, units: new Map([[undefined, own]]), projects: new Map() };
  postorder(
    [root],
    (unit) => unit.links,
    (link, from) => (link.target = follow(link, projectOf(link, from, loading), loading)),
    (link) => {
      link.target = undefined;
      const message = `${mention(writtenText(link.path))} leads back to this file: imports may not form a cycle`;
      refuse(report, { code: "import", message, span: link.span, help: "move what they share into a third file" });
    },
  );
  const order = postorder(
    [root],
    (unit) => unit.links.toReversed(),
    (link) => link.target,
  );
  return [root, ...order.toReversed().slice(1)];
}

function readUnit(file: SourceFile, project: Folder | undefined, report: Report): Unit {
  const document = readDocument(file, "file", report);
  const declarations = new Map<string, Line[]>();
  for (const line of document.top) {
    const keyword = line.shape.kind === "assignment" ? "=" : expectForm(line, "file", report);
    // The block under a faulty opening line is still read, for its own faults.
    const key = keyword ?? (line.body?.length ? line.shape.keyword : undefined);
    if (key === undefined) continue;
    const lines = declarations.get(key);
    if (lines) lines.push(line);
    else declarations.set(key, [line]);
  }
  const links = (declarations.get("import") ?? []).flatMap((line) => {
    const found = pathAndAlias(line, "file", report);
    const directory = found && directoryOf(line, report);
    return found ? [{ line, span: lineSpan(line), ...found, directory, variables: [], target: undefined }] : [];
  });
  return { ...document, declarations, links, project };
}

/** The `dir DIR` after an alias. */
function directoryOf(line: Line, report: Report): string | undefined {
  const [keyword, directory] = line.shape.words.slice(4);
  const form = formOf(line, "file");
  if (!keyword || !form) return undefined;
  if (keyword.bare !== "dir" || !directory) return misformed(line, form, report);
  if (directory.text) return directory.text;
  const help = "spell the folder out, relative to this file";
  return syntaxError(report, spanOf(line, directory), "a sub-project's `dir` is empty or holds a placeholder", help);
}

function projectOf({ line: { file }, directory }: Link, from: Unit, { projects }: Loading): Folder | undefined {
  if (directory === undefined) return from.project;
  const key = isAbsolute(directory) ? join(directory, ".") : join(dirname(file.path), directory, ".");
  const project = projects.get(key) ?? { file, path: directory };
  projects.set(key, project);
  return project;
}

/** `KEYWORD PATH [as ALIAS]` */
export function pathAndAlias(
  line: Line,
  context: "file" | "bundle",
  report: Report,
): { path: Token; alias: string | undefined } | undefined {
  const [, path, as, alias] = line.shape.words;
  const form = formOf(line, context);
  if (!path || (as && !(as.bare === "as" && alias))) return form && misformed(line, form, report);
  return { path, alias: expectName(line, alias, DASHED_NAME, report)?.text };
}

function follow(link: Link, project: Folder | undefined, { reader, report, units: all }: Loading): Unit | undefined {
  const units = all.get(project) ?? new Map<string, Unit>();
  all.set(project, units);
  try {
    const path = reader.canonical(fillPath(link, reader));
    reader.admit?.(path);
    // Other files are refused unread, so that no message can quote them. A `.env` file, for one, would parse.
    if (!PERCH_FILE.test(path) && !units.has(path)) throw new Error("only a file named *.perch can be imported");
    const unit = units.get(path) ?? readUnit(readSource(path, reader, report), project, report);
    units.set(path, unit);
    return unit;
  } catch (error) {
    if (!(error instanceof Error)) throw error;
    const refusal = error instanceof PerchError ? error : undefined;
    refuse(report, {
      code: "import",
      message: `cannot import ${mention(writtenText(link.path))}: ${error.message}${refusal ? ` (${refusal.kind})` : ""}`,
      span: spanOf(link.line, link.path),
      ...(refusal?.help !== undefined && { help: refusal.help }),
    });
    return undefined;
  }
}

function fillPath({ line, path, variables }: Link, reader: SourceReader): string {
  const directory = dirname(line.file.path);
  const pieces = path.parts.map((part) => {
    if (typeof part === "string") return part;
    const { name } = part;
    if (name === "file_dir" || name === "script_dir") return directory;
    const isFact = IMPORT_FACTS.includes(name);
    if (!isFact) variables.push({ name, span: spanOf(line, part) });
    const value = isFact ? reader.fact(name) : reader.variable(name);
    if (value === undefined) throw new Error(`the host variable ${mention(name)} is not set`);
    return value;
  });
  const filled = pieces.join("");
  return isAbsolute(filled) ? join(filled) : join(directory, filled);
}
