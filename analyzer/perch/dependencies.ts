// `needs`. Which dependencies have run is a part of the state, so a second need of one is skipped as it is in a run.
import {
  type Command,
  type CommandCall,
  ERROR_KINDS,
  known,
  memoisedWeakly,
  type Program,
  type Text,
} from "../../language/mod.ts";
import { HAVOC, type Location, type Locations, RESULT } from "../domain/locations.ts";
import { discardCopy, forEachChange, restore, type State, valueAt, withValue } from "../domain/state.ts";
import { abstractValue } from "../domain/store.ts";
import { concrete, textOf } from "../domain/values.ts";
import { freshVersion } from "../domain/versions.ts";
import type { Case } from "../solver/case.ts";
import { splitCases, stateAfter } from "../solver/case_splitting.ts";
import { addCompletion, addExits, alwaysGoesOn, type Completion, goOn, mapStates } from "../solver/completion.ts";
import { type Context, within } from "../solver/context.ts";
import { load } from "../solver/joins.ts";
import { argumentNames, bindLoosely, bindWords } from "./arguments.ts";
import { contextIn, evaluateBound, withDefaults } from "./calls.ts";
import { withValuesIn } from "./computed_values.ts";
import { fillRules } from "./rules.ts";
import { visiting } from "./statements.ts";
import { enterFile } from "./surroundings.ts";
import { argvOfWords } from "./words.ts";

/** What the record of a dependency holds once it has run. After a failure it holds the error's kind. */
const SUCCEEDED = "";
/** Stand for the arguments in a record's name: some that are not known, and any at all. */
const [UNKNOWN, ANY] = ["?", "*"];

const hasDependencies = memoisedWeakly(({ allCommands }: Program) => allCommands.some(({ needs }) => needs.length > 0));

function recordOf({ analysis }: Context, { span }: Command, key: string): Location {
  return analysis.locations.named("history", `needed ${analysis.fileNumbers.get(span.file)}:${span.start} ${key}`);
}

/** A command that a test calls is an invocation of its own, so no record outlasts it. */
export function asInvocation(state: State, context: Context, run: (inner: Context) => Completion): Completion {
  const { program, locations } = context.analysis;
  if (!context.inTestBody || !hasDependencies(program)) return run(context);
  const completion = run(within(context, { origin: { id: freshVersion(), state } }));
  return mapStates(completion, (after) => withoutRecords(after, state, locations));
}

/** Forgets the dependencies that have run since `before`. */
export function withoutRecords(state: State, before: State, locations: Locations): State {
  const records: Location[] = [];
  forEachChange(locations, before, state, (each) => each.name.startsWith("needed ") && records.push(each), ["history"]);
  return restore(state, before, records);
}

function atOrigin(state: State, { origin }: Context): State {
  const fresh = { ...state, bindings: origin?.state.bindings, environment: origin?.state.environment };
  return withValue(withValue(fresh, RESULT, undefined), HAVOC, valueAt(state, HAVOC));
}

function argumentsKey(current: Case, command: Command, words: readonly Text[]): string {
  const values = argumentNames(command).map((name) => current.peek(current.analysis.locations.binding(name)));
  const texts = command.proxyArgs
    ? words.map(known)
    : values.map((value) => (value === undefined || concrete(value) === undefined ? undefined : known(textOf(value))));
  return texts.includes(undefined) ? UNKNOWN : JSON.stringify(texts);
}

/** Whether an earlier run stands for this one. If that one failed, so does this. */
function hasRun(current: Case, command: Command, key: string): boolean {
  const outcomeFor = (which: string) => current.read(recordOf(current.context, command, which));
  const exact = key === UNKNOWN ? undefined : outcomeFor(key);
  const possible = exact === undefined && command.args.length + Number(command.proxyArgs) > 0;
  const similar = possible ? outcomeFor(key === UNKNOWN ? ANY : UNKNOWN) : undefined;
  const outcome = exact ?? (similar !== undefined && current.either() ? similar : undefined);
  if (outcome === undefined || outcome === SUCCEEDED) return outcome === SUCCEEDED;
  const kind = ERROR_KINDS.find((each) => each === outcome) ?? "unclassified";
  return current.fail(kind, `${command.name} has failed earlier in this run`);
}

function recorded(completion: Completion, command: Command, key: string, context: Context): Completion {
  const note = (state: State | undefined, outcomes: readonly string[]): State | undefined => {
    if (!state) return undefined;
    const shared = command.args.length > 0 || command.proxyArgs ? [ANY] : [];
    return [key, ...shared].reduce((noted, which) => {
      const location = recordOf(context, command, which);
      // These two stand for many runs, so they keep the outcomes of the earlier ones.
      const earlier = which === ANY || which === UNKNOWN ? load(context.analysis, noted, location) : undefined;
      return withValue(noted, location, abstractValue(...new Set([...(earlier?.alternatives ?? []), ...outcomes])));
    }, state);
  };
  const kinds = completion.failures.map(({ kind }) => kind);
  return { ...completion, next: note(completion.next, [SUCCEEDED]), error: note(completion.error, kinds) };
}

/** The run of a dependency that is due, from a state in which its arguments are bound. */
function evaluateRun({ command, span, invokes }: CommandCall, state: State, context: Context): Completion {
  const { manifest } = context.analysis.program;
  if (!invokes || !manifest) return evaluateBound(command, span, state, context);
  const ruled = (at: State): Context => {
    const { rules } = fillRules(manifest, at, context, undefined);
    // The key keeps this run's summary apart from that of a call, whose `dir` moves no root.
    return contextIn(command, within(context, { rules: { ...rules, key: `${rules.key} for ${command.name}` } }));
  };
  return evaluateBound(command, span, state, ruled(state), ruled);
}

function evaluateDependency(call: CommandCall, state: State, outer: Context): Completion {
  const { command, span } = call;
  const context = outer.headers.length > 0 ? within(outer, { headers: [] }) : outer;
  /** Binds the arguments. Returns their key, or nothing if the dependency has already run with them. */
  const prepare = (current: Case): string | undefined => {
    const words = argvOfWords(current, call.args);
    current.startOver(atOrigin(current.state, context));
    enterFile(current, command);
    bindWords(current, command, words);
    const key = argumentsKey(current, command, words);
    return hasRun(current, command, key) ? undefined : key;
  };
  const split = splitCases({ span, op: command.name }, state, context, prepare, (current) => {
    current.startOver(atOrigin(current.state, context));
    bindLoosely(current, command, []);
    return UNKNOWN;
  });
  const { completion, feasible } = split;
  for (const key of new Set(feasible.map(({ value }) => value))) {
    const start = stateAfter(
      split,
      feasible.filter(({ value }) => value === key),
    );
    if (!start) continue;
    const ran = key === undefined ? goOn(start) : recorded(evaluateRun(call, start, context), command, key, context);
    addCompletion(context, completion, ran);
  }
  return mapStates(completion, (after) => discardCopy(after, state));
}

function evaluateNeed(call: CommandCall, state: State, context: Context, isSure: boolean): Completion {
  return visiting(call, state, context, isSure, (start) =>
    withValuesIn([call], start, context, (named) =>
      withDefaults(call.command, call.args, named, context, (ready) => evaluateDependency(call, ready, context)),
    ),
  );
}

/** Evaluates what a command needs, from a state in which its arguments are bound. */
export function evaluateDependencies({ needs }: Command, state: State, context: Context): Completion {
  const { settings, preset } = context.analysis;
  // A scan speaks for every command line.
  const overlap = preset.tracksDataFlow || (settings.flags?.jobs ?? 1) > 1;
  const result = goOn(state);
  let isSure = true;
  let before = state;
  for (const call of needs) {
    // Under `--jobs`, a dependency may have started before an earlier one fails.
    if (!result.next && !overlap) break;
    before = result.next ?? before;
    const completion = evaluateNeed(call, before, context, isSure);
    if (addExits(context, result, completion)) isSure &&= alwaysGoesOn(completion);
    result.next &&= completion.next;
  }
  return result;
}
