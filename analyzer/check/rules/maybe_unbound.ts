import { type CheckRule, inCommand } from "../rule.ts";
import { unboundNames } from "../unbound_names.ts";

export const maybeUnbound: CheckRule = {
  code: "maybe-unbound",
  severity: "warning",
  summary: "Only some paths bind the name in a `${placeholder}`.",
  explanation:
    "It is assigned in one branch, in a loop that may not run, after something that may fail, or by only some callers. On the other paths the line raises `unresolved_var`.",
  help: "give it a value before the branch, or in every branch",
  example: inCommand("if is_windows", '    ending = ".exe"', "end", 'print "app${ending}"'),
  check: (evidence) => unboundNames(evidence).filter(({ isSometimesBound }) => isSometimesBound),
};
