import { type Effect, hookMatches, hookTarget, type HookTiming, type PerchError, show } from "../../language/mod.ts";
import { Exit, toPerchError } from "../errors.ts";
import { withGrace } from "../interrupts.ts";
import { bind, type Scope, type Soon } from "../scope.ts";
import { invoke } from "./calls.ts";
import { fork } from "./fork.ts";

/** An op as hooks see it. */
export interface Hooked {
  /** Its name as written, then its other names. */
  readonly names: readonly string[];
  readonly args: readonly string[];
  readonly effects: readonly Effect[];
}

export function hasHooks({ run, inHook }: Scope): boolean {
  return run.program.hooks.length > 0 && !inHook;
}

async function fire(scope: Scope, timing: HookTiming, subjects: readonly Hooked[], error?: PerchError): Promise<void> {
  for (const { names, args, effects } of subjects) {
    for (const hook of scope.run.program.hooks) {
      if (hook.timing !== timing || !hookMatches(hook, names, effects)) continue;
      const own = fork({ ...scope, inHook: true, stdout: scope.shown });
      bind(own, "hook.op", names[0] ?? "");
      bind(own, "hook.timing", timing);
      bind(own, "hook.error", error?.message ?? "");
      bind(own, "hook.target", show(hookTarget(hook, effects, args)));
      try {
        await invoke(own, hook.handler, []);
      } catch (failure) {
        if (!error || failure instanceof Exit) throw failure;
      }
    }
  }
}

/** Runs an op between its hooks. A `pipe` is several ops that run as one. */
export async function withHooks<T>(scope: Scope, subjects: readonly Hooked[], perform: () => Soon<T>): Promise<T> {
  await fire(scope, "before", subjects);
  let result: T;
  try {
    result = await perform();
  } catch (thrown) {
    if (thrown instanceof Exit) throw thrown;
    const error = toPerchError(scope.signal.aborted ? scope.signal.reason : thrown, subjects[0]?.names[0]);
    await withGrace(scope, "a hook", async (graced) => {
      await fire(graced, "on_error", subjects, error);
      await fire(graced, "after", subjects, error);
    });
    throw error;
  }
  await fire(scope, "after", subjects);
  return result;
}
