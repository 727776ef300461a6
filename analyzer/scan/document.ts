// The report as JSON data. Scripts depend on these keys.
import { createHash } from "node:crypto";
import { positionOf, show, type SourceFile, type Span } from "../../language/mod.ts";
import type { Declared } from "./declared.ts";
import { wordsOf } from "./fact_places.ts";
import type { Finding } from "./findings.ts";
import type { Inferred } from "./inferred.ts";
import type { Rating } from "./rating.ts";
import { createSecretHider } from "./reported_secrets.ts";
import type { Occurrence, Severity } from "./rules/mod.ts";
import type { ScanReport } from "./scan.ts";

export interface Placed {
  readonly file: string;
  readonly line: number;
  readonly column: number;
}

export interface PlaceDocument extends Placed {
  readonly message: string;
  readonly command: string;
  readonly called_from?: Placed | undefined;
  readonly fingerprint: string;
}

export interface FindingDocument extends Placed {
  readonly rule: string;
  readonly severity: Severity;
  readonly message: string;
  readonly fix: string;
  readonly trace: readonly (Placed & { readonly note: string })[];
  readonly fingerprint: string;
  readonly places: readonly PlaceDocument[];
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
export function fingerprintOf({ rule, severity, subject, statement }: Occurrence): string {
  const words = severity === "low" ? "" : wordsOf(statement);
  return createHash("sha256")
    .update(JSON.stringify([rule, subject, words]))
    .digest("hex")
    .slice(0, 32);
}

/** The program and arguments at a place, or else the source there. It may hold a secret. */
export function commandAt({ command, span }: Occurrence, display = show): string {
  return command === undefined ? wordsOf(span) : display(command);
}

export function toDocument(report: ScanReport, showPath: (file: SourceFile) => string): ScanDocument {
  const placed = (span: Span): Placed => ({ file: showPath(span.file), ...positionOf(span) });
  const hide = createSecretHider(report);
  const describePlace = (place: Occurrence): PlaceDocument => ({
    ...placed(place.span),
    message: place.message,
    command: hide(commandAt(place)),
    called_from: place.calledFrom && placed(place.calledFrom),
    fingerprint: fingerprintOf(place),
  });
  const describe = (finding: Finding): FindingDocument => ({
    rule: finding.rule,
    severity: finding.severity,
    message: finding.message,
    fix: finding.fix,
    ...placed(finding.span),
    trace: finding.trace.map(({ span, note }) => ({ ...placed(span), note })),
    fingerprint: fingerprintOf(finding),
    places: finding.places.map(describePlace),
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
