// How a shell command ends: with status 0, with another, or by a jump. `exit` goes to `exits.ts` instead.
import { enterArm } from "../domain/branches.ts";
import { STORES } from "../domain/locations.ts";
import { type State, withParts, withValue } from "../domain/state.ts";
import type { AbstractValue } from "../domain/store.ts";
import { valuesOf } from "../domain/trie.ts";
import { joinMaybe } from "../solver/joins.ts";
import { statusAt } from "./locations.ts";
import type { Shell } from "./shell.ts";

/** `failed` is any status but 0. */
export type Status = number | "failed" | "either";

export interface Jump {
  /** `return` and `failure` both leave a function, with status 0 and with another. */
  readonly kind: "break" | "continue" | "return" | "failure";
  /** How many loops it still has to leave. */
  readonly loops: number;
  readonly state: State;
}

export interface Result {
  readonly ok?: State | undefined;
  readonly failed?: State | undefined;
  readonly jumps?: readonly Jump[] | undefined;
}

type Owner = Pick<Shell, "analysis">;

/** One object for each status, so that setting the same one again changes no state. */
const statusValues = new Map<Status, AbstractValue>();

export function withStatus(owner: Owner, state: State, status: number | "failed"): State {
  let held = statusValues.get(status);
  if (!held)
    statusValues.set(status, (held = { alternatives: [status], absent: false, version: -statusValues.size - 1 }));
  return withValue(state, statusAt(owner), held);
}

const ANY_STATUS: AbstractValue = { alternatives: [0, "failed"], absent: false, version: -Infinity };

export function withAnyStatus(owner: Owner, state: State): State {
  return withValue(state, statusAt(owner), ANY_STATUS);
}

export function ending(owner: Owner, state: State | undefined, status: Status): Result {
  if (!state) return {};
  if (status === "either") return { ok: withStatus(owner, state, 0), failed: withStatus(owner, state, "failed") };
  const after = withStatus(owner, state, status);
  return status === 0 ? { ok: after, failed: undefined } : { ok: undefined, failed: after };
}

const countLocals = ({ state }: Jump): number => valuesOf(state.shadowed).length;

/** A return before a `local` stays apart from one after it, or the local's values would pass for the caller's. */
function isSameWay(left: Jump, right: Jump): boolean {
  if (left.kind !== right.kind || left.loops !== right.loops) return false;
  const returns = left.kind === "return" || left.kind === "failure";
  return !returns || left.state.shadowed === right.state.shadowed || countLocals(left) === countLocals(right);
}

function addJumps({ analysis }: Owner, left: Result["jumps"], right: Result["jumps"]): readonly Jump[] | undefined {
  if (!left?.length || !right?.length) return left?.length ? left : right?.length ? right : undefined;
  const all = [...left];
  for (const jump of right) {
    const index = all.findIndex((other) => isSameWay(jump, other));
    if (index < 0) all.push(jump);
    else all[index] = { ...jump, state: joinMaybe(analysis, all[index]?.state, jump.state) ?? jump.state };
  }
  return all;
}

export function joinResults(owner: Owner, left: Result, right: Result): Result {
  return {
    ok: joinMaybe(owner.analysis, left.ok, right.ok),
    failed: joinMaybe(owner.analysis, left.failed, right.failed),
    jumps: addJumps(owner, left.jumps, right.jumps),
  };
}

export function mapResult({ ok, failed, jumps }: Result, change: (state: State) => State): Result {
  return {
    ok: ok && change(ok),
    failed: failed && change(failed),
    jumps: jumps?.map((jump) => ({ ...jump, state: change(jump.state) })),
  };
}

export function negate(owner: Owner, { ok, failed, jumps }: Result): Result {
  return { ok: failed && withStatus(owner, failed, 0), failed: ok && withStatus(owner, ok, 1), jumps };
}

/** The result after a `return` has reached the end of its function. */
export function afterReturn(owner: Owner, result: Result): Result {
  if (!result.jumps) return result;
  const stateOf = (wanted: Jump["kind"]): State | undefined =>
    result.jumps?.reduce(
      (all: State | undefined, { kind, state }) => (kind === wanted ? joinMaybe(owner.analysis, all, state) : all),
      undefined,
    );
  const jumps = result.jumps.filter(({ kind }) => kind === "break" || kind === "continue");
  return joinResults(owner, { ...result, jumps }, { ok: stateOf("return"), failed: stateOf("failure") });
}

export function newBranching({ tables }: Pick<Shell, "tables">): number {
  return (tables.branchings += 1);
}

export function inArm(state: State, branching: number, arm: number): State {
  return withParts(state, { branches: enterArm(state.branches, branching, arm) });
}

/** The two ways of a result as the arms of a branching, so that what follows each can be told apart after a join. */
export function asArms(shell: Pick<Shell, "tables">, result: Result, branching = newBranching(shell)): Result {
  const { ok, failed, jumps } = result;
  return ok && failed ? { ok: inArm(ok, branching, 0), failed: inArm(failed, branching, 1), jumps } : result;
}

/** The state whatever the status was. */
export function eitherWay(shell: Pick<Shell, "analysis" | "tables">, result: Result): State | undefined {
  const { ok, failed } = result;
  if (!ok || !failed) return ok ?? failed;
  const differ =
    ok.branches !== failed.branches || STORES.some((part) => part !== "shellSettings" && ok[part] !== failed[part]);
  const arms = differ ? asArms(shell, result) : result;
  return joinMaybe(shell.analysis, arms.ok, arms.failed);
}
