// One command in one case. It is the unit of case splitting: inside it every variable has one value.
import { known, type ShellPart, type ShellRange, type Text } from "../../language/mod.ts";
import { groupBy } from "../domain/group_by.ts";
import type { Location } from "../domain/locations.ts";
import { discardCopy, restore, type State, withParts } from "../domain/state.ts";
import type { Analysis } from "../solver/analysis.ts";
import { type Case, CASE_ENDED } from "../solver/case.ts";
import { type FeasibleCase, splitCases, stateAfter } from "../solver/case_splitting.ts";
import { type HoleTraits, unknownText } from "../solver/holes.ts";
import { joinMaybe, load } from "../solver/joins.ts";
import { writeError } from "./error_output.ts";
import { optionAt } from "./locations.ts";
import {
  ending,
  inArm,
  joinResults,
  mapResult,
  newBranching,
  type Result,
  type Status,
  withStatus,
} from "./results.ts";
import { type Code, type Definition, isInTrap, type Shell, siteOf } from "./shell.ts";
import { noteAbort, takeFailures } from "./simulation/failures.ts";
import { undoTemporaries } from "./temporaries.ts";

/** What a command comes to. Code that runs in the same shell is asked for, and evaluated once the cases are joined. */
export type Outcome =
  | { readonly kind: "status" | "exit" | "return"; readonly status: Status }
  | { readonly kind: "break" | "continue"; readonly loops: number }
  | { readonly kind: "call"; readonly definition: Definition; readonly isAnyFunction: boolean }
  | { readonly kind: "code"; readonly code: Code; readonly isSourced?: boolean; readonly alias?: string };

export const endsWith = (status: Status): Outcome => ({ kind: "status", status });
export const OK = endsWith(0);
export const EITHER = endsWith("either");

export class Command {
  readonly current: Case;
  readonly shell: Shell;
  readonly analysis: Analysis;
  readonly start: State;
  /** The locations that the command has changed only for its own duration. */
  readonly temporary = new Set<Location>();
  /** The variables that it sets for a function or a built-in. */
  readonly inFront: string[] = [];
  /** The files that its redirections have opened. */
  readonly opened: { readonly operator: string; readonly path: Text }[] = [];
  /** It may also fail, whatever its outcome says. */
  mayFail = false;
  /** A redirection may fail, and then it has changed nothing. */
  mayNotRun = false;
  hasSubstituted = false;
  /** It has lost a pattern only because files that the run has not touched may be missing. */
  hasDroppedUnseen = false;
  /** The unknown text whose length it has last taken, and that length. */
  measured: { readonly text: Text; readonly length: Text } | undefined = undefined;
  /** Its redirections are being expanded, which a shell may do in a process of its own. */
  isRedirecting = false;
  /** The state in which an error in a redirection has failed only the command. */
  refused: State | undefined = undefined;
  /** In a message to the user, the parts of its words. */
  shown: readonly ShellPart[] | undefined = undefined;

  constructor(current: Case, shell: Shell) {
    this.current = current;
    this.shell = shell;
    this.start = current.state;
    this.analysis = shell.analysis;
  }

  isOn(option: string): boolean {
    return this.current.read(optionAt(this, option)) !== undefined;
  }

  /** Whether bash's own features work here. */
  isBash(): boolean {
    return this.shell.dialect === "bash" || (!this.shell.kind && this.current.either());
  }

  /** Unknown text that the shell itself supplies. */
  unknown(name: string, traits?: HoleTraits): Text {
    return unknownText(this.current, "host", name, traits);
  }

  unknownNumber(name = "number", traits?: HoleTraits): Text {
    return this.unknown(name, { alphabet: "number", ...traits });
  }

  /** An error here may end the shell, as a failed `${name:?}` does. */
  mayExit(why = "an error here may end the shell", isSure = false): void {
    noteAbort(this, why, isSure);
    if (!this.analysis.host.isDescribed) writeError(this);
    if (this.isRedirecting) this.refused = joinMaybe(this.analysis, this.refused, this.failedState());
    // After an error in a trap, bash may end with the status that it had before.
    this.shell.exits.add(ending(this, this.current.refined(), isInTrap(this.shell) ? "either" : "failed"));
  }

  /** An error here ends other shells. bash gives up the command at the top level, and goes on with the next line. */
  mayAbort(): void {
    this.mayExit();
    this.shell.exits.addAborted(this.failedState());
  }

  private failedState(): State {
    return withStatus(this, restore(this.current.refined(), this.start, [...this.temporary]), "failed");
  }

  exit(why = "an error here ends the shell"): never {
    this.mayExit(why, true);
    throw CASE_ENDED;
  }
}

/** The text as a whole number, if it is known to be one. */
export function wholeNumber(text: Text | undefined): number | undefined {
  const digits = known(text ?? "") ?? "";
  return /^\s*[-+]?\d{1,15}\s*$/.test(digits) ? Number(digits) : undefined;
}

export interface Grouping<T> {
  /** Evaluates one case. */
  run(command: Command): T;
  /** Cases with the same key are joined before they go on. */
  keyOf(value: T): string;
  goOn(state: State, values: readonly [T, ...T[]], isOnly: boolean): Result;
  /** What follows if the command itself fails, before it goes on. */
  onFailure?(result: Result): Result;
  /** What stands for the cases that are left out, if there are too many. */
  readonly unknown: T;
}

type CommandCase<T> = FeasibleCase<{ readonly command: Command; readonly value: T }>;

function groupCases<T>(cases: readonly CommandCase<T>[], grouping: Grouping<T>): CommandCase<T>[][] {
  const keyOf = ({ value: { command, value } }: CommandCase<T>): string => {
    let key = `${grouping.keyOf(value)} ${command.mayFail} ${command.mayNotRun} `;
    command.temporary.forEach(({ name }) => (key += `${name},`));
    return key;
  };
  return cases.length === 1 ? [[...cases]] : [...groupBy(cases, keyOf).values()];
}

/** Undoes a command's temporary changes in the states that have left it since `trappedCount` was taken. */
function undoInExits({ shell, temporary }: Command, before: State, trappedCount: number): void {
  const locations = [...temporary];
  // A value that is restored came from the caller, so it counts as read even if the command did not use it.
  for (const location of locations) load(shell.analysis, before, location);
  shell.exits.aborted &&= restore(shell.exits.aborted, before, locations);
  shell.exits.unwindTrapped((inside) => restore(inside, before, locations), trappedCount);
}

/** Runs every case of a command, and goes on once for each group of them. */
export function splitCommand<T>(shell: Shell, range: ShellRange, state: State, grouping: Grouping<T>): Result {
  const { isDescribed } = shell.analysis.host;
  const { trappedCount } = shell.exits;
  let raised: State | undefined;
  const run = (current: Case) => {
    const command = new Command(current, shell);
    try {
      return { command, value: grouping.run(command) };
    } finally {
      if (command.refused) raised = joinMaybe(shell.analysis, raised, command.refused);
      // A simulation says why a command may fail, and takes it to succeed otherwise.
      if (isDescribed) [raised, command.mayFail, command.mayNotRun] = [takeFailures(command, raised), false, false];
    }
  };
  const split = splitCases(siteOf(shell, range), state, shell.context, run, (current) => ({
    command: new Command(current, shell),
    value: grouping.unknown,
  }));
  const failing = (result: Result): Result => grouping.onFailure?.(result) ?? result;
  const groups = groupCases(split.feasible, grouping);
  const branching = groups.length > 1 ? newBranching(shell) : undefined;
  let all = failing({ failed: raised });
  if (branching !== undefined && groups.length > 2) shell.tables.wideBranchings.push(branching);
  let arm = 0;
  groups.forEach((group) => {
    const joined = stateAfter(split, group);
    if (!group[0] || !joined) return;
    const { command, value } = group[0].value;
    const start = branching === undefined ? joined : inArm(joined, branching, arm);
    const values = [value, ...group.slice(1).map((each) => each.value.value)] as const;
    const abortedBefore = shell.exits.takeAborted();
    let result = grouping.goOn(start, values, groups.length === 1);
    // Only so many arms can be told apart, and one that exits needs no number of its own.
    if (result.ok ?? result.failed ?? result.jumps) arm += 1;
    if (command.temporary.size > 0) undoInExits(command, state, trappedCount);
    shell.exits.addAborted(abortedBefore);
    if (command.mayFail || command.mayNotRun) {
      const unchanged = command.mayNotRun
        ? withParts(discardCopy(start, state), { streams: state.streams })
        : undefined;
      result = joinResults(
        shell,
        result,
        failing(ending(shell, joinMaybe(shell.analysis, start, unchanged), "failed")),
      );
    }
    if (command.temporary.size > 0) result = mapResult(result, (after) => undoTemporaries(command, after, state));
    all = joinResults(shell, all, result);
  });
  return all;
}

/** Splits a state by the answer to a question. */
export function splitByTest(
  shell: Shell,
  range: ShellRange,
  state: State,
  test: (command: Command) => boolean,
): Result {
  return splitCommand<Status>(shell, range, state, {
    run(command) {
      command.current.isTest = true;
      return test(command) ? 0 : 1;
    },
    keyOf: String,
    goOn: (after, [status]) => ending(shell, after, status),
    unknown: "either",
  });
}
