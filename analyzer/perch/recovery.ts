// `try` and `retry`.
import {
  type Abstract,
  type Block,
  blockCount,
  blockDuration,
  ERROR_FIELDS,
  isExportedBinding,
  memoisedWeakly,
  type Program,
  type Retry,
  RETRY_ATTEMPTS,
  RETRY_DELAY_SECONDS,
  retryWait,
  type Try,
} from "../../language/mod.ts";
import { RESULT } from "../domain/locations.ts";
import { isSameState, restore, type State } from "../domain/state.ts";
import { elapse } from "../models/clock.ts";
import type { Case } from "../solver/case.ts";
import { joinCases, splitCases } from "../solver/case_splitting.ts";
import {
  addCompletion,
  addError,
  addExits,
  andThen,
  canBeRescued,
  type Completion,
  COMPLETION_KINDS,
  goOn,
  type Raised,
} from "../solver/completion.ts";
import { type Context, within } from "../solver/context.ts";
import { unknownText } from "../solver/holes.ts";
import { joinMaybe, joinStates } from "../solver/joins.ts";
import { EXACT_ATTEMPTS, MAX_ROUNDS } from "../solver/limits.ts";
import { mayFailSomehow, step } from "./expressions.ts";
import { havocStatement } from "./havoc_statement.ts";
import { blockSetting, sameSetting } from "./scopes.ts";
import { evaluateBlock } from "./statements.ts";
import { bind } from "./words.ts";

/** Takes out of a completion the errors that a handler gets. */
function takeErrors(completion: Completion): { state: State | undefined; failures: Raised[]; rest: Completion } {
  const failures = completion.failures.filter(canBeRescued);
  const passing = completion.failures.filter((failure) => !canBeRescued(failure));
  const rest = { ...completion, failures: passing, error: passing.length > 0 ? completion.error : undefined };
  return { state: failures.length > 0 ? completion.error : undefined, failures, rest };
}

type ErrorField = (typeof ERROR_FIELDS)[number];

/** A field as it may be written: blanks and continued lines may stand between its letters. */
const spellingOf = (field: string): string => `(${field.replaceAll(/\w/g, "[\\s\\\\]*$&")})`;

/**
 * The fields that some line may read. A bound name stays in the state and costs every later join, so the others are left
 * out. A binding's name is never computed, so the source shows them all.
 */
const mentionedFields = memoisedWeakly(({ files }: Program): readonly ErrorField[] => {
  let missing: readonly ErrorField[] = ERROR_FIELDS;
  for (const { text } of files)
    // One search looks for all that are still missing, so a long file is read only once.
    for (let at = 0; missing.length > 0;) {
      const search = Object.assign(new RegExp(`\\.(?:${missing.map(spellingOf).join("|")})`, "g"), { lastIndex: at });
      const found = search.exec(text);
      if (!found) break;
      missing = missing.filter((_, index) => found[index + 1] === undefined);
      at = search.lastIndex;
    }
  return ERROR_FIELDS.filter((field) => !missing.includes(field));
});

function bindError(current: Case, name: string, failures: readonly Raised[]): void {
  const { kind, code, op, text, anyKind } = current.choose(failures);
  const unknown = (field: ErrorField): Abstract =>
    unknownText(current, "host", `${name}.${field}`, {
      alphabet: field === "message" || field === "detail" ? "any" : "name",
    });
  const message = text ?? unknown("message");
  const knownFields = {
    kind: anyKind ? undefined : kind,
    message,
    code,
    op: anyKind ? undefined : op,
    detail: undefined,
  };
  bind(current, name, message);
  for (const field of isExportedBinding(name) ? ERROR_FIELDS : mentionedFields(current.analysis.program))
    bind(current, `${name}.${field}`, knownFields[field] ?? unknown(field));
}

/** `finally` runs once for each kind of completion, which then goes on as it was unless `finally` itself leaves. */
function evaluateFinally(block: Block, before: Completion, context: Context, always: boolean): Completion {
  const result = goOn(undefined);
  const isInterrupted = before.failures.some(({ interrupts }) => interrupts);
  for (const kind of COMPLETION_KINDS) {
    const state = before[kind];
    if (!state) continue;
    const after = evaluateBlock(
      block,
      state,
      kind === "error" && isInterrupted ? within(context, { deadline: undefined }) : context,
      always,
    );
    const jumps = [after.break, after.continue, after.return];
    // Leaving `finally` by a jump does not swallow the error that is on its way.
    addExits(
      context,
      result,
      kind === "error" ? { ...after, break: undefined, continue: undefined, return: undefined } : after,
    );
    if (kind === "error")
      addError(
        context,
        result,
        jumps.reduce((all, jump) => joinMaybe(context.analysis, all, jump), after.next),
        before.failures,
      );
    else result[kind] = joinMaybe(context.analysis, result[kind], after.next && restore(after.next, state, [RESULT]));
  }
  return result;
}

export function evaluateTry(
  { body, rescue, finally: cleanUp }: Try,
  state: State,
  context: Context,
  always: boolean,
): Completion {
  const outer = cleanUp ? within(context, { catching: true }) : context;
  let completion = evaluateBlock(
    body,
    state,
    rescue ? within(context, { catching: true, handled: "all", follows: "all" }) : outer,
    always,
  );
  // Where any step may fail, a `rescue` is looked into whatever the analysis believes of the body.
  if (rescue && !completion.failures.some(canBeRescued))
    mayFailSomehow({ span: rescue.span, op: "try" }, state, within(context, { catching: true }), completion);
  const caught = rescue && takeErrors(completion);
  if (rescue && caught?.state) {
    const isSure =
      always &&
      caught.rest.failures.length === 0 &&
      COMPLETION_KINDS.every((kind) => kind === "error" || !completion[kind]);
    const bound = step({ span: rescue.span, op: "rescue" }, caught.state, outer, (current) =>
      bindError(current, rescue.name, caught.failures),
    );
    completion = addCompletion(
      outer,
      caught.rest,
      andThen(outer, bound, (start) => evaluateBlock(rescue.body, start, outer, isSure)),
    );
  }
  return cleanUp ? evaluateFinally(cleanUp, completion, context, always) : completion;
}

export function evaluateRetry(retry: Retry, state: State, context: Context, always: boolean): Completion {
  const { analysis } = context;
  const site = { span: retry.span, op: retry.kind };
  const header = splitCases(
    site,
    state,
    context,
    (current) => ({
      attempts: retry.attempts
        ? blockSetting(current, retry.attempts, (text) => blockCount("retry", text))
        : RETRY_ATTEMPTS,
      delay: retry.delay
        ? blockSetting(current, retry.delay, (text) => blockDuration("retry", text))
        : RETRY_DELAY_SECONDS,
    }),
    () => ({ attempts: undefined, delay: undefined }),
  );
  const [attempts, delay] = [sameSetting(header, (each) => each.attempts), sameSetting(header, (each) => each.delay)];
  const result = joinCases(header);
  const inner = within(context, { catching: true, follows: "all" });
  let start = result.next;
  result.next = undefined;
  for (let attempt = 1; start; attempt += 1) {
    if (attempt === MAX_ROUNDS) return addCompletion(context, result, havocStatement(retry, site, start, context));
    analysis.round += 1;
    const caught = takeErrors(evaluateBlock(retry.body, start, inner, always && attempt === 1));
    addCompletion(context, result, caught.rest);
    const isExact = attempts !== undefined && attempt < EXACT_ATTEMPTS;
    if (attempt === attempts || !isExact) addError(context, result, caught.state, caught.failures);
    if (!caught.state || attempt === attempts) break;
    const waited = step(site, caught.state, context, (current) =>
      elapse(current, isExact && delay !== undefined ? retryWait(delay, attempt) : undefined),
    );
    addExits(context, result, waited);
    const next: State | undefined =
      waited.next && (isExact ? waited.next : joinStates(analysis, start, waited.next, true));
    // Every later attempt would go the same way.
    const repeats: boolean = next !== undefined && isSameState(start, next);
    if (repeats) addError(context, result, caught.state, caught.failures);
    start = repeats ? undefined : next;
  }
  return result;
}
