// The secrets that a file spells out. Reports get attached and logged, so they quote a copy without them.
import { memoisedWeakly } from "../memoised.ts";
import type { Arg, Program, Statement, Word } from "../ir.ts";
import { type SourceFile, type Span, spanText } from "../source.ts";
import { isWord, walkStatements } from "../syntax/mod.ts";
import type { Range } from "./labelled.ts";
import { createMasker, type Masker, starOut } from "./masker.ts";
import { isSecretName } from "./names.ts";

/** Moves a span into the copy, where every character keeps its place. */
export type Redactor = (span: Span) => Span;

type Setting = readonly [name: string, word: Word];

/** The words that bindings, argument defaults and `env` modifiers with secret names are given. */
const secretSettings = memoisedWeakly(({ allGlobals, allCommands, templates }: Program): readonly Setting[] => {
  const settings: Setting[] = [];
  const add = (name: string, word: Word | undefined): unknown =>
    word && isSecretName(name) && settings.push([name, word]);
  const addDefault = (arg: Arg): unknown => add(arg.name, arg.default);
  const addAssigned = (statement: Statement): unknown =>
    statement.kind === "assign" && statement.value.kind === "word" && add(statement.name.text, statement.value.word);
  for (const { name, value } of allGlobals) if (isWord(value)) add(name.text, value);
  for (const callee of [...allCommands, ...templates.values()]) {
    callee.args.forEach(addDefault);
    if (callee.kind !== "template") for (const { name, value } of callee.env) add(name.text, value);
    walkStatements(callee.body, addAssigned);
  }
  return settings;
});

/** The words that secret-named top-level bindings are computed from. */
function ingredients({ allGlobals }: Program): Word[] {
  const bindings = new Set(allGlobals.filter(({ name }) => isSecretName(name.text)));
  for (const { uses } of bindings) for (const used of uses.values()) bindings.add(used);
  return [...bindings].flatMap(({ value }) =>
    isWord(value) ? value : value.kind === "op" && value.op.evaluate ? value.args : [],
  );
}

/** The inside of a word that spells out text, as opposed to naming a binding or a variable. */
function literalSpans({ kind, span }: Word): Span[] {
  if (kind === "placeholder" || /^["'`]\$\{[^}]*\}["'`]$/.test(spanText(span))) return [];
  const quotes = /^(["'`]).*\1$/s.test(spanText(span)) ? 1 : 0;
  return [{ ...span, start: span.start + quotes, end: span.end - quotes }];
}

/** Tells the masker of the secrets that the file spells out. */
export function learnWritten(masker: Masker, program: Program): void {
  for (const [name, word] of secretSettings(program)) if (word.kind === "literal") masker.learn(name, word.value);
}

/** Every place in a program's files that is named or labelled as a secret. */
export function secretSpans(program: Program): Span[] {
  const masker = createMasker();
  learnWritten(masker, program);
  return [
    ...[...secretSettings(program).map(([, word]) => word), ...ingredients(program)].flatMap(literalSpans),
    ...program.files.flatMap((file) => masker.find(file.text, "code").map(([start, end]) => ({ file, start, end }))),
  ];
}

export function blankOut(secrets: readonly Span[]): Redactor {
  const copies = new Map<SourceFile, SourceFile>();
  for (const file of new Set(secrets.map((span) => span.file))) {
    const ranges = secrets.filter((span) => span.file === file).map(({ start, end }): Range => [start, end]);
    copies.set(file, { path: file.path, text: starOut(file.text, ranges) });
  }
  return (span) => ({ ...span, file: copies.get(span.file) ?? span.file });
}

export function redactedLines(file: SourceFile, redact: Redactor): string[] {
  return redact({ file, start: 0, end: 0 }).file.text.replace(/\n$/, "").split("\n");
}
