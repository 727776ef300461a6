// The `hooks` block: handlers that run before and after an op, on a copy of the bindings.
import { type Effect, type Hook, hookMatches, hookTarget, type HookTiming, type Text } from "../../language/mod.ts";
import { attempt } from "./attempt.ts";
import { callCommand } from "./calls.ts";
import { type Context, within } from "./context.ts";
import { step } from "./expressions.ts";
import { unknownText, withStep } from "./holes.ts";
import { addError, addExits, addOutcome, andThen, goOn, mapStates, type Outcome } from "./outcome.ts";
import { discardCopy, joinMaybe, type State } from "./state.ts";
import type { Site, Trial } from "./trial.ts";
import { bind } from "./words.ts";

/** An op's arguments and effects, before the gate. */
interface Sight {
  readonly args: readonly Text[];
  readonly effects: readonly Effect[];
}

interface Firing {
  readonly hook: Hook;
  readonly targets: readonly Text[];
  readonly isSure: boolean;
}

export function bindHook(trial: Trial, values: { op: Text; timing: Text; error: Text; target: Text }): void {
  for (const [field, value] of Object.entries(values))
    bind(
      trial,
      `hook.${field}`,
      withStep(trial, value, () => `becomes \`hook.${field}\``),
    );
}

function fire(
  firings: readonly Firing[],
  timings: readonly HookTiming[],
  site: Site,
  state: State,
  context: Context,
  failed = false,
): Outcome {
  const inner = within(context, { inHook: true });
  let outcome = goOn(state);
  for (const { hook, targets, isSure } of timings.flatMap((timing) =>
    firings.filter((each) => each.hook.timing === timing),
  )) {
    outcome = andThen(context, outcome, (before) => {
      const bound = step(site, before, inner, (trial) => {
        const error = failed ? unknownText(trial, "host", "hook.error", { not: [""] }) : "";
        bindHook(trial, { op: site.op, timing: hook.timing, error, target: trial.choose(targets) });
      });
      const ran = mapStates(
        andThen(inner, bound, (start) => callCommand(hook.handler, [], site.span, start, inner)),
        (after) => discardCopy(context.walk, after, before),
      );
      return isSure ? ran : addOutcome(context, ran, goOn(before));
    });
  }
  return outcome;
}

/** `look` gives the op's arguments and effects, and `run` performs it. */
export function withHooks(
  site: Site,
  names: readonly string[],
  look: (trial: Trial) => Sight,
  state: State,
  context: Context,
  run: (state: State, context: Context) => Outcome,
): Outcome {
  const { hooks } = context.walk.program;
  if (hooks.length === 0 || context.inHook) return run(state, context);
  const { survivors, trials } = attempt<Sight | undefined>(
    { ...site, silent: true },
    state,
    context,
    look,
    () => undefined,
  );
  const sights = survivors.flatMap(({ value }) => value ?? []);
  const firings = hooks.flatMap((hook): Firing[] => {
    const matching = sights.filter(({ effects }) => hookMatches(hook, names, effects));
    const isSure = matching.length === trials && survivors.every(({ trial }) => trial.errors.length === 0);
    return matching.length === 0
      ? []
      : [{ hook, isSure, targets: matching.map(({ effects, args }) => hookTarget(hook, effects, args)) }];
  });
  if (firings.length === 0) return run(state, context);
  return andThen(context, fire(firings, ["before"], site, state, context), (before) => {
    const inner = firings.some(({ hook }) => hook.timing !== "before") ? within(context, { catching: true }) : context;
    const outcome = run(before, inner);
    const result = {
      ...(outcome.next ? fire(firings, ["after"], site, outcome.next, context) : goOn(undefined)),
      value: outcome.value,
    };
    addExits(context, result, { ...outcome, error: undefined });
    if (!outcome.error) return result;
    // Whatever these handlers do, short of `exit`, the op's own error goes on.
    const afterError = fire(firings, ["on_error", "after"], site, outcome.error, inner, true);
    addExits(context, result, { ...afterError, failures: afterError.failures.filter(({ kind }) => kind === "exit") });
    addError(context, result, joinMaybe(context.walk, afterError.next, afterError.error), outcome.failures);
    return result;
  });
}
