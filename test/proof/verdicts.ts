// Verdicts are true, and nearly always definite where the host is fully described.
import type { Step } from "../../interpreter/mod.ts";
import { type PerchError, positionOf, type Span, spanText } from "../../language/mod.ts";
import type { SimulatedOp, SimulatedRun } from "../../simulator/mod.ts";
import type { Ended, RealRun } from "./real_run.ts";
import type { Trial } from "./trial.ts";

export const placeOf = (span: Span): string => `line ${positionOf(span).line} \`${spanText(span).split("\n")[0]}\``;
const keyOf = ({ file, start, end }: Span): string => `${file.path} ${start} ${end}`;

interface Shown {
  readonly op: SimulatedOp;
  /** The statements and calls that enclose it. */
  readonly within: ReadonlySet<string>;
}

function index(
  ops: readonly SimulatedOp[],
  within: ReadonlySet<string>,
  into: Map<string, Shown[]>,
): Map<string, Shown[]> {
  for (const op of ops) {
    // A command of an inline script has the span of the op that started it, and a verdict of its own.
    if (op.source !== undefined) continue;
    const key = keyOf(op.span);
    into.set(key, [...(into.get(key) ?? []), { op, within }]);
    if (op.children.length > 0) index(op.children, new Set(within).add(key), into);
  }
  return into;
}

function allows(
  { verdict, reasons }: SimulatedOp | SimulatedRun,
  error: Pick<PerchError, "kind"> | { kind: "exit" } | undefined,
): boolean {
  if (verdict === "WILL_FAIL") return reasons.some(({ kind }) => kind === error?.kind);
  return verdict === "MIGHT_FAIL" || (verdict === "WILL_RUN" && error === undefined);
}

const said = (ops: readonly (SimulatedOp | SimulatedRun)[]): string =>
  [...new Set(ops.map(({ verdict, reasons }) => [verdict, ...reasons.map(({ kind }) => kind)].join(" ")))].join(" / ");

export interface Comparison {
  readonly violations: string[];
  /** The verdict of each statement that really ran as an op. */
  readonly verdicts: Map<string, SimulatedOp>;
}

export function compareVerdicts(simulated: SimulatedRun, real: RealRun, trial: Trial): Comparison {
  const shown = index(simulated.ops, new Set(), new Map());
  const violations: string[] = [];
  const verdicts = new Map<string, SimulatedOp>();
  // A captured call is a step of its own, and its verdict is that of the assignment.
  const assignments = new Map(
    [...real.reached].flatMap((statement) =>
      statement.kind === "assign" ? [[keyOf(statement.value.span), keyOf(statement.span)]] : [],
    ),
  );
  const statementKey = (step: Step): string => assignments.get(keyOf(step.span)) ?? keyOf(step.span);
  // Under `--jobs`, a shared dependency runs and fails for whichever command asks first.
  const hasJobs = trial.flags.jobs !== undefined;
  const repeats = hasJobs || [...shown.values()].some((all) => all.some(({ op }) => op.repeats));

  /** A body may be shown once for each of several calls; these are the ones on the step's own path. */
  function candidates(step: Step): SimulatedOp[] {
    const calls: string[] = [];
    for (let open = step.parent; open?.parent && !repeats; open = open.parent)
      if (shown.has(statementKey(open))) calls.push(statementKey(open));
    return (shown.get(statementKey(step)) ?? [])
      .filter(({ within }) => calls.every((call) => within.has(call)))
      .map(({ op }) => op);
  }

  function compareStep({ step, error, exited }: Ended): void {
    if (!step.parent || exited || !shown.has(statementKey(step))) return;
    if (hasJobs && step.kind === "call" && error) return;
    const ops = candidates(step);
    const fitting = ops.filter((op) => allows(op, error));
    const chosen = fitting.find(({ verdict }) => verdict === "MIGHT_FAIL") ?? fitting[0];
    if (!chosen)
      violations.push(
        `verdict: ${step.name} is ${said(ops)} but ${error ? `raised ${error.kind}` : "succeeded"}, at ${placeOf(step.span)}`,
      );
    else if (step.kind === "op") verdicts.set(statementKey(step), chosen);
  }

  for (const { span } of real.reached) {
    if (!shown.get(keyOf(span))?.some(({ op }) => op.verdict !== "SKIPPED"))
      violations.push(`skipped: but reached, at ${placeOf(span)}`);
  }
  real.steps.forEach(compareStep);
  const { status, error } = real.result;
  if (!allows(simulated, error ?? (status === 0 ? undefined : { kind: "exit" })))
    violations.push(`run: is ${said([simulated])} but ended with ${error?.kind ?? `status ${status}`}`);
  const ran = new Set([...real.reached, ...real.steps.map(({ step }) => step)].map(({ span }) => keyOf(span)));
  const isStatement = (key: string): boolean => simulated.ops.some(({ span }) => keyOf(span) === key);
  // The commands of one line are no statements, and one that has already run as a dependency leaves no trace.
  for (const [key, all] of status === 0 && !trial.followedBy ? shown : []) {
    const always = all.find(({ op }) => op.reached === "always");
    if (always && isStatement(key) && !ran.has(key))
      violations.push(`always: but not reached, at ${placeOf(always.op.span)}`);
  }
  return { violations, verdicts };
}
