import { arityProblem, findOp, type Op, type Span, spanText } from "../../../language/mod.ts";
import { definiteProblems } from "../evidence.ts";
import { type CheckRule, inCommand } from "../rule.ts";
import { unvisitedOps } from "../unvisited.ts";

function helpFor(op: Op | undefined, span: Span): string | undefined {
  if (!op) return undefined;
  const advice = /\s--?[A-Za-z]/.test(spanText(span))
    ? "an op takes no flags, as in"
    : "quote text that holds blanks, as in";
  return `${advice} \`${op.example}\`; to start a program of this name, write \`exec ${op.name}\``;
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
      ({ failure }) => helpFor(findOp(failure.op), failure.span),
    );
    for (const { op, args, span } of unvisitedOps(evidence)) {
      const message = arityProblem(op, args.length);
      if (message !== undefined) yield { message, span, help: helpFor(op, span) };
    }
  },
};
