import assert from "node:assert/strict";
import { loadSource } from "../../../language/mod.ts";
import { analyze } from "../../mod.ts";
import { judgeFact, judgeFile } from "./mod.ts";

/** Every finding of a file. `scripts` are the shell scripts beside it. */
export function findingsOf(source: string, scripts: Record<string, string> = {}) {
  const { program, fatal } = loadSource(source);
  assert.deepEqual(fatal, []);
  const analysis = analyze(program, { followPrograms: true, readScript: (path) => scripts[path] });
  const facts = [...analysis.topLevel, ...analysis.activations.flatMap((activation) => activation.facts)];
  return [...facts.flatMap((fact) => judgeFact(fact, program)), ...judgeFile(analysis)];
}
