// A pure op runs without a pause, so no timer gets a turn. On a large value V8's watchdog keeps the time limit instead.
import { Script } from "node:vm";
import { forgetRegexes, isList, PerchError, type Value } from "../../language/mod.ts";
import { errorCode } from "../errors.ts";
import { delay, now } from "../interrupts.ts";
import type { Scope, Soon } from "../scope.ts";

/** Characters or items. The watchdog is a thread, and starting it costs as much as an op does on this many. */
const LARGE_VALUE = 64 * 1024;
/** An op may first have to load a library, which must not be stopped halfway. */
const SHORTEST_WATCH_MS = 500;
const LONGEST_WATCH_MS = 2 ** 31 - 1;
const WORK = "perch.work";

export const isLarge = (value: Value): boolean =>
  (typeof value === "string" || isList(value)) && value.length >= LARGE_VALUE;

/** The watchdog guards only a script, and a script takes no arguments, so it finds its work in a global. */
function runWatched<T>(work: () => T, timeout: number): T {
  Reflect.set(globalThis, WORK, work);
  try {
    return new Script(`globalThis["${WORK}"]()`).runInThisContext({ timeout }) as T;
  } finally {
    Reflect.deleteProperty(globalThis, WORK);
  }
}

/** The scope's own timer is due by now, and its error names the limit. */
async function expiry({ signal }: Scope): Promise<never> {
  await delay(1, signal);
  throw new PerchError("timeout_exceeded", "timed out");
}

/** Does an op's work on these values so that the scope's time limit can end it halfway. */
export function withinDeadline<T>(scope: Scope, values: readonly Value[], work: () => T): Soon<T> {
  if (scope.deadline === undefined || !values.some(isLarge)) return work();
  const left = Math.ceil(scope.deadline - now());
  try {
    return runWatched(work, Math.min(Math.max(left, SHORTEST_WATCH_MS), LONGEST_WATCH_MS));
  } catch (error) {
    if (errorCode(error) !== "ERR_SCRIPT_EXECUTION_TIMEOUT") throw error;
    // A regex that was stopped in the middle of a match may be left in any state.
    forgetRegexes();
    return expiry(scope);
  }
}
