// The scan as a pull-request comment or a job summary.
import { type Changes, type Finding, type ScanReport, reportedSecrets } from "../../analyzer/mod.ts";
import { lineText, positionOf, type Redactor, redactedLines, type Span, blankOut } from "../../language/mod.ts";
import { escapeMarkdown, markdownBlock, markdownCode, markdownProse, markdownTable } from "../formats/mod.ts";
import { counted, displayPath, placeText } from "../output/mod.ts";
import { answersOf, coverageOf, furtherReach, limitOfAnswers, lineLabels, type Row } from "./answers.ts";
import { isRated, type Rated, type Scanned, digestsOf, type Unrated, worstFirst } from "./scan_file.ts";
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
    `It ${changes.before ? "" : "is "}${markdownProse(view.describeChanges(changes))}.`,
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

function linesOf({ spans }: Row, report: ScanReport): string {
  return [...lineLabels(spans, report).keys()].map(escapeMarkdown).join(", ");
}

function rowList(rows: readonly Row[], report: ScanReport): string {
  const item = (row: Row): string => {
    const text = `${markdownCode(row.name)}${row.note && `: ${markdownProse(row.note)}`} (line ${linesOf(row, report)})`;
    if (!row.forms?.length) return text;
    const forms = `<details><summary>in full</summary>\n\n${bullets(row.forms.map(markdownCode))}\n\n</details>`;
    return `${text}\n${forms.replaceAll(/^(?=.)/gm, "  ")}`;
  };
  return bullets(rows.map(item));
}

function briefList(rows: readonly Row[], report: ScanReport): string {
  return rows.map((row) => `${markdownCode(row.name)} (${linesOf(row, report)})`).join(", ");
}

function answers(report: ScanReport): string[] {
  const parts = answersOf(report).flatMap(({ title, rows, isBrief, otherwise = "nothing found" }) =>
    section(title, (isBrief ? briefList : rowList)(rows, report) || `_${otherwise}_`),
  );
  return [...parts, limitOfAnswers(report) ?? ""].filter(Boolean);
}

function scriptReach(report: ScanReport): string {
  return bullets(furtherReach(report).map(({ title, rows }) => `${title}: ${briefList(rows, report)}`));
}

function coverage(report: ScanReport): string {
  const scripts = coverageOf(report).map(({ file, summary, unfollowed }) => {
    const rest = unfollowed.map(({ lines, reason }) => `\n  - ${lines}: ${markdownProse(reason)}`);
    return `${markdownCode(displayPath(file))}: ${summary}${rest.join("")}`;
  });
  return bullets(scripts);
}

/** Each script with numbered lines, folded away. */
function listings(report: ScanReport, redact: Redactor): string[] {
  const scripts = report.files.filter((file) => file === report.program.script || !report.program.files.includes(file));
  return scripts.flatMap((file) => {
    const lines = redactedLines(file, redact);
    const numbered = lines.map((text, index) => `${String(index + 1).padStart(String(lines.length).length)}  ${text}`);
    const summary = `<details><summary>${counted(lines.length, "line")}</summary>`;
    return [markdownCode(displayPath(file)), summary, markdownBlock(numbered.join("\n"), "sh"), "</details>"];
  });
}

function describeFinding(finding: Finding, { report, changes }: Rated, redact: Redactor): string[] {
  const places = view.placesToShow(finding, changes);
  const { severity, rule, message, fix } = places[0];
  const [span, trace] = [view.lineOfPlace(places[0]), view.flowOf(places[0])];
  const steps = trace.length > 1 ? trace.map((step, index) => `${index + 1}. ${placed(step.span, step.note)}`) : [];
  return [
    `#### ${changes?.newFindings.has(finding) ? "New " : ""}${severity}: ${markdownCode(rule)}`,
    placed(span, message),
    markdownBlock(lineText(redact(span).file, positionOf(span).line).trim()),
    steps.join("\n"),
    places.length > 1 ? `All its places:\n\n${rowList(view.describePlaces(places, report), report)}` : "",
    `Fix: ${markdownProse(fix)}`,
  ];
}

function describeRated(rated: Rated): string[] {
  const { file, report, changes } = rated;
  const redact = blankOut(reportedSecrets(report));
  const findings = report.findings.flatMap((each) => describeFinding(each, rated, redact));
  const commands = view
    .worstCommands(report)
    .map((each) => [`${markdownCode(each.name)} ${view.commandTag(each)}`.trim(), each.risk, String(each.score)]);
  const digests = digestsOf(rated).map((source) => [markdownCode(source.file), markdownCode(source.sha256)]);
  const flags =
    report.recommended().length > 0
      ? [markdownBlock(view.hardenedLine(rated), "sh"), view.FLAGS_CAVEAT]
      : [view.NO_FLAGS];
  return [
    `## ${markdownCode(file)}: ${report.risk} (score ${report.score} of 100)`,
    view.meaningOf(report) + (report.powers.length > 0 ? ` It ${report.powers.join(", ")}.` : ""),
    ...(changes ? since(changes) : []),
    ...answers(report),
    ...section("Reach", report.program.script ? scriptReach(report) : reach(report)),
    ...section("Findings", ...findings),
    ...section("Silenced by perch-ignore", bullets(report.ignored.map(({ span, message }) => placed(span, message)))),
    ...section("Not followed", bullets(report.gaps.map(({ span, text }) => placed(span, text)))),
    ...section("Scripts", coverage(report)),
    ...(report.program.script ? [] : section("Commands", table(["Command", "Risk", "Score"], commands))),
    ...(report.program.script ? [] : section("Hardened command line", ...flags)),
    ...section("Files read", table(["File", "SHA-256"], digests)),
    ...section("Source", ...listings(report, redact)),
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
  const summary = [
    `${view.tallyFiles(files.map(view.stateOf))}.`,
    table(["File", "Risk", "Score", "Findings"], ordered.map(summaryRow)),
  ];
  const reports = ordered.flatMap((file) => (isRated(file) ? describeRated(file) : describeUnrated(file)));
  return `${["# perch scan", ...(files.length > 1 ? summary : []), ...reports].join("\n\n")}\n`;
}
