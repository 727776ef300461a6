import { failsGate, type SimulatedRun } from "../../simulator/mod.ts";
import { type JunitCase, renderJunit } from "../formats/mod.ts";
import { locate, PLAIN } from "../output/mod.ts";
import { closingLines, groupRuns, hostLabel } from "./summary.ts";
import { renderRun } from "./text.ts";

function caseOf(run: SimulatedRun, strict: boolean): JunitCase {
  const { file, line } = locate(run.definition.span);
  const common = { name: run.command, file, line };
  const tree = renderRun(run, PLAIN);
  if (!failsGate(run, { strict })) return { ...common, outcome: "pass", output: tree };
  const [reason] = run.reasons;
  const message = reason ? `${run.verdict}: ${reason.message}` : run.verdict;
  return { ...common, outcome: "fail", kind: reason?.kind, message, detail: tree + closingLines([run]).join("\n") };
}

/**
 * A suite for each host and a case for each command. A case fails exactly when its run would make the exit status 1.
 */
export function renderJunitReport(runs: readonly SimulatedRun[], strict: boolean): string {
  const suites = groupRuns(runs, hostLabel).map(([name, group]) => ({
    name,
    cases: group.map((run) => caseOf(run, strict)),
  }));
  return renderJunit("perch simulate", suites);
}
