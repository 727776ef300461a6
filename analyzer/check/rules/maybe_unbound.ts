import { type CheckRule, inCommand } from "../rule.ts";
import { inScripts } from "../scripts/script_evidence.ts";
import { unsetVariables } from "../scripts/unset_variables.ts";
import { unboundNames } from "../unbound_names.ts";

export const maybeUnbound: CheckRule = {
  code: "maybe-unbound",
  severity: "warning",
  summary: "Only some paths bind the name in a `${placeholder}`, or no path sets a variable that a script reads.",
  explanation:
    "It is assigned in one branch, in a loop that may not run, after something that may fail, or by only some callers. On the other paths the line raises `unresolved_var`. In a script, the variable is misspelt, set too late, set only in a subshell, not exported to the `sh -c` that reads it, or under `set -u` set only by an option. A name in capitals is taken to come from the environment unless it is a slip away from one of the script's own, or starts a path in a script that sets all its other variables. A name that the script tests or gives a default is left alone.",
  help: "give it a value before the branch, or in every branch",
  example: inCommand("if is_windows", '    ending = ".exe"', "end", 'print "app${ending}"'),
  check: (evidence) => [
    ...unboundNames(evidence).filter(({ isSometimesBound }) => isSometimesBound),
    ...inScripts(unsetVariables)(evidence),
  ],
};
