// The answers and the reach of a review in a terminal, cut to fit two screens.
import type { ScanReport } from "../../analyzer/mod.ts";
import type { Span } from "../../language/mod.ts";
import { type Colors, columns, displayPath, escapeText } from "../output/mod.ts";
import { type Answer, answersOf, coverageOf, furtherReach, limitOfAnswers, lineLabels, type Row } from "./answers.ts";

const WIDTH = 118;
const LISTED_ROWS = 10;
const LISTED_NAMES = 40;
const SUMMED_UP = 20;
const SUMMARY = /^(?:\w+=\S* )*(\w+:\/\/[^/]+|(?![~/.*]|\$\{\w+\}\/)(?:[^\s{]|\{[^\s{}]*\})+(?= ))/;
const NAME_LENGTH = 200;

export function linesText(spans: readonly Span[], report: ScanReport, most: number): string {
  const labels = [...lineLabels(spans, report).keys()].map(escapeText);
  return labels.slice(0, most).join(", ") + (labels.length > most ? ` +${labels.length - most}` : "");
}

function shortened(name: string): string {
  return escapeText(name.length > NAME_LENGTH ? `${name.slice(0, NAME_LENGTH)}…` : name);
}

/** The items with commas between, on as few lines as hold them. */
function flowed(items: readonly { text: string; length: number }[], width: number): string {
  let used = 0;
  const parts = items.map(({ text, length }, index) => {
    const breaks = index > 0 && used + length + 2 > width;
    used = (breaks ? 0 : used) + length + 2;
    return (index === 0 ? "" : breaks ? ",\n" : ", ") + text;
  });
  return parts.join("");
}

function briefRows(
  rows: readonly Row[],
  report: ScanReport,
  width: number,
  colors: Colors,
  most = LISTED_NAMES,
): string {
  const items = rows.slice(0, most).map(({ name, spans }) => {
    const [text, line] = [shortened(name), [...lineLabels(spans, report).keys()][0] ?? ""];
    const aside = escapeText(` (${line})`);
    return { text: text + colors.dim(aside), length: text.length + aside.length };
  });
  const more = `and ${rows.length - most} more`;
  return flowed(rows.length > most ? [...items, { text: more, length: more.length }] : items, width);
}

function fullRows(rows: readonly Row[], report: ScanReport, colors: Colors): string {
  const listed = rows.length > LISTED_ROWS + 1 ? rows.slice(0, LISTED_ROWS) : rows;
  const lines = listed.map(({ name, note, spans }) => {
    const [text, aside] = [shortened(name), escapeText(note)];
    const lead = aside.startsWith("unless") ? ", " : ": ";
    const gap = text.length + aside.length < WIDTH - 12 ? lead : `${lead.trim()}\n  `;
    const tone = /NOT|only on some|turns that off/.test(aside) ? colors.yellow : colors.dim;
    return [linesText(spans, report, 2), text + (aside && gap + tone(aside))] as const;
  });
  const rest = rows.slice(listed.length);
  if (rest.length === 0) return columns(lines, colors.blue);
  // A command is summed up by its program and an address by its host. A path stays whole.
  const programs = rest.map((row) => ({ ...row, name: SUMMARY.exec(row.name)?.[1] ?? row.name }));
  const distinct = programs.filter((row, index) => programs.findIndex(({ name }) => name === row.name) === index);
  const more = `and ${rest.length} more:\n${briefRows(distinct, report, WIDTH - 16, colors, SUMMED_UP)}`;
  return columns([...lines, ["", more]], colors.blue);
}

function renderAnswer(
  { title, rows, isBrief, otherwise = "nothing found" }: Answer,
  report: ScanReport,
  colors: Colors,
): string {
  if (rows.length === 0) return `${colors.bold(title)}: ${colors.dim(otherwise)}\n`;
  if (!isBrief) return `${colors.bold(title)}\n${fullRows(rows, report, colors)}`;
  return `${colors.bold(title)}\n  ${briefRows(rows, report, WIDTH - 2, colors).replaceAll("\n", "\n  ")}\n`;
}

export function renderAnswers(report: ScanReport, colors: Colors): string[] {
  const answers = answersOf(report, "short").map((answer) => renderAnswer(answer, report, colors));
  const limit = limitOfAnswers(report);
  return answers.length > 0 ? [answers.join("") + (limit ? `${colors.yellow(limit)}\n` : "")] : [];
}

export function renderFurtherReach(report: ScanReport, colors: Colors): string {
  return columns(
    furtherReach(report, "short").map(({ title, rows }) => [title, briefRows(rows, report, WIDTH - 17, colors)]),
  );
}

/** For each script, how much of it was followed, and the rest by reason. */
export function renderCoverage(report: ScanReport): string {
  const scripts = coverageOf(report).map(({ file, summary, unfollowed }) => {
    const reasons = [...new Set(unfollowed.map(({ reason }) => reason))].map((reason) => {
      const stretches = unfollowed.filter((each) => each.reason === reason);
      const items = stretches.map(({ lines }) => ({ text: lines, length: lines.length }));
      return `    ${escapeText(reason)}: ${flowed(items, WIDTH - 40).replaceAll("\n", "\n      ")}\n`;
    });
    return `  ${escapeText(displayPath(file))}: ${summary}\n${reasons.join("")}`;
  });
  return scripts.join("");
}
