import { positionOf, type Span } from "../../language/mod.ts";
import type { SimulatedOp, SimulatedRun } from "../../simulator/mod.ts";
import { type Colors, escapeText, placeText } from "../output/mod.ts";
import {
  closingLines,
  fixesOf,
  gridOf,
  hostLabel,
  preflightVerdict,
  questionText,
  reasonTexts,
  tally,
} from "./summary.ts";

const TONES = { WILL_RUN: "green", MIGHT_FAIL: "yellow", WILL_FAIL: "red", SKIPPED: "dim" } as const;
const VERDICT_WIDTH = "MIGHT_FAIL".length;
const SOURCE_WIDTH = 100;
/** Deeper ops are indented no further, which keeps the report's size linear. */
const DEEPEST_INDENT = 30;

function painted(verdict: SimulatedOp["verdict"], colors: Colors, width = 0): string {
  return colors[TONES[verdict]](verdict) + " ".repeat(Math.max(0, width - verdict.length));
}

/** The start of a statement, as written. */
export function sourceOf({ file, start, end }: Span): string {
  const [line = "", more] = file.text.slice(start, Math.min(end, start + SOURCE_WIDTH)).split("\n", 2);
  return more !== undefined || end - start > SOURCE_WIDTH ? `${line} …` : line;
}

function notesOf(op: SimulatedOp): string[] {
  const lacks = op.lacks.map((name) => `note: "${name}" is not on this host, but the script ends well without it`);
  if (op.verdict === "WILL_RUN") return lacks;
  const reasons = reasonTexts(op.reasons.slice(0, op.repeats ? undefined : op.ownReasons));
  return [...reasons, ...op.unknowns.map(questionText), ...fixesOf(op).map((fix) => `fix: ${fix}`), ...lacks];
}

function addOps(
  lines: string[],
  ops: readonly SimulatedOp[],
  parent: Pick<SimulatedOp, "span" | "reached">,
  depth: number,
  colors: Colors,
): void {
  const indent = "  ".repeat(Math.min(depth, DEEPEST_INDENT));
  for (const op of ops) {
    const remarks = [op.span.file === parent.span.file ? `line ${positionOf(op.span).line}` : placeText(op.span)];
    if (op.reached === "maybe" && parent.reached === "always") remarks.push("if reached");
    if (op.handled) remarks.push("handled");
    if (op.repeats) remarks.push("as above");
    lines.push(
      `  ${painted(op.verdict, colors, VERDICT_WIDTH)}  ${indent}${escapeText(sourceOf(op.span))}  ${colors.dim(`(${remarks.join(", ")})`)}`,
    );
    if (op.verdict === "SKIPPED") continue;
    for (const note of notesOf(op)) lines.push(`${" ".repeat(VERDICT_WIDTH + 6)}${indent}${escapeText(note)}`);
    addOps(lines, op.children, op, depth + 1, colors);
  }
}

/** One run: its verdict, its preflight and its tree. */
export function renderRun(run: SimulatedRun, colors: Colors): string {
  const lines = [
    `${colors.bold(escapeText(run.command))} on ${escapeText(hostLabel(run))}: ${painted(run.verdict, colors)}`,
  ];
  for (const reason of run.preflight) {
    lines.push(
      `  ${painted(preflightVerdict(reason), colors, VERDICT_WIDTH)}  preflight: ${escapeText(`${reason.kind}: ${reason.message}`)}`,
    );
    if (reason.fix !== undefined) lines.push(`${" ".repeat(VERDICT_WIDTH + 6)}fix: ${escapeText(reason.fix)}`);
  }
  addOps(lines, run.ops, { span: run.definition.span, reached: "always" }, 0, colors);
  const said = new Set(lines.flatMap((line) => (line.includes("depends on ") ? line.trim() : [])));
  const unsaid = run.unknowns.map((question) => escapeText(questionText(question))).filter((text) => !said.has(text));
  return `${[...lines, ...unsaid.map((text) => `  The run ${text}`)].join("\n")}\n`;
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

export function renderText(runs: readonly SimulatedRun[], colors: Colors): string {
  const closing = [tally(runs), ...closingLines(runs).map(escapeText)];
  return [...renderGrid(runs, colors), ...runs.map((run) => renderRun(run, colors)), `${closing.join("\n")}\n`].join(
    "\n",
  );
}
