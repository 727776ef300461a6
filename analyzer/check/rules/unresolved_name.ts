import { type CheckRule, inCommand } from "../rule.ts";
import { unboundAtTopLevel, unboundNames } from "../unbound_names.ts";

export const unresolvedName: CheckRule = {
  code: "unresolved-name",
  severity: "error",
  summary: "No path binds the name in a `${placeholder}`.",
  explanation:
    "The line would raise `unresolved_var`. A value that is assigned in `parallel` does not reach the lines after the block, and reading it there is reported even if the name had an earlier value, unless it is a top-level binding. Bindings are followed through calls in both directions. A name with no lower-case letter is taken for a variable of the host, and a template that nothing calls may use its future caller's names.",
  help: "assign it first or declare it as an `arg`; for a literal `${…}`, write `\\${…}`",
  example: inCommand('print "built ${target}"'),
  check: (evidence) => [
    ...unboundNames(evidence).filter(({ isSometimesBound }) => !isSometimesBound),
    ...unboundAtTopLevel(evidence),
  ],
};
