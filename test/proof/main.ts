// npm run proof -- [--count N] [--from N] [--jobs N] [--most N]
import { availableParallelism } from "node:os";
import { parseArgs } from "node:util";
import { AUTO_BOUND, OPS } from "../../language/mod.ts";
import { bundleProof } from "./bundle.ts";
import { LEAST_PRECISION, precisionOf, runShards, showCounterexample } from "./shards.ts";

const number = (fallback: number) => ({ type: "string", default: String(fallback) }) as const;
const { values } = parseArgs({
  options: { count: number(100_000), from: number(0), jobs: number(availableParallelism()), most: number(10) },
});
for (const [name, value] of Object.entries(values))
  if (!/^\d+$/.test(value)) throw new Error(`--${name} takes a whole number`);

const options = { from: Number(values.from), count: Number(values.count), most: Number(values.most), shrink: true };
const findings = await runShards(await bundleProof("campaign"), options, Number(values.jobs));
const precision = precisionOf(findings);
for (const counterexample of findings.counterexamples) console.log(showCounterexample(counterexample));
for (const line of Object.entries(findings.counts)
  .filter(([name]) => !name.startsWith("ran "))
  .map(([name, count]) => `${name}: ${count}`)
  .sort())
  console.log(line);
// A name that is also a variable is read as that.
const idle = OPS.map(({ name }) => name).filter((name) => !findings.counts[`ran ${name}`] && !AUTO_BOUND.has(name));
console.log(`ops that never ran: ${idle.join(" ") || "none"}`);
console.log(`precision: ${(precision * 100).toFixed(2)}%\nviolations: ${findings.counterexamples.length}`);
process.exitCode = findings.counterexamples.length === 0 && precision >= LEAST_PRECISION ? 0 : 1;
