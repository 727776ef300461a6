// Reports get attached and logged, so they quote a copy of the source in which secrets are blanked out.
import type { ScanReport } from "../../analyzer/mod.ts";
import { isSecretName, type Program, type SourceFile, type Span, spanText, type Word } from "../../language/mod.ts";

/** Moves a span into the copy, where every character keeps its place. */
export type Redactor = (span: Span) => Span;

const URL_PASSWORD = /:\/\/[^\s/:@]*:([^\s/@]+)@/dg;

/** The inside of a word that spells out text, as opposed to naming a binding or a variable. */
function literalSpans({ kind, span }: Word): Span[] {
  if (kind === "placeholder" || /^["'`]\$\{[^}]*\}["'`]$/.test(spanText(span))) return [];
  const quotes = /^(["'`]).*\1$/s.test(spanText(span)) ? 1 : 0;
  return [{ ...span, start: span.start + quotes, end: span.end - quotes }];
}

/** The values of top-level bindings, argument defaults and `env` modifiers whose names say that they are secret. */
function namedSecrets({ globals, allCommands }: Program): Span[] {
  const bindings = new Set([...globals.values()].filter(({ name }) => isSecretName(name.text)));
  for (const { uses } of bindings) for (const used of uses.values()) bindings.add(used);
  const settings = allCommands.flatMap(({ args, env }) => [
    ...args.flatMap((arg) => (isSecretName(arg.name) ? (arg.default ?? []) : [])),
    ...env.flatMap(({ name, value }) => (isSecretName(name.text) ? value : [])),
  ]);
  const values = [...bindings].flatMap(({ value }) => (value.kind === "op" ? value.args : value));
  return [...values, ...settings].flatMap(literalSpans);
}

function urlPasswords(file: SourceFile): Span[] {
  return [...file.text.matchAll(URL_PASSWORD)].flatMap((found) => {
    const [start, end] = found.indices?.[1] ?? [0, 0];
    return found[1]?.includes("$") ? [] : [{ file, start, end }];
  });
}

function blankOut(secrets: readonly Span[]): Redactor {
  const copies = new Map<SourceFile, SourceFile>();
  for (const file of new Set(secrets.map((span) => span.file))) {
    const units = file.text.split("");
    for (const { start, end } of secrets.filter((span) => span.file === file)) {
      for (let at = start; at < end; at += 1) if (units[at] !== "\n") units[at] = "*";
    }
    copies.set(file, { path: file.path, text: units.join("") });
  }
  return (span) => ({ ...span, file: copies.get(span.file) ?? span.file });
}

/** What spans lines is a key's body. Short words stay, or a key's header in a comment could blank out the code below. */
function secretWords(span: Span): Span[] {
  const text = spanText(span);
  if (!text.includes("\n")) return [span];
  const words = [...text.matchAll(/\S{16,}/g)];
  return words.map((word) => ({
    ...span,
    start: span.start + word.index,
    end: span.start + word.index + word[0].length,
  }));
}

function reportedSecrets(report: ScanReport | undefined): Span[] {
  const findings = report ? [...report.findings, ...report.ignored] : [];
  const secrets = findings.filter(({ rule }) => rule === "hardcoded-secret");
  return secrets.flatMap(({ span, scriptLine }) => secretWords(scriptLine ?? span));
}

/** For a review. It hides only what is reported as a secret, so that a name alone cannot hide a value from a reader. */
export function createRedactor(report: ScanReport): Redactor {
  return blankOut(reportedSecrets(report));
}

/** For a server. It also hides whatever is named like a secret, and passwords in URLs. */
export function createStrictRedactor(program: Program, report: ScanReport | undefined): Redactor {
  return blankOut([...reportedSecrets(report), ...namedSecrets(program), ...program.files.flatMap(urlPasswords)]);
}

export function redactedLines(file: SourceFile, redact: Redactor): string[] {
  return redact({ file, start: 0, end: 0 }).file.text.replace(/\n$/, "").split("\n");
}
