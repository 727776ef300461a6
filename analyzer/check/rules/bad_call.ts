import { findOp } from "../../../language/mod.ts";
import { definiteProblems, type Incident } from "../evidence.ts";
import { type CheckRule, inCommand } from "../rule.ts";

function helpFor({ visit, failure: { op } }: Incident): string | undefined {
  const call = visit?.statement;
  if (call?.kind === "template")
    return `give its arguments in order: \`${[op, ...call.template.args.map(({ name }) => name.toUpperCase())].join(" ")}\``;
  return findOp(op) && `the file's command \`${op}\` hides the op of that name; rename the command if the op is meant`;
}

export const badCall: CheckRule = {
  code: "bad-call",
  severity: "error",
  summary: "A call has an unknown flag or a surplus argument, or lacks a required one.",
  explanation:
    "A command is called with the words that it would take on the command line: flags as `-name=value`, and positionals for the arguments that have an `index`.",
  help: "pass each argument as `-name=value`; `perch COMMAND --help` lists them",
  example: `command ship\n    arg region string\n    print region\nend\n\n${inCommand("ship -zone=b")}`,
  check: (evidence) => definiteProblems(evidence, ({ fault }) => fault === "bad-call", helpFor),
};
