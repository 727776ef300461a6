// What the top level gives to the lines of each file: bindings, env files, folders for the PATH, and a directory.
import type { EnvFile, FileScope, Manifest } from "../ir.ts";
import type { SourceFile } from "../source.ts";
import { expandedText } from "./bare_text.ts";
import { formOf, misformed } from "./forms.ts";
import type { Globals } from "./globals.ts";
import type { ImportGraph } from "./import_graph.ts";
import { declared, type Unit } from "./imports.ts";
import { type Line, lineSpan } from "./lines.ts";
import type { Report } from "./report.ts";

/** `env_file PATH [optional]` */
export function lowerEnvFile(line: Line, report: Report): EnvFile[] {
  const [, path, optional] = line.shape.words;
  const form = formOf(line, "file");
  if (path && (!optional || optional.bare === "optional"))
    return [{ span: lineSpan(line), path: expandedText(line, path), optional: optional !== undefined }];
  if (form) misformed(line, form, report, "each file has a line of its own");
  return [];
}

interface Parts {
  globalsOf(unit: Unit): FileScope["globals"];
  envFilesOf(unit: Unit): FileScope["envFiles"];
  pathsOf(unit: Unit): FileScope["paths"];
}

/** The parts are worked out on first use, since a run looks at few of a large project's files. */
class LazyScope implements FileScope {
  readonly project: FileScope["project"];
  readonly #unit: Unit;
  readonly #parts: Parts;
  #globals: FileScope["globals"] | undefined;

  constructor(unit: Unit, parts: Parts) {
    this.project = unit.project;
    this.#unit = unit;
    this.#parts = parts;
  }

  get globals() {
    return (this.#globals ??= this.#parts.globalsOf(this.#unit));
  }
  get envFiles() {
    return this.#parts.envFilesOf(this.#unit);
  }
  get paths() {
    return this.#parts.pathsOf(this.#unit);
  }
}

export function fileScopes(
  graph: ImportGraph,
  globals: Globals,
  manifest: Manifest | undefined,
  report: Report,
): Map<SourceFile, FileScope> {
  const written = new Map(
    graph.units.map((unit) => [unit, declared(unit, "env_file").flatMap((line) => lowerEnvFile(line, report))]),
  );
  const hasEnvFiles = [...written.values()].some(({ length }) => length > 0);
  const envFilesOf = graph.perNamespace((unit) =>
    hasEnvFiles
      ? graph
          .aroundOf(unit)
          .toReversed()
          .flatMap((each) => written.get(each) ?? [])
      : [],
  );
  const projects = new Map(graph.units.map(({ file, project }) => [file, project]));
  const pathsOf = graph.perNamespace((unit) => {
    if (!manifest?.path.length) return [];
    const nearestFirst = new Set([...graph.importersOf(unit), unit].map(({ project }) => project).toReversed());
    return [...nearestFirst].flatMap((project) =>
      manifest.path.filter(({ span }) => projects.get(span.file) === project),
    );
  });
  const parts: Parts = { globalsOf: (unit) => globals.seenFrom(unit), envFilesOf, pathsOf };
  return new Map(graph.units.map((unit) => [unit.file, new LazyScope(unit, parts)]));
}
