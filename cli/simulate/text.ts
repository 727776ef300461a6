import type { SimulatedOp, SimulatedRun } from "../../simulator/mod.ts";
import { type Colors, counted, escapeText } from "../output/mod.ts";
import { type OutlineLine, notesOfRun, outlineOf } from "./outline.ts";
import { sharedProblems } from "./problems.ts";
import { closingLines, gridOf, groupRuns, hostLabel, tally } from "./summary.ts";

const TONES = { WILL_RUN: "green", MIGHT_FAIL: "yellow", WILL_FAIL: "red", SKIPPED: "dim" } as const;
const VERDICT_WIDTH = "MIGHT_FAIL".length;
/** Deeper ops are indented no further, which keeps the report's size linear. */
const DEEPEST_INDENT = 30;
const MOST_NOTES = 3;

function painted(verdict: SimulatedOp["verdict"], colors: Colors, width = 0): string {
  return colors[TONES[verdict]](verdict) + " ".repeat(Math.max(0, width - verdict.length));
}

function addLines(rows: string[], lines: readonly OutlineLine[], depth: number, colors: Colors): void {
  const indent = "  ".repeat(Math.min(depth, DEEPEST_INDENT));
  for (const { verdict, text, remarks, notes, children } of lines) {
    const aside = remarks.length > 0 ? `  ${colors.dim(`(${remarks.join(", ")})`)}` : "";
    rows.push(`  ${painted(verdict, colors, VERDICT_WIDTH)}  ${indent}${escapeText(text)}${aside}`);
    for (const note of notes) rows.push(`${" ".repeat(VERDICT_WIDTH + 6)}${indent}${escapeText(note)}`);
    addLines(rows, children, depth + 1, colors);
  }
}

/** One run: its verdict, its preflight and its tree. */
export function renderRun(run: SimulatedRun, colors: Colors): string {
  const { command, verdict, lines, notes } = outlineOf(run);
  const rows = [`${colors.bold(escapeText(command))} on ${escapeText(hostLabel(run))}: ${painted(verdict, colors)}`];
  addLines(rows, lines, 0, colors);
  return `${[...rows, ...notes.map((note) => `  ${escapeText(note)}`)].join("\n")}\n`;
}

function renderGrid(runs: readonly SimulatedRun[], colors: Colors): string[] {
  const grid = gridOf(runs);
  if (!grid) return [];
  const first = grid.rows.reduce((widest, [command]) => Math.max(widest, escapeText(command).length), 0);
  const heads = grid.hosts.map((host) => escapeText(host).padEnd(VERDICT_WIDTH));
  const line = (name: string, cells: readonly string[]): string =>
    `${[escapeText(name).padEnd(first), ...cells].join("  ").trimEnd()}\n`;
  const rows = grid.rows.map(([command, row]) =>
    line(
      command,
      row.map((run, index) => painted(run.verdict, colors, heads[index]?.length)),
    ),
  );
  return [line("", heads) + rows.join("")];
}

/** The runs of one command: what can fail in any of them. With several hosts, the grid has their verdicts. */
function renderProblems([command, runs]: [string, SimulatedRun[]], colors: Colors): string[] {
  const { lines, omitted } = sharedProblems(runs);
  const [only] = runs.length === 1 ? runs : [];
  if (!only && lines.length === 0) return [];
  const verdict = only ? ` on ${escapeText(hostLabel(only))}: ${painted(only.verdict, colors)}` : "";
  const rows = [`${colors.bold(escapeText(command))}${verdict}`];
  addLines(rows, lines, 0, colors);
  const notes = [...new Set(runs.flatMap(notesOfRun))];
  rows.push(...notes.slice(0, MOST_NOTES).map((note) => `  ${escapeText(note)}`));
  const hidden = omitted + Math.max(notes.length - MOST_NOTES, 0);
  if (hidden > 0) rows.push(`  ${colors.dim(`and ${counted(hidden, "more doubt")}, which -v shows`)}`);
  return [`${rows.join("\n")}\n`];
}

/** `isVerbose` shows every op of every run. */
export function renderText(runs: readonly SimulatedRun[], colors: Colors, isVerbose: boolean): string {
  const sections = isVerbose
    ? runs.map((run) => renderRun(run, colors))
    : groupRuns(runs, ({ command }) => command).flatMap((group) => renderProblems(group, colors));
  const closing = [tally(runs), ...closingLines(runs).map(escapeText)];
  return [...renderGrid(runs, colors), ...sections, `${closing.join("\n")}\n`].join("\n");
}
