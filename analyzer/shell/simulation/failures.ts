// An error that a model raises inside a command's case becomes a state in which that command has failed.
import { restore, type State, withValue } from "../../domain/state.ts";
import { abstractValue } from "../../domain/store.ts";
import { joinMaybe } from "../../solver/joins.ts";
import { addUnknowns } from "../../solver/unknowns.ts";
import type { Command } from "../command.ts";
import { writeError } from "../error_output.ts";
import { withStatus } from "../results.ts";
import { failureAt, passOf, SUSPECT } from "./pass.ts";

function withErrorMessage(command: Command, failed: State): State {
  const { current } = command;
  const { state } = current;
  current.state = failed;
  writeError(command);
  const after = current.state;
  current.state = state;
  return after;
}

/** Takes the errors out of a case that has ended, and adds the states that they leave to `earlier`. */
export function takeFailures(command: Command, earlier: State | undefined): State | undefined {
  const { current, analysis, shell } = command;
  const pass = passOf(analysis);
  if (!pass) return earlier;
  if (pass.visit) pass.visit.unknowns = addUnknowns(pass.visit.unknowns, current.unknowns);
  pass.unknowns.push(...current.unknowns);
  return current.errors.splice(0).reduce((all, { failure: raised, state }) => {
    const { kind, span, message, definite, obstacle, unknowns, code = 1 } = raised;
    const isKnown = pass.visit?.own.some((other) => other.message === message && !other.handled) === true;
    const failure = failureAt(span, message, {
      kind,
      definite,
      obstacle,
      unknowns,
      code,
      handled: pass.isHandled && !isKnown,
    });
    pass.record(failure);
    // Where bash gives 1 for a failure of its own, dash gives 2.
    const status = raised.code ?? (shell.dialect === "bash" ? 1 : "failed");
    const after = restore(current.refined(withErrorMessage(command, state)), command.start, [...command.temporary]);
    const blamed = obstacle && pass.isHandled ? withValue(after, SUSPECT, abstractValue(pass.suspect(failure))) : after;
    return joinMaybe(analysis, all, withStatus(shell, blamed, status));
  }, earlier);
}

/** The command may end the shell by itself, as an unset variable does under `set -u`. */
export function noteAbort({ analysis, current }: Command, why: string, definite: boolean): void {
  const pass = passOf(analysis);
  if (!pass?.visit) return;
  pass.visit.aborts = true;
  pass.record(failureAt(current.site.span, why, { definite, unknowns: [...current.unknowns] }));
}
