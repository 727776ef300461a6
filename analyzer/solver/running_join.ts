import type { State } from "../domain/state.ts";
import type { Analysis } from "./analysis.ts";
import { joinMaybe, joinStates } from "./joins.ts";

/**
 * The join of states that arrive one by one. A join costs what its two sides differ in, so joining each to all the
 * earlier ones would be quadratic. Neighbours are joined first instead, as in a merge sort.
 */
export class RunningJoin {
  private readonly analysis: Analysis;
  /** Oldest first. Each covers more states than the next. */
  private parts: { readonly state: State; readonly count: number }[] = [];

  constructor(analysis: Analysis) {
    this.analysis = analysis;
  }

  get isEmpty(): boolean {
    return this.parts.length === 0;
  }

  add(added: State): void {
    let part = { state: added, count: 1 };
    for (let last = this.parts.at(-1); last && last.count <= part.count; last = this.parts.at(-1)) {
      this.parts.pop();
      part = { state: joinStates(this.analysis, last.state, part.state), count: last.count + part.count };
    }
    this.parts.push(part);
  }

  total(): State | undefined {
    if (this.parts.length < 2) return this.parts[0]?.state;
    let [state, count]: [State | undefined, number] = [undefined, 0];
    for (const part of this.parts.toReversed()) {
      state = joinMaybe(this.analysis, part.state, state);
      count += part.count;
    }
    this.parts = state ? [{ state, count }] : [];
    return state;
  }
}
