// The one way in which the analysis gives up. It always records a gap, so that no report is silent about it.
import { unknownFiles } from "../domain/file_tree.ts";
import { ANY_VARIABLE, CLOCK, CWD, HAVOC } from "../domain/locations.ts";
import { type State, withParts, withValue } from "../domain/state.ts";
import { abstractValue } from "../domain/store.ts";
import { lostText } from "../domain/values.ts";
import type { Visit } from "../facts.ts";
import type { Case, CaseSite } from "./case.ts";
import { type Completion, goOn, NO_FAILURES, type Raised } from "./completion.ts";
import { type Context, reaches } from "./context.ts";

const NONE: readonly never[] = [];

export function emptyVisit(statement: Visit["statement"]): Visit {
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

/** The failure that stands for whatever may happen where the analysis gives up. */
export function gapFailure({ span, op }: CaseSite, why: string, handled: boolean): Raised {
  return {
    kind: "unclassified",
    message: `the analysis stopped here: ${why}`,
    span,
    op,
    definite: false,
    anyKind: true,
    isGap: true,
    unknowns: [{ kind: "precision", name: why }],
    handled,
  };
}

/** The completion of something that the analysis does not follow: it may fail in any way, and may have changed anything. */
export function havoc({ span, op }: CaseSite, state: State, context: Context, why: string): Completion {
  const { frame, locations } = context.analysis;
  locations.expectAnyName();
  const failure = gapFailure({ span, op }, why, reaches(context.handled, "unclassified"));
  frame.activation.facts.push({ kind: "gap", why, span, op });
  frame.repeated.add(span);
  frame.readsFiles = true;
  if (!frame.visit.own.some(({ message }) => message === failure.message))
    frame.visit.own = [...frame.visit.own, failure];
  const top = abstractValue(lostText({ id: "lost", span }));
  const havocked = [HAVOC, CWD, CLOCK, ANY_VARIABLE].reduce(
    (result, location) => withValue(result, location, top),
    state,
  );
  const after = withParts(havocked, { files: unknownFiles(state.files.numbers) });
  // It may also be an `exit`, which no `rescue` stops.
  return { ...goOn(after, top), error: after, failures: [failure, { ...failure, kind: "exit", handled: false }] };
}

/** Gives up in the middle of a case, which then goes on from a state that covers anything. */
export function havocCase(current: Case, why: string): void {
  const { next = current.state, failures } = havoc(current.site, current.state, current.context, why);
  current.state = next;
  current.changedFiles = true;
  current.dependencies += 1;
  for (const failure of failures) current.errors.push({ failure, state: next });
}
