// The short text report: only what can fail, once for all the hosts that share it.
import { positionOf, type Span } from "../../language/mod.ts";
import type { SimulatedOp, SimulatedRun } from "../../simulator/mod.ts";
import { counted, placeText } from "../output/mod.ts";
import { notesOf, type OutlineLine, outlineOf, textOf } from "./outline.ts";
import { fixesOf, hostLabel, reasonTexts } from "./summary.ts";

/** Failures that hang on something unknown are only counted beyond this many, or once the report has so many rows. */
const MOST_DOUBTS = 8;
const MOST_ROWS = 16;
/** Doubts that are shown in any case: those that may be why a host always fails, and the first if nothing else is. */
const FEWEST_DOUBTS = 2;

interface Problem extends OutlineLine {
  /** The failure depends on something unknown, and neither the host nor a policy causes it. */
  readonly isDoubt: boolean;
  /** Where it stands in the invoked file, or the call that leads out of that. */
  readonly offset: number;
  /** The fixes of a script's command, or why the analysis has stopped. Problems that share it are shown as one. */
  readonly cause?: string;
}

interface Route {
  readonly run: SimulatedRun;
  /** The innermost calls that lead here. */
  readonly calls: readonly Span[];
  readonly isInScript: boolean;
}

const isInside = (inner: Span, outer: Span): boolean =>
  inner.file === outer.file && inner.start >= outer.start && inner.start <= outer.end;

/** `message` is the command that has last told the user something. */
function problemOf(op: SimulatedOp, { run, calls, isInScript }: Route, message: SimulatedOp | undefined): Problem {
  const place = (span: Span): string =>
    span.file === run.definition.span.file ? `line ${positionOf(span).line}` : placeText(span);
  const isBlocked = op.reasons.some(({ fix, definite }) => fix !== undefined && definite);
  const isConditional = op.reached === "maybe";
  const remarks = [
    place(op.span),
    ...calls
      .slice(-2)
      .toReversed()
      .map((span) => `from ${place(span)}`),
  ];
  if (isConditional) remarks.push("if reached");
  const offset = [...calls, op.span].findLast(({ file }) => file === run.definition.span.file)?.start ?? 0;
  // A gap is always shown, and once for all the lines that it covers.
  const gap = op.reasons.slice(0, op.ownReasons).find(({ isGap }) => isGap);
  const isDoubt = !gap && !isBlocked && (isConditional || op.verdict !== "WILL_FAIL");
  const notes = notesOf(op);
  if (message && !isBlocked) notes.push(`after: ${textOf(message)}`);
  const cause = (isInScript && fixesOf(op).join()) || gap?.message;
  return { verdict: op.verdict, text: textOf(op), remarks, notes, children: [], isDoubt, offset, cause };
}

/** It has words of its own for the user, unlike the `echo "$1"` of a function that reports errors. */
const isMessage = (op: SimulatedOp | undefined): boolean => op !== undefined && /^\S+ .*["'].*\w+ \w+/.test(textOf(op));

function messageBefore(ops: readonly SimulatedOp[], index: number, caller?: SimulatedOp): SimulatedOp | undefined {
  const before = ops.slice(Math.max(index - 2, 0), index).filter(({ verdict }) => verdict !== "SKIPPED");
  return [...before, caller].find(isMessage);
}

/** Adds the problems of these ops to `found`, each before those inside it. */
function gather(ops: readonly SimulatedOp[], route: Route, found: Problem[], parent?: SimulatedOp): void {
  ops.forEach((op, index) => {
    if (op.verdict === "SKIPPED" || (op.children.length === 0 && op.ownReasons + op.lacks.length === 0)) return;
    const isCalled = parent !== undefined && !isInside(op.span, parent.span);
    const { run, isInScript } = route;
    const calls = isCalled ? [...route.calls, parent.span] : route.calls;
    const first = found.length;
    gather(op.children, { run, calls, isInScript: isInScript || op.startsScript === true }, found, op);
    // An op whose script fails only repeats what the script's commands say.
    const isEcho =
      op.startsScript && found.length > first && op.reasons.every(({ kind }) => kind === "shell_exit_nonzero");
    if ((op.ownReasons === 0 || op.handled || isEcho) && op.lacks.length === 0) return;
    const message = op.op === "exit" ? messageBefore(ops, index, isCalled ? parent : undefined) : undefined;
    const problem = problemOf(op, { run, calls, isInScript }, message);
    // Code that cannot be read has no text of its own.
    found.splice(first, 0, problem.text === "…" && parent ? { ...problem, text: textOf(parent) } : problem);
  });
}

function problemsIn(run: SimulatedRun): Problem[] {
  const all: Problem[] = outlineOf({ ...run, ops: [] }).lines.map((line) => ({ ...line, isDoubt: false, offset: -1 }));
  gather(run.ops, { run, calls: [], isInScript: run.definition.body.length === 0 }, all);
  if (all.length > 0 || run.reasons.length === 0) return all;
  // A script may fail for a reason that lies in none of its commands.
  const notes = reasonTexts(run.reasons);
  return [
    { verdict: run.verdict, text: "the file as a whole", remarks: [], notes, children: [], isDoubt: false, offset: 0 },
  ];
}

interface Shared {
  problem: Problem;
  readonly runs: Set<SimulatedRun>;
  readonly places: Set<string | undefined>;
}

function share(runs: readonly SimulatedRun[]): Shared[] {
  const found = new Map<string, Shared>();
  for (const run of runs)
    for (const problem of problemsIn(run)) {
      const { verdict, text, remarks, notes, cause, isDoubt } = problem;
      const key = JSON.stringify(cause ? [cause, isDoubt] : [verdict, isDoubt ? "" : text, remarks[0], notes]);
      const entry = found.get(key) ?? { problem, runs: new Set(), places: new Set() };
      found.set(key, entry);
      if (verdict === "WILL_FAIL" && entry.problem.verdict !== verdict) entry.problem = problem;
      entry.runs.add(run);
      entry.places.add(remarks[0]);
    }
  return [...found.values()].toSorted((left, right) => left.problem.offset - right.problem.offset);
}

const rowsOf = ({ problem }: Shared): number => 1 + problem.notes.length;

/** The doubts that fit. Those that tell the hosts apart come first, and a script's own checks only if there is nothing else. */
function chooseDoubts(all: readonly Shared[], hostCount: number): Set<Shared> {
  const explainsDoom = ({ runs, problem }: Shared): boolean =>
    problem.verdict === "WILL_FAIL" &&
    [...runs].every(({ verdict, obstacles }) => verdict === "WILL_FAIL" && obstacles.length === 0);
  const isOwnCheck = (entry: Shared): boolean => /^(?:exit|return|read)\b/.test(entry.problem.text);
  const rank = (entry: Shared): number =>
    explainsDoom(entry) ? 0 : 1 + Number(entry.runs.size === hostCount) + 2 * Number(isOwnCheck(entry));
  const sure = all.filter(({ problem }) => !problem.isDoubt);
  const isSaid = ({ problem, runs }: Shared): boolean =>
    sure.some(
      (other) =>
        problem.cause && other.problem.cause === problem.cause && [...runs].every((run) => other.runs.has(run)),
    );
  const doubts = all
    .filter((entry) => entry.problem.isDoubt && !isSaid(entry))
    .toSorted((left, right) => rank(left) - rank(right));
  let rows = sure.reduce((sum, entry) => sum + rowsOf(entry), 0);
  const fits = (entry: Shared, index: number): boolean =>
    ((explainsDoom(entry) || !isOwnCheck(entry)) && (rows += rowsOf(entry)) <= MOST_ROWS) ||
    (index < FEWEST_DOUBTS && (sure.length === 0 || explainsDoom(entry)));
  return new Set(doubts.slice(0, MOST_DOUBTS).filter(fits));
}

/** What can fail in the runs of one command, and how many doubts are left out. */
export function sharedProblems(runs: readonly SimulatedRun[]): { lines: OutlineLine[]; omitted: number } {
  const all = share(runs);
  const doubts = chooseDoubts(all, runs.length);
  const lines = all
    .filter((entry) => !entry.problem.isDoubt || doubts.has(entry))
    .map(({ problem, runs: own, places }) => {
      const hosts = runs.filter((run) => own.has(run)).map(hostLabel);
      const where = runs.length === 1 ? [] : [own.size === runs.length ? "on every host" : `on ${hosts.join(", ")}`];
      const more = places.size > 1 ? [`and at ${counted(places.size - 1, "more line")}`] : [];
      return { ...problem, remarks: [...problem.remarks, ...more, ...where] };
    });
  return { lines, omitted: all.length - lines.length };
}
