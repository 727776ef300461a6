import assert from "node:assert/strict";
import { test } from "node:test";
import { needs } from "../support/mod.ts";
import { bundleProof } from "./bundle.ts";
import { LEAST_PRECISION, precisionOf, runShards, showCounterexample } from "./shards.ts";

const TRIALS = { from: 0, count: 400, most: 1 };

test("verdicts, scans and checks are true of generated programs that really run", needs("bash"), async () => {
  const findings = await runShards(await bundleProof("sound"), { ...TRIALS, shrink: true });
  assert.equal(findings.counterexamples.map(showCounterexample).join("\n"), "");
  assert.ok(precisionOf(findings) >= LEAST_PRECISION, `precision is ${precisionOf(findings)}`);
  const exercised = [
    "runs WILL_RUN",
    "runs WILL_FAIL",
    "runs MIGHT_FAIL",
    "rated safe",
    "check errors",
    "runs under recommended flags",
  ];
  for (const name of exercised) assert.ok(findings.counts[name] >= 10, `only ${findings.counts[name]} of ${name}`);
});

async function firstViolation(name, fault) {
  const { counterexamples } = await runShards(await bundleProof(name, fault), { ...TRIALS, shrink: false });
  return counterexamples[0]?.violations.join("\n") ?? "";
}

test("a wrong effect in the catalogue is caught", needs("bash"), async () => {
  const model = "\n  model: ({ path, text }, context) => context.writeFile(path, text, { append: true }),";
  const fault = {
    file: "language/ops/families/files.ts",
    from: `writesInto(path, host),${model}`,
    to: `[reads(path)],${model}`,
  };
  assert.match(await firstViolation("wrong_effect", fault), /scan: misses a write/);
});

test("a branch that the engine drops is caught", needs("bash"), async () => {
  const fault = {
    file: "analyzer/perch/conditions.ts",
    from: "evaluateBlock(otherwise,",
    to: "evaluateBlock([],",
  };
  assert.match(await firstViolation("dropped_branch", fault), /skipped: but reached/);
});
