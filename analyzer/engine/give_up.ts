import { type Statement, walkStatements } from "../../language/mod.ts";
import type { Visit } from "../facts.ts";
import { ANY_VARIABLE, cellOf, CLOCK, CWD, FOG } from "./cells.ts";
import { type Context, reaches } from "./context.ts";
import { unknownFiles } from "./file_tree.ts";
import { goOn, NO_FAILURES, type Outcome, type Raised } from "./outcome.ts";
import { type State, withCell } from "./state.ts";
import type { Site } from "./trial.ts";
import { lostText } from "./values.ts";

const NONE: readonly never[] = [];

export function emptyVisit(statement: Statement): Visit {
  return {
    statement,
    always: false,
    succeeds: false,
    failures: NO_FAILURES,
    own: NO_FAILURES,
    unknowns: NONE,
    calls: NONE,
  };
}

/** The outcome of something that the engine does not follow: it may fail in any way, and may have changed anything. */
export function giveUp({ span, op }: Site, state: State, context: Context, why: string): Outcome {
  const { frame } = context.walk;
  const failure: Raised = {
    kind: "unclassified",
    message: `the analysis stopped here: ${why}`,
    span,
    op,
    definite: false,
    anyKind: true,
    unknowns: [{ kind: "precision", name: why }],
    handled: reaches(context.handled, "unclassified"),
  };
  frame.activation.facts.push({ kind: "lost", why, span, op });
  frame.repeated.add(span);
  frame.readsFiles = true;
  if (!frame.visit.own.some(({ message }) => message === failure.message))
    frame.visit.own = [...frame.visit.own, failure];
  const lost = cellOf(lostText({ id: "lost", span }));
  const foggy = [FOG, CWD, CLOCK, ANY_VARIABLE].reduce((result, slot) => withCell(result, slot, lost), state);
  const after = { ...foggy, files: unknownFiles(state.files.numbers) };
  // It may also be an `exit`, which no `rescue` stops.
  return { ...goOn(after, lost), error: after, failures: [failure, { ...failure, kind: "exit", handled: false }] };
}

/** Gives up on a whole statement. Nothing inside it may pass for unreachable or for certain. */
export function giveUpOn(statement: Statement, site: Site, state: State, context: Context): Outcome {
  const outcome = giveUp(site, state, context, "it is too complex to follow");
  const { visits } = context.walk.frame.activation;
  walkStatements([statement], (inner) => {
    const visit = visits.get(inner) ?? emptyVisit(inner);
    const failures = outcome.failures.slice(0, 1);
    visits.set(inner, Object.assign(visit, { succeeds: true, failures, own: failures }));
    if (inner.kind === "break" || inner.kind === "continue" || inner.kind === "return")
      outcome[inner.kind] = outcome.next;
  });
  return outcome;
}
