// Gathers the states in which a shell, or a subshell, exits early. Under `set -e` that is after nearly every command,
// so only as much of each state is joined as something will look at.
import { discardCopy, restore, type State, withValue } from "../domain/state.ts";
import type { Analysis } from "../solver/analysis.ts";
import { joinMaybe, load } from "../solver/joins.ts";
import { RunningJoin } from "../solver/running_join.ts";
import { statusAt, trapAt } from "./locations.ts";
import type { Result } from "./results.ts";

/** Which of the states after the shell's end the caller goes on from. */
export type Wanted = "all" | "ok" | "none";

const EVENTS = ["exit", "signal"] as const;

export function withoutTraps(
  shell: Pick<Exits, "analysis">,
  state: State,
  events: readonly ("exit" | "signal")[] = EVENTS,
): State {
  const set = events.map((event) => trapAt(shell, event)).filter((trap) => load(shell.analysis, state, trap));
  return set.reduce((result, trap) => withValue(result, trap, undefined), state);
}

export class Exits {
  readonly analysis: Analysis;
  readonly wanted: Wanted;
  readonly ok: RunningJoin;
  readonly failed: RunningJoin;
  /** Whole states, in which bash has given up a command and goes on with the next line at the top level. */
  aborted: State | undefined = undefined;
  /** Whole states, in which a trap is still to run. Oldest first. */
  private readonly trapped: State[] = [];
  private readonly start: State;

  constructor(analysis: Analysis, start: State, wanted: Wanted) {
    this.analysis = analysis;
    this.start = start;
    this.wanted = wanted;
    this.ok = new RunningJoin(analysis);
    this.failed = new RunningJoin(analysis);
  }

  hasTrap(state: State): boolean {
    const { analysis } = this;
    return (load(analysis, state, trapAt(this, "exit")) ?? load(analysis, state, trapAt(this, "signal"))) !== undefined;
  }

  add({ ok, failed }: Result): void {
    if (ok) this.addOne(ok, "ok");
    if (failed) this.addOne(failed, "failed");
  }

  get trappedCount(): number {
    return this.trapped.length;
  }

  addTrapped(state: State | undefined): void {
    if (state) this.trapped.push(state);
  }

  /** Removes the trapped states from the given one on, and gives their join. */
  takeTrapped(from = 0): State | undefined {
    if (this.trapped.length <= from) return undefined;
    const all = new RunningJoin(this.analysis);
    for (const state of this.trapped.splice(from)) all.add(state);
    return all.total();
  }

  /** As `takeTrapped`, but their join stays in their place. */
  joinTrapped(from = 0): State | undefined {
    const state = this.takeTrapped(from);
    this.addTrapped(state);
    return state;
  }

  /** Whether `EXIT`'s trap runs before or after a call or a redirection is undone depends on the shell, and on why it ends. */
  unwindTrapped(undo: (state: State) => State, from = 0): void {
    const state = this.joinTrapped(from);
    if (state && load(this.analysis, state, trapAt(this, "exit"))) this.addTrapped(undo(state));
  }

  addAborted(state: State | undefined): void {
    this.aborted = joinMaybe(this.analysis, this.aborted, state);
  }

  takeAborted(): State | undefined {
    const { aborted } = this;
    this.aborted = undefined;
    return aborted;
  }

  private addOne(state: State, way: "ok" | "failed"): void {
    if (this.hasTrap(state)) return this.addTrapped(state);
    if (!this[way].isEmpty && this.wanted !== "all" && this.wanted !== way) return;
    const outside = this.hasTrap(this.start) ? state : restore(discardCopy(state, this.start), state, [statusAt(this)]);
    this[way].add(outside);
  }
}
