// A run as a tree of lines, for the terminal and the page to lay out. Its text is not escaped yet.
import { positionOf, type Span } from "../../language/mod.ts";
import type { OpenQuestion, SimulatedOp, SimulatedRun } from "../../simulator/mod.ts";
import { placeText } from "../output/mod.ts";
import { fixesOf, preflightVerdict, questionText, reasonTexts } from "./summary.ts";

const SOURCE_WIDTH = 100;

export interface OutlineLine {
  readonly verdict: SimulatedOp["verdict"];
  readonly text: string;
  /** A few words each, such as its place. */
  readonly remarks: readonly string[];
  /** Its reasons, what it depends on, and its fixes. */
  readonly notes: readonly string[];
  readonly children: readonly OutlineLine[];
}

export interface RunOutline {
  readonly command: string;
  readonly verdict: SimulatedRun["verdict"];
  readonly lines: readonly OutlineLine[];
  readonly notes: readonly string[];
}

/** The start of a statement, as written. */
export function sourceOf({ file, start, end }: Span): string {
  const [line = "", more] = file.text.slice(start, Math.min(end, start + SOURCE_WIDTH)).split("\n", 2);
  return more !== undefined || end - start > SOURCE_WIDTH ? `${line} …` : line;
}

export function textOf({ span, source }: SimulatedOp): string {
  return sourceOf(source === undefined ? span : { file: { ...span.file, text: source }, start: 0, end: source.length });
}

export function notesOf(op: SimulatedOp): string[] {
  const lacks = op.lacks.map((name) => `note: "${name}" is not on this host, but the script ends well without it`);
  if (op.verdict === "WILL_RUN") return lacks;
  const reasons = reasonTexts(op.reasons.slice(0, op.repeats ? undefined : op.ownReasons));
  return [...reasons, ...op.unknowns.map(questionText), ...fixesOf(op).map((fix) => `fix: ${fix}`), ...lacks];
}

function opLine(op: SimulatedOp, parent: Pick<SimulatedOp, "span" | "reached">): OutlineLine {
  const remarks = [op.span.file === parent.span.file ? `line ${positionOf(op.span).line}` : placeText(op.span)];
  if (op.reached === "maybe" && parent.reached === "always") remarks.push("if reached");
  if (op.handled) remarks.push("handled");
  if (op.repeats) remarks.push("as above");
  const line = { verdict: op.verdict, text: textOf(op), remarks };
  if (op.verdict === "SKIPPED") return { ...line, notes: [], children: [] };
  return { ...line, notes: notesOf(op), children: op.children.map((child) => opLine(child, op)) };
}

function questionsIn(ops: readonly SimulatedOp[]): Set<OpenQuestion> {
  const found = new Set<OpenQuestion>();
  const gather = ({ verdict, unknowns, children }: SimulatedOp): void => {
    if (verdict === "SKIPPED") return;
    if (verdict !== "WILL_RUN") for (const question of unknowns) found.add(question);
    if (children.length > 0) children.forEach(gather);
  };
  ops.forEach(gather);
  return found;
}

/** What the run depends on, beyond what its lines say. */
export function notesOfRun({ unknowns, ops }: SimulatedRun): string[] {
  const said = new Set(Array.from(questionsIn(unknowns.length > 0 ? ops : []), questionText));
  return unknowns.map(questionText).flatMap((text) => (said.has(text) ? [] : `The run ${text}`));
}

export function outlineOf(run: SimulatedRun): RunOutline {
  const preflight = run.preflight.map((reason) => ({
    verdict: preflightVerdict(reason),
    text: `preflight: ${reason.kind}: ${reason.message}`,
    remarks: [],
    notes: reason.fix === undefined ? [] : [`fix: ${reason.fix}`],
    children: [],
  }));
  const ops = run.ops.map((op) => opLine(op, { span: run.definition.span, reached: "always" }));
  return { command: run.command, verdict: run.verdict, lines: [...preflight, ...ops], notes: notesOfRun(run) };
}
