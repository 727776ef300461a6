// `needs`: each dependency runs once per invocation for the same arguments, on a state of its own.
import { type Command, type CommandCall, PerchError, type Span, toJson, type Value } from "../../language/mod.ts";
import { located } from "../errors.ts";
import { createJobSlots } from "../job_slots.ts";
import { withLabel } from "../labelled_output.ts";
import type { Batch, Finished, Invocation, Scope } from "../scope.ts";
import { bindWords } from "./arguments.ts";
import { needValuesIn } from "./computed_values.ts";
import { fork } from "./fork.ts";
import { arrive, needDefaults } from "./modifiers.ts";
import { withOwnBlock } from "./requirements.ts";
import { learnArguments } from "./steps.ts";
import { slotsFor } from "./words.ts";

/** How a command is run once it is due: for real, or in a dry run. */
type Start = (scope: Scope, command: Command, words: readonly string[], span?: Span) => Promise<Value>;

type Invoked = Scope & { readonly invocation: Invocation };

/** The scope in its invocation. One that has none begins one, from its state as it is now. */
export function inInvocation(scope: Scope): Invoked {
  const invocation = scope.invocation ?? {
    origin: fork(scope).state,
    runs: new Map(),
    slots: createJobSlots(scope.run.flags.jobs ?? 1),
  };
  return { ...scope, invocation };
}

/** The scope that a dependency starts in: the state at the invocation's start, under the present restrictions. */
function atOrigin(scope: Invoked): Invoked {
  const { invocation } = scope;
  return { ...fork({ ...scope, state: invocation.origin }), headers: new Map(), invocation };
}

/** The arguments' values, so that a default is the same whether or not it is spelt out. */
function argumentsKey(command: Command, words: readonly string[], outer: Invoked): string {
  if (command.proxyArgs || command.args.length === 0) return JSON.stringify(words);
  const scope = arrive(command, atOrigin(outer), []);
  bindWords(command, words, scope, []);
  return JSON.stringify(command.args.map(({ name }) => toJson(scope.state.bindings.get(name) ?? "")));
}

/** Starts the command's run for these words, unless it has been started: then it has that run's outcome. */
function runOnce(
  scope: Invoked,
  command: Command,
  words: readonly string[],
  run: (origin: Invoked, forget: () => void) => Promise<Value>,
): Promise<Finished> {
  const { runs } = scope.invocation;
  const own = runs.get(command) ?? new Map<string, Promise<Finished>>();
  const key = argumentsKey(command, words, scope);
  const earlier = own.get(key);
  const outputs = new Set<string>();
  // A hook's handler may interrupt the very dependency that it needs, so it waits for none.
  if (earlier) return scope.inHook ? Promise.race([earlier, Promise.resolve({ value: "", outputs })]) : earlier;
  // Going on in a fresh turn keeps a long chain off the call stack.
  const started = Promise.resolve().then(async () => ({
    value: await run({ ...atOrigin(scope), outputs }, () => own.delete(key)),
    outputs,
  }));
  runs.set(command, own.set(key, started));
  return started;
}

/** Thrown by a dependency that never began, because another one has failed. */
class Withheld extends Error {
  override message = "it did not start, since another dependency has failed";
}

function runInBatch(call: CommandCall, words: readonly string[], scope: Invoked, batch: Batch, start: Start) {
  const { command } = call;
  const label = [command.name, ...scope.run.secrets.maskWords(words)].join(" ");
  return runOnce(scope, command, words, (origin, forget) =>
    scope.invocation.slots.take(async (job) => {
      try {
        if (batch.failure) throw new Withheld();
        return await withLabel(label, batch.channels, (channels) =>
          start({ ...origin, ...channels, job, batch }, command, words, call.span),
        );
      } catch (thrown) {
        if (thrown instanceof Withheld) forget();
        // This must be known before the slot goes to the next in line.
        else batch.failure ??= { thrown: located(thrown, call.span, "needs") };
        throw thrown;
      }
    }),
  );
}

/** Waits for all that have started, however they end. */
async function runTogether(calls: readonly CommandCall[], scope: Invoked, start: Start): Promise<Finished[]> {
  const batch: Batch = scope.batch ?? { channels: scope };
  const finished: Finished[] = [];
  const runOne = async (call: CommandCall): Promise<void> => {
    try {
      if (scope.run.program.computed.length > 0) await needValuesFor(call, scope);
      finished.push(await runInBatch(call, wordsOf(call, scope), scope, batch, start));
    } catch (thrown) {
      if (!(thrown instanceof Withheld)) batch.failure ??= { thrown: located(thrown, call.span, "needs") };
      // It was another batch that gave it up, and this one still wants it.
      else if (!batch.failure) await runOne(call);
    }
  };
  const runAll = () => Promise.all(calls.map(runOne));
  await (scope.job ? scope.job.lendDuring(runAll) : runAll());
  if (batch.failure) throw scope.batch ? new Withheld() : batch.failure.thrown;
  return finished;
}

function wordsOf(call: CommandCall, scope: Scope): readonly string[] {
  for (const observer of scope.run.observers) observer.reach?.(call);
  return learnArguments(scope.run, call.command, slotsFor(call.args, scope));
}

/** Whether a run is due depends on the values of its arguments, defaults included. */
async function needValuesFor(call: CommandCall, scope: Invoked): Promise<void> {
  if (scope.run.program.computed.length === 0) return;
  await needValuesIn([call], scope);
  await needDefaults(call.command, slotsFor(call.args, scope), withOwnBlock(call.command, atOrigin(scope)));
}

/** A default may well need what an earlier command of the line has yet to do. */
function checkWords(command: Command, words: readonly string[], scope: Invoked): void {
  try {
    bindWords(command, words, arrive(command, atOrigin(scope), []), []);
  } catch (error) {
    if (!(error instanceof PerchError && error.span)) throw error;
  }
}

async function runInTurn(calls: readonly CommandCall[], scope: Invoked, start: Start): Promise<Finished[]> {
  const finished: Finished[] = [];
  for (const call of calls) {
    try {
      await needValuesFor(call, scope);
      const words = wordsOf(call, scope);
      finished.push(
        await runOnce(scope, call.command, words, (origin) => start(origin, call.command, words, call.span)),
      );
    } catch (error) {
      throw located(error, call.span, "needs");
    }
  }
  return finished;
}

/** Runs what a command needs, in a scope that has its arguments bound. Gives the digests of what they have generated. */
export async function runDependencies(needs: readonly CommandCall[], outer: Scope, start: Start): Promise<string[]> {
  const scope = inInvocation(outer);
  const { flags, options } = scope.run;
  // A handler's dependencies do not queue: the op that it interrupts may hold the last slot.
  const overlap = (flags.jobs ?? 1) > 1 && !options.dryRun && !scope.inHook;
  const finished = await (overlap ? runTogether : runInTurn)(needs, scope, start);
  const outputs = [...new Set(finished.flatMap((each) => [...each.outputs]))];
  for (const digest of outputs) scope.outputs?.add(digest);
  return outputs;
}

/** Runs the commands of one command line in order, each as if it were the only one and as if the next needed it. */
export async function runInOrder(
  calls: readonly { readonly command: Command; readonly words: readonly string[] }[],
  outer: Scope,
  start: Start,
): Promise<Value> {
  const scope = inInvocation(outer);
  // A wrong word for the last command must not wait until the first has run.
  for (const { command, words } of calls) checkWords(command, words, scope);
  let value: Value = "";
  for (const { command, words } of calls) {
    scope.run.command = command.name;
    await needDefaults(command, words, withOwnBlock(command, atOrigin(scope)));
    ({ value } = await runOnce(scope, command, words, (origin) => start(origin, command, words)));
  }
  return value;
}
