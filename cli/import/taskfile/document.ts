// A Taskfile's YAML, with the files that it includes.
import { posix } from "node:path";
import { isMap, isScalar, type Pair, parseDocument, visit } from "yaml";
import { type Project, type SourceText, syntaxFault } from "../model/source.ts";

export type Fields = ReadonlyMap<string, unknown>;

export function fieldsOf(node: unknown): Fields {
  return node instanceof Map ? new Map([...node].map(([key, value]) => [String(key), value])) : new Map();
}

/** A list, or a single item as one. */
export function itemsOf(node: unknown): readonly unknown[] {
  return Array.isArray(node) ? node : node === undefined || node === "" ? [] : [node];
}

export function textOf(node: unknown): string | undefined {
  return typeof node === "string" ? node : undefined;
}

export const textsOf = (node: unknown): string[] => itemsOf(node).flatMap((item) => textOf(item) ?? []);
export const isOn = (node: unknown): boolean => /^true$/i.test(textOf(node) ?? "");

/** Task reads an unquoted variable by its type, so that `1.20` is `1.2` and `null` is no value. */
function retype(_: unknown, { key, value }: Pair): void {
  if (!isScalar(key) || (key.value !== "vars" && key.value !== "env") || !isMap(value)) return;
  for (const { value: scalar } of value.items) {
    if (!isScalar(scalar) || scalar.type !== "PLAIN") continue;
    const written = String(scalar.value);
    if (/^(?:~|null|)$/i.test(written)) scalar.value = null;
    else if (/^(?:true|false)$/i.test(written)) scalar.value = written.toLowerCase();
    else if (/^0[0-7]{1,15}$/.test(written)) scalar.value = String(Number.parseInt(written, 8));
    else if (/^-?\d{1,6}\.\d{1,4}$/.test(written)) scalar.value = String(Number(written));
  }
}

/** Any other scalar stays text. */
function parse(source: SourceText): Fields {
  const document = parseDocument(source.text, {
    schema: "failsafe",
    merge: true,
    prettyErrors: false,
    uniqueKeys: false,
  });
  const [error] = document.errors;
  if (error) throw syntaxFault(source, error.pos[0], `this is not valid YAML: ${error.message}`);
  visit(document, { Pair: retype });
  try {
    return fieldsOf(document.toJS({ mapAsMap: true }));
  } catch (fault) {
    throw syntaxFault(source, 0, `this is not valid YAML: ${fault instanceof Error ? fault.message : String(fault)}`);
  }
}

export interface Document {
  readonly path: string;
  readonly fields: Fields;
  /** What comes before the names of its tasks, and the other spellings of that. */
  readonly prefix: string;
  readonly otherPrefixes: readonly string[];
  /** Where its tasks run, from the imported file's directory. */
  readonly directory: string;
  /** The entry that includes it. */
  readonly inclusion: Fields;
  readonly parent: Document | undefined;
}

const FILE_NAMES = [
  "Taskfile.yml",
  "taskfile.yml",
  "Taskfile.yaml",
  "taskfile.yaml",
  "Taskfile.dist.yml",
  "Taskfile.dist.yaml",
];

function included(project: Project, parent: Document, name: string, node: unknown, notes: string[]): Document[] {
  const inclusion = typeof node === "string" ? new Map([["taskfile", node]]) : fieldsOf(node);
  const resolve = (path: string): string =>
    /^\{\{\s*\.ROOT_DIR\s*\}\}/.test(path)
      ? posix.join(".", path.replace(/^.*?\}\}/, ""))
      : posix.join(posix.dirname(parent.path), path.replace(/^\{\{\s*\.TASKFILE_DIR\s*\}\}/, ""));
  const written = textOf(inclusion.get("taskfile")) ?? "";
  const path = resolve(written);
  const source = [path, ...FILE_NAMES.map((file) => posix.join(path, file))].reduce<SourceText | undefined>(
    (found, candidate) => found ?? project.read(candidate),
    undefined,
  );
  if (!source && !isOn(inclusion.get("optional")))
    notes.push(`${written} was not found, so the tasks of ${name} are missing`);
  if (!source) return [];
  for (let above: Document | undefined = parent; above; above = above.parent) if (above.path === source.path) return [];
  const directory = textOf(inclusion.get("dir"));
  const prefixFor = (namespace: string): string => `${parent.prefix}${namespace}:`;
  return withIncluded(project, notes, {
    path: source.path,
    fields: parse(source),
    prefix: isOn(inclusion.get("flatten")) ? parent.prefix : prefixFor(name),
    otherPrefixes: textsOf(inclusion.get("aliases")).map(prefixFor),
    directory:
      directory === undefined
        ? typeof node === "string"
          ? parent.directory
          : posix.dirname(parent.path)
        : resolve(directory),
    inclusion,
    parent,
  });
}

function withIncluded(project: Project, notes: string[], document: Document): Document[] {
  const includes = [...fieldsOf(document.fields.get("includes"))];
  return [document, ...includes.flatMap(([name, node]) => included(project, document, name, node, notes))];
}

/** The imported file first. */
export function readDocuments(project: Project, notes: string[]): Document[] {
  const { main } = project;
  const root = {
    path: main.path,
    prefix: "",
    otherPrefixes: [],
    directory: ".",
    inclusion: new Map(),
    parent: undefined,
  };
  return withIncluded(project, notes, { ...root, fields: parse(main) });
}
