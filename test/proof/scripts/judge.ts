// One script, held to its real runs.
import { runInNewContext } from "node:vm";
import { analyze, SCAN } from "../../../analyzer/mod.ts";
import { loadScript, memoryReader } from "../../../language/mod.ts";
import { LIBRARY, sourceOf, type Trial } from "./generate.ts";
import { admitsAnything, compareScan, factsOf } from "./scan_covers.ts";
import type { Stage } from "./stage.ts";

export interface Judgement {
  /** Each starts with its kind and a colon. */
  readonly violations: readonly string[];
  /** What was exercised, for the totals. */
  readonly counts: Readonly<Record<string, number>>;
}

const SETTINGS = { readScript: (path: string) => (path === "library.sh" ? LIBRARY : undefined) };

/** These scripts take milliseconds, so an analysis that takes this long will not end. */
const HANG_MS = Number(process.env.HANG_MS ?? 60_000);

/** Only a script's timeout can interrupt synchronous code. */
function inTime<Result>(work: () => Result): Result {
  return runInNewContext("work()", { work }, { timeout: HANG_MS, displayErrors: false });
}

export async function judge(trial: Trial, stage: Stage): Promise<Judgement> {
  const source = sourceOf(trial);
  const { program, fatal } = loadScript(stage.script, memoryReader({ [stage.script]: source }));
  if (fatal.length > 0) return { violations: [], counts: { "scripts that do not parse": 1 } };
  const analysis = inTime(() => analyze(program, SCAN, SETTINGS));
  const violations: string[] = [];
  const counts = { scripts: 1, "scripts with a gap": Number(admitsAnything(factsOf(analysis))), runs: 0, starts: 0 };
  for (const machine of trial.machines) {
    const real = await stage.run(source, machine);
    violations.push(...compareScan(analysis, real, stage.root));
    counts.runs += 1;
    counts.starts += real.starts.length;
  }
  return { violations, counts };
}
