// Compares the `#! …` marks of a case with a JSON report.
import { normalize } from "node:path";
import type { Mark } from "./case_file.ts";

interface Located {
  readonly file: string;
  readonly line: number;
  readonly column: number;
}

interface Problem extends Located {
  readonly severity: string;
  readonly code?: string;
  readonly rule?: string;
  readonly trace?: readonly Located[];
}

interface Op extends Located {
  readonly op: string;
  readonly verdict: string;
  readonly reasons: readonly { readonly kind: string }[];
  readonly children?: readonly Op[];
}

export interface Report {
  readonly diagnostics?: readonly Problem[];
  readonly findings?: readonly Problem[];
  readonly runs?: readonly { readonly ops: readonly Op[] }[];
}

function isOn(mark: Mark, item: Located): boolean {
  return item.line === mark.line && normalize(item.file) === normalize(mark.file);
}

/** A finding in a script also counts for the `.perch` line that its trace passes through. */
function isAt(mark: Mark, item: Located & Pick<Problem, "trace">): boolean {
  const isRunFrom = mark.file.endsWith(".perch") && !item.file.endsWith(".perch");
  return isOn(mark, item) || (isRunFrom && (item.trace ?? []).some((step) => isOn(mark, step)));
}

function flatten(ops: readonly Op[]): Op[] {
  return ops.flatMap((op) => [op, ...flatten(op.children ?? [])]);
}

function verdictHolds(mark: Mark, ops: readonly Op[]): boolean {
  const [verdict, kind] = mark.words;
  const onLine = ops.filter((op) => isAt(mark, op));
  const visits = onLine.filter((op) => op.column === onLine[0]?.column && op.op === onLine[0].op);
  if (visits.length === 0) return verdict === "SKIPPED" && ops.length > 0;
  return visits.every((op) => op.verdict === verdict && (!kind || op.reasons.some((reason) => reason.kind === kind)));
}

export function markFaults({ diagnostics = [], findings = [], runs = [] }: Report, marks: readonly Mark[]): string[] {
  const ops = flatten(runs.flatMap((run) => run.ops));
  function holds(mark: Mark): boolean {
    const [kind, detail = ""] = mark.words;
    if (kind === "any") return true;
    if (kind === "finding")
      return findings.some((one) => isAt(mark, one) && detail.split("|").includes(one.rule ?? ""));
    if (kind !== "error" && kind !== "warning") return verdictHolds(mark, ops);
    return diagnostics.some((one) => isAt(mark, one) && one.severity === kind && one.code === detail);
  }
  const grave = [...diagnostics, ...findings].filter(({ severity }) => severity === "error" || severity === "high");
  const unmarked = grave.filter((problem) => !marks.some((mark) => isAt(mark, problem)));
  return [
    ...marks
      .filter((mark) => !holds(mark))
      .map(({ file, line, words }) => `${file}:${line}: expected ${words.join(" ")}`),
    ...unmarked.map(({ file, line, code, rule }) => `${file}:${line}: unexpected ${code ?? rule}`),
  ];
}
