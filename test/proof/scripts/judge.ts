// One script, held to its real runs.
import { createContext, Script } from "node:vm";
import { scriptEffects } from "../../../analyzer/gate/mod.ts";
import { analyze, check, SCAN } from "../../../analyzer/mod.ts";
import { loadScript, memoryReader } from "../../../language/mod.ts";
import { readScript, sourceOf, type Trial } from "./generate.ts";
import { compareCheck, compareGate, compareSimulation } from "./other_presets.ts";
import { compareRewritten } from "./rewritten.ts";
import { admitsAnything, compareScan, factsOf } from "./scan_covers.ts";
import type { Stage } from "./stage.ts";

export interface Judgement {
  /** Each starts with its kind and a colon. */
  readonly violations: readonly string[];
  /** What was exercised, for the totals. */
  readonly counts: Readonly<Record<string, number>>;
}

/** Most of these scripts take milliseconds, so an analysis that takes this long will not end. */
const HANG_MS = 120_000;

const [CONTEXT, WORK] = [createContext(), new Script("work()")];

/** Only a script's timeout can interrupt synchronous code. */
function inTime<Result>(work: () => Result): Result {
  return WORK.runInContext(Object.assign(CONTEXT, { work }), { timeout: HANG_MS, displayErrors: false });
}

export async function judge(trial: Trial, stage: Stage): Promise<Judgement> {
  const source = sourceOf(trial);
  const loaded = loadScript(stage.script, memoryReader({ [stage.script]: source }));
  const { program, fatal } = loaded;
  if (fatal.length > 0) return { violations: [], counts: { "scripts that do not parse": 1 } };
  const { analysis, diagnostics, effects } = inTime(() => ({
    analysis: analyze(program, SCAN, { readScript }),
    diagnostics: check(loaded, { readScript }),
    // The gate reads `shell` ops, which bash runs.
    effects: trial.isBash ? scriptEffects(source, { windows: false }) : undefined,
  }));
  const rewritten = trial.isRewritten ? inTime(() => compareRewritten(trial)) : undefined;
  const violations = [...(rewritten?.violations ?? [])];
  const counts = { scripts: 1, "scripts with a gap": Number(admitsAnything(factsOf(analysis))), runs: 0, starts: 0 };
  if (rewritten) Object.assign(counts, { "scripts rewritten": 1, "findings compared": rewritten.findings });
  for (const [index, machine] of trial.machines.entries()) {
    const real = await stage.run(source, machine);
    const simulated = index === 0 ? inTime(() => compareSimulation(program, machine, real, stage)) : undefined;
    violations.push(
      ...compareScan(analysis, real, stage.root),
      ...compareCheck(diagnostics, source, real),
      ...(effects ? compareGate(effects, source, real, stage.root) : []),
      ...(simulated?.violations ?? []),
    );
    if (simulated) counts[`simulated as ${simulated.verdict}`] = 1;
    counts.runs += 1;
    counts.starts += real.starts.length;
  }
  return { violations, counts };
}
