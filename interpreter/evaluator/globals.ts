// Top-level bindings are worked out when they are first used, but as they would have been at the start of the run.
import {
  arityProblem,
  type Global,
  isWord,
  notWorkedOut,
  PerchError,
  readsEnv,
  type Value,
} from "../../language/mod.ts";
import { toPerchError } from "../errors.ts";
import { permits } from "../gate/mod.ts";
import type { Run } from "../scope.ts";
import { hostValue, variableKey } from "../variables.ts";
import { topLevelScope } from "./surroundings.ts";
import { definite, wordValue } from "./words.ts";

/** What `--set` or, for `?=`, a variable puts in the place of the binding's own value. */
export function overrideOf(run: Run, { name, span, isDefault }: Global): string | undefined {
  const given = run.program.given?.get(name.text);
  if (given !== undefined || !isDefault) return given;
  const scope = topLevelScope(run, span.file);
  const { state } = scope;
  const fromFile = state.around.variables.get(variableKey(run, name.text));
  return fromFile ?? (permits(scope, [readsEnv(name.text)]) ? hostValue(run, state, name.text) : undefined);
}

function evaluate(run: Run, { value, uses, span }: Global): Value | PerchError {
  if (value.kind === "literal") return value.value;
  const scope = topLevelScope(run, span.file);
  for (const [name, used] of uses) {
    const earlier = run.globals.get(used) ?? "";
    if (earlier instanceof PerchError) return earlier;
    scope.state.bindings.set(name, earlier);
  }
  if (isWord(value)) return wordValue(value, scope);
  if (value.kind !== "op" || !value.op.evaluate) return "";
  const problem = arityProblem(value.op, value.args.length);
  if (problem !== undefined) return new PerchError("bad_value", problem);
  const clock = () => ({ timeZone: scope.host.clock()?.timeZone, now: run.startedAt });
  const args = value.args.map((word) => wordValue(word, scope));
  return definite(value.op.evaluate(args, { ...scope.host, clock }));
}

function record(run: Run, global: Global, work: (run: Run, global: Global) => Value | PerchError | undefined): void {
  try {
    const value = work(run, global);
    if (value === undefined) return;
    run.globals.set(global, value);
    if (!(value instanceof PerchError)) run.secrets.learn(global.name.text, value);
  } catch (error) {
    run.globals.set(global, toPerchError(error));
  }
}

/** Whether the binding is computed, and has neither been worked out nor been overridden. */
export function isPending(run: Run, global: Global): boolean {
  if (!global.computation) return false;
  if (!run.globals.has(global)) record(run, global, overrideOf);
  return !run.globals.has(global);
}

/** The binding's value, or the error to raise where it is used. This starts nothing: see `computed_values.ts`. */
export function globalValue(run: Run, wanted: Global): Value | PerchError {
  const ready = run.globals.get(wanted);
  if (ready !== undefined) return ready;
  if (isPending(run, wanted)) return notWorkedOut();
  // A loop, since a chain of bindings can be longer than the call stack is deep.
  const pending = [wanted];
  for (let global = pending.at(-1); global; global = pending.at(-1)) {
    if (!run.globals.has(global)) record(run, global, overrideOf);
    const needed = run.globals.has(global) ? [] : [...global.uses.values()].filter((used) => !run.globals.has(used));
    pending.push(...needed);
    if (needed.length > 0) continue;
    pending.pop();
    if (!run.globals.has(global)) record(run, global, evaluate);
  }
  return run.globals.get(wanted) ?? "";
}
