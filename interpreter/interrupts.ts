// Timeouts, signals, and the grace period that `finally` gets after either.
import { constants } from "node:os";
import { PerchError } from "../language/mod.ts";
import { type AnySignal, Interruption } from "./interruption.ts";
import type { Run, Scope, Soon } from "./scope.ts";

/** The reason to abort with for a SIGINT that was typed at the terminal, where a person decides how long to wait. */
export const CTRL_C = "Ctrl-C";

const PROGRAM_GRACE_SECONDS = 3;
const CLEANUP_GRACE_SECONDS = 10;
const FIRST_SLICE_MS = 2;
const SLICE_MS = 15;
/** `setTimeout` fires at once when it is given more. */
const LONGEST_TIMER_MS = 2 ** 31 - 1;

/** When the grace period after each interruption ends. Nested `finally` blocks share it. */
const graceEnds = new WeakMap<PerchError, number>();
const typedInterruptions = new WeakSet<PerchError>();

/** Milliseconds on a steady clock. `performance` would add the loading of its module to every run. */
export function now(): number {
  return process.uptime() * 1000;
}

/** Calls `listener` when the signal aborts, or now if it has. Gives the function that stops listening. */
export function onAbort(signal: AnySignal | undefined, listener: () => void): () => void {
  if (signal?.aborted) listener();
  else signal?.addEventListener("abort", listener);
  return () => signal?.removeEventListener("abort", listener);
}

function startTimer(ms: number, fire: () => void): () => void {
  let timer: NodeJS.Timeout;
  const wait = (left: number): void => {
    timer =
      left > LONGEST_TIMER_MS ? setTimeout(wait, LONGEST_TIMER_MS, left - LONGEST_TIMER_MS) : setTimeout(fire, left);
  };
  wait(ms);
  return () => clearTimeout(timer);
}

/** The promise, unless the signal aborts first. */
export async function abortable<T>(promise: Promise<T>, signal: AnySignal): Promise<T> {
  let stopListening: (() => void) | undefined;
  const aborted = new Promise<never>((_, reject) => (stopListening = onAbort(signal, () => reject(signal.reason))));
  try {
    return await Promise.race([promise, aborted]);
  } finally {
    stopListening?.();
  }
}

export async function delay(seconds: number, signal: AnySignal): Promise<void> {
  let cancel: (() => void) | undefined;
  try {
    await abortable(new Promise<void>((resolve) => (cancel = startTimer(seconds * 1000, resolve))), signal);
  } finally {
    cancel?.();
  }
}

async function yieldTurn(run: Run): Promise<void> {
  // After one `setImmediate` the event loop may not have run its timers yet. After two it has.
  await new Promise(setImmediate);
  await new Promise(setImmediate);
  run.sliceEnds = sliceEnd(run.startedAt);
}

/** Returns a promise to await if synchronous work has gone on for so long that timers and signals need a turn. */
export function yieldIfDue(run: Run): Promise<void> | undefined {
  return Date.now() < run.sliceEnds ? undefined : yieldTurn(run);
}

/** The first slices are shorter. V8 would otherwise optimise a loop that has never paused, and start over when it does. */
export function sliceEnd(startedAt = Date.now()): number {
  return Date.now() + Math.min(SLICE_MS, Math.max(Date.now() - startedAt, FIRST_SLICE_MS));
}

function isSignalName(name: unknown): name is NodeJS.Signals {
  return typeof name === "string" && Object.hasOwn(constants.signals, name);
}

export function signalStatus(name: NodeJS.Signals): number {
  return 128 + constants.signals[name];
}

/** The error for a caller's abort, whose reason may name a signal. */
export function signalError(reason: unknown): PerchError {
  const name = reason === CTRL_C ? "SIGINT" : isSignalName(reason) ? reason : "SIGTERM";
  const error = new PerchError("signal_received", `interrupted by ${name}`, { code: signalStatus(name), detail: name });
  if (reason === CTRL_C) typedInterruptions.add(error);
  return error;
}

/** How programs are to be ended. */
export interface Stop {
  /** The signal that they get first. */
  readonly signal: NodeJS.Signals;
  /** How long they have after that signal, before they are killed. */
  readonly graceSeconds: number;
  /** A person typed Ctrl-C, so a program that handles it may take until `force` aborts. */
  readonly isTyped?: boolean;
  readonly force?: AnySignal;
}

export function graceSecondsOf({ flags }: Run): number {
  return flags.graceSeconds ?? PROGRAM_GRACE_SECONDS;
}

/** How the programs of an aborted scope are ended. */
export function stopOf({ run, signal: { reason }, force }: Scope): Stop {
  return {
    signal: reason instanceof PerchError && isSignalName(reason.detail) ? reason.detail : "SIGTERM",
    graceSeconds: graceSecondsOf(run),
    isTyped: reason instanceof PerchError && typedInterruptions.has(reason),
    force,
  };
}

async function limited<T>(
  scope: Scope,
  outer: AnySignal | undefined,
  limit: { readonly deadline: number; readonly error: () => PerchError },
  body: (scope: Scope) => Soon<T>,
): Promise<T> {
  const signal = new Interruption();
  const stopListening = onAbort(outer, () =>
    signal.abort(outer?.reason instanceof PerchError ? outer.reason : signalError(outer?.reason)),
  );
  const expire = (): void => signal.abort(limit.error());
  const left = limit.deadline - now();
  if (left <= 0) expire();
  const cancel = startTimer(Math.max(0, Math.ceil(left)), expire);
  try {
    const deadline = Math.min(limit.deadline, scope.deadline ?? Infinity);
    const result = await body({
      ...scope,
      signal,
      deadline: deadline < Infinity ? deadline : undefined,
    });
    // A last op that never yields has kept the timer from firing.
    if (now() > limit.deadline) throw limit.error();
    return result;
  } finally {
    cancel();
    stopListening();
  }
}

/** Runs `body` under a time limit. `rule` names where the limit comes from. */
export function withTimeLimit<T>(
  scope: Scope,
  seconds: number,
  rule: string,
  body: (scope: Scope) => Soon<T>,
): Promise<T> {
  const error = (): PerchError => new PerchError("timeout_exceeded", `timed out after ${seconds}s (${rule})`);
  return limited(scope, scope.signal, { deadline: now() + seconds * 1000, error }, body);
}

/** Runs clean-up code, and says so if `cause` cuts it short, since the run's own error does not. */
async function reportingCut<T>(
  scope: Scope,
  what: string,
  cause: () => string,
  body: (scope: Scope) => Soon<T>,
): Promise<T> {
  try {
    return await body(scope);
  } catch (error) {
    if (scope.signal.aborted) await scope.stderr.write(`warning: ${what} was cut short: ${cause()}\n`);
    throw error;
  }
}

/** Runs clean-up code, which `what` names. If the scope has been interrupted, the code still gets a grace period. */
export function withGrace<T>(scope: Scope, what: string, body: (scope: Scope) => Soon<T>): Promise<T> {
  const messageOf = ({ signal }: Scope): string => (signal.reason as PerchError).message;
  if (!scope.signal.aborted) return reportingCut(scope, what, () => messageOf(scope), body);
  const reason = scope.signal.reason as PerchError;
  const seconds = scope.run.flags.graceSeconds ?? CLEANUP_GRACE_SECONDS;
  const deadline = graceEnds.get(reason) ?? (typedInterruptions.has(reason) ? Infinity : now() + seconds * 1000);
  graceEnds.set(reason, deadline);
  const outer = scope.interrupt.aborted ? scope.force : scope.interrupt;
  return limited({ ...scope, deadline: undefined }, outer, { deadline, error: () => reason }, (graced) => {
    const cause = (): string =>
      outer?.aborted ? messageOf(graced) : `its ${seconds}s are over; --grace gives it more`;
    return reportingCut(graced, what, cause, body);
  });
}
