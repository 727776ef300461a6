// A script can end its own shells where their code does not say so: by a signal, or by a limit that `ulimit` has lowered.
import { holesOf, known, show, type Text } from "../../language/mod.ts";
import { type State, withValue } from "../domain/state.ts";
import { systemProgramName } from "../models/programs/start_program.ts";
import type { Case } from "../solver/case.ts";
import { load } from "../solver/joins.ts";
import { streamsAfterWriting } from "./error_output.ts";
import { withoutTraps } from "./exits.ts";
import { lowLimitAt, signalledAt } from "./locations.ts";
import { ending } from "./results.ts";
import type { Shell } from "./shell.ts";
import { surprise } from "./surprising_output.ts";

export const namesSignalSender = (code: string): boolean => /\bp?kill(?:all)?\b/.test(code);

/** `$!` names a background job, which is none of the shells round the command. */
const isJob = (word: Text): boolean =>
  show(word).startsWith("%") ||
  (show(word) === "*" && holesOf(word).every(({ origins }) => origins.every(({ name }) => name === "!")));

function maySignalOwnShell(name: string, args: readonly Text[]): boolean {
  if (!namesSignalSender(name) || /^-(?:0|[lL]|[sn] 0)(?: |$)/.test(args.map(show).join(" "))) return false;
  const signalWords = /^-[sn]$/.test(show(args[0] ?? "")) ? 2 : Number(show(args[0] ?? "").startsWith("-"));
  return name !== "kill" || !args.slice(signalWords).every(isJob);
}

/** Notes the start of a program that may kill the shell that starts it, or one round that. */
export function noteSignal(current: Case, argv: readonly Text[]): void {
  if (maySignalOwnShell(systemProgramName(argv[0] ?? ""), argv.slice(1))) current.mark(signalledAt(current));
}

/** macOS allows this many open files unless it is told otherwise. */
const USUAL_OPEN_FILES = 256;

/** Whether these words of `ulimit` may leave less than commands usually need. */
export function mayLowerLimit(args: readonly Text[]): boolean {
  const words = args.map((word) => known(word) ?? "*").join(" ");
  const rest = words.replaceAll(
    /-[SH]*c[SH]* \S+|\b(?:unlimited|hard)\b|-[SH]*n[SH]* (\d+)/g,
    (whole, files?: string) => (Number(files) < USUAL_OPEN_FILES ? whole : ""),
  );
  return /[\d*]/.test(rest);
}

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
