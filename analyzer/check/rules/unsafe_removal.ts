import { definiteProblems } from "../evidence.ts";
import { type CheckRule, inCommand } from "../rule.ts";

export const unsafeRemoval: CheckRule = {
  code: "unsafe-removal",
  severity: "error",
  summary: "`rm` or `mv` would refuse its path.",
  explanation:
    "They refuse the working directory, the file's directory, the home directory and all that holds one of them. They also refuse a path in which a placeholder that makes up a whole segment is empty. It is a warning where only some values are empty.",
  help: 'name what is inside the directory, and test a value first, as in `if name != ""`',
  example: inCommand('name = ""', 'rm "build/${name}"'),
  check: (evidence) => definiteProblems(evidence, ({ fault }) => fault === "unsafe-removal"),
};
