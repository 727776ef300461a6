// Judges a range of trials, and shrinks those that fail.
import { type Block, sourceOf, type Statement, type Trial, trialOf } from "./generate.ts";
import { judge, type Judgement } from "./judge.ts";
import { Stage } from "./stage.ts";

export interface CampaignOptions {
  readonly from: number;
  readonly count: number;
  /** It stops after so many counterexamples. */
  readonly most: number;
  readonly shrinks: boolean;
  readonly print: (text: string) => void;
}

function* smallerStatements(statement: Statement): Iterable<Statement> {
  for (const [at, part] of statement.entries())
    if (typeof part !== "string") for (const smaller of smallerBlocks(part)) yield statement.with(at, smaller);
}

function* smallerBlocks(block: Block): Iterable<Block> {
  const indices = [...block.keys()].toReversed();
  // The first statement of a script gives the places that it writes to, and so stays.
  const removable = indices.filter((at) => !String(block[at][0]).startsWith("calls="));
  for (const at of removable) yield block.toSpliced(at, 1);
  for (const at of indices)
    for (const part of block[at]) if (typeof part !== "string") yield block.toSpliced(at, 1, ...part);
  for (const at of indices) for (const smaller of smallerStatements(block[at])) yield block.with(at, smaller);
}

function smallerTrials(trial: Trial): Trial[] {
  const machines =
    trial.machines.length > 1 ? trial.machines.map((machine) => ({ ...trial, machines: [machine] })) : [];
  return [...machines, ...[...smallerBlocks(trial.body)].map((body) => ({ ...trial, body }))];
}

async function judgeOrCrash(trial: Trial, stage: Stage): Promise<Judgement> {
  try {
    return await judge(trial, stage);
  } catch (error) {
    return { violations: [`crash: ${error.stack}`], counts: {} };
  }
}

async function shrink(whole: Trial, stage: Stage): Promise<Trial> {
  let trial = whole;
  for (let [at, isSmaller] = [0, false]; ;) {
    const candidate = smallerTrials(trial)[at];
    if (!candidate && !isSmaller) return trial;
    if (!candidate) [at, isSmaller] = [0, false];
    else if ((await judgeOrCrash(candidate, stage)).violations.length === 0) at += 1;
    else [trial, isSmaller] = [candidate, true];
  }
}

/** Gives the totals, with `violations` among them. */
export async function runCampaign({
  from,
  count,
  most,
  shrinks,
  print,
}: CampaignOptions): Promise<Record<string, number>> {
  const stage = new Stage();
  const totals: Record<string, number> = { violations: 0 };
  try {
    for (let seed = from; seed < from + count && totals.violations < most; seed += 1) {
      const { violations, counts } = await judgeOrCrash(trialOf(seed), stage);
      for (const [name, number] of Object.entries(counts)) totals[name] = (totals[name] ?? 0) + number;
      if ((seed - from) % 100 === 99) print(`up to trial ${seed}: ${JSON.stringify(totals)}`);
      if (violations.length === 0) continue;
      totals.violations += 1;
      const trial =
        shrinks && !violations[0].includes("timed out") ? await shrink(trialOf(seed), stage) : trialOf(seed);
      const [first = violations[0]] = (await judgeOrCrash(trial, stage)).violations;
      print([`=== trial ${seed}`, first, JSON.stringify(trial.machines), sourceOf(trial)].join("\n"));
    }
  } finally {
    stage.close();
  }
  return totals;
}
