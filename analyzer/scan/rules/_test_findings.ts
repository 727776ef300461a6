import assert from "node:assert/strict";
import { test } from "node:test";
import { loadSource } from "../../../language/mod.ts";
import { analyze, SCAN } from "../../mod.ts";
import { example } from "./_examples.ts";
import { judgeFact, judgeFile } from "./mod.ts";

/** Every finding of a file. `scripts` are the shell scripts beside it. */
export function findingsOf(source: string, scripts: Record<string, string> = {}) {
  const { program, fatal } = loadSource(source);
  assert.deepEqual(fatal, []);
  const analysis = analyze(program, SCAN, { readScript: (path) => scripts[path] });
  const facts = [...analysis.topLevel, ...analysis.activations.flatMap((activation) => activation.facts)];
  return [...facts.flatMap((fact) => judgeFact(fact, program)), ...judgeFile(analysis, facts)];
}

/**
 * Each row is a command's body with the string argument `a`, and perhaps what stands before the command. The rule is
 * reported in every `flagged` row, and nothing high in any `quiet` one.
 */
export function testRule(id: string, { flagged = [], quiet = [] }) {
  const findingsIn = (row) => {
    const [body, top] = [row].flat();
    return findingsOf(example(`do\n${body.replaceAll(/^/gm, "    ")}\nend`, { top, modifiers: "arg a string" }));
  };
  const title = (row) => [row].flat()[0].replaceAll("\n", "; ");
  for (const row of flagged)
    test(`${id} reports: ${title(row)}`, () => assert.ok(findingsIn(row).some(({ rule }) => rule === id)));
  for (const row of quiet) {
    test(`${id} leaves alone: ${title(row)}`, () => {
      const grave = findingsIn(row).filter(({ rule, severity }) => rule === id || severity === "high");
      assert.deepEqual(
        grave.map(({ message }) => message),
        [],
      );
    });
  }
}
