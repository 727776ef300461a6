import { isUnderManifest, type SourceFile } from "../../../language/mod.ts";
import type { Fact } from "../../facts.ts";
import { example } from "./_examples.ts";
import { plain } from "./_traces.ts";
import { exceedsSafe } from "./exceeds_safe.ts";
import type { Rule } from "./rule.ts";

export const noManifest: Rule = {
  id: "no-manifest",
  severity: "low",
  summary: "Has effects beyond what `safe` allows, and no `requires` block.",
  explanation:
    "Without a manifest the file may start any program and reach any path, host and variable, and its programs " +
    "inherit the whole environment. A later edit can then widen its reach without a line that says so. The finding " +
    "stands on the first such effect.",
  fix: "add a `requires` block; `perch --check --fix` writes the least one",
  flagged: example("git status"),
  safe: example("git status", { top: 'requires\n    bin "git"\nend' }),
  *judgeFile({ program, activations, topLevel }) {
    const isHeld = (file: SourceFile): boolean => program.manifest?.holds.has(file) === true;
    if (program.script || program.files.every(isHeld)) return;
    const rank = ({ file, start }: Fact["span"]): number => (file === program.root ? start : Infinity);
    let first: Fact | undefined;
    for (const facts of [topLevel, ...activations.map((activation) => activation.facts)]) {
      facts.forEach((fact) => {
        const isEarlier = !first || rank(fact.span) < rank(first.span);
        if (isEarlier && !isUnderManifest(program, fact.span) && exceedsSafe(fact)) first = fact;
      });
    }
    if (first) yield { ...plain("the file has effects, and no `requires` block limits them"), span: first.span };
  },
};
