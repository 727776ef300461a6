// The report for a first look. Long lists are cut short here; the JSON and HTML reports hold everything.
import {
  type Changes,
  type Finding,
  type Occurrence,
  type Risk,
  type ScanReport,
  reportedSecrets,
  spanKey,
} from "../../analyzer/mod.ts";
import { type Span, blankOut } from "../../language/mod.ts";
import { type Colors, columns, counted, escapeText, placeText, renderFrame } from "../output/mod.ts";
import { lineLabels } from "./answers.ts";
import { mergeNames } from "./merge_names.ts";
import { isRated, type Rated, type Scanned, weightOf } from "./scan_file.ts";
import { linesText, renderAnswers, renderCoverage, renderFurtherReach } from "./terminal_answers.ts";
import * as view from "./view.ts";

const TONES = { safe: "green", low: "cyan", med: "yellow", high: "red" } as const;
const LISTED_NAMES = 12;
const LISTED_COMMANDS = 12;
const FRAMED_FINDINGS = 30;
/** In a script with more findings, only the first of each rule gets a frame. */
const FRAMED_IN_SCRIPT = 4;
const FRAMED_STEPS = 4;
const LISTED_PLACES = 18;

function paint(risk: Risk, text: string, colors: Colors): string {
  return colors.bold(colors[TONES[risk]](text));
}

function listed(names: readonly string[]): string {
  const more = names.length - LISTED_NAMES;
  return names.slice(0, LISTED_NAMES).join(", ") + (more > 0 ? `, and ${more} more` : "");
}

function section(title: string, body: string, colors: Colors): string[] {
  return body === "" ? [] : [`${colors.bold(title)}\n${body}`];
}

function heading({ file, report }: Rated, colors: Colors): string {
  const { risk, score, findings, powers, ignored } = report;
  const rules = [...new Set(findings.map(({ rule }) => rule))];
  const lines = [
    view.meaningOf(report),
    powers.length > 0 && !report.program.script && `It ${powers.join(", ")}.`,
    findings.length > 0 && `Findings: ${view.tally(findings)} (${rules.join(", ")}).`,
    ignored.length > 0 && `Silenced by perch-ignore: ${view.tally(ignored)}.`,
  ];
  const title = `${colors.bold(escapeText(file))}: ${paint(risk, risk.toUpperCase(), colors)} (score ${score} of 100)`;
  return `${title}\n${lines.map((line) => (line ? `  ${line}\n` : "")).join("")}`;
}

function reach(report: ScanReport, colors: Colors): string[] {
  if (report.program.script) return section("Reach", renderFurtherReach(report, colors), colors);
  const hasManifest = report.declared.declared;
  const rows = view.reachRows(report).map(({ kind, reached, declared }) => {
    const names = reached.map(
      ({ name, undeclared }) => escapeText(name) + (undeclared ? colors.yellow(" (undeclared)") : ""),
    );
    const manifest = hasManifest ? `\n${colors.dim(`declared: ${listed(declared.map(escapeText)) || "none"}`)}` : "";
    return [kind, (listed(names) || "none") + manifest] as const;
  });
  return section(hasManifest ? "Reach" : "Reach (no requires block)", columns(rows), colors);
}

function changeList(changes: Changes, colors: Colors): string {
  const rows = view.changeRows(changes).map(({ added, kind, names }) => {
    const shown =
      kind === "downloads" ? mergeNames(names).map(escapeText).join("\n") : names.map(escapeText).join(", ");
    return [`${added ? "+" : "-"} ${kind}`, shown] as const;
  });
  const fixed = changes.fixedFindings.map(
    ({ rule, message }) => ["- finding", escapeText(`${rule}: ${message}`)] as const,
  );
  return columns([...rows, ...fixed], (term) => (term.startsWith("+") ? colors.yellow(term) : colors.green(term)));
}

function commands(report: ScanReport, colors: Colors): string[] {
  const all = view.worstCommands(report);
  if (all.length < 2) return [];
  const lines = all.slice(0, LISTED_COMMANDS).map((each) => {
    const tag = view.commandTag(each);
    const name = escapeText(each.name) + (tag && colors.dim(` (${tag})`));
    return `  ${paint(each.risk, each.risk.padEnd(4), colors)} ${String(each.score).padStart(3)}  ${name}\n`;
  });
  const next = all[LISTED_COMMANDS];
  const more = next ? `  and ${all.length - LISTED_COMMANDS} more, none above ${next.risk}\n` : "";
  return section("Commands", lines.join("") + more, colors);
}

/** A long flow is shown by its ends, and a command of a script is marked once. */
function stepsToShow({ trace, span, inScript, calledFrom }: Occurrence): Occurrence["trace"] {
  const isNews = (step: Occurrence["trace"][number], index: number): boolean =>
    !inScript ||
    (index === 0 && (calledFrom !== undefined || spanKey(step.span) !== spanKey(span))) ||
    ![span, trace[index - 1]?.span].some((other) => other && spanKey(other) === spanKey(step.span));
  const steps = trace.slice(0, -1).filter((step, index) => step.span !== calledFrom && isNews(step, index));
  return steps.length > FRAMED_STEPS ? [...steps.slice(0, FRAMED_STEPS - 1), ...steps.slice(-1)] : steps;
}

function frame(finding: Finding, { report, changes }: Rated, redact: (span: Span) => Span, colors: Colors): string {
  const [first, ...others] = view.placesToShow(finding, changes);
  const { severity, rule, message, fix, calledFrom } = first;
  const span = view.lineOfPlace(first);
  const steps = stepsToShow(first);
  // A frame is in source order, so the numbers give the order of the flow.
  const number = (index: number): string => (steps.length > 1 ? `(${index + 1}) ` : "");
  const notes = steps.map((step, index) => ({ span: redact(step.span), text: number(index) + step.note }));
  if (calledFrom && !steps.some((step) => spanKey(step.span) === spanKey(first.span)))
    notes.push({ span: redact(first.span), text: "the function does it here" });
  const label = number(steps.length);
  const lines = [first, ...others].map(view.lineOfPlace);
  const hasMore = lines.some((line) => line.start !== lines[0]?.start || line.file !== lines[0].file);
  const heading = hasMore ? `${message}\nat lines ${linesText(lines, report, LISTED_PLACES)}` : message;
  return renderFrame({ severity, code: rule, message: heading, span: redact(span), label, notes, help: fix }, colors);
}

function oneLine(place: Occurrence, colors: Colors, aside = ""): string {
  const { severity, rule, message } = place;
  return `  ${placeText(view.lineOfPlace(place))}: ${paint(severity, `${severity}[${rule}]`, colors)}: ${escapeText(message)}${aside}\n`;
}

function allLines({ places }: Finding, report: ScanReport): string {
  const lines = places.map(view.lineOfPlace);
  return lineLabels(lines, report).size > 1 ? ` (lines ${linesText(lines, report, LISTED_PLACES)})` : "";
}

/** With a baseline, the findings that it already holds take one line each. */
function findings(rated: Rated, colors: Colors): string[] {
  const { report, changes } = rated;
  const redact = blankOut(reportedSecrets(report));
  const fresh = changes ? [...changes.newFindings] : report.findings;
  const known = changes ? report.findings.filter((finding) => !changes.newFindings.has(finding)) : [];
  const lines = (list: readonly Finding[]): string =>
    list.map((finding) => oneLine(finding, colors, allLines(finding, report))).join("");
  const isCrowded = report.program.script !== undefined && fresh.length > FRAMED_IN_SCRIPT;
  const framed = fresh
    .filter((finding) => !isCrowded || fresh.find(({ rule }) => rule === finding.rule) === finding)
    .slice(0, FRAMED_FINDINGS);
  const gaps = report.gaps.map(({ span, text }) => `  ${placeText(span)}: ${escapeText(text)}\n`);
  return [
    ...framed.map((finding) => frame(finding, rated, redact, colors)),
    ...section("More findings", lines(fresh.filter((finding) => !framed.includes(finding))), colors),
    ...section("Findings that the baseline has too", lines(known), colors),
    ...section("Not followed: anything may happen here", gaps.join(""), colors),
    ...section("Scripts", renderCoverage(report), colors),
  ];
}

function hardened(rated: Rated, colors: Colors): string[] {
  const { recommended, reach, program } = rated.report;
  const { inferred } = reach();
  if (program.script) return [];
  const line = recommended().length === 0 ? view.NO_FLAGS : escapeText(view.hardenedLine(rated));
  const caveat = inferred.subprocess || inferred.shell.calls > 0 ? `  ${colors.dim(view.FLAGS_CAVEAT)}\n` : "";
  return section("Hardened command line", `  ${line}\n${caveat}`, colors);
}

/** The whole report of one file. */
export function renderTerminal(rated: Rated, colors: Colors): string {
  const { report, changes } = rated;
  const since = changes && `  ${escapeText(view.describeChanges(changes))}\n${changeList(changes, colors)}`;
  return [
    heading(rated, colors),
    ...section("Since the baseline", since ?? "", colors),
    ...renderAnswers(report, colors),
    ...reach(report, colors),
    ...commands(report, colors),
    ...findings(rated, colors),
    ...hardened(rated, colors),
  ].join("\n");
}

function summaryRow(file: Scanned, colors: Colors): string {
  const name = escapeText(file.file);
  if (!isRated(file)) return `  ${paint("high", "error", colors)}      ${name}  ${colors.dim("does not load")}\n`;
  const { report, changes } = file;
  const rules = [...new Set(report.findings.map(({ rule }) => rule))].join(", ");
  const note = changes ? escapeText(view.describeChanges(changes)) : rules;
  const rating = `${paint(report.risk, report.risk.padEnd(5), colors)} ${String(report.score).padStart(3)}`;
  return `  ${rating}  ${name}${note && `  ${colors.dim(note)}`}\n`;
}

/** For several files: each finding above `low` (or each change) on a line, then a table, worst first. */
function summaryDetails({ file, report, changes }: Rated, colors: Colors): string[] {
  const notable = changes ? [...changes.newFindings] : report.findings.filter(({ severity }) => severity !== "low");
  const lines = notable.map((finding) => oneLine(view.placesToShow(finding, changes)[0], colors)).join("");
  return section(escapeText(file), (changes ? changeList(changes, colors) : "") + lines, colors);
}

export function renderSummary(files: Iterable<Scanned>, colors: Colors): string {
  const entries = Array.from(files, (file) => ({
    weight: weightOf(file),
    state: view.stateOf(file),
    findings: isRated(file) ? file.report.findings.length : 0,
    details: isRated(file) ? summaryDetails(file, colors) : [],
    row: summaryRow(file, colors),
  })).sort((left, right) => right.weight - left.weight);
  const details = entries.flatMap((entry) => entry.details);
  const table = entries.map(({ row }) => row).join("");
  const total = entries.reduce((sum, { findings }) => sum + findings, 0);
  const tally = view.tallyFiles(entries.map(({ state }) => state));
  const closing = `${tally}. ${counted(total, "finding")}. Scan one file for its traces and fixes.\n`;
  return [...details, ...section("Summary", table, colors), closing].join("\n");
}
