import { arityProblem, findOp, type Op } from "../../../language/mod.ts";
import { definiteProblems } from "../evidence.ts";
import { type CheckRule, inCommand } from "../rule.ts";
import { unvisitedOps } from "../unvisited.ts";

function helpFor(op: Op | undefined): string | undefined {
  return (
    op &&
    `quote text that holds blanks, as in \`${op.example}\`; to start a program of this name, write \`exec ${op.name}\``
  );
}

export const arity: CheckRule = {
  code: "arity",
  severity: "error",
  summary: "An op or a template gets too few or too many arguments.",
  explanation:
    "Arguments are split at blanks, so text that holds one needs quotes. An op takes no flags: `mkdir -p out` gives the op two arguments.",
  help: "give it one word for each of its parameters",
  example: inCommand('cp "notes.txt"'),
  *check(evidence) {
    yield* definiteProblems(
      evidence,
      ({ fault }) => fault === "arity",
      ({ failure }) => helpFor(findOp(failure.op)),
    );
    for (const { op, args, span } of unvisitedOps(evidence)) {
      const message = arityProblem(op, args.length);
      if (message !== undefined) yield { message, span, help: helpFor(op) };
    }
  },
};
