// The visits of a statement, over all the activations of the body that it stands in.
import { memoisedWeakly, type Statement } from "../../language/mod.ts";
import { groupBy } from "../domain/group_by.ts";
import type { Activation, Callee, Visit } from "../facts.ts";

export interface Visits {
  isReached(statement: Statement, owner: Callee): boolean;
  /** Nothing for a statement that is never reached. */
  of(statement: Statement, owner: Callee): readonly Visit[] | undefined;
}

/** Most bodies are reached whole in their first activation, so visits are gathered only for those that are asked about. */
export function visitsIn(activations: readonly Activation[]): Visits {
  const byCallee = groupBy(activations, ({ callee }) => callee);
  const gathered = memoisedWeakly((owner: Callee) =>
    groupBy(byCallee.get(owner)?.flatMap(({ visits }) => [...visits.values()]) ?? [], ({ statement }) => statement),
  );
  return {
    isReached: (statement, owner) => byCallee.get(owner)?.[0]?.visits.has(statement) || gathered(owner).has(statement),
    of: (statement, owner) => gathered(owner).get(statement),
  };
}
