// The scan's rules. Most judge one fact at a time; a few judge the source text or the manifest as a whole.
import type { Program, Span } from "../../../language/mod.ts";
import type { Analysis, Fact } from "../../facts.ts";
import type { Finding, Hit, Rule } from "./rule.ts";

export type { Finding, Rule, Severity, TraceStep } from "./rule.ts";

/** Worst first. */
export const RULES: readonly Rule[] = [];

export function findRule(id: string): Rule | undefined {
  return RULES.find((rule) => rule.id === id);
}

function finding({ id, severity, fix }: Rule, hit: Hit, span: Span): Finding {
  const trace = [...(hit.from ?? []), { span, note: hit.message }];
  return { rule: id, severity, message: hit.message, fix: hit.fix ?? fix, span, trace, subject: hit.subject };
}

/** The findings of one fact. Several facts may give the same one: equal rule, span and subject. */
export function judgeFact(fact: Fact, program: Program): Finding[] {
  const findings: Finding[] = [];
  for (const rule of RULES) {
    const hit = rule.judgeFact?.(fact, program);
    if (hit) findings.push(finding(rule, hit, fact.span));
  }
  return findings;
}

/** The findings that belong to the source text or the manifest. */
export function judgeFile(analysis: Analysis): Finding[] {
  return RULES.flatMap((rule) => [...(rule.judgeFile?.(analysis) ?? [])].map((hit) => finding(rule, hit, hit.span)));
}
