// The `hooks` block: handlers that run before and after an op, on a copy of the bindings.
import { type Effect, type Hook, hookMatches, hookTarget, type HookTiming, type Text } from "../../language/mod.ts";
import { discardCopy, type State } from "../domain/state.ts";
import type { Case, CaseSite } from "../solver/case.ts";
import { splitCases } from "../solver/case_splitting.ts";
import { addCompletion, addError, addExits, andThen, type Completion, goOn, mapStates } from "../solver/completion.ts";
import { type Context, within } from "../solver/context.ts";
import { unknownText, withStep } from "../solver/holes.ts";
import { joinMaybe } from "../solver/joins.ts";
import { callCommand } from "./calls.ts";
import { step } from "./expressions.ts";
import { bind } from "./words.ts";

/** An op's arguments and effects, before the gate. */
interface PendingCall {
  readonly args: readonly Text[];
  readonly effects: readonly Effect[];
}

interface Firing {
  readonly hook: Hook;
  readonly targets: readonly Text[];
  readonly isSure: boolean;
}

export function bindHook(current: Case, values: { op: Text; timing: Text; error: Text; target: Text }): void {
  for (const [field, value] of Object.entries(values))
    bind(
      current,
      `hook.${field}`,
      withStep(current, value, () => `becomes \`hook.${field}\``),
    );
}

function fire(
  firings: readonly Firing[],
  timings: readonly HookTiming[],
  site: CaseSite,
  state: State,
  context: Context,
  failed = false,
): Completion {
  const inner = within(context, { inHook: true });
  let completion = goOn(state);
  for (const { hook, targets, isSure } of timings.flatMap((timing) =>
    firings.filter((each) => each.hook.timing === timing),
  )) {
    completion = andThen(context, completion, (before) => {
      const bound = step(site, before, inner, (current) => {
        const error = failed ? unknownText(current, "host", "hook.error", { not: [""] }) : "";
        bindHook(current, { op: site.op, timing: hook.timing, error, target: current.choose(targets) });
      });
      const ran = mapStates(
        andThen(inner, bound, (start) => callCommand(hook.handler, [], site.span, start, inner)),
        (after) => discardCopy(after, before),
      );
      return isSure ? ran : addCompletion(context, ran, goOn(before));
    });
  }
  return completion;
}

export function mayFireHooks({ analysis, inHook }: Context): boolean {
  return analysis.program.hooks.length > 0 && !inHook;
}

/** `look` gives the op's arguments and effects, and `run` performs it. */
export function withHooks(
  site: CaseSite,
  names: readonly string[],
  look: (current: Case) => PendingCall,
  state: State,
  context: Context,
  run: (state: State, context: Context) => Completion,
): Completion {
  if (!mayFireHooks(context)) return run(state, context);
  const { hooks } = context.analysis.program;
  const { feasible, count } = splitCases<PendingCall | undefined>(
    { ...site, silent: true },
    state,
    context,
    look,
    () => undefined,
  );
  const calls = feasible.flatMap(({ value }) => value ?? []);
  const firings = hooks.flatMap((hook): Firing[] => {
    const matching = calls.filter(({ effects }) => hookMatches(hook, names, effects));
    const isSure = matching.length === count && feasible.every(({ current }) => current.errors.length === 0);
    return matching.length === 0
      ? []
      : [{ hook, isSure, targets: matching.map(({ effects, args }) => hookTarget(hook, effects, args)) }];
  });
  if (firings.length === 0) return run(state, context);
  return andThen(context, fire(firings, ["before"], site, state, context), (before) => {
    const inner = firings.some(({ hook }) => hook.timing !== "before") ? within(context, { catching: true }) : context;
    const completion = run(before, inner);
    const result = {
      ...(completion.next ? fire(firings, ["after"], site, completion.next, context) : goOn(undefined)),
      value: completion.value,
    };
    addExits(context, result, { ...completion, error: undefined });
    if (!completion.error) return result;
    // Whatever these handlers do, short of `exit`, the op's own error goes on.
    const afterError = fire(firings, ["on_error", "after"], site, completion.error, inner, true);
    addExits(context, result, { ...afterError, failures: afterError.failures.filter(({ kind }) => kind === "exit") });
    addError(context, result, joinMaybe(context.analysis, afterError.next, afterError.error), completion.failures);
    return result;
  });
}
