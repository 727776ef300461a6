import { type Diagnostic, isIgnoredInScript, type Loaded, type Note } from "../../language/mod.ts";
import type { Settings } from "../settings.ts";
import { type Evidence, gatherEvidence } from "./evidence.ts";
import { applyIgnores, lineKey } from "./ignores.ts";
import type { CheckDiagnostic, Problem } from "./problem.ts";
import type { CheckRule } from "./rule.ts";
import { CHECK_RULES } from "./rules/mod.ts";
import { idleIgnores, unusedIgnore } from "./rules/unused_ignore.ts";

/** Where the file lies, and the scripts beside it. Nothing else of the host counts. */
export type CheckOptions = Pick<Settings, "scriptDirectory" | "hints" | "readScript" | "skipsCommands">;

export interface Checked {
  readonly diagnostics: readonly CheckDiagnostic[];
  /** Where the analysis gave up, so that a fault there or after it may have been missed. */
  readonly gaps: readonly Note[];
}

function diagnosticOf(
  rule: CheckRule,
  { severity = rule.severity, message, span, help = rule.help, notes, replacement }: Problem,
): CheckDiagnostic {
  return { severity, code: rule.code, message, span, help, ...(notes?.length && { notes }), replacement };
}

function analysisDiagnostics(evidence: Evidence): Diagnostic[] {
  const scripts = new Set(evidence.analysis.scripts.map(({ file }) => file));
  return CHECK_RULES.flatMap((rule) =>
    Array.from(rule.check?.(evidence) ?? [], (problem) => diagnosticOf(rule, problem)),
  ).filter(({ code, span }) => !scripts.has(span.file) || !isIgnoredInScript(code, span));
}

/**
 * Many activations may meet one fault. Of two diagnostics with one code on one line, an error wins over a warning, and
 * then the one with the shorter call path.
 */
function withoutRepeats(diagnostics: readonly Diagnostic[]): Diagnostic[] {
  const rank = ({ severity, notes = [] }: Diagnostic): number => (severity === "error" ? 0 : 100) + notes.length;
  const firsts = new Map<string, Diagnostic>();
  return diagnostics
    .toSorted((left, right) => rank(left) - rank(right))
    .filter((diagnostic) => {
      const { code, span, message, severity, notes } = diagnostic;
      const [line, exact] = [`${code} ${lineKey(span)}`, `${code} ${lineKey(span)} ${message}`];
      const first = firsts.get(line) ?? diagnostic;
      const isRepeat =
        firsts.has(exact) ||
        first.severity !== severity ||
        (first !== diagnostic && first.span.start === span.start && first.notes?.[0]?.span !== notes?.[0]?.span);
      firsts.set(line, first).set(exact, diagnostic);
      return !isRepeat;
    });
}

/**
 * Everything that is wrong with a loaded file, in source order. One that does not load gets only the loader's
 * diagnostics, since a line that could not be read would make others look wrong.
 */
export function checkWithGaps({ program, diagnostics, fatal }: Loaded, options: CheckOptions = {}): Checked {
  const evidence = fatal.length > 0 ? undefined : gatherEvidence(program, options);
  const all = evidence ? [...diagnostics, ...withoutRepeats(analysisDiagnostics(evidence))] : diagnostics;
  const { kept, idle } = applyIgnores(all, program.ignores, new Set(fatal));
  const stale =
    fatal.length > 0
      ? []
      : idleIgnores(idle, program, CHECK_RULES).map((problem) => diagnosticOf(unusedIgnore, problem));
  const order = new Map(program.files.map((file, index) => [file, index]));
  const fileOf = ({ span }: Diagnostic): number => order.get(span.file) ?? order.size;
  const withHelp = (diagnostic: Diagnostic): Diagnostic => ({
    ...diagnostic,
    help: diagnostic.help ?? CHECK_RULES.find(({ code }) => code === diagnostic.code)?.help,
  });
  const sorted = [...kept, ...stale]
    .map(withHelp)
    .sort((left, right) => fileOf(left) - fileOf(right) || left.span.start - right.span.start);
  return { diagnostics: sorted, gaps: evidence?.gaps ?? [] };
}

/** For a reader who sees diagnostics alone, as in an editor. */
export function gapWarnings({ gaps }: Pick<Checked, "gaps">): CheckDiagnostic[] {
  const help = "a fault here or after it may have been missed";
  return gaps.map(({ span, text }) => ({ severity: "warning", code: "gap", message: text, help, span }));
}

export function check(loaded: Loaded, options: CheckOptions = {}): CheckDiagnostic[] {
  return [...checkWithGaps(loaded, options).diagnostics];
}
