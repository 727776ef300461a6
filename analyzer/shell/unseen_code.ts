// Code that the analysis cannot see or does not follow. In the same shell it may have set any variable.
import {
  type Abstract,
  concat,
  loneHole,
  type Origin,
  Pattern,
  type ShellRange,
  type Span,
  type Text,
} from "../../language/mod.ts";
import { joinClustered } from "../domain/clusters.ts";
import { distinctOrigins } from "../domain/identity.ts";
import { forEachChange, type State, withParts, withValue } from "../domain/state.ts";
import { abstractValue } from "../domain/store.ts";
import { carriedOrigins } from "../domain/values.ts";
import { freshVersion } from "../domain/versions.ts";
import { UNSEEN_CODE } from "../domain/trust_marks.ts";
import { Case } from "../solver/case.ts";
import { gapFailure } from "../solver/havoc.ts";
import { unseenCodeAt } from "./locations.ts";
import { ending, type Result } from "./results.ts";
import { type Shell, siteOf, spanOf } from "./shell.ts";

export function setByUnseenCode(span: Span, from: Text = ""): Text {
  const origin: Origin = { source: "program", name: UNSEEN_CODE, span };
  return concat({ id: "unseen", origins: distinctOrigins([origin, ...carriedOrigins(from)]), alphabet: "any" });
}

/** One such alternative is enough. More would only tell which code it was, and multiply the cases. */
function isAnything(value: Abstract): boolean {
  const hole = value instanceof Pattern ? loneHole(value) : undefined;
  return hole?.id === "unseen" && hole.alphabet === "any" && !hole.not;
}

/** Each variable whose name begins with `start` keeps its values, and may also hold anything. */
export function afterUnseenCode(
  { analysis, firstFrame }: Shell,
  state: State,
  span: Span,
  from: Text = "",
  start = "",
): State {
  if (analysis.frame !== firstFrame) analysis.frame.readsAllVariables = true;
  const anything = [setByUnseenCode(span, from)];
  const isUntainted = carriedOrigins(from).length === 0;
  let after = withValue(withParts(state, { answers: undefined }), unseenCodeAt({ analysis }), abstractValue(true));
  forEachChange(
    analysis.locations,
    state,
    withParts(state, { shellVariables: undefined }),
    (location, held) => {
      if (!held || !/^[A-Za-z_]\w*$/.test(location.name) || location.name === "IFS") return;
      if (!location.name.startsWith(start) || (isUntainted && held.alternatives.some(isAnything))) return;
      const alternatives = joinClustered(held.alternatives, anything, { id: `merged:${location.name}`, span });
      if (alternatives !== held.alternatives)
        after = withValue(after, location, { alternatives, absent: held.absent, version: freshVersion() });
    },
    ["shellVariables"],
  );
  return after;
}

export function recordGap(shell: Shell, range: ShellRange, state: State, why: string): void {
  const site = siteOf(shell, range);
  new Case(site, state, shell.context, []).emit({ kind: "gap", why });
  shell.analysis.pass?.record(gapFailure(site, why, false));
}

/** Gives up on a command. That is recorded as a gap, and the analysis goes on with the next one. */
export function havocCommand(shell: Shell, range: ShellRange, state: State, why: string): Result {
  recordGap(shell, range, state, why);
  const result = ending(shell, afterUnseenCode(shell, state, spanOf(shell.code, range)), "either");
  shell.exits.add(result);
  return result;
}

/** Gives up on a command because the budget is spent. */
export function havocForBudget(shell: Shell, range: ShellRange, state: State): Result {
  return havocCommand(shell, range, state, "the script can go too many ways");
}
