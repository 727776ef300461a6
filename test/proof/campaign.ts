// Many trials. Trial N is the same on every machine, so a range can be split into shards and one trial run again.
import fc from "fast-check";
import { judge, type Judgement } from "./judge.ts";
import { openStage, type Stage } from "./stage.ts";
import { type Trial, trials } from "./trial.ts";

export interface Counterexample {
  readonly seed: number;
  readonly trial: Trial;
  readonly violations: readonly string[];
}

export interface Findings {
  readonly counts: Record<string, number>;
  readonly counterexamples: Counterexample[];
}

export interface CampaignOptions {
  readonly from: number;
  readonly count: number;
  /** It stops at this many counterexamples. */
  readonly most: number;
  readonly shrink: boolean;
  readonly progress?: (done: number) => void;
}

/** The sort of a violation: what went wrong, without the place. */
const sortOf = (violation: string): string => violation.split(/, at | under |\n/)[0] ?? "";

/** Each way to leave out one line or one whole block. */
function* withLess(source: string): Generator<string> {
  const lines = source.split("\n");
  const depth = (index: number): number => lines[index]?.search(/\S/) ?? -1;
  for (let start = 0; start < lines.length; start += 1) {
    if (/^(end|command main|catch|$)|^ {4}(do|end|arg)\b/.test(lines[start] ?? "")) continue;
    let end = start + 1;
    while (depth(end) > depth(start)) end += 1;
    const inside = lines.slice(start + 1, end);
    if (end === start + 1 || /^\s*(else|case|finally)\b/.test(lines[start] ?? ""))
      yield lines.toSpliced(start, end - start).join("\n");
    while (end < lines.length && (depth(end) > depth(start) || /^\s*(else|rescue|finally)\b/.test(lines[end] ?? "")))
      end += 1;
    if (lines[end]?.trim() !== "end" || depth(end) !== depth(start)) continue;
    yield lines.toSpliced(start, end - start + 1).join("\n");
    if (depth(start) > 4)
      yield lines.toSpliced(start, end - start + 1, ...inside.map((line) => line.slice(4))).join("\n");
  }
}

function* simpler(trial: Trial): Generator<Trial> {
  if (Object.keys(trial.flags).length > 0) yield { ...trial, flags: {} };
  if (trial.machine.denies.length > 0 || trial.machine.hosts)
    yield { ...trial, machine: { ...trial.machine, denies: [], hosts: undefined } };
  for (const left of trial.withheld) yield { ...trial, withheld: trial.withheld.filter((each) => each !== left) };
  for (const word of trial.args) {
    const declared = new RegExp(`^command main\\n((?: +arg .*\\n)*?) +arg ${/\w+/.exec(word)?.[0]} .*\\n`, "m");
    yield {
      ...trial,
      args: trial.args.filter((each) => each !== word),
      source: trial.source.replace(declared, "command main\n$1"),
    };
  }
  for (const source of withLess(trial.source)) if (source !== trial.source) yield { ...trial, source };
  for (const library of withLess(trial.library ?? ""))
    if (trial.library && library !== trial.library) yield { ...trial, library };
}

/** A failure of the analysis itself is a counterexample too. */
async function violationsOf(
  trial: Trial,
  stage: Stage,
  note?: (judgement: Judgement) => void,
): Promise<readonly string[]> {
  try {
    const judgement = await judge(trial, stage);
    note?.(judgement);
    return judgement.violations;
  } catch (error) {
    const isCrash = error instanceof Error && error.constructor !== Error && !("kind" in error);
    return [
      `${isCrash ? "crash" : "invalid"}: ${error instanceof Error ? error.stack?.split("\n").slice(0, 4).join("\n") : String(error)}`,
    ];
  }
}

/** Takes each simplification that still shows a violation of the same sort, until none does. */
async function shrunk(found: Counterexample, stage: Stage): Promise<Counterexample> {
  const sort = sortOf(found.violations[0] ?? "");
  let best = found;
  let choices = [...simpler(best.trial)];
  for (let index = 0; index < choices.length;) {
    const trial = choices[index] ?? best.trial;
    const violations = (await violationsOf(trial, stage)).filter((each) => sortOf(each) === sort);
    if (violations.length === 0) index += 1;
    else [best, choices] = [{ ...found, trial, violations }, [...simpler(trial)]];
  }
  return best === found ? found : shrunk(best, stage);
}

function tally(
  counts: Findings["counts"],
  trial: Trial,
  { verdict, risk, ops, ran, rerun, skipped, checkErrors }: Judgement,
): void {
  const add = (name: string, amount = 1): void => void (counts[name] = (counts[name] ?? 0) + amount);
  add(`runs ${verdict}`);
  add(`rated ${risk}`);
  add("check errors", checkErrors);
  add("runs under recommended flags", Number(rerun));
  add("second runs that skipped a command", Number(skipped));
  for (const name of ran) add(`ran ${name}`);
  for (const op of ops) {
    add(`ops ${op.verdict}`);
    if (trial.withheld.length === 0)
      add(op.verdict === "MIGHT_FAIL" ? "described ops doubtful" : "described ops definite");
  }
}

export async function runCampaign({ from, count, most, shrink, progress }: CampaignOptions): Promise<Findings> {
  const stage = await openStage();
  const findings: Findings = { counts: { programs: 0 }, counterexamples: [] };
  try {
    for (let seed = from; seed < from + count && findings.counterexamples.length < most; seed += 1) {
      const [trial] = fc.sample(fc.noBias(trials), { seed, numRuns: 1 }) as [Trial];
      const violations = await violationsOf(trial, stage, (judgement) => tally(findings.counts, trial, judgement));
      const found = { seed, trial, violations };
      if (violations.length > 0)
        findings.counterexamples.push(
          shrink && !violations[0]?.startsWith("invalid") ? await shrunk(found, stage) : found,
        );
      findings.counts["programs"] = seed - from + 1;
      progress?.(seed - from + 1);
    }
  } finally {
    stage.close();
  }
  return findings;
}
