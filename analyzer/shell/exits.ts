// Gathers the states in which a shell, or a subshell, exits early. Under `set -e` that is after nearly every command,
// so only as much of each state is joined as something will look at.
import { discardCopy, restore, type State } from "../domain/state.ts";
import type { Analysis } from "../solver/analysis.ts";
import { joinMaybe, load } from "../solver/joins.ts";
import { RunningJoin } from "../solver/running_join.ts";
import { statusAt, trapAt } from "./locations.ts";
import type { Result } from "./results.ts";

/** Which of the states after the shell's end the caller goes on from. */
export type Wanted = "all" | "ok" | "none";

export class Exits {
  readonly analysis: Analysis;
  readonly wanted: Wanted;
  readonly ok: RunningJoin;
  readonly failed: RunningJoin;
  /** Whole states, in which a trap is still to run. */
  readonly trapped: RunningJoin;
  /** Whole states, in which bash has given up a command and goes on with the next line at the top level. */
  aborted: State | undefined;
  /** How many states have been added to `trapped`. */
  trappedCount = 0;
  private readonly start: State;

  constructor(analysis: Analysis, start: State, wanted: Wanted) {
    this.analysis = analysis;
    this.start = start;
    this.wanted = wanted;
    this.ok = new RunningJoin(analysis);
    this.failed = new RunningJoin(analysis);
    this.trapped = new RunningJoin(analysis);
  }

  hasTrap(state: State): boolean {
    return (["exit", "signal"] as const).some((event) => load(this.analysis, state, trapAt(this, event)) !== undefined);
  }

  add({ ok, failed }: Result): void {
    if (ok) this.addOne(ok, "ok");
    if (failed) this.addOne(failed, "failed");
  }

  addTrapped(state: State | undefined): void {
    if (!state) return;
    this.trapped.add(state);
    this.trappedCount += 1;
  }

  /** Whether `EXIT`'s trap runs before or after a call or a redirection is undone depends on the shell, and on why it ends. */
  unwindTrapped(undo: (state: State) => State): void {
    const state = this.trapped.total();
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
