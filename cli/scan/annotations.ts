// The scan for code-review tools: SARIF and GitHub annotations.
import { type Finding, fingerprintOf, RULES } from "../../analyzer/mod.ts";
import type { Span } from "../../language/mod.ts";
import {
  type Annotation,
  annotateDiagnostic,
  locationOf,
  renderGithub,
  renderSarif,
  repositoryPath,
} from "../formats/mod.ts";
import { VERSION } from "../frame/mod.ts";
import { isRated, isUnrated, type Rated, type Scanned } from "./scan_file.ts";
import { describePlaces, flowOf, lineOfPlace, placesToShow } from "./view.ts";

const LEVELS = { high: "error", med: "warning", low: "note" } as const;
/** The middle of the ranges that code scanning calls high, medium and low. */
const SECURITY_SEVERITIES = { high: 8, med: 5.5, low: 2 } as const;

function annotate(finding: Finding, { report, changes }: Rated): Annotation {
  const [first, ...others] = placesToShow(finding, changes);
  const located = (span: Span, text: string) => ({ location: locationOf(span, repositoryPath), text });
  const places = describePlaces([first, ...others], report);
  return {
    rule: first.rule,
    level: LEVELS[first.severity],
    message: first.message,
    help: first.fix,
    location: locationOf(lineOfPlace(first), repositoryPath),
    trace: flowOf(first).map(({ span, note }) => located(span, note)),
    related: (places.length > 1 ? places : []).flatMap(({ name, spans }) => spans.map((span) => located(span, name))),
    subject: fingerprintOf(first),
    baseline: changes && (changes.newFindings.has(finding) ? "new" : "unchanged"),
  };
}

function scriptsOf(files: readonly Scanned[]) {
  return files
    .filter(isRated)
    .flatMap(({ report }) => report.scripts.map((script) => ({ ...script, file: repositoryPath(script.file) })));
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
  return files.filter(isUnrated).flatMap(({ fatal }) => fatal.map((each) => annotateDiagnostic(each, repositoryPath)));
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
    properties: { ratings, scripts: scriptsOf(files) },
  });
}

/** With a baseline, only what is new is annotated. */
export function renderScanGithub(files: readonly Scanned[]): string {
  const findings = findingAnnotations(files).filter(({ baseline }) => baseline !== "unchanged");
  const unfollowed = scriptsOf(files).flatMap(({ file, lines, followed, unfollowed: stretches }): Annotation[] => {
    const [first] = stretches;
    if (!first) return [];
    const rest = stretches.map(({ from, to, reason }) => `${from}-${to} (${reason})`).join(", ");
    const location = { file, line: first.from, column: 1, endLine: first.to, endColumn: 1 };
    return [
      {
        rule: "not-followed",
        level: "note",
        message: `${followed} of ${lines} lines followed, but not ${rest}`,
        location,
      },
    ];
  });
  return renderGithub([...loadErrors(files), ...findings, ...unfollowed]);
}
