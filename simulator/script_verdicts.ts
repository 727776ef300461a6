// From the record of a script's commands to their verdicts. The record has a tree for each pass over the script: first
// the real one, then those in which obstacles were taken to be removed. A command is judged by the first that reaches it.
import type { CommandVisit, Failure, ScriptText, ScriptVisits, Unknown } from "../analyzer/mod.ts";
import {
  commandsIn,
  commandsOf,
  known,
  memoisedWeakly,
  type ShellCommand,
  type Span,
  spanText,
} from "../language/mod.ts";
import type { OpenQuestion, Reached, Reason, SimulatedOp } from "./report.ts";

export interface ScriptReading {
  readonly shown: Set<ScriptVisits>;
  reasonsOf(failures: readonly Failure[]): readonly Reason[];
  questionsOf(unknowns: readonly Unknown[]): readonly OpenQuestion[];
  mask(text: string): string;
}

/** Code that reads the tree recurses, so anything deeper than this is summed up by the command above it. */
const DEEPEST = 60;
const NONE: readonly never[] = [];
/** How a value that is not known stands in a script's source. */
const STAND_IN = /([\ue000-\uf8ff])\d+\1/g;

/** Whether the commands around this one are reached, and how deeply it is nested in them. */
interface Setting {
  readonly reached: Reached;
  readonly depth: number;
}

function nameOf(node: ShellCommand): string {
  if (node.kind !== "simple") return node.kind;
  const [first] = node.words;
  return first ? (known(first.text) ?? "exec") : "assign";
}

const offsetsOf = memoisedWeakly(findOffsets);

/** Pairs the nth use of each word in a script's text with the nth in the quoted text that has started it. */
function findOffsets({ script, startedAt }: ScriptText): Map<number, number> {
  const WORD = /[\w./[-]+/g;
  // An escape such as `\n` is no part of the word after it.
  const written = spanText(startedAt.span).replace(/^[^"']*|\\[nt]/g, (skipped) => " ".repeat(skipped.length));
  const places = new Map<string, number[]>();
  for (const { 0: word, index } of [...written.matchAll(WORD)].toReversed()) {
    if (!places.has(word)) places.set(word, []);
    places.get(word)?.push(startedAt.span.start + index);
  }
  const offsets = new Map<number, number>();
  for (const { 0: word, index } of script.source.matchAll(WORD)) {
    const place = places.get(word)?.pop();
    if (place !== undefined) offsets.set(index, place);
  }
  return offsets;
}

/**
 * The span of a script's command. If the script is no file of its own, the command's first word is looked for in the
 * statement that started it.
 */
function spanOf(code: ScriptText, { start, end }: ShellCommand): Span {
  if (code.file) return { file: code.file, start, end };
  const within = code.startedAt.span;
  const at = offsetsOf(code).get(start);
  return at === undefined ? within : { file: within.file, start: at, end: Math.min(at + end - start, within.end) };
}

function blank(code: ScriptText, node: ShellCommand, reading: ScriptReading): SimulatedOp {
  const written = code.file ? undefined : code.script.source.slice(node.start, node.end).replaceAll(STAND_IN, "…");
  return {
    span: spanOf(code, node),
    op: code.file ? nameOf(node) : reading.mask(nameOf(node)),
    source: written && reading.mask(written),
    verdict: "SKIPPED",
    reached: "never",
    reasons: NONE,
    ownReasons: 0,
    handled: false,
    unknowns: NONE,
    lacks: NONE,
    repeats: false,
    children: NONE,
  };
}

/** The commands inside this one. A function's body is left out, because it is shown beneath its calls. */
const partsOf = (node: ShellCommand): readonly ShellCommand[] => (node.kind === "function" ? [] : commandsIn(node));

function skipped(code: ScriptText, node: ShellCommand, setting: Setting, reading: ScriptReading): SimulatedOp {
  const inside = { ...setting, depth: setting.depth + 1 };
  const children = setting.depth < DEEPEST ? partsOf(node).map((part) => skipped(code, part, inside, reading)) : NONE;
  return Object.assign(blank(code, node, reading), { children });
}

/** The commands that run whenever the list does, unless one before them ends the shell. */
function unconditional(code: ScriptText, parent: ShellCommand | undefined): Set<ShellCommand> {
  if (!parent) return new Set(code.script.body.flatMap(({ first }) => first.stages));
  const words =
    parent.kind === "simple" ? [...parent.words, ...parent.assignments.flatMap(({ values }) => values)] : [];
  const lists = [
    ...(parent.kind === "group" || parent.kind === "subshell" ? [parent.body] : []),
    ...(parent.kind === "if" ? parent.arms.slice(0, 1).map(({ condition }) => condition) : []),
    ...[...words, ...(parent.kind === "case" ? [parent.subject] : [])]
      .flatMap(({ parts }) => parts)
      .flatMap((part) => (part.kind === "substitution" ? [part.body] : [])),
  ];
  return new Set(lists.flat().flatMap(({ first }) => first.stages));
}

function mayLeave(visit: CommandVisit): boolean {
  const jumps = /^(?:return|break|continue)$/.test(nameOf(visit.node));
  return (
    visit.aborts ||
    visit.exits ||
    jumps ||
    (visit.node.kind !== "simple" && [...visit.commands.values()].some(mayLeave))
  );
}

function listOf(
  code: ScriptText,
  parent: ShellCommand | undefined,
  passes: readonly ScriptVisits[],
  setting: Setting,
  reading: ScriptReading,
): SimulatedOp[] {
  const nodes = parent ? partsOf(parent) : commandsOf(code.script.body);
  if (nodes.length === 0) return [];
  const sure = unconditional(code, parent);
  let isOnEveryPath = true;
  return nodes.map((node) => {
    const visits = passes.flatMap(({ commands }) => commands.get(node) ?? []);
    const reached = isOnEveryPath && sure.has(node) ? setting.reached : "maybe";
    const last = visits.at(-1);
    // As in perch's own code, what follows an obstacle counts as reached.
    isOnEveryPath &&= !last || !mayLeave(last);
    return last ? commandOp(visits, { ...setting, reached }, reading) : skipped(code, node, setting, reading);
  });
}

/** The commands of each text that was started here, other than `own`. */
export function scriptOps(
  passes: readonly ScriptVisits[],
  setting: Setting,
  reading: ScriptReading,
  own?: ScriptText,
): SimulatedOp[] {
  const codes = new Set<ScriptText>();
  passes.forEach(({ commands }) => commands.forEach(({ code }) => codes.add(code)));
  if (own) codes.delete(own);
  return [...codes].flatMap((code, index) =>
    listOf(code, undefined, passes, index === 0 ? setting : { ...setting, reached: "maybe" }, reading),
  );
}

function bodyOps(
  body: ScriptVisits,
  later: readonly ScriptVisits[],
  setting: Setting,
  reading: ScriptReading,
): SimulatedOp[] {
  return [...body.commands].flatMap(([node, visit]) => {
    const op = commandOp([visit, ...later.flatMap(({ commands }) => commands.get(node) ?? [])], setting, reading);
    return node.kind === "group" && op.ownReasons === 0 ? op.children : [op];
  });
}

function commandOp(visits: readonly CommandVisit[], setting: Setting, reading: ScriptReading): SimulatedOp {
  const [visit, ...later] = visits as readonly [CommandVisit, ...CommandVisit[]];
  const { code, node } = visit;
  const op = blank(code, node, reading);
  const inside = { ...setting, depth: setting.depth + 1 };
  const laterBodies = later.flatMap(({ calls }) => [...calls]);
  const bodies = [...(visit.calls.size > 0 ? visit.calls : laterBodies.slice(0, 1))];
  const fresh = bodies.filter((body) => reading.shown.size < reading.shown.add(body).size);
  const called = { ...inside, reached: bodies.length > 1 ? "maybe" : setting.reached } as const;
  const children =
    setting.depth >= DEEPEST
      ? NONE
      : [
          ...listOf(code, node, visits, inside, reading),
          ...scriptOps(visits, inside, reading, code),
          ...fresh.flatMap((body) => bodyOps(body, laterBodies, called, reading)),
        ];
  const own = [
    ...visit.own,
    ...later.flatMap((each) => each.own.filter(({ obstacle, handled }) => obstacle && !handled)),
  ];
  const ownReasons = reading.reasonsOf(own);
  // A command that the simulation let past an obstacle has not really succeeded.
  const isBlocked = visit.own.some(({ obstacle, definite }) => obstacle && definite) && !visit.fails && !visit.aborts;
  const [first] = children;
  const isBrokenTest = node.kind === "if" && first?.verdict === "WILL_FAIL" && !first.handled && first.ownReasons > 0;
  const blocked = children.filter((child) => child.reasons.some(({ fix }) => fix) && !child.handled);
  const canFail = own.length > 0 || visit.fails || visit.aborts || blocked.length > 0;
  const isDoomed =
    !visit.succeeds || isBlocked || isBrokenTest || (!visit.fails && !visit.aborts && blocked.some(isSureToFail));
  const verdict = !canFail ? "WILL_RUN" : isDoomed ? "WILL_FAIL" : "MIGHT_FAIL";
  const inherited =
    canFail && own.length === 0 ? children.find((child) => !child.handled && child.reasons.length > 0) : undefined;
  return Object.assign(op, {
    verdict,
    reached: setting.reached,
    reasons: inherited?.reasons.slice(0, 1) ?? ownReasons,
    ownReasons: ownReasons.length,
    handled: own.length > 0 && own.every(({ handled }) => handled),
    unknowns: verdict === "MIGHT_FAIL" ? reading.questionsOf(own.flatMap(({ unknowns }) => unknowns ?? NONE)) : NONE,
    repeats: fresh.length < bodies.length,
    children,
  });
}

const isSureToFail = ({ verdict, reached }: SimulatedOp): boolean => verdict === "WILL_FAIL" && reached === "always";
