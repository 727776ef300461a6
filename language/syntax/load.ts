// From files to a program: read and match blocks, follow imports, collect every name, then lower the bodies.
import { copyWith } from "../copy_with.ts";
import type { Diagnostic } from "../diagnostic.ts";
import type { Block, Command, Loaded, Program } from "../ir.ts";
import type { SourceFile } from "../source.ts";
import { sourceFile } from "./decode.ts";
import type { Definition } from "./definitions.ts";
import { checkDependencyCycles } from "./dependency_cycles.ts";
import { readDocument, readIgnores } from "./document.ts";
import { checkEndlessCalls } from "./endless_calls.ts";
import { lowerEntryPoints } from "./entry_points.ts";
import { surveyExpansion } from "./expansion.ts";
import { fileScopes } from "./file_scopes.ts";
import { type Globals, lowerGlobals } from "./globals.ts";
import { lowerBundle, lowerHooks } from "./hooks.ts";
import { importGraph } from "./import_graph.ts";
import { declared, readUnits, type Unit } from "./imports.ts";
import { findLostReads } from "./lost_values.ts";
import { lowerBlocks, lowerManifest } from "./manifest.ts";
import { defineModule, type Module, resolveNames } from "./names.ts";
import { memoryReader, type SourceReader } from "./reader.ts";
import { complain, mention, newReport, type Report } from "./report.ts";
import { binsByName, byAlias, type Scope } from "./scope.ts";
import { lowerBlock } from "./statements.ts";
import { writtenText } from "./words.ts";

const NO_BINS: Scope["bins"] = new Map();

/**
 * Loads the file at `path`, which is absolute or `-`, with its imports. Faults in the text come back as diagnostics;
 * only the reader's refusal of that first file is thrown.
 */
export function loadProgram(path: string, reader: SourceReader): Loaded {
  const report = newReport();
  const units = readUnits(path, reader, report);
  const [root, ...imported] = units;
  const main = defineModule(root, report);
  const modules = [main, ...imported.map((unit) => defineModule(unit, report))] as const;
  const names = resolveNames(modules, report);
  const graph = importGraph(units);
  // Entries are filled from the bindings, and decide in turn what the programs in bindings are called.
  let constants: Globals | undefined;
  const globalsOf = (unit: Unit) => (constants ??= lowerGlobals(graph, newReport(), () => NO_BINS)).seenFrom(unit);
  const around = { root, globalsOf, reader, report };
  const manifest = lowerManifest(units, around);
  const bundle = lowerBundle(units, report);

  const declaredBins = binsByName(manifest?.bin ?? []);
  const bundled = byAlias(bundle);
  const binsOf = ({ file }: Unit): Scope["bins"] => (manifest?.holds.has(file) ? declaredBins : NO_BINS);
  const scopeOf = (module: Module, bins = binsOf(module.unit)): Scope => {
    const commandNames = () => [...module.commands.keys(), ...names.commands.keys()];
    return { report, bins, bundled, commandNames, callee: names.calleesOf(module, (name) => bins.has(name)) };
  };
  const topLevel = lowerGlobals(graph, report, binsOf);
  const globals = topLevel.seenFrom(root);
  for (const module of modules) {
    const scope = scopeOf(module);
    for (const definition of module.definitions) {
      const { node, requires: blocks = [] } = definition;
      const own = lowerBlocks([{ unit: module.unit, blocks }], around);
      if (own && node.kind !== "template") node.manifest = own;
      finish(definition, own ? scopeOf(module, new Map([...declaredBins, ...binsByName(own.bin)])) : scope);
    }
  }
  const owners = modules.flatMap((module) => module.definitions.map(({ node }) => node));
  surveyExpansion(owners, report);
  const commands = owners.filter((owner) => owner.kind !== "template");
  checkEndlessCalls(commands, report);
  checkDependencyCycles(commands, report);

  const program = {
    root: root.file,
    files: units.map((unit) => unit.file),
    name: heading(root, "name"),
    about: heading(root, "about"),
    version: heading(root, "version"),
    commands: names.commands,
    allCommands: modules.flatMap((module) => liveCommands(module, main.catch)),
    catch: main.catch,
    ...lowerEntryPoints(root, names.commands, report),
    templates: names.templates,
    globals,
    allGlobals: topLevel.all,
    computed: topLevel.all.filter(({ computation }) => computation),
    scopes: fileScopes(graph, topLevel, manifest, report),
    manifest,
    hooks: lowerHooks(units, scopeOf(main)),
    bundle,
    lostReads: findLostReads(owners, globals, report),
    ignores: units.flatMap(readIgnores),
    imports: units.flatMap(({ links }) =>
      links.map(({ span, target, variables }) => ({ span, file: target?.file, variables })),
    ),
  };
  return { program, ...inOrder(report, program.files) };
}

export interface SourceOptions {
  /** Where the text is taken to lie. */
  readonly path?: string;
  /** What it can import, by absolute path. */
  readonly files?: Readonly<Record<string, string>>;
  /** The host variables and facts that imports' paths can use. */
  readonly variables?: Readonly<Record<string, string>>;
}

/**
 * Loads a program from text, touching no file.
 *
 * @example loadSource('command hi\n do\n print "hi"\n end\nend').program.commands.has("hi")
 */
export function loadSource(
  text: string,
  { path = "/project/commands.perch", files, variables }: SourceOptions = {},
): Loaded {
  return loadProgram(path, memoryReader({ ...files, [path]: text }, variables));
}

/** Whether what could be read of a file can still be analysed, as an editor wants. It must never be run or rated. */
export function canAnalyse({ fatal }: Loaded): boolean {
  return fatal.every(({ code }) => code !== "recursion" && code !== "limit");
}

export interface LoadedStatements extends Loaded {
  readonly body: Block;
  /** A block or a quote is still open, or the last line is continued: more lines may mend it. */
  readonly incomplete: boolean;
}

/** Lowers statements as if a body of the invoked file held them. Run them against the program that comes back. */
export function loadStatements(text: string, base: Program, path = "<input>"): LoadedStatements {
  const report = newReport();
  const file = sourceFile(path, text.replaceAll("\0", "\uFFFD"));
  const { lines, top } = readDocument(file, "body", report);
  const held = base.manifest?.holds.has(base.root) ? base.manifest : undefined;
  const body = lowerBlock(top, {
    report,
    bins: binsByName(held?.bin ?? []),
    bundled: byAlias(base.bundle),
    showsValues: true,
    callee: (name) => base.commands.get(name) ?? base.templates.get(name),
  });
  surveyExpansion([{ kind: "statements", span: { file, start: 0, end: 0 }, body }], report);
  const manifest = held ? { ...held, holds: new Set([...held.holds, file]) } : base.manifest;
  const program = { ...base, files: [...base.files, file], manifest };
  const continued = lines.at(-1)?.shape.comment === undefined && file.text.trimEnd().endsWith("\\");
  const incomplete = continued || lines.some((line) => line.shape.unclosed || (line.body && !line.end));
  return { program, body, incomplete, ...inOrder(report, program.files) };
}

function finish(definition: Definition, scope: Scope): void {
  const { node, name, onSignal } = definition;
  definition.finish(copyWith(scope, { self: node.kind === "command" ? name : undefined }));
  if (!onSignal || node.kind !== "command") return;
  const handler = scope.callee(onSignal.text);
  if (handler?.kind === "command") [node.onSignal, node.onSignalSpan] = [handler, onSignal.span];
  else {
    const message = `\`on_signal\` names ${mention(onSignal.text)}, which is no command of this file`;
    complain(scope.report, { code: "unknown-op", message, span: onSignal.span });
  }
}

/** A file's commands, without those that a later one replaces, and without an imported `catch`. */
function liveCommands({ definitions, commands }: Module, catcher: Command | undefined): Command[] {
  const isLive = (definition: Definition): definition is Definition<Command> => {
    const { node, name } = definition;
    return node.kind === "test" || node === catcher || (node.kind === "command" && commands.get(name)?.node === node);
  };
  return definitions.filter(isLive).map(({ node }) => node);
}

function heading(unit: Unit, keyword: string): string {
  return writtenText(declared(unit, keyword).at(-1)?.shape.words[1]);
}

function inOrder({ diagnostics, fatal }: Report, files: readonly SourceFile[]): Report {
  const rank = new Map(files.map((file, index) => [file, index]));
  const byPlace = ({ span: one }: Diagnostic, { span: other }: Diagnostic) =>
    (rank.get(one.file) ?? 0) - (rank.get(other.file) ?? 0) || one.start - other.start;
  return { diagnostics: diagnostics.sort(byPlace), fatal: fatal.sort(byPlace) };
}
