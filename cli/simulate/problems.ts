// The short text report: only what can fail, once for all the hosts that share it.
import { positionOf, type Span } from "../../language/mod.ts";
import type { SimulatedOp, SimulatedRun } from "../../simulator/mod.ts";
import { placeText } from "../output/mod.ts";
import { notesOf, type OutlineLine, outlineOf, textOf } from "./outline.ts";
import { hostLabel } from "./summary.ts";

/** Beyond this many, failures that hang on something unknown are only counted. */
const MOST_DOUBTS = 8;

interface Problem extends OutlineLine {
  /** The failure depends on something unknown, and neither the host nor a policy causes it. */
  readonly isDoubt: boolean;
  /** Where it stands in the invoked file, or the call that leads out of that. */
  readonly offset: number;
}

interface Route {
  readonly run: SimulatedRun;
  /** The innermost calls that lead here. */
  readonly calls: readonly Span[];
}

const isInside = (inner: Span, outer: Span): boolean =>
  inner.file === outer.file && inner.start >= outer.start && inner.start <= outer.end;

function problemOf(op: SimulatedOp, { run, calls }: Route): Problem {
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
  const isDoubt = !isBlocked && (isConditional || op.verdict !== "WILL_FAIL");
  return { verdict: op.verdict, text: textOf(op), remarks, notes: notesOf(op), children: [], isDoubt, offset };
}

function gather(ops: readonly SimulatedOp[], route: Route, parent?: SimulatedOp): Problem[] {
  return ops.flatMap((op) => {
    if (op.verdict === "SKIPPED") return [];
    const isCalled = parent !== undefined && !isInside(op.span, parent.span);
    const here = isCalled ? { ...route, calls: [...route.calls, parent.span] } : route;
    const inner = gather(op.children, here, op);
    // An op whose script fails only repeats what the script's commands say.
    const isEcho = op.startsScript && inner.length > 0 && op.reasons.every(({ kind }) => kind === "shell_exit_nonzero");
    const isOwn = (op.ownReasons > 0 && !op.handled && !isEcho) || op.lacks.length > 0;
    return isOwn ? [problemOf(op, here), ...inner] : inner;
  });
}

function problemsIn(run: SimulatedRun): Problem[] {
  const preflight = outlineOf({ ...run, ops: [] }).lines.map((line) => ({ ...line, isDoubt: false, offset: -1 }));
  return [...preflight, ...gather(run.ops, { run, calls: [] })];
}

/** What can fail in the runs of one command, and how many doubts are left out. */
export function sharedProblems(runs: readonly SimulatedRun[]): { lines: OutlineLine[]; omitted: number } {
  const found = new Map<string, { problem: Problem; hosts: Set<string> }>();
  for (const run of runs)
    for (const problem of problemsIn(run)) {
      const key = JSON.stringify([problem.verdict, problem.text, problem.remarks[0], problem.notes]);
      const entry = found.get(key) ?? { problem, hosts: new Set() };
      found.set(key, entry);
      entry.hosts.add(hostLabel(run));
    }
  const all = [...found.values()].toSorted((left, right) => left.problem.offset - right.problem.offset);
  const omitted = new Set(all.filter(({ problem }) => problem.isDoubt).slice(MOST_DOUBTS));
  const lines = all
    .filter((entry) => !omitted.has(entry))
    .map(({ problem, hosts }) => {
      const where = hosts.size === runs.length ? "on every host" : `on ${[...hosts].join(", ")}`;
      return runs.length > 1 ? { ...problem, remarks: [...problem.remarks, where] } : problem;
    });
  return { lines, omitted: omitted.size };
}
