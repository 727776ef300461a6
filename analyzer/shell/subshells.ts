// The end of a shell, with its traps, and subshells.
import { known, type ShellCommand, type Text } from "../../language/mod.ts";
import { discardCopy, restore, type State } from "../domain/state.ts";
import { textOf } from "../domain/values.ts";
import { joinMaybe, joinStates, load } from "../solver/joins.ts";
import { MAX_SELF_STARTS } from "../solver/limits.ts";
import { evaluateCode, loadCode } from "./code.ts";
import { type Command, splitCommand } from "./command.ts";
import { Exits, withoutTraps } from "./exits.ts";
import { evaluateFatalCalls } from "./fatal_calls.ts";
import { statusAt, trapAt } from "./locations.ts";
import { afterReturn, eitherWay, ending, mapResult, type Result } from "./results.ts";
import { type Code, type Shell, shellWith } from "./shell.ts";
import { checkResumption } from "./signal_traps.ts";
import { survivingSuddenEnd } from "./sudden_ends.ts";

/** A trap is kept as the number of its code. */
export function trapValue(command: Command, action: Text): number | false {
  const isNone = known(action) === "" || known(action) === "-";
  return !isNone && loadCode(command.current, { code: action, runner: "`trap`", form: "inline" }).id;
}

/** The state after the trap of an event has run, or has not been set. */
function afterTrap(shell: Shell, event: "exit" | "signal", state: State): State | undefined {
  if (!load(shell.analysis, state, trapAt(shell, event))) return state;
  const result = splitCommand<Code | undefined>(shell, { start: 0, end: 0 }, state, {
    run({ current }) {
      const id = current.read(trapAt(shell, event)) ?? false;
      return id === false ? undefined : shell.tables.codes.at(Number(known(textOf(id))));
    },
    keyOf: (code) => String(code?.id),
    goOn(start, [code]) {
      const cleared = event === "exit" ? withoutTraps(shell, start) : withoutTraps(shell, start, [event]);
      if (!code) return { ok: cleared };
      const after = afterReturn(shell, evaluateCode(shellWith(shell, { tested: false }), code, cleared));
      if (event === "signal") for (const each of [after.ok, after.failed]) checkResumption(shell, code, cleared, each);
      return after;
    },
    unknown: undefined,
  });
  return eitherWay(shell, result);
}

/** The shell ends with the status that it had before its trap, unless the trap exits. */
function runExitTrap(shell: Shell, state: State): void {
  const statuses = load(shell.analysis, state, statusAt(shell))?.alternatives ?? [0];
  const status = !statuses.includes(0) ? "failed" : statuses.length === 1 ? 0 : "either";
  // A trap may set another, which only some shells run too.
  for (let [after, count] = [afterTrap(shell, "exit", state), 0]; after; count += 1) {
    shell.exits.add(ending(shell, withoutTraps(shell, after), status));
    after = count < MAX_SELF_STARTS && shell.exits.hasTrap(after) ? afterTrap(shell, "exit", after) : undefined;
  }
}

/** The states after a shell whose commands have come to this result. */
export function leaveShell(shell: Shell, result: Result): Result {
  const { exits, analysis } = shell;
  const ended = afterReturn(shell, result);
  const ok = ended.ok && survivingSuddenEnd(shell, ended.ok);
  exits.add({ failed: ended.failed });
  // A normal end is kept apart, so that what it has checked still counts afterwards.
  if (ok && exits.hasTrap(ok)) runExitTrap(shell, withoutTraps(shell, ok, ["signal"]));
  else exits.add({ ok });
  evaluateFatalCalls(shell);
  const interrupted = exits.joinTrapped();
  if (interrupted) {
    const handled = afterTrap(shell, "signal", interrupted);
    evaluateFatalCalls(shell);
    const all = joinMaybe(analysis, exits.joinTrapped(), handled);
    const { trappedCount } = exits;
    if (all) runExitTrap(shell, withoutTraps(shell, all, ["signal"]));
    // A trap that sets another and then exits still ends the shell.
    const rearmed = exits.joinTrapped(trappedCount);
    if (rearmed && exits.hasTrap(rearmed)) exits.add(ending(shell, withoutTraps(shell, rearmed), "either"));
    evaluateFatalCalls(shell);
  }
  return { ok: exits.ok.total(), failed: exits.failed.total() };
}

/** bash does not run the `EXIT` trap that a loop or an `if` sets, if that is all that a subshell was made for. */
export function mayLoseTrap(shell: Shell, node: ShellCommand | undefined, result: Result): Result {
  if (node?.kind === "simple" || node?.kind === "group" || node?.kind === "subshell") return result;
  return mapResult(result, (state) => joinStates(shell.analysis, state, withoutTraps(shell, state, ["exit"])));
}

/** Only files, streams and the status outlast a subshell. */
export function inSubshell(shell: Shell, state: State, run: (inside: Shell, start: State) => Result): Result {
  const start = withoutTraps(shell, state);
  const inside = shellWith(shell, { exits: new Exits(shell.analysis, start, "all"), loops: 0, depth: shell.depth + 1 });
  const result = leaveShell(inside, run(inside, start));
  return mapResult(result, (after) => restore(discardCopy(after, state), after, [statusAt(shell)]));
}
