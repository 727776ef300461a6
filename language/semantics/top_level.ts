// What a line sees of the top level, and which computed values must be there before it runs.
import { PerchError } from "../error.ts";
import type { Command, EnvFile, FileScope, Global, Manifest, Program, Statement, Template, Word } from "../ir.ts";
import type { SourceFile, Span } from "../source.ts";
import { isWord, namesIn, namesWithin, type Part, partsOf } from "../syntax/walk.ts";
import { bindArguments, bindPositionals } from "./arguments.ts";

const NOTHING_DECLARED: FileScope = { globals: new Map(), envFiles: [], paths: [], project: undefined };

/** Text that is no file of the program, such as a line of the REPL, stands in the invoked file. */
export function fileScope({ scopes, root }: Program, file: SourceFile): FileScope {
  return scopes.get(file) ?? scopes.get(root) ?? NOTHING_DECLARED;
}

/** The top-level bindings that some file's bodies see, and so not those that an importer overrides. */
export function liveGlobals({ scopes }: Program): Global[] {
  const distinct = new Set([...scopes.values()].map(({ globals }) => globals));
  return [...new Set([...distinct].flatMap((view) => [...view.values()]))];
}

export function topLevelEnvFiles({ scopes }: Program): EnvFile[] {
  return [...new Set([...scopes.values()].flatMap(({ envFiles }) => envFiles))];
}

const views = new WeakMap<Global, ReadonlyMap<string, Global>>();

/** The names on a computed value's own line mean what they do in any top-level value. Its programs get the rest. */
function viewOf(global: Global, others: ReadonlyMap<string, Global>): ReadonlyMap<string, Global> {
  let view = views.get(global);
  if (!view) {
    const named = new Set(namesWithin(global.value));
    views.set(global, (view = new Map([...[...others].filter(([name]) => !named.has(name)), ...global.uses])));
  }
  return view;
}

/** The top-level bindings that the text at this place sees. */
export function globalsAt(program: Program, { file, start }: Span): ReadonlyMap<string, Global> {
  const { globals } = fileScope(program, file);
  if (program.computed.length === 0) return globals;
  const own = program.computed.find(({ span }) => span.file === file && span.start <= start && start < span.end);
  return own ? viewOf(own, globals) : globals;
}

/** The program with these values in place of its top-level bindings of the same names, as `--set` gives them. */
export function withValues(program: Program, values: Readonly<Record<string, string>> | undefined): Program {
  return values ? { ...program, given: new Map(Object.entries(values)) } : program;
}

/** Later arms and clauses, and the message of an `assert`, may never be reached, and so come to their names themselves. */
function firstParts(node: Statement | Exclude<Part, Word>): readonly (Part | undefined)[] {
  return node.kind === "if" || node.kind === "chain" || node.kind === "assert" ? [] : partsOf(node);
}

const needed = new WeakMap<Statement | Part, readonly Global[]>();

/** The computed values whose names this statement, condition or word is sure to look up as it starts. */
export function computedIn(program: Program, node: Statement | Part | undefined): readonly Global[] {
  if (!node || program.computed.length === 0) return [];
  let found = needed.get(node);
  if (!found) {
    const names = isWord(node) ? namesIn(node) : node.kind === "lookup" ? [node.name] : [];
    const own = names.flatMap((name) => globalsAt(program, node.span).get(name) ?? []);
    const inner = isWord(node) ? [] : firstParts(node).flatMap((part) => computedIn(program, part));
    needed.set(node, (found = [...new Set([...own.filter(({ computation }) => computation), ...inner])]));
  }
  return found;
}

/** The defaults that a call with these words fills in; without words, all that a call may. */
export function defaultsFor(callee: Command | Template, words?: readonly string[]): Word[] {
  if (!words) return callee.args.flatMap((arg) => arg.default ?? []);
  try {
    const given =
      callee.kind === "template"
        ? bindPositionals(callee, words)
        : bindArguments(callee, callee.proxyArgs || callee.kind === "catch" ? [] : words);
    return given.flatMap((each) => (each.kind === "default" ? each.word : []));
  } catch (error) {
    // The call itself reports words that do not fit.
    if (error instanceof PerchError) return [];
    throw error;
  }
}

/** The words of a manifest that are filled as a command starts. */
export function entryWords(manifest: Manifest | undefined): Word[] {
  return manifest ? [...manifest.host, ...manifest.read, ...manifest.write].map(({ value }) => value) : [];
}

/** The words that are filled after a command's dependencies have run, and before its body does. */
export function modifierWords({ env, dir, envFiles = [], manifest }: Command): Word[] {
  return [
    ...env.map(({ value }) => value),
    ...(dir ? [dir] : []),
    ...envFiles.map(({ path }) => path),
    ...entryWords(manifest),
  ];
}

export function notWorkedOut(): PerchError {
  return new PerchError("unresolved_var", "it is computed, and cannot be worked out here", {
    help: "use a value that needs no program and no op with effects",
  });
}
