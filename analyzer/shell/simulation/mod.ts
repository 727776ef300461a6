// Programs and scripts in a simulation. `pass.ts` says why one may be evaluated several times.
import type { Text } from "../../../language/mod.ts";
import { type State, withRecovery, withValue } from "../../domain/state.ts";
import type { Failure, ScriptVisits } from "../../facts.ts";
import type { Ending, Simulated, SimulateOptions } from "../../host/front_end.ts";
import type { Case } from "../../solver/case.ts";
import { splitCases } from "../../solver/case_splitting.ts";
import { ProgramStart } from "../program_start.ts";
import { tablesOf } from "../shell.ts";
import { addUnknowns } from "../../solver/unknowns.ts";
import { during, failureAt, obstacleKey, Pass, SUSPECT, suspectIn } from "./pass.ts";

const MAX_PASSES = 8;
const NOTHING_MENDED: ReadonlySet<string> = new Set();

function evaluatePass(outer: Case, pass: Pass, captures: boolean, run: (start: ProgramStart) => Text): Ending[] {
  const { analysis, site, context } = outer;
  const endings: Ending[] = [];
  const end = (state: State, status: Ending["status"], output?: Text): void =>
    void endings.push({ state: withValue(state, SUSPECT, undefined), status, output });
  const evaluateCase = (current: Case): void => {
    const start = new ProgramStart(current, { captures, wanted: "all" });
    try {
      const output = run(start);
      const { scriptStatus, exitCode = "failed", simulated } = start;
      const own = simulated?.finalStatus(current) ?? 0;
      const cause = scriptStatus === "failed" ? suspectIn(analysis, current.state) : undefined;
      if (cause) pass.record({ ...cause, handled: false });
      if (start.mayNotEnd) pass.record(failureAt(site.span, "the script may never end", { definite: false }));
      if (start.mayNotEnd) end(current.refined(), "failed");
      // Text that the analysis only expects, and does not know, has marks.
      const isExact = scriptStatus !== undefined && (typeof output === "string" || output.marks.length === 0);
      end(current.refined(), scriptStatus === "failed" ? exitCode : own, isExact ? output : simulated?.output);
    } finally {
      if (current.unknowns.length > 0) pass.unknowns.push(...current.unknowns.splice(0));
      for (const { failure, state } of current.errors.splice(0)) {
        const { kind, message, definite, obstacle, unknowns, code = 1 } = failure;
        pass.record(failureAt(site.span, message, { kind, definite, obstacle, unknowns, code }));
        end(current.refined(state), code);
      }
    }
  };
  // What a function does differs from pass to pass, and each pass has to see its failures.
  tablesOf(analysis).definitions.items.forEach(({ callees }) => callees.clear());
  const input = withRecovery(outer.refined(), false);
  during(analysis, pass, () => splitCases(site, input, context, evaluateCase, () => end(input, "failed")));
  return endings;
}

const standsInTheWay = ({ obstacle, handled, definite }: Failure): boolean =>
  obstacle !== undefined && definite && !handled;

function isFileAmong(visits: ScriptVisits | undefined): boolean {
  return Boolean(visits?.commands.size) && [...(visits?.commands.values() ?? [])].some(({ code }) => code.file);
}

export function simulateStart(outer: Case, options: SimulateOptions, run: (start: ProgramStart) => Text): Simulated {
  const { analysis } = outer;
  const { activation, visit } = analysis.frame;
  const roots = activation.scripts?.get(visit.statement) ?? [];
  (activation.scripts ??= new Map()).set(visit.statement, roots);
  const evaluate = (index: number, mended: readonly Failure[]) => {
    const pass = new Pass(
      (roots[index] ??= { commands: new Map() }),
      activation,
      mended.length === 0 ? NOTHING_MENDED : new Set(mended.map(obstacleKey)),
      options.isRescued,
    );
    return { pass, endings: evaluatePass(outer, pass, options.captures, run) };
  };
  const { steps } = analysis;
  const first = evaluate(0, []);
  const obstacles = first.pass.failures.filter(standsInTheWay);
  let last = first;
  for (let index = 1; !options.isRescued && index < MAX_PASSES; index += 1) {
    if (obstacles.every((each) => last.pass.mended.has(obstacleKey(each)))) break;
    analysis.steps = steps;
    last = evaluate(index, obstacles);
    for (const failure of last.pass.failures.filter(standsInTheWay))
      if (!obstacles.some((other) => obstacleKey(other) === obstacleKey(failure))) obstacles.push(failure);
  }
  return {
    endings: first.endings,
    failures: first.pass.failures,
    obstacles,
    mended: last === first ? [] : last.endings.filter(({ status }) => status === 0),
    unknowns: addUnknowns([], first.pass.unknowns),
    runsFile: isFileAmong(roots[0]),
  };
}
