// Top-level bindings are worked out when they are first used, but as they would have been at the start of the run.
import { arityProblem, type Global, PerchError, type Value } from "../../language/mod.ts";
import { toPerchError } from "../errors.ts";
import { outermostScope } from "../outermost_scope.ts";
import type { Run, State } from "../scope.ts";
import { definite, wordValue } from "./words.ts";

let neverAborted: AbortSignal | undefined;

function evaluate(run: Run, { value, uses, span }: Global): Value | PerchError {
  const state: State = { bindings: new Map(), globals: new Map(), variables: new Map(), cwd: run.startDirectory };
  for (const [name, used] of uses) {
    const earlier = run.globals.get(used) ?? "";
    if (earlier instanceof PerchError) return earlier;
    state.bindings.set(name, earlier);
  }
  neverAborted ??= new AbortController().signal;
  const scope = {
    ...outermostScope(run, state, neverAborted),
    held: run.program.manifest?.holds.has(span.file) ?? false,
  };
  try {
    if (value.kind !== "op") return wordValue(value, scope);
    const { op, args } = value;
    const problem = op.evaluate ? arityProblem(op, args.length) : `${op.name} cannot stand at the top level`;
    if (problem !== undefined) return new PerchError("bad_value", problem);
    const clock = () => ({ timeZone: scope.host.clock()?.timeZone, now: run.startedAt });
    return definite(
      op.evaluate?.(
        args.map((word) => wordValue(word, scope)),
        { ...scope.host, clock },
      ) ?? "",
    );
  } catch (error) {
    return toPerchError(error);
  }
}

/** The binding's value, or the error to raise where it is used. */
export function globalValue(run: Run, wanted: Global): Value | PerchError {
  const ready = run.globals.get(wanted);
  if (ready !== undefined) return ready;
  // A loop, since a chain of bindings can be longer than the call stack is deep.
  const pending = [wanted];
  for (let global = pending.at(-1); global; global = pending.at(-1)) {
    const needed = [...global.uses.values()].filter((used) => !run.globals.has(used));
    if (needed.length > 0) {
      pending.push(...needed);
      continue;
    }
    pending.pop();
    if (run.globals.has(global)) continue;
    const value = global.value.kind === "literal" ? global.value.value : evaluate(run, global);
    run.globals.set(global, value);
    if (!(value instanceof PerchError)) run.secrets.learn(global.name.text, value);
  }
  return run.globals.get(wanted) ?? "";
}
