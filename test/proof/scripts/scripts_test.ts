import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { test } from "node:test";
import { needs } from "../../support/mod.ts";
import { bundleProof, type Fault } from "../bundle.ts";

async function campaign(name: string, fault: Fault | undefined, ...flags: string[]): Promise<string> {
  const script = await bundleProof(name, fault, "test/proof/scripts/main.ts");
  return spawnSync(process.execPath, [script, "--count", "40", "--most", "1", ...flags], { encoding: "utf8" }).stdout;
}

test("the analyses are true of generated scripts that really run", needs("bash", "dash"), async () => {
  const report = await campaign("sound_scripts", undefined);
  assert.match(report, /^violations: 0$/m, report);
  assert.match(report, /^starts: \d{3}/m);
});

test("a join of the shell that drops one side is caught", needs("bash", "dash"), async () => {
  const fault = {
    file: "analyzer/shell/results.ts",
    from: "joinMaybe(owner.analysis, left.ok, right.ok)",
    to: "left.ok ?? right.ok",
  };
  assert.match(await campaign("dropped_side", fault, "--whole"), /^(?:start: misses|unreachable: but)/m);
});
