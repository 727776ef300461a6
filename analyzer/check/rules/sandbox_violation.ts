import { definiteProblems } from "../evidence.ts";
import { type CheckRule, inCommand } from "../rule.ts";

export const sandboxViolation: CheckRule = {
  code: "sandbox-violation",
  severity: "error",
  summary: "An enclosing `sandbox` block refuses the op.",
  explanation:
    "A sandbox holds in everything that its block calls, so the op may stand in another command. The notes show the calls that lead to it.",
  help: "move the op out of the `sandbox` block, or drop that flag",
  example: inCommand('sandbox "no_write"', '    mkdir "dist"', "end"),
  check: (evidence) => definiteProblems(evidence, ({ obstacle }) => obstacle?.source === "sandbox"),
};
