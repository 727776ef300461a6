// `try` and `retry`.
import {
  type Abstract,
  type Block,
  blockCount,
  blockDuration,
  ERROR_FIELDS,
  RETRY_ATTEMPTS,
  RETRY_DELAY_SECONDS,
  type Retry,
  retryWait,
  type Try,
} from "../../language/mod.ts";
import { attempt, settle } from "./attempt.ts";
import { RESULT } from "./cells.ts";
import { elapse } from "./clock.ts";
import { type Context, within } from "./context.ts";
import { mayFailSomehow, step } from "./expressions.ts";
import { giveUpOn } from "./give_up.ts";
import { unknownText } from "./holes.ts";
import { MAX_ROUNDS } from "./loops.ts";
import {
  addError,
  addExits,
  addOutcome,
  andThen,
  canBeRescued,
  goOn,
  type Outcome,
  type Raised,
  WAYS,
} from "./outcome.ts";
import { blockSetting, sameSetting } from "./scopes.ts";
import { isSameState, joinMaybe, joinStates, restoreCells, type State } from "./state.ts";
import { walkBlock } from "./statements.ts";
import type { Trial } from "./trial.ts";
import { bind } from "./words.ts";

const EXACT_ATTEMPTS = 8;

/** Takes out of an outcome the errors that a handler gets. */
function takeErrors(outcome: Outcome): { state: State | undefined; failures: Raised[]; rest: Outcome } {
  const failures = outcome.failures.filter(canBeRescued);
  const passing = outcome.failures.filter((failure) => !canBeRescued(failure));
  const rest = { ...outcome, failures: passing, error: passing.length > 0 ? outcome.error : undefined };
  return { state: failures.length > 0 ? outcome.error : undefined, failures, rest };
}

function bindError(trial: Trial, name: string, failures: readonly Raised[]): void {
  const { kind, code, op, text, anyKind } = trial.choose(failures);
  const unknown = (field: string, alphabet: "any" | "name" = "any"): Abstract =>
    unknownText(trial, "host", `${name}.${field}`, { alphabet });
  const message = text ?? unknown("message");
  const fields = {
    kind: anyKind ? unknown("kind", "name") : kind,
    message,
    code: code ?? unknown("code", "name"),
    op: anyKind ? unknown("op", "name") : op,
    detail: unknown("detail"),
  };
  bind(trial, name, message);
  for (const field of ERROR_FIELDS) bind(trial, `${name}.${field}`, fields[field]);
}

/** `finally` runs once for each way out, which then goes on as it was unless `finally` itself leaves. */
function walkFinally(block: Block, before: Outcome, context: Context, always: boolean): Outcome {
  const result = goOn(undefined);
  const isInterrupted = before.failures.some(({ interrupts }) => interrupts);
  for (const way of WAYS) {
    const state = before[way];
    if (!state) continue;
    const after = walkBlock(
      block,
      state,
      way === "error" && isInterrupted ? within(context, { deadline: undefined }) : context,
      always,
    );
    const jumps = [after.break, after.continue, after.return];
    // Leaving `finally` by a jump does not swallow the error that is on its way.
    addExits(
      context,
      result,
      way === "error" ? { ...after, break: undefined, continue: undefined, return: undefined } : after,
    );
    if (way === "error")
      addError(
        context,
        result,
        jumps.reduce((all, jump) => joinMaybe(context.walk, all, jump), after.next),
        before.failures,
      );
    else result[way] = joinMaybe(context.walk, result[way], after.next && restoreCells(after.next, state, [RESULT]));
  }
  return result;
}

export function walkTry(
  { body, rescue, finally: cleanUp }: Try,
  state: State,
  context: Context,
  always: boolean,
): Outcome {
  const outer = cleanUp ? within(context, { catching: true }) : context;
  let outcome = walkBlock(
    body,
    state,
    rescue ? within(context, { catching: true, handled: "all", follows: "all" }) : outer,
    always,
  );
  // Without a host a `rescue` is always looked into, whatever the engine believes of the body.
  if (rescue && !outcome.failures.some(canBeRescued))
    mayFailSomehow({ span: rescue.span, op: "try" }, state, within(context, { catching: true }), outcome);
  const caught = rescue && takeErrors(outcome);
  if (rescue && caught?.state) {
    const isSure = always && caught.rest.failures.length === 0 && WAYS.every((way) => way === "error" || !outcome[way]);
    const bound = step({ span: rescue.span, op: "rescue" }, caught.state, outer, (trial) =>
      bindError(trial, rescue.name, caught.failures),
    );
    outcome = addOutcome(
      outer,
      caught.rest,
      andThen(outer, bound, (start) => walkBlock(rescue.body, start, outer, isSure)),
    );
  }
  return cleanUp ? walkFinally(cleanUp, outcome, context, always) : outcome;
}

export function walkRetry(retry: Retry, state: State, context: Context, always: boolean): Outcome {
  const { walk } = context;
  const site = { span: retry.span, op: retry.kind };
  const header = attempt(
    site,
    state,
    context,
    (trial) => ({
      attempts: retry.attempts
        ? blockSetting(trial, retry.attempts, (text) => blockCount("retry", text))
        : RETRY_ATTEMPTS,
      delay: retry.delay
        ? blockSetting(trial, retry.delay, (text) => blockDuration("retry", text))
        : RETRY_DELAY_SECONDS,
    }),
    () => ({ attempts: undefined, delay: undefined }),
  );
  const [attempts, delay] = [sameSetting(header, (each) => each.attempts), sameSetting(header, (each) => each.delay)];
  const result = settle(header);
  const inner = within(context, { catching: true, follows: "all" });
  let start = result.next;
  result.next = undefined;
  for (let count = 1; start; count += 1) {
    if (count === MAX_ROUNDS) return addOutcome(context, result, giveUpOn(retry, site, start, context));
    walk.round += 1;
    const caught = takeErrors(walkBlock(retry.body, start, inner, always && count === 1));
    addOutcome(context, result, caught.rest);
    const isExact = attempts !== undefined && count < EXACT_ATTEMPTS;
    if (count === attempts || !isExact) addError(context, result, caught.state, caught.failures);
    if (!caught.state || count === attempts) break;
    const waited = step(site, caught.state, context, (trial) =>
      elapse(trial, isExact && delay !== undefined ? retryWait(delay, count) : undefined),
    );
    addExits(context, result, waited);
    const next: State | undefined = waited.next && (isExact ? waited.next : joinStates(walk, start, waited.next, true));
    // Every later attempt would go the same way.
    const repeats: boolean = next !== undefined && isSameState(start, next);
    if (repeats) addError(context, result, caught.state, caught.failures);
    start = repeats ? undefined : next;
  }
  return result;
}
