import type { Span } from "../../language/mod.ts";
import { showState, type State } from "../domain/state.ts";
import type { Analysis } from "./analysis.ts";
import { type Completion, COMPLETION_KINDS } from "./completion.ts";

/** Tells the `onState` setting how a statement ended. A front end calls it after each one. */
export function traceStates(analysis: Analysis, span: Span, before: State, completion: Completion): void {
  const { settings, locations, frame } = analysis;
  if (!settings.onState) return;
  for (const kind of COMPLETION_KINDS) {
    const after = completion[kind];
    if (!after) continue;
    const [state, changes] = [showState(locations, after), showState(locations, after, before)];
    settings.onState({ span, depth: frame.depth, completion: kind, state, changes });
  }
}
