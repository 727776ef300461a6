// The report as JSON data. Scripts depend on these keys.
import { createHash } from "node:crypto";
import { positionOf, type SourceFile, type Span, spanText } from "../../language/mod.ts";
import type { Declared } from "./declared.ts";
import type { Inferred } from "./inferred.ts";
import type { Rating } from "./rating.ts";
import type { Finding, Severity } from "./rules/mod.ts";
import type { ScanReport } from "./scan.ts";

export interface Placed {
  readonly file: string;
  readonly line: number;
  readonly column: number;
}

export interface FindingDocument extends Placed {
  readonly rule: string;
  readonly severity: Severity;
  readonly message: string;
  readonly fix: string;
  readonly trace: readonly (Placed & { readonly note: string })[];
  readonly fingerprint: string;
}

export interface ScanDocument extends Rating {
  readonly schema: 1;
  readonly file: string;
  readonly risk_reasons: readonly string[];
  readonly declared: Declared;
  readonly inferred: Inferred;
  readonly findings: readonly FindingDocument[];
  readonly ignored: readonly FindingDocument[];
  readonly gaps: readonly (Placed & { readonly note: string })[];
  readonly commands: Readonly<Record<string, Rating & { readonly inferred: Inferred }>>;
  readonly recommended: readonly string[];
}

/**
 * It stays the same when the statement moves or is indented anew, and changes when its words do: `sudo id` must not
 * vouch for another `sudo`. A low finding is about the manifest, so the statement that it points at does not count.
 */
export function fingerprintOf({ rule, severity, subject, span }: Finding): string {
  const words = severity === "low" ? "" : spanText(span).replace(/(?:\\\n|\s)+/g, " ");
  return createHash("sha256")
    .update(JSON.stringify([rule, subject, words]))
    .digest("hex")
    .slice(0, 32);
}

export function toDocument(report: ScanReport, showPath: (file: SourceFile) => string): ScanDocument {
  const placed = (span: Span): Placed => ({ file: showPath(span.file), ...positionOf(span) });
  const describe = (finding: Finding): FindingDocument => ({
    rule: finding.rule,
    severity: finding.severity,
    message: finding.message,
    fix: finding.fix,
    ...placed(finding.span),
    trace: finding.trace.map(({ span, note }) => ({ ...placed(span), note })),
    fingerprint: fingerprintOf(finding),
  });
  return {
    schema: 1,
    file: showPath(report.program.root),
    risk: report.risk,
    risk_reasons: report.reasons,
    declared: report.declared,
    inferred: report.inferred,
    score: report.score,
    findings: report.findings.map(describe),
    ignored: report.ignored.map(describe),
    gaps: report.gaps.map(({ span, text }) => ({ ...placed(span), note: text })),
    commands: Object.fromEntries(
      report.commands.map((each) => [each.name, { risk: each.risk, score: each.score, inferred: each.inferred() }]),
    ),
    recommended: report.recommended,
  };
}
