// A script can end its own shells where their code does not say so: by a signal, or by a limit that `ulimit` has lowered.
import { type State, withValue } from "../domain/state.ts";
import { load } from "../solver/joins.ts";
import { streamsAfterWriting } from "./error_output.ts";
import { withoutTraps } from "./exits.ts";
import { lowLimitAt, signalledAt } from "./locations.ts";
import { ending } from "./results.ts";
import type { Shell } from "./shell.ts";
import { surprise } from "./surprising_output.ts";

export const hasLowLimit = (shell: Pick<Shell, "analysis">, state: State): boolean =>
  load(shell.analysis, state, lowLimitAt(shell)) !== undefined;

/** A signal from a background job may arrive at any later time, when the shell has printed more. */
function withMoreOutput(shell: Shell, state: State): State {
  const streams = streamsAfterWriting(shell, state, 1, () => surprise(shell));
  return streams.reduce((before, [stream, held]) => withValue(before, stream, held), state);
}

/**
 * Lets the shell die in this state if it may, with or without its trap. Gives the state in which it lives on. Only a shell
 * that dies keeps the mark of a signal, and so hands it on to the shell round it.
 */
export function survivingSuddenEnd(shell: Shell, state: State): State {
  const isSignalled = load(shell.analysis, state, signalledAt(shell)) !== undefined;
  if (!isSignalled && !hasLowLimit(shell, state)) return state;
  const last = isSignalled && shell.analysis.preset.tracksDataFlow ? withMoreOutput(shell, state) : state;
  shell.exits.add(ending(shell, last, "failed"));
  if (shell.exits.hasTrap(last)) shell.exits.add(ending(shell, withoutTraps(shell, last), "failed"));
  return isSignalled ? withValue(state, signalledAt(shell), undefined) : state;
}
