// How much work the habits of installers take, counted in cases and joins. These scripts are never run.
import assert from "node:assert/strict";
import { test } from "node:test";
import { loadScript, memoryReader } from "../../language/mod.ts";
import { analyze } from "../analyze.ts";
import { SCAN } from "../presets.ts";

function work(script: string) {
  const source = `#!/bin/bash\n${script}\n`;
  const { program } = loadScript("/project/a.sh", memoryReader({ "/project/a.sh": source }));
  const { counters, activations } = analyze(program, SCAN);
  return {
    splits: counters.splits,
    evaluationsOf: (name: string): number => activations.filter(({ callee }) => callee.name === name).length,
  };
}

test("the spellings of an option are one case", () => {
  const parse = (spellings: string): number => work(`case $1 in ${spellings}) quiet=1; shift;; esac`).splits;
  assert.equal(parse("-q | -s | --quiet | --silent"), parse("-q"));
});

test("a removal is tried after a bounded number of `cd`s that may each have failed", () => {
  const after = (count: number): number => {
    const moves = Array.from({ length: count }, (_, at) => `if ask; then cd /d${at}; fi`).join("\n");
    return work(`${moves}\nrm -rf ./*`).splits - work(moves).splits;
  };
  assert.equal(after(140), after(100));
});

test("the counter of a retry does not make its loop take more rounds", () => {
  const { evaluationsOf } = work(`
    pause() { sleep "$1"; }
    wait=1
    until ask; do pause $wait; wait=$((wait * 2)); done`);
  assert.equal(evaluationsOf("pause"), 2);
});

test("a function is not evaluated again for a branch that its variables did not come through", () => {
  const { evaluationsOf } = work(`
    if ask; then place=/opt/a; else place=/opt/b; fi
    show() { local at=$place; }
    if ask; then show; else show; fi`);
  assert.equal(evaluationsOf("show"), 1);
});

test("a program that may be any of several downloads is started in one case", () => {
  const fetches = [..."abcdef"].map((name) => `${name}) curl -o /opt/kiln https://${name}.example;;`).join(" ");
  const choice = `case $1 in ${fetches} esac`;
  assert.equal(work(`${choice}\n/opt/kiln`).splits, work(choice).splits);
});
