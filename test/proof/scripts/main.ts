// npm run proof:scripts -- [--count N] [--from N] [--most N] [--whole]
import { parseArgs } from "node:util";
import { runCampaign } from "./campaign.ts";

const number = (fallback: number) => ({ type: "string", default: String(fallback) }) as const;
const { values } = parseArgs({
  options: { count: number(10_000), from: number(0), most: number(10), whole: { type: "boolean" } },
});
const [count, from, most] = (["count", "from", "most"] as const).map((name) => {
  if (!/^\d+$/.test(values[name])) throw new Error(`--${name} takes a whole number`);
  return Number(values[name]);
});
const totals = await runCampaign({ from, count, most, shrinks: !values.whole, print: console.log });
for (const [name, total] of Object.entries(totals)) console.log(`${name}: ${total}`);
process.exitCode = totals.violations === 0 ? 0 : 1;
