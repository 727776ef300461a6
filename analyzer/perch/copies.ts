// `parallel`, whose branches work on copies, and `cache`, whose body may be skipped.
import {
  blockCount,
  blockDuration,
  type Cache,
  concat,
  type Parallel,
  walkStatements,
  writes,
} from "../../language/mod.ts";
import { CLOCK, type Location, RESULT } from "../domain/locations.ts";
import { discardCopy, forEachChange, restore, type State, withRecovery, withValue } from "../domain/state.ts";
import { abstractValue, type AbstractValue } from "../domain/store.ts";
import { concrete, lostText } from "../domain/values.ts";
import { hostFact } from "../host/host_facts.ts";
import { ungated } from "../models/gate.ts";
import { addCompletion, addError, andThen, type Completion, goOn } from "../solver/completion.ts";
import { type Context, within } from "../solver/context.ts";
import { joinMaybe, joinStates, load } from "../solver/joins.ts";
import { assignedByTwins } from "./cache_keys.ts";
import { step } from "./expressions.ts";
import { blockSetting } from "./scopes.ts";
import { evaluateBlock, evaluateStatement } from "./statements.ts";
import { wordText } from "./words.ts";

/** Branches that overlap take as long as the slowest. With `max` they may take as long as all together. */
function clockAfter(
  clocks: readonly (AbstractValue | undefined)[],
  start: AbstractValue | undefined,
  block: Parallel,
): AbstractValue | undefined {
  const moved = clocks.filter((clock) => clock !== start);
  if (moved.length < 2) return moved[0] ?? start;
  const times = moved.map((clock) =>
    clock?.alternatives.length === 1 ? concrete(clock.alternatives[0] ?? 0) : undefined,
  );
  const isExact = !block.max && times.every((time) => typeof time === "number");
  return abstractValue(isExact ? Math.max(...times.map(Number)) : lostText({ id: "clock", span: block.span }));
}

/** The branches are assumed not to race, so each is evaluated on the files that the ones before it leave. */
function evaluateBranches(block: Parallel, start: State, context: Context, always: boolean): Completion {
  const { analysis } = context;
  const inner = within(context, { catching: true });
  const result = goOn(undefined);
  const clocks: (AbstractValue | undefined)[] = [];
  // The block goes on only if every branch ended well, so a check that failed in one does not count afterwards.
  const checks = new Map<Location, AbstractValue | undefined>();
  let reached = start;
  let failures = result.failures;
  let [goesOn, recovering, exits] = [true, false, false];
  for (const branch of block.body) {
    const completion = evaluateStatement(
      branch,
      withRecovery(block.max ? reached : restore(reached, start, [CLOCK]), false),
      inner,
      always,
    );
    const ended = [completion.break, completion.continue, completion.return].reduce(
      (all, state) => joinMaybe(analysis, all, state),
      completion.next,
    );
    const after = [completion.error, completion.exit].reduce((all, state) => joinMaybe(analysis, all, state), ended);
    failures = [...failures, ...completion.failures];
    [goesOn, recovering, exits] = [
      goesOn && ended !== undefined,
      recovering || ended?.recovering === true,
      exits || completion.exit !== undefined,
    ];
    if (ended && analysis.preset.tracksDataFlow)
      forEachChange(analysis.locations, reached, ended, (location, _, value) => checks.set(location, value), [
        "hashChecks",
      ]);
    if (after) reached = discardCopy(after, start);
    if (context.deadline) clocks.push(load(analysis, reached, CLOCK));
  }
  if (context.deadline) reached = withValue(reached, CLOCK, clockAfter(clocks, load(analysis, start, CLOCK), block));
  addError(context, result, withRecovery(reached, start.recovering), failures);
  const passed = [...checks].reduce((state, [location, value]) => withValue(state, location, value), reached);
  return {
    ...result,
    next: goesOn ? withRecovery(passed, recovering || start.recovering) : undefined,
    exit: exits ? withRecovery(reached, start.recovering) : undefined,
  };
}

export function evaluateParallel(block: Parallel, state: State, context: Context, always: boolean): Completion {
  const { max, span } = block;
  const opened = step(
    { span, op: block.kind },
    state,
    context,
    (current) => max && blockSetting(current, max, (text) => blockCount("parallel", text)),
  );
  return andThen(context, opened, (start) => evaluateBranches(block, start, context, always));
}

/** The state where an earlier run stored the key: the body's bindings, and none of its other work. */
function restored(block: Cache, start: State, ran: State | undefined, context: Context): State {
  const { host, locations } = context.analysis;
  // The earlier run may have had other arguments. That matters only in an analysis whose verdicts depend on values.
  const earlier = (location: Location): AbstractValue =>
    abstractValue(lostText({ id: `cached:${location.id}`, span: block.span }));
  let state = start;
  walkStatements(block.body, (statement) => {
    const location = statement.kind === "assign" ? locations.binding(statement.name.text) : undefined;
    if (location !== undefined) state = withValue(state, location, earlier(location));
  });
  forEachChange(locations, start, ran ?? start, (location, before, after) => {
    if (!after || location.part !== "bindings" || location === RESULT || before?.version === after.version) return;
    state = withValue(state, location, host.isDescribed ? { ...earlier(location), absent: after.absent } : after);
  });
  const others = assignedByTwins(context.analysis, block);
  if (!others) return state;
  const mayBeTheirs = [...others].map((name) => locations.binding(name));
  const theirs = mayBeTheirs.reduce((result, location) => withValue(result, location, earlier(location)), start);
  return joinStates(context.analysis, state, joinStates(context.analysis, start, theirs));
}

export function evaluateCache(block: Cache, state: State, context: Context): Completion {
  const opened = step({ span: block.span, op: block.kind }, state, context, (current) => {
    wordText(current, block.key);
    if (block.ttl) blockSetting(current, block.ttl, (text) => blockDuration("cache", text));
    ungated(current, writes(concat(hostFact(current, "cache_dir"), "/perch")));
    current.unknowns.push({ kind: "host", name: "cache" });
  });
  return andThen(context, opened, (start) => {
    const ran = evaluateBlock(block.body, start, context, false);
    return addCompletion(context, ran, goOn(restored(block, start, ran.next, context)));
  });
}
