import type { SimulatedOp, SimulatedRun } from "../../simulator/mod.ts";
import { escapeMarkdown, markdownTable } from "../formats/mod.ts";
import { placeText } from "../output/mod.ts";
import {
  closingLines,
  fixesOf,
  gridOf,
  groupRuns,
  hostLabel,
  preflightVerdict,
  problemsOf,
  questionText,
  reasonTexts,
  tally,
} from "./summary.ts";
import { sourceOf, textOf } from "./outline.ts";

function problemRow(op: SimulatedOp): string[] {
  const reasons = reasonTexts(op.reasons.slice(0, op.ownReasons));
  const verdict = op.reached === "maybe" ? `${op.verdict} if reached` : op.verdict;
  return [verdict, ...[placeText(op.span), textOf(op), reasons.join("; "), fixesOf(op).join("; ")].map(escapeMarkdown)];
}

function section(run: SimulatedRun): string[] {
  if (run.verdict === "WILL_RUN") return [];
  const preflight = run.preflight.map((reason) => {
    const { kind, message, span, fix = "" } = reason;
    return [
      `${preflightVerdict(reason)} in preflight`,
      ...[placeText(span), sourceOf(span), `${kind}: ${message}`, fix].map(escapeMarkdown),
    ];
  });
  const rows = [...preflight, ...problemsOf(run.ops).map(problemRow)];
  return [
    `### ${escapeMarkdown(`${run.command} on ${hostLabel(run)}`)}: ${run.verdict}`,
    rows.length > 0 ? markdownTable(["Verdict", "Place", "Statement", "Reason", "Fix"], rows) : "",
    run.unknowns.map((question) => `- It ${escapeMarkdown(questionText(question))}.`).join("\n"),
  ];
}

/** For a pull request or a job summary: the grid, then only what can fail. */
export function renderMarkdown(runs: readonly SimulatedRun[]): string {
  const { hosts, rows } = gridOf(runs) ?? {
    hosts: runs.slice(0, 1).map(hostLabel),
    rows: groupRuns(runs, ({ command }) => command),
  };
  const cells = rows.map(([command, row]) => [escapeMarkdown(command), ...row.map(({ verdict }) => verdict)]);
  const grid = runs.length > 0 ? markdownTable(["Command", ...hosts.map(escapeMarkdown)], cells) : "";
  const blocks = [
    "## perch simulate",
    grid,
    ...runs.flatMap(section),
    tally(runs),
    ...closingLines(runs).map(escapeMarkdown),
  ];
  return `${blocks
    .filter((block) => block !== "")
    .map((block) => block.trimEnd())
    .join("\n\n")}\n`;
}
