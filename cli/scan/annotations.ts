// The scan for code-review tools: SARIF and GitHub annotations.
import { type Finding, fingerprintOf, RULES } from "../../analyzer/mod.ts";
import { type Annotation, annotateDiagnostic, locationOf, renderGithub, renderSarif } from "../formats/mod.ts";
import { VERSION } from "../frame/mod.ts";
import { displayPath } from "../output/mod.ts";
import { isRated, isUnrated, type Rated, type Scanned } from "./scan_file.ts";

const LEVELS = { high: "error", med: "warning", low: "note" } as const;
/** The middle of the ranges that code scanning calls high, medium and low. */
const SECURITY_SEVERITIES = { high: 8, med: 5.5, low: 2 } as const;

function annotate(finding: Finding, { changes }: Rated): Annotation {
  return {
    rule: finding.rule,
    level: LEVELS[finding.severity],
    message: finding.message,
    help: finding.fix,
    location: locationOf(finding.span, displayPath),
    trace: finding.trace.map(({ span, note }) => ({ location: locationOf(span, displayPath), text: note })),
    subject: fingerprintOf(finding),
    baseline: changes && (changes.newFindings.has(finding) ? "new" : "unchanged"),
  };
}

/** A finding in an import that several files share is given once. */
function findingAnnotations(files: readonly Scanned[]): Annotation[] {
  const distinct = new Map<string, Annotation>();
  for (const file of files.filter(isRated)) {
    for (const finding of file.report.findings) {
      const annotation = annotate(finding, file);
      const key = JSON.stringify([annotation.subject, annotation.location]);
      if (!distinct.has(key) || annotation.baseline === "new") distinct.set(key, annotation);
    }
  }
  return [...distinct.values()];
}

function loadErrors(files: readonly Scanned[]): Annotation[] {
  return files.filter(isUnrated).flatMap(({ fatal }) => fatal.map((each) => annotateDiagnostic(each, displayPath)));
}

export function renderScanSarif(files: readonly Scanned[]): string {
  const rules = RULES.map(({ id, summary, explanation, fix, severity }) => ({
    id,
    summary,
    explanation,
    help: fix,
    level: LEVELS[severity],
    securitySeverity: SECURITY_SEVERITIES[severity],
  }));
  const ratings = files.filter(isRated).map(({ file, report: { risk, score } }) => ({ file, risk, score }));
  return renderSarif({
    version: VERSION,
    rules,
    annotations: findingAnnotations(files),
    problems: loadErrors(files),
    properties: { ratings },
  });
}

/** With a baseline, only what is new is annotated. */
export function renderScanGithub(files: readonly Scanned[]): string {
  const findings = findingAnnotations(files).filter(({ baseline }) => baseline !== "unchanged");
  return renderGithub([...loadErrors(files), ...findings]);
}
