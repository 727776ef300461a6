// Runs one op: fills its words, fires its hooks, asks the gate and calls its handler.
import {
  arityProblem,
  type Effect,
  failedCheck,
  holds,
  isPattern,
  listedPaths,
  type Op,
  type OpCall,
  PerchError,
  toText,
  type Value,
  type Word,
} from "../../language/mod.ts";
import { type Builtin, BUILTINS } from "../builtins/mod.ts";
import { permit } from "../gate/mod.ts";
import type { Implementation } from "../handler.ts";
import { yieldIfDue } from "../interrupts.ts";
import { HANDLERS } from "../ops/mod.ts";
import { andThen, type Scope, type Soon } from "../scope.ts";
import { hasHooks, withHooks } from "./hooks.ts";
import { isLarge, withinDeadline } from "./long_work.ts";
import { opContext } from "./op_context.ts";
import { runOnMatches } from "./op_patterns.ts";
import { guardRemovals, refuseMisreadPaths } from "./path_guards.ts";
import { definite, scriptOf, wordValue } from "./words.ts";

let performers: ReadonlyMap<Op, Builtin> | undefined;

function adapt(implementation: Implementation): Builtin {
  return {
    op: implementation.op,
    prepare(values) {
      const handler = implementation.prepare(values);
      return (scope) => handler(opContext(scope));
    },
  };
}

/** The code for an op that the catalogue does not evaluate itself. */
export function performerOf(op: Op): Builtin | undefined {
  performers ??= new Map([...HANDLERS.map(adapt), ...BUILTINS].map((each) => [each.op, each]));
  return performers.get(op);
}

function effectsOf(op: Op, values: readonly Value[], { host }: Scope): readonly Effect[] {
  return op.effects(values.map(toText), host);
}

function evaluate(op: Op, values: readonly Value[], scope: Scope): Value {
  const result = definite(op.evaluate?.(values, scope.host) ?? "");
  if (isLarge(result) || values.some(isLarge)) scope.run.stepsToClock = 0;
  if (op.encodes || op.decodes) scope.run.secrets.follow(values[0] ?? "", result);
  return result;
}

function evaluateWatched(op: Op, values: readonly Value[], scope: Scope): Soon<Value> {
  return withinDeadline(scope, values, () => evaluate(op, values, scope));
}

function answer(call: OpCall, values: readonly Value[], scope: Scope): Soon<Value> {
  const { op } = call;
  if (op.evaluate) {
    if (op.kind === "host") refuseMisreadPaths(call, values);
    return scope.deadline === undefined ? evaluate(op, values, scope) : evaluateWatched(op, values, scope);
  }
  const handler = performerOf(op)?.prepare(values);
  if (!handler) throw new PerchError("unclassified", `${op.name} is not supported`);
  const effects = op.kind === "effect" ? effectsOf(op, values, scope) : [];
  if (op.kind === "effect") permit(scope, effects);
  refuseMisreadPaths(call, values);
  guardRemovals(call, effects, scope);
  return andThen(handler(scope), (result) => result ?? "");
}

function insist(call: OpCall, values: readonly Value[], scope: Scope): Soon<Value> {
  return andThen(answer(call, values, scope), (result) => {
    if (holds(result)) return result;
    throw failedCheck(call.op.name, values.map(toText));
  });
}

function perform(call: OpCall, values: readonly Value[], scope: Scope): Soon<Value> {
  return call.mustHold ? insist(call, values, scope) : answer(call, values, scope);
}

function performHooked(call: OpCall, values: readonly Value[], scope: Scope): Promise<Value> {
  const { op, name } = call;
  const subject = {
    names: [name, op.name, ...op.aliases],
    args: values.map(toText),
    effects: effectsOf(op, values, scope),
  };
  return withHooks(scope, [subject], () => perform(call, values, scope));
}

function performOnce(call: OpCall, values: readonly Value[], scope: Scope): Soon<Value> {
  return hasHooks(scope) ? performHooked(call, values, scope) : perform(call, values, scope);
}

async function performEach(
  call: OpCall,
  paths: readonly string[],
  rest: readonly Value[],
  scope: Scope,
): Promise<Value> {
  for (const path of paths) {
    await yieldIfDue(scope.run);
    scope.signal.throwIfAborted();
    await performOnce(call, [path, ...rest], scope);
  }
  return "";
}

function runOnPattern(call: OpCall, scope: Scope): Promise<Value> {
  return runOnMatches(call, scope, (paths) => performOnce(call, paths, scope));
}

/** Once V8 optimises a `map`, it gives another kind of array, and all code that takes one is compiled again. */
function valuesOf({ op: { params }, args }: OpCall, scope: Scope): Value[] {
  const values = Array<Value>(args.length);
  for (let at = 0; at < args.length; at += 1)
    values[at] = (params[at]?.type === "script" ? scriptOf : wordValue)(args[at] as Word, scope);
  return values;
}

export function runOp(call: OpCall, scope: Scope): Soon<Value> {
  const { op, args } = call;
  const problem = arityProblem(op, args.length);
  if (problem !== undefined) throw new PerchError("bad_value", problem);
  if (op.takesPatterns && args.some(isPattern)) return runOnPattern(call, scope);
  const values = valuesOf(call, scope);
  const paths = op.takesEach ? listedPaths(values[0]) : undefined;
  return paths ? performEach(call, paths, values.slice(1), scope) : performOnce(call, values, scope);
}
