// A second reader of scripts, which shares only the parser with the gate and none of the engine. It walks the tree once,
// with the union of all paths as its state. The differential test holds the gate to all that this one finds.
import type { Effect } from "../../../language/effect.ts";
import { concatAll, type Text } from "../../../language/text.ts";
import {
  either,
  type Exits,
  type Flow,
  hasChanged,
  hasMoved,
  join,
  joinExits,
  joinFlow,
  SOME_DIRECTORY,
  START,
  withName,
} from "./flow.ts";
import { readScript } from "../../../language/shell/read_script.ts";
import type { Script, ShellCommand, ShellList, ShellPipeline, ShellStatement } from "../../../language/shell/tree.ts";
import { emit, emitHiddenScript, inSubshell, type Walk } from "./walk.ts";
import { walkFunction, walkRedirection, walkSimple } from "./walk_simple.ts";
import { assignName, tamenessOf, walkArithmetic, walkWords } from "./walk_words.ts";

/** Functions and loops are walked more than once; past these bounds the script counts as unreadable. */
const SPARE_STEPS = 2000;
const DEEPEST = 200;

const after = ({ ok, failed }: Exits): Flow | undefined => join(ok, failed);

/** Code that cannot be reached is walked for its effects, and leaves no state. */
function reach(walk: Walk, flow: Flow | undefined, run: (flow: Flow) => Exits): Exits {
  if (flow) return run(flow);
  inSubshell(walk, () => run(walk.seen));
  return either(undefined);
}

function tested(walk: Walk, run: () => Exits): Exits {
  const before = walk.tested;
  walk.tested = true;
  const exits = run();
  walk.tested = before;
  return exits;
}

function walkLoop(walk: Walk, entry: Flow, round: (flow: Flow) => void): Exits {
  const outer = walk.seen;
  let flow = entry;
  for (let settled = false; !settled;) {
    const [functions, variables] = [walk.bodies.size, walk.values.size];
    walk.seen = flow;
    round(flow);
    settled = !hasChanged(flow, walk.seen) && walk.bodies.size === functions && walk.values.size === variables;
    flow = hasMoved(flow, walk.seen) ? { ...walk.seen, directories: [SOME_DIRECTORY] } : walk.seen;
  }
  walk.seen = joinFlow(outer, flow);
  return either(flow);
}

function walkCompound(walk: Walk, command: Exclude<ShellCommand, { kind: "simple" }>, entry: Flow): Exits {
  const list = (body: ShellList, flow: Flow | undefined): Exits => reach(walk, flow, (state) => walk.list(body, state));
  switch (command.kind) {
    case "group":
      return list(command.body, entry);
    case "subshell":
      inSubshell(walk, () => list(command.body, entry));
      return either(entry);
    case "coproc":
      inSubshell(walk, () => walk.command(command.body, entry));
      walk.arrays.add(command.name);
      return either(assignName(walk, command.name, "number", entry));
    case "if": {
      let rest: Flow | undefined = entry;
      let exits = either(undefined);
      for (const { condition, body } of command.arms) {
        const outcome: Exits = tested(walk, () => list(condition, rest));
        exits = joinExits(exits, list(body, outcome.ok));
        rest = outcome.failed;
      }
      return joinExits(exits, list(command.otherwise ?? [], rest));
    }
    case "while":
      return walkLoop(walk, entry, (flow) =>
        list(command.body, after(tested(walk, () => list(command.condition, flow)))),
      );
    case "for": {
      const value = command.items ? tamenessOf(command.items) : "wild";
      return walkLoop(walk, walkWords(walk, command.items ?? [], entry), (flow) => {
        const inside = assignName(walk, command.name, value, flow, true);
        walk.seen = joinFlow(walk.seen, inside);
        list(command.body, inside);
      });
    }
    case "case": {
      let flow = walkWords(walk, [command.subject], entry);
      let exits = either(undefined);
      for (const arm of command.arms) {
        flow = walkWords(walk, arm.patterns, flow);
        const outcome = list(arm.body, flow);
        exits = joinExits(exits, outcome);
        if (arm.fallsThrough) flow = joinFlow(flow, after(outcome));
      }
      return joinExits(exits, either(flow));
    }
    case "function": {
      walk.bodies.set(command.name, (walk.bodies.get(command.name) ?? new Set<ShellCommand>()).add(command.body));
      const isValid = /^[A-Za-z_][\w:.-]*$/.test(command.name);
      return either(isValid ? { ...entry, functions: withName(entry.functions, command.name) } : entry);
    }
    case "test": {
      let flow = command.arithmetic.reduce(
        (state, part) => walkArithmetic(walk, part, state),
        walkWords(walk, command.words, entry),
      );
      const [only, more] = command.arithmetic;
      for (const name of more ? [] : (only?.initialises ?? [])) flow = assignName(walk, name, "number", flow, true);
      return either(flow);
    }
  }
}

function walkCommand(walk: Walk, command: ShellCommand, entry: Flow): Exits {
  if (walk.stepsLeft <= 0 || walk.depth >= DEEPEST) {
    emitHiddenScript(walk);
    return either(entry);
  }
  walk.stepsLeft -= 1;
  walk.depth += 1;
  let exits: Exits;
  if (command.kind === "simple") exits = walkSimple(walk, command, entry);
  else {
    const flow = command.redirections.reduce((state, redirection) => walkRedirection(walk, redirection, state), entry);
    exits = walkCompound(walk, command, flow);
    if (command.redirections.length > 0) exits = { ok: exits.ok, failed: join(exits.failed, flow) };
  }
  walk.depth -= 1;
  walk.seen = joinFlow(walk.seen, after(exits));
  walk.anywhere = joinFlow(walk.anywhere, walk.seen);
  return exits;
}

function walkPipeline(walk: Walk, { stages, negated }: ShellPipeline, flow: Flow): Exits {
  const last = stages.at(-1);
  if (!last) return either(flow);
  for (const stage of stages.slice(0, -1)) inSubshell(walk, () => walk.command(stage, flow));
  const exits = negated ? tested(walk, () => walk.command(last, flow)) : walk.command(last, flow);
  // Under `lastpipe` the last stage runs in the shell itself.
  if (stages.length > 1) return either(joinFlow(flow, after(exits)));
  if (negated) return { ok: exits.failed, failed: exits.ok };
  return last.kind === "simple" && !walk.tested && exits.failed?.stopsOnError
    ? { ok: exits.ok, failed: undefined }
    : exits;
}

function walkStatement(walk: Walk, { first, rest, background }: ShellStatement, entry: Flow): Exits {
  const run = (pipeline: ShellPipeline, flow: Flow | undefined, isLast: boolean): Exits =>
    reach(walk, flow, (state) =>
      isLast ? walkPipeline(walk, pipeline, state) : tested(walk, () => walkPipeline(walk, pipeline, state)),
    );
  const chain = (): Exits =>
    rest.reduce(
      (exits, { operator, pipeline }, index) => {
        const next = run(pipeline, operator === "&&" ? exits.ok : exits.failed, index === rest.length - 1);
        return joinExits(
          next,
          operator === "&&" ? { ok: undefined, failed: exits.failed } : { ok: exits.ok, failed: undefined },
        );
      },
      run(first, entry, rest.length === 0),
    );
  if (!background) return chain();
  inSubshell(walk, chain);
  return either(entry);
}

function walkList(walk: Walk, list: ShellList, entry: Flow, source?: string): Exits {
  let exits = either(entry);
  list.forEach((statement, index) => {
    let flow = after(exits);
    const gap = source?.slice(list[index - 1]?.end ?? statement.start, statement.start) ?? "";
    if (gap.includes("\n")) {
      flow = join(flow, walk.dropped);
      if (!gap.includes("\\")) walk.dropped = undefined;
    }
    exits = reach(walk, flow, (state) => walkStatement(walk, statement, state));
  });
  return exits;
}

function walkScript(walk: Walk, script: Script, flow: Flow): Exits {
  const outer = walk.dropped;
  walk.dropped = undefined;
  const exits = walkList(walk, script.body, flow, script.source);
  const dropped = walk.dropped;
  walk.dropped = join(outer, dropped);
  if (script.liveHoles.length > 0) emitHiddenScript(walk, concatAll(script.liveHoles));
  else if (script.errors.length > 0) emitHiddenScript(walk);
  return joinExits(exits, { ok: undefined, failed: dropped });
}

/** Traps, and functions that nothing calls by name, may run in any state that the script is ever in. */
function walkDeferred(walk: Walk): void {
  const anyTime = (flow: Flow): Flow => ({ ...walk.anywhere, functions: flow.functions, assigned: flow.assigned });
  const walkTraps = (): void => {
    for (let trap = walk.traps.shift(); trap; trap = walk.traps.shift()) {
      const flow = anyTime(trap.flow);
      walk.seen = { ...flow, stopsOnError: true };
      walk.script(trap.code, walk.seen);
      if (!trap.atExit && hasChanged({ ...flow, stopsOnError: true }, walk.seen)) emitHiddenScript(walk);
    }
  };
  walk.tested = true;
  walkTraps();
  const everyFunction = { ...START, functions: new Set(walk.bodies.keys()) };
  for (const [name, bodies] of walk.bodies) {
    const isHandler = name === "command_not_found_handle";
    for (const body of bodies)
      if (isHandler || !walk.called.has(body)) walkFunction(walk, body, anyTime(isHandler ? START : everyFunction));
  }
  walkTraps();
}

/** It gives nothing if it has run out of steps, as with a trap that sets itself. */
export function oracleEffects(text: Text): readonly Effect[] | undefined {
  const script = readScript(text);
  const walk: Walk = {
    effects: new Map(),
    seen: START,
    dropped: undefined,
    anywhere: START,
    tested: false,
    stepsLeft: SPARE_STEPS + script.source.length,
    depth: 0,
    bodies: new Map(),
    called: new Set(),
    calling: new Map(),
    traps: [],
    values: new Map(),
    arrays: new Set(),
    unset: new Set(),
    atEnd: [],
    descriptors: { written: false, crossed: false },
    list: (list, flow) => walkList(walk, list, flow),
    command: (command, flow) => walkCommand(walk, command, flow),
    script: (text, flow) => walkScript(walk, readScript(text), flow),
  };
  walkScript(walk, script, START);
  walkDeferred(walk);
  for (const judge of walk.atEnd) judge();
  if (walk.descriptors.written && walk.descriptors.crossed) {
    for (const effect of walk.effects.values()) if (effect.kind === "read") emit(walk, { ...effect, kind: "write" });
  }
  return walk.stepsLeft > 0 ? [...walk.effects.values()] : undefined;
}
