// One command while the gate evaluates it. It has one state that covers all paths, and is never split into cases.
import type { EffectSet } from "../../language/mod.ts";
import type { State } from "../domain/state.ts";
import { afterReturn, joinResults, type Jump, type Result } from "../shell/results.ts";
import { type Shell, shellWith } from "../shell/shell.ts";
import type { Frame } from "../solver/analysis.ts";
import { joinMaybe, joinStates } from "../solver/joins.ts";
import { gateOf, type GateTables } from "./tables.ts";

/** After a failed expansion or assignment, bash leaves every loop and function, and goes on with the next line. */
export const isAbort = ({ kind }: Jump): boolean => kind === "break";

export const bothWays = (state: State | undefined): Result => ({ ok: state, failed: state });

export class Step {
  readonly shell: Shell;
  readonly analysis: Shell["analysis"];
  readonly gate: GateTables;
  readonly effects: EffectSet;
  readonly start: State;
  state: State;
  private jumps: Result = {};

  constructor(shell: Shell, state: State) {
    this.shell = shell;
    this.analysis = shell.analysis;
    this.gate = gateOf(shell);
    this.effects = this.gate.effects;
    this.start = this.state = state;
  }

  join(state: State, ...others: readonly (State | undefined)[]): State {
    return others.reduce((all: State, other) => (other ? joinStates(this.analysis, all, other) : all), state);
  }

  /** The state after a command, whether it succeeded or failed. */
  after({ ok, failed }: Result): State | undefined {
    return joinMaybe(this.analysis, ok, failed);
  }

  private jump(kind: Jump["kind"], state: State): void {
    this.jumps = joinResults(this, this.jumps, { jumps: [{ kind, loops: 0, state }] });
  }

  /** What follows depends on more than a summary can record, so the calls that are under way must not be reused. */
  preventSummaries(): void {
    for (let frame: Frame | undefined = this.analysis.frame; frame; frame = frame.parent) frame.provisional = true;
  }

  mayAbort(): void {
    this.jump("break", this.state);
  }

  /** Adds the jumps of code that ran in the same shell to this step's own, and returns the rest of its result. */
  absorb({ ok, failed, jumps }: Result): Result {
    if (jumps) this.jumps = joinResults(this, this.jumps, { jumps });
    return { ok, failed };
  }

  /** Evaluates code that may be left after any command, and gives a state that covers all that it passes through. */
  throughout(start: State, run: (inside: Shell) => Result): State {
    const { ok, failed } = this.absorb(afterReturn(this, run(shellWith(this.shell, { returnsFrom: "source" }))));
    return this.join(start, ok, failed);
  }

  /**
   * A trap can `return`, `break` or `continue` after any command, and in some versions of bash a function can break its
   * caller's loop. So each new state is also a way out of the function or loop, and these built-ins need no rule.
   */
  end(result: Result): Result {
    if (this.shell.returnsFrom)
      for (const state of new Set([this.state, result.ok, result.failed]))
        if (state && state !== this.start) this.jump("return", state);
    return joinResults(this, result, this.jumps);
  }
}
