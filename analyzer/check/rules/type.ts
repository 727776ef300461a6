import { definiteProblems } from "../evidence.ts";
import { type CheckRule, inCommand } from "../rule.ts";
import { brokenLiterals } from "../unvisited.ts";

export const type: CheckRule = {
  code: "type",
  severity: "error",
  summary: "A value or a default cannot have the type that is needed.",
  explanation:
    "Text passes for a number only if it reads as one, and a path that is written or removed may not be empty. Values are followed through bindings, pure ops and calls; one that is unknown is left to the run.",
  help: "pass a value of that type; a bare word that names no binding is its own text",
  example: inCommand('total = add "two" 3', "print total"),
  check: (evidence) => [
    ...definiteProblems(evidence, ({ fault }) => fault === "type"),
    ...brokenLiterals(evidence, "type"),
  ],
};
