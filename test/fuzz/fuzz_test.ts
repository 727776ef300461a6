import assert from "node:assert/strict";
import { test } from "node:test";
import { loadSource } from "../../language/mod.ts";
import { project } from "../support/mod.ts";
import { readCorpus } from "./corpus.ts";
import { describeFault, fuzz } from "./fuzz.ts";
import { createRandom } from "./mutate.ts";

test("mutants of the project's files neither crash nor hang the loader, the formatter or the analyzer", () => {
  const faults = [];
  const { loaded, safe } = fuzz({ count: 1000, seed: 1, onFault: (fault) => faults.push(describeFault(fault)) });
  assert.deepEqual(faults, []);
  assert.ok(loaded > 200 && safe > 10, `too few mutants reach the analyzer: ${loaded} loaded, ${safe} safe`);
});

test("mutants of shell scripts neither crash nor hang the analyzer", () => {
  const faults = [];
  const { loaded } = fuzz({
    count: 30,
    seed: 1,
    scriptFiles: true,
    onFault: (fault) => faults.push(describeFault(fault)),
  });
  assert.deepEqual(faults, []);
  assert.ok(loaded > 10, `only ${loaded} mutants reach the analyzer`);
});

test("mutants of task files and scripts are refused, or give a draft that passes the check", () => {
  const faults = [];
  const { loaded } = fuzz({ count: 50, seed: 1, imports: true, onFault: (fault) => faults.push(describeFault(fault)) });
  assert.deepEqual(faults, []);
  assert.ok(loaded > 15, `only ${loaded} mutants are imported`);
});

test("a file that has lost an end or gained a quote gets an error and no rating", () => {
  const random = createRandom(1, 0);
  const texts = readCorpus().map(({ path, files }) => files[path]);
  const whole = texts.filter(
    (text) => text.endsWith("\nend\n") && !/['`]|hash/.test(text) && loadSource(text).fatal.length === 0,
  );
  const broken = Array.from({ length: 200 }, (_, index) => {
    const text = random.pick(whole);
    const end = random.pick([...text.matchAll(/^ *end$/gm)]);
    const mutant =
      text.slice(0, end.index) + (index % 2 === 0 ? "" : "print '") + text.slice(end.index + end[0].length);
    return [`${index}.perch`, mutant];
  });
  const { status, stdout, stderr } = project(Object.fromEntries(broken)).run(["--scan", "--json", "."]);
  assert.equal(status, 1);
  assert.doesNotMatch(stdout, /"risk": ?"/);
  assert.doesNotMatch(stderr, /unclassified|^\s+at /m);
});
