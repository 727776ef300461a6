// The scan for code-review tools: SARIF and GitHub annotations.
import { type Finding, fingerprintOf, RULES, type ScanReport } from "../../analyzer/mod.ts";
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
import { isRated, type Rated, type Scanned } from "./scan_file.ts";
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

/** All that either format says of the files. */
function gather(files: Iterable<Scanned>) {
  const findings = new Map<string, Annotation>();
  const problems: Annotation[] = [];
  const ratings: ({ file: string } & Pick<ScanReport, "risk" | "score">)[] = [];
  const scripts: ({ file: string } & Omit<ScanReport["scripts"][number], "file">)[] = [];
  for (const scanned of files) {
    if (!isRated(scanned)) {
      for (const each of scanned.fatal) problems.push(annotateDiagnostic(each, repositoryPath));
      continue;
    }
    const { file, report } = scanned;
    ratings.push({ file, risk: report.risk, score: report.score });
    for (const script of report.scripts) scripts.push({ ...script, file: repositoryPath(script.file) });
    for (const finding of report.findings) {
      const annotation = annotate(finding, scanned);
      // A finding in an import that several files share is given once.
      const key = JSON.stringify([annotation.subject, annotation.location]);
      if (!findings.has(key) || annotation.baseline === "new") findings.set(key, annotation);
    }
  }
  return { annotations: [...findings.values()], problems, ratings, scripts };
}

export function renderScanSarif(files: Iterable<Scanned>): string {
  const rules = RULES.map(({ id, summary, explanation, fix, severity }) => ({
    id,
    summary,
    explanation,
    help: fix,
    level: LEVELS[severity],
    securitySeverity: SECURITY_SEVERITIES[severity],
  }));
  const { annotations, problems, ratings, scripts } = gather(files);
  return renderSarif({ version: VERSION, rules, annotations, problems, properties: { ratings, scripts } });
}

/** With a baseline, only what is new is annotated. */
export function renderScanGithub(files: Iterable<Scanned>): string {
  const { annotations, problems, scripts } = gather(files);
  const findings = annotations.filter(({ baseline }) => baseline !== "unchanged");
  const unfollowed = scripts.flatMap(({ file, lines, followed, unfollowed: stretches }): Annotation[] => {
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
  return renderGithub([...problems, ...findings, ...unfollowed]);
}
