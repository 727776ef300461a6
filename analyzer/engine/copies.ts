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
import { assignedByTwins } from "./cache_keys.ts";
import { type Cell, cellOf, CLOCK, isHashCheck } from "./cells.ts";
import { type Context, within } from "./context.ts";
import { step } from "./expressions.ts";
import { ungated } from "./gate.ts";
import { hostFact } from "./host_facts.ts";
import { addError, addOutcome, andThen, goOn, type Outcome } from "./outcome.ts";
import { blockSetting } from "./scopes.ts";
import { discardCopy, joinMaybe, joinStates, readCell, restoreCells, type State, withCell, withDoom } from "./state.ts";
import { walkBlock, walkStatement } from "./statements.ts";
import { forEachDifference } from "./trie.ts";
import { concrete, lostText } from "./values.ts";
import { wordText } from "./words.ts";

/** Branches that overlap take as long as the slowest. With `max` they may take as long as all together. */
function clockAfter(clocks: readonly (Cell | undefined)[], start: Cell | undefined, block: Parallel): Cell | undefined {
  const moved = clocks.filter((clock) => clock !== start);
  if (moved.length < 2) return moved[0] ?? start;
  const times = moved.map((clock) =>
    clock?.alternatives.length === 1 ? concrete(clock.alternatives[0] ?? 0) : undefined,
  );
  const isExact = !block.max && times.every((time) => typeof time === "number");
  return cellOf(isExact ? Math.max(...times.map(Number)) : lostText({ id: "clock", span: block.span }));
}

/** The branches do not race, so each is walked on the files that the ones before it leave. */
function walkBranches(block: Parallel, start: State, context: Context, always: boolean): Outcome {
  const { walk } = context;
  const inner = within(context, { catching: true });
  const result = goOn(undefined);
  const clocks: (Cell | undefined)[] = [];
  // The block goes on only if every branch ended well, so a check that failed in one does not count afterwards.
  const checks = new Map<number, Cell | undefined>();
  let current = start;
  let failures = result.failures;
  let [goesOn, doomed, exits] = [true, false, false];
  for (const branch of block.body) {
    const outcome = walkStatement(
      branch,
      withDoom(block.max ? current : restoreCells(current, start, [CLOCK]), false),
      inner,
      always,
    );
    const ended = [outcome.break, outcome.continue, outcome.return].reduce(
      (all, way) => joinMaybe(walk, all, way),
      outcome.next,
    );
    const after = [outcome.error, outcome.exit].reduce((all, way) => joinMaybe(walk, all, way), ended);
    failures = [...failures, ...outcome.failures];
    [goesOn, doomed, exits] = [
      goesOn && ended !== undefined,
      doomed || ended?.doomed === true,
      exits || outcome.exit !== undefined,
    ];
    if (ended && walk.settings.followPrograms)
      forEachDifference(current.cells, ended.cells, (_, cell, slot) => isHashCheck(slot) && checks.set(slot, cell));
    if (after) current = discardCopy(walk, after, start);
    if (context.deadline) clocks.push(readCell(walk, current, CLOCK));
  }
  if (context.deadline) current = withCell(current, CLOCK, clockAfter(clocks, readCell(walk, start, CLOCK), block));
  addError(context, result, withDoom(current, start.doomed), failures);
  const passed = [...checks].reduce((state, [slot, cell]) => withCell(state, slot, cell), current);
  return {
    ...result,
    next: goesOn ? withDoom(passed, doomed || start.doomed) : undefined,
    exit: exits ? withDoom(current, start.doomed) : undefined,
  };
}

export function walkParallel(block: Parallel, state: State, context: Context, always: boolean): Outcome {
  const { max, span } = block;
  const opened = step(
    { span, op: block.kind },
    state,
    context,
    (trial) => max && blockSetting(trial, max, (text) => blockCount("parallel", text)),
  );
  return andThen(context, opened, (start) => walkBranches(block, start, context, always));
}

/** The state where an earlier run stored the key: the body's bindings, and none of its other work. */
function restored(block: Cache, start: State, ran: State | undefined, context: Context): State {
  const { host, slots } = context.walk;
  // That run may have had other arguments, which matters only where verdicts hang on values.
  const earlier = (slot: number): Cell => cellOf(lostText({ id: `cached:${slot}`, span: block.span }));
  let state = start;
  walkStatements(block.body, (statement) => {
    const slot = statement.kind === "assign" ? slots.binding(statement.name.text) : undefined;
    if (slot !== undefined) state = withCell(state, slot, earlier(slot));
  });
  forEachDifference(start.cells, ran?.cells ?? start.cells, (before, after, slot) => {
    if (!after || !slots.isBinding(slot) || before?.version === after.version) return;
    state = withCell(state, slot, host ? { ...earlier(slot), absent: after.absent } : after);
  });
  const others = assignedByTwins(context.walk, block);
  if (!others) return state;
  const mayBeTheirs = [...others].map((name) => slots.binding(name));
  const theirs = mayBeTheirs.reduce((result, slot) => withCell(result, slot, earlier(slot)), start);
  return joinStates(context.walk, state, joinStates(context.walk, start, theirs));
}

export function walkCache(block: Cache, state: State, context: Context): Outcome {
  const opened = step({ span: block.span, op: block.kind }, state, context, (trial) => {
    wordText(trial, block.key);
    if (block.ttl) blockSetting(trial, block.ttl, (text) => blockDuration("cache", text));
    ungated(trial, writes(concat(hostFact(trial, "cache_dir"), "/perch")));
    trial.unknowns.push({ kind: "host", name: "cache" });
  });
  return andThen(context, opened, (start) => {
    const ran = walkBlock(block.body, start, context, false);
    return addOutcome(context, ran, goOn(restored(block, start, ran.next, context)));
  });
}
