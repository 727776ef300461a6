// The scan as a pull-request comment or a job summary.
import { type Changes, type Finding, type ScanReport, reportedSecrets } from "../../analyzer/mod.ts";
import { lineText, positionOf, type Span, blankOut } from "../../language/mod.ts";
import { markdownBlock, markdownCode, markdownProse, markdownTable } from "../formats/mod.ts";
import { placeText } from "../output/mod.ts";
import { isRated, type Rated, type Scanned, type Unrated, worstFirst } from "./scan_file.ts";
import * as view from "./view.ts";

const codeList = (names: readonly string[]): string => names.map(markdownCode).join(", ") || "none";
const bullets = (items: readonly string[]): string => items.map((item) => `- ${item}`).join("\n");
const placed = (span: Span, text: string): string => `${markdownCode(placeText(span))}: ${markdownProse(text)}`;

function section(title: string, ...parts: readonly string[]): string[] {
  return parts.some(Boolean) ? [`### ${title}`, ...parts.filter(Boolean)] : [];
}

function table(head: readonly string[], rows: readonly (readonly string[])[]): string {
  return rows.length > 0 ? markdownTable(head, rows) : "";
}

function since(changes: Changes): string[] {
  const rows = view
    .changeRows(changes)
    .map((row) => `${row.added ? "**New**" : "Gone:"} ${row.kind}: ${codeList(row.names)}`);
  const fixed = changes.fixedFindings.map(
    ({ rule, message }) => `Fixed ${markdownCode(rule)}: ${markdownProse(message)}`,
  );
  return section(
    "Since the baseline",
    `It ${changes.before ? "" : "is "}${view.describeChanges(changes)}.`,
    bullets([...rows, ...fixed]),
  );
}

function reach(report: ScanReport): string {
  const rows = view.reachRows(report).map(({ kind, reached, declared }) => {
    const names = reached.map(({ name, undeclared }) => markdownCode(name) + (undeclared ? " (**undeclared**)" : ""));
    return [kind, names.join(", ") || "none", report.declared.declared ? codeList(declared) : "no `requires` block"];
  });
  return table(["", "Can reach", "Declares"], rows);
}

function describeFinding(finding: Finding, isNew: boolean, redact: (span: Span) => Span): string[] {
  const { severity, rule, message, fix, span, trace } = finding;
  const steps = trace.length > 1 ? trace.map((step, index) => `${index + 1}. ${placed(step.span, step.note)}`) : [];
  return [
    `#### ${isNew ? "New " : ""}${severity}: ${markdownCode(rule)}`,
    placed(span, message),
    markdownBlock(lineText(redact(span).file, positionOf(span).line).trim()),
    steps.join("\n"),
    `Fix: ${markdownProse(fix)}`,
  ];
}

function describeRated(rated: Rated): string[] {
  const { file, report, changes } = rated;
  const redact = blankOut(reportedSecrets(report));
  const findings = report.findings.flatMap((each) => describeFinding(each, !!changes?.newFindings.has(each), redact));
  const commands = view
    .worstCommands(report)
    .map((each) => [`${markdownCode(each.name)} ${view.commandTag(each)}`.trim(), each.risk, String(each.score)]);
  const flags =
    report.recommended.length > 0
      ? [markdownBlock(view.hardenedLine(rated), "sh"), view.FLAGS_CAVEAT]
      : [view.NO_FLAGS];
  return [
    `## ${markdownCode(file)}: ${report.risk} (score ${report.score} of 100)`,
    view.meaningOf(report) + (report.powers.length > 0 ? ` It ${report.powers.join(", ")}.` : ""),
    ...(changes ? since(changes) : []),
    ...section("Reach", reach(report)),
    ...section("Findings", ...findings),
    ...section("Silenced by perch-ignore", bullets(report.ignored.map(({ span, message }) => placed(span, message)))),
    ...section("Not followed", bullets(report.gaps.map(({ span, text }) => placed(span, text)))),
    ...section("Commands", table(["Command", "Risk", "Score"], commands)),
    ...(report.program.script ? [] : section("Hardened command line", ...flags)),
  ];
}

function describeUnrated({ file, fatal }: Unrated): string[] {
  return [`## ${markdownCode(file)}: does not load`, bullets(fatal.map(({ span, message }) => placed(span, message)))];
}

function summaryRow(file: Scanned): string[] {
  if (!isRated(file)) return [markdownCode(file.file), "does not load", "", ""];
  const { risk, score, findings } = file.report;
  return [markdownCode(file.file), risk, String(score), view.tally(findings)];
}

export function renderMarkdown(files: readonly Scanned[]): string {
  const ordered = worstFirst(files);
  const summary = [`${view.tallyFiles(files)}.`, table(["File", "Risk", "Score", "Findings"], ordered.map(summaryRow))];
  const reports = ordered.flatMap((file) => (isRated(file) ? describeRated(file) : describeUnrated(file)));
  return `${["# perch scan", ...(files.length > 1 ? summary : []), ...reports].join("\n\n")}\n`;
}
