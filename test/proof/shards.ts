import { spawn } from "node:child_process";
import { text } from "node:stream/consumers";
import type { CampaignOptions, Counterexample, Findings } from "./campaign.ts";

export const LEAST_PRECISION = 0.95;

async function runShard(script: string, options: CampaignOptions): Promise<Findings> {
  const child = spawn(process.execPath, [script, JSON.stringify(options)], { stdio: ["ignore", "pipe", "inherit"] });
  return JSON.parse(await text(child.stdout));
}

/** Splits the trials among processes that run the bundled script, and adds up what they find. */
export async function runShards(script: string, options: CampaignOptions, jobs = 1): Promise<Findings> {
  const edge = (job: number): number => options.from + Math.floor((options.count * job) / jobs);
  const shards = Array.from({ length: jobs }, (_, job) =>
    runShard(script, { ...options, from: edge(job), count: edge(job + 1) - edge(job) }),
  );
  const all = await Promise.all(shards);
  const counts: Findings["counts"] = {};
  for (const [name, count] of all.flatMap((findings) => Object.entries(findings.counts)))
    counts[name] = (counts[name] ?? 0) + count;
  return { counts, counterexamples: all.flatMap(({ counterexamples }) => counterexamples) };
}

/** The share of really reached ops, on fully described hosts, whose verdict is definite. */
export function precisionOf({ counts }: Findings): number {
  const definite = counts["described ops definite"] ?? 0;
  return definite / (definite + (counts["described ops doubtful"] ?? 0));
}

export function showCounterexample({ seed, trial: { source, library, ...rest }, violations }: Counterexample): string {
  const imported = library === undefined ? [] : ["--- lib.perch", library];
  return [`=== trial ${seed}`, ...violations.slice(0, 2), JSON.stringify(rest), source, ...imported].join("\n");
}
