import type { Diagnostic } from "../diagnostic.ts";
import { nearNames } from "../ops/mod.ts";
import type { Span } from "../source.ts";

/** What loading has found wrong so far. */
export interface Report {
  readonly diagnostics: Diagnostic[];
  readonly fatal: Diagnostic[];
}

export type Fault = Omit<Diagnostic, "severity">;

export function newReport(): Report {
  return { diagnostics: [], fatal: [] };
}

/** An error that stops the load. */
export function refuse(report: Report, fault: Fault): void {
  const diagnostic: Diagnostic = { severity: "error", ...fault };
  report.diagnostics.push(diagnostic);
  report.fatal.push(diagnostic);
}

/** An error that `--check` reports, in a file that still runs. */
export function complain(report: Report, fault: Fault): void {
  report.diagnostics.push({ severity: "error", ...fault });
}

/** Gives `undefined`, so that a function with nothing to return can return this. */
export function syntaxError(report: Report, span: Span, message: string, help?: string): undefined {
  refuse(report, { code: "syntax", message, span, ...(help !== undefined && { help }) });
}

export function definedTwice(what: string, span: Span, earlier: Span): Fault {
  return {
    code: "duplicate-name",
    message: `${what} is defined twice`,
    span,
    help: "rename or remove one of them",
    notes: [{ span: earlier, text: "also defined here" }],
  };
}

/** A word for a message, cut short if it is long. */
export function mention(text: string): string {
  return `\`${text.length > 60 ? `${text.slice(0, 57)}...` : text}\``;
}

export function didYouMean(word: string | undefined, candidates: Iterable<string>): string | undefined {
  const [near] = word === undefined ? [] : nearNames(word, [...candidates]);
  return near === undefined ? undefined : `did you mean \`${near}\`?`;
}
