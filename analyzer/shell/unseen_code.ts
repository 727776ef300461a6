// Code that the analysis cannot see or does not follow. In the same shell it may have set any variable.
import { concat, type Origin, type ShellRange, type Span, type Text } from "../../language/mod.ts";
import { joinClustered } from "../domain/clusters.ts";
import { distinctOrigins } from "../domain/identity.ts";
import { forEachChange, type State, withParts, withValue } from "../domain/state.ts";
import { abstractValue } from "../domain/store.ts";
import { carriedOrigins } from "../domain/values.ts";
import { freshVersion } from "../domain/versions.ts";
import { UNSEEN_CODE } from "../models/programs/origins.ts";
import type { Frame } from "../solver/analysis.ts";
import { Case } from "../solver/case.ts";
import { unseenCodeAt } from "./locations.ts";
import { ending, type Result } from "./results.ts";
import { type Shell, siteOf } from "./shell.ts";

export function setByUnseenCode(span: Span, from: Text = ""): Text {
  const origin: Origin = { source: "program", name: UNSEEN_CODE, span };
  return concat({ id: "unseen", origins: distinctOrigins([origin, ...carriedOrigins(from)]), alphabet: "any" });
}

/** Each variable keeps its values, and may also hold anything. */
export function afterUnseenCode({ analysis, firstFrame }: Shell, state: State, span: Span, from: Text = ""): State {
  // The result depends on every variable there is, which a summary cannot record.
  for (let frame: Frame | undefined = analysis.frame; frame && frame !== firstFrame; frame = frame.parent)
    frame.provisional = true;
  const anything = [setByUnseenCode(span, from)];
  let after = withValue(withParts(state, { answers: undefined }), unseenCodeAt({ analysis }), abstractValue(true));
  forEachChange(
    analysis.locations,
    state,
    withParts(state, { shellVariables: undefined }),
    (location, held) => {
      if (!held || !/^[A-Za-z_]\w*$/.test(location.name) || location.name === "IFS") return;
      const alternatives = joinClustered(held.alternatives, anything, { id: `merged:${location.name}`, span });
      if (alternatives !== held.alternatives)
        after = withValue(after, location, { alternatives, absent: held.absent, version: freshVersion() });
    },
    ["shellVariables"],
  );
  return after;
}

/** Gives up on a command. That is recorded as a gap, and the analysis goes on with the next one. */
export function havocCommand(shell: Shell, range: ShellRange, state: State, why: string): Result {
  const site = siteOf(shell, range);
  new Case(site, state, shell.context, []).emit({ kind: "gap", why });
  const result = ending(shell, afterUnseenCode(shell, state, site.span), "either");
  shell.exits.add(result);
  return result;
}
