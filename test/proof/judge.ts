// One trial, held to all five properties.
import { join } from "node:path";
import { check, scan } from "../../analyzer/mod.ts";
import { parseInvocation } from "../../cli/frame/mod.ts";
import { loadProgram, memoryReader, type PolicyFlags, withValues } from "../../language/mod.ts";
import { hostsOf, simulate, type SimulatedOp, type Verdict } from "../../simulator/mod.ts";
import { compareCheck, compareScan } from "./coverage.ts";
import { describeMachine } from "./describe.ts";
import { realFlags, reallyRun } from "./real_run.ts";
import type { Stage } from "./stage.ts";
import type { Trial } from "./trial.ts";
import { compareVerdicts } from "./verdicts.ts";

export interface Judgement {
  readonly violations: readonly string[];
  readonly verdict: Verdict;
  readonly risk: string;
  readonly checkErrors: number;
  /** It worked with no restriction, and so was run again under the recommended flags. */
  readonly rerun: boolean;
  /** A second run found a command to be up to date. */
  readonly skipped: boolean;
  /** The verdicts of the ops that really ran. */
  readonly ops: readonly SimulatedOp[];
  /** The names of the ops that really ran. */
  readonly ran: readonly string[];
}

function policyOfWords(words: readonly string[]): PolicyFlags {
  return parseInvocation({ name: "", summary: "", command: "flags-first", flags: {} }, words).policy;
}

export async function judge(trial: Trial, stage: Stage): Promise<Judgement> {
  const work = join(stage.root, "work");
  const sources = {
    [join(work, "commands.perch")]: stage.fill(trial.source),
    [join(work, "lib.perch")]: stage.fill(trial.library ?? ""),
  };
  const loaded = loadProgram(join(work, "commands.perch"), memoryReader(sources));
  const { fatal } = loaded;
  const program = withValues(loaded.program, trial.set);
  if (fatal[0]) throw new Error(`the generator wrote a file that does not load: ${fatal[0].message}`);

  const hosts = hostsOf({ files: [{ name: "trial", file: describeMachine(trial, stage) }] });
  const args = trial.withheld.includes("arguments") ? [] : trial.args.map((word) => stage.fill(word));
  const [simulated] = simulate(program, {
    hosts,
    command: "main",
    args,
    followedBy: trial.followedBy,
    flags: trial.flags,
  });
  if (!simulated) throw new Error("the simulation gave no run");
  const hints = new Map([
    ["cwd", work],
    ["script_dir", work],
  ]);
  const report = scan(program, { hints });
  const diagnostics = check({ ...loaded, program }, { hints });

  const flags = realFlags(trial);
  const real = await reallyRun(program, trial, flags, stage);
  const { violations, verdicts } = compareVerdicts(simulated, real, trial);
  const isTracked = program.allCommands.some(({ sources }) => sources.length > 0);
  const repeated = isTracked ? await reallyRun(program, trial, flags, stage, { keepsRecords: true }) : undefined;
  if (repeated) violations.push(...compareVerdicts(simulated, repeated, trial).violations);
  const ratings = [
    { risk: report.risk, inferred: report.reach().inferred },
    ...report.commands
      .filter(({ name }) => name === "main" && !trial.followedBy)
      .map((each) => ({ risk: each.risk, inferred: each.inferred() })),
  ];
  violations.push(
    ...ratings.flatMap((rated) => compareScan(rated, real, stage.root)),
    ...compareCheck(diagnostics, real, simulated.definition),
  );

  // The recommended flags are meant to stop an argument that is run as code, and an env file that loads some.
  const isInjection =
    trial.args.some((word) => word.includes(";")) && report.findings.some(({ rule }) => rule === "shell-injection");
  const rerun =
    real.result.status === 0 &&
    !real.traces.redirected &&
    !isInjection &&
    !trial.machine.files.includes("loader.env") &&
    Object.keys(trial.flags).length === 0 &&
    !flags.deny?.length &&
    !flags.allowHost;
  if (rerun) {
    const { error, status } = (await reallyRun(program, trial, policyOfWords(report.recommended()), stage)).result;
    if (status !== 0) violations.push(`recommended: ${error?.kind ?? status} under ${report.recommended().join(" ")}`);
  }
  const ran = real.steps.flatMap(({ step }) => (step.kind === "op" ? step.name : []));
  const checkErrors = diagnostics.filter(({ severity }) => severity === "error").length;
  return {
    violations,
    verdict: simulated.verdict,
    risk: report.risk,
    checkErrors,
    rerun,
    skipped: repeated?.output.includes("is up to date") === true,
    ops: [...verdicts.values()],
    ran,
  };
}
