// What the gate gathers over a whole script, whatever the path.
import { EffectSet, memoisedWeakly, type ShellCommand, type ShellWord, type Text } from "../../language/mod.ts";
import type { Location } from "../domain/locations.ts";
import type { State } from "../domain/state.ts";
import { type Definition, Numbering } from "../shell/shell.ts";
import type { Analysis } from "../solver/analysis.ts";

/**
 * How much a value can do, from least to most. A `number` is safe in arithmetic. `plain` text has no `[`, so no
 * built-in can take it for an array element and evaluate the index.
 */
export const VALUE_CLASSES = ["number", "plain", "any"] as const;
export type ValueClass = (typeof VALUE_CLASSES)[number];

/** What a location holds under the gate: the number of a directory or a definition, or `true` for a flag. */
export type Setting = number | true;

export interface Trap {
  readonly code: Text;
  readonly isAtExit: boolean;
  /** A state that covers each one in which the trap is set. */
  readonly state: State;
}

export interface ActiveCall {
  /** The state in which the body has begun. */
  readonly head: State;
  /** Covers each state in which the function has called itself since. */
  reentry: State | undefined;
}

export class GateTables {
  readonly effects = new EffectSet();
  /** Relative to where the script starts, which is `""`. */
  readonly directories = new Numbering<Text>();
  /** The directories that each `cd` has led to. */
  readonly destinations = new Map<ShellWord, Set<number>>();
  /** How many loops and recursions are being evaluated. */
  repetitions = 0;

  readonly definitions = new Map<ShellCommand, Definition>();
  readonly calls = new Map<Definition, ActiveCall>();
  /** The latest state in which each command was evaluated. */
  readonly inputs = new Map<ShellCommand, State>();
  /** The commands that may make bash skip the rest of the line. */
  readonly aborting = new Set<ShellCommand>();

  readonly traps = new Map<string, Trap>();
  /** The keys of the traps that are yet to be evaluated. */
  readonly pendingTraps = new Set<string>();
  /** All that each setting holds anywhere, since a trap may run anywhere, and what a trap may put there. */
  readonly settings = new Map<Location, Set<Setting>>();
  readonly setByTraps = new Map<Location, Set<Setting>>();

  /** The widest class that each variable gets anywhere, and the names that are ever arrays or ever unset. */
  readonly classes = new Map<string, ValueClass>();
  readonly arrays = new Set<string>();
  readonly unset = new Set<string>();
  /** A descriptor that was opened for reading can be opened again for writing, through `/dev`. */
  readonly descriptors = { isReopenedToWrite: false, mayBeInput: false };
  /** What can be judged only once the whole script has been seen. */
  readonly finalChecks: (() => void)[] = [];
}

const tablesOf = memoisedWeakly<Analysis, GateTables>(() => new GateTables());

export function gateOf({ analysis }: { readonly analysis: Analysis }): GateTables {
  return tablesOf(analysis);
}
