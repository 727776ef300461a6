import { type Statement, walkStatements } from "../../language/mod.ts";
import type { State } from "../domain/state.ts";
import type { CaseSite } from "../solver/case.ts";
import type { Completion } from "../solver/completion.ts";
import type { Context } from "../solver/context.ts";
import { emptyVisit, havoc } from "../solver/havoc.ts";

/** Gives up on a whole statement. Nothing inside it may pass for unreachable or for certain. */
export function havocStatement(statement: Statement, site: CaseSite, state: State, context: Context): Completion {
  const completion = havoc(site, state, context, "it is too complex to follow");
  const { visits } = context.analysis.frame.activation;
  walkStatements([statement], (inner) => {
    const visit = visits.get(inner) ?? emptyVisit(inner);
    const failures = completion.failures.slice(0, 1);
    visits.set(inner, Object.assign(visit, { succeeds: true, failures, own: failures }));
    if (inner.kind === "break" || inner.kind === "continue" || inner.kind === "return")
      completion[inner.kind] = completion.next;
  });
  return completion;
}
