// The analysis stops at the first line that cannot work. The lines behind it still get the checks that need no values.
import { memoisedWeakly, type OpCall, parameterAt, PerchError } from "../../language/mod.ts";
import type { Evidence } from "./evidence.ts";
import type { Problem } from "./problem.ts";

/** The op calls that the analysis did not reach, and those of top-level bindings. */
export const unvisitedOps = memoisedWeakly(({ callsOf, visits }: Evidence): readonly OpCall[] =>
  callsOf("op")
    .filter(({ line }) => !line || !visits.isReached(line.statement, line.owner))
    .map(({ call }) => call),
);

/** Literal arguments of those calls that break a parameter's rule with this code. */
export function* brokenLiterals(evidence: Evidence, code: "type" | "bad-literal"): Generator<Problem> {
  for (const { op, args } of unvisitedOps(evidence)) {
    for (const [index, word] of args.entries()) {
      const rule = parameterAt(op, index)?.rule;
      if (word.kind !== "literal" || rule?.code !== code) continue;
      try {
        rule.check(word.value, op.name);
      } catch (error) {
        if (!(error instanceof PerchError)) throw error;
        yield { message: error.message, span: word.span };
      }
    }
  }
}
