// From the analysis's record of one run to a tree of verdicts. The record is a graph in which calls share activations;
// each is spelled out the first time only, so the tree is no larger than the graph.
import type { Activation, Entry, Fact, Failure, Mutable, ScriptVisits, Unknown, Visit } from "../analyzer/mod.ts";
import {
  type Block,
  childBlocks,
  type Condition,
  type Span,
  type Statement,
  statementName,
  statementsOf,
} from "../language/mod.ts";
import { fixOf, openQuestion } from "./advice.ts";
import type { OpenQuestion, Reached, Reason, SimulatedOp, SimulatedRun, Verdict } from "./report.ts";
import { scriptOps } from "./script_verdicts.ts";

interface Reading {
  readonly shown: Set<Activation>;
  readonly shownFunctions: Set<ScriptVisits>;
  /** How many ops enclose the one being read, and the bodies that lay too deep to be shown in place. */
  depth: number;
  readonly postponed: [Activation, Reached][];
  readonly obstacles: Failure[];
  /** The unknowns behind unhandled failures that may not happen, and those behind any condition. */
  readonly doubts: Set<Unknown>;
  readonly conditions: Unknown[];
  /** The programs that scripts do without, by statement. */
  readonly lacks: Map<Activation, Map<Span, string[]>>;
  /** One object for each different question, by its kind and its name. */
  readonly questions: Partial<Record<Unknown["kind"], Map<string, OpenQuestion>>>;
  mask(text: string): string;
}

const NONE: readonly never[] = [];
/** A limit on depth, because both our code and the readers of the JSON report recurse over the tree. */
const DEEPEST_CALL = 100;

function verdictOf(succeeds: boolean, failures: readonly Failure[]): Verdict {
  if (failures.length === 0) return "WILL_RUN";
  return succeeds ? "MIGHT_FAIL" : "WILL_FAIL";
}

const isSameKind = (left: Failure, right: Failure): boolean => left.kind === right.kind;
const isSameReason = (left: Failure, right: Failure): boolean =>
  isSameKind(left, right) && left.message === right.message;

function holds(failures: readonly Failure[], wanted: Failure, isSame: typeof isSameKind): boolean {
  for (let at = 0; at < failures.length; at += 1) if (isSame(failures[at] as Failure, wanted)) return true;
  return false;
}

function distinct(failures: readonly Failure[], isSame: typeof isSameKind): readonly Failure[] {
  if (failures.length < 2) return failures;
  const firsts: Failure[] = [];
  failures.forEach((failure) => holds(firsts, failure, isSame) || firsts.push(failure));
  return firsts;
}

const isDefinite = ({ definite }: Failure): boolean => definite;

function reasonsOf(failures: readonly Failure[], reading: Reading): readonly Reason[] {
  if (failures.length === 0) return NONE;
  const certainFirst = failures.some(isDefinite)
    ? failures.toSorted((left, right) => Number(right.definite) - Number(left.definite))
    : failures;
  return distinct(certainFirst, isSameReason).map(({ kind, message, span, definite, isGap, obstacle }) => ({
    kind,
    message: reading.mask(message),
    span,
    definite,
    isGap,
    fix: obstacle && reading.mask(fixOf(obstacle)),
  }));
}

function questionOf(unknown: Unknown, reading: Reading): OpenQuestion {
  const { kind } = unknown;
  const name = reading.mask(unknown.name);
  const byName = (reading.questions[kind] ??= new Map());
  let question = byName.get(name);
  if (!question) byName.set(name, (question = openQuestion({ kind, name })));
  return question;
}

/** If even a file's name is unknown, the unknown behind that name is enough. */
const isNamed = ({ kind, name }: Unknown): boolean => kind !== "file" || name !== "*";

function questionsOf(unknowns: readonly Unknown[], reading: Reading): readonly OpenQuestion[] {
  if (unknowns.length === 0) return NONE;
  const questions = unknowns.filter(isNamed).map((unknown) => questionOf(unknown, reading));
  return questions.length < 2 ? questions : [...new Set(questions)];
}

function note(failures: readonly Failure[], reading: Reading): void {
  failures.forEach((failure) => {
    if (failure.handled) return;
    if (failure.obstacle && failure.definite) reading.obstacles.push(failure);
    failure.unknowns?.forEach((unknown) => reading.doubts.add(unknown));
  });
}

/** The programs whose status a condition goes by. */
function testedBy(condition: Condition): readonly Statement[] {
  if (condition.kind === "not") return testedBy(condition.condition);
  return condition.kind === "succeeds" ? [condition.value] : NONE;
}

/** The statements, stages and clauses that stand directly inside a statement. */
function partsOf(statement: Statement): readonly Statement[] {
  const call = statement.kind === "assign" ? statement.value : statement;
  if (call.kind === "op" || call.kind === "program") return NONE;
  if (call.kind === "pipe") return call.stages;
  if (call.kind === "chain") return [call.first, ...call.rest.map(({ clause }) => clause)];
  if (call.kind === "assert") return testedBy(call.condition);
  const blocks = childBlocks(statement);
  const parts: Statement[] = [];
  for (let at = 0; at < blocks.length; at += 1) {
    const arm = call.kind === "if" ? call.arms[at] : undefined;
    const tested = arm ? testedBy(arm.condition) : NONE;
    if (blocks.length === 1 && tested.length === 0) return blocks[0] as Block;
    parts.push(...tested);
    for (const inner of blocks[at] as Block) parts.push(inner);
  }
  return parts;
}

/** An op with nothing to explain. Its fields are spelt out because a spread is slow, and there is one for each line. */
function quiet(
  span: Span,
  op: string,
  verdict: SimulatedOp["verdict"],
  reached: Reached,
  children: readonly SimulatedOp[],
  repeats = false,
): Mutable<SimulatedOp> {
  return {
    span,
    op,
    verdict,
    reached,
    reasons: NONE,
    ownReasons: 0,
    handled: false,
    unknowns: NONE,
    lacks: NONE,
    repeats,
    children,
  };
}

function skipped(statement: Statement): SimulatedOp {
  return quiet(statement.span, statementName(statement), "SKIPPED", "never", partsOf(statement).map(skipped));
}

const hasCommands = ({ commands }: ScriptVisits): boolean => commands.size > 0;

function commandsOf(passes: readonly ScriptVisits[] | undefined, reached: Reached, reading: Reading) {
  if (!passes?.some(hasCommands)) return NONE;
  return scriptOps(
    passes,
    { reached, depth: 0 },
    {
      shown: reading.shownFunctions,
      mask: (text) => reading.mask(text),
      reasonsOf: (failures) => reasonsOf(failures, reading),
      questionsOf: (unknowns) => questionsOf(unknowns, reading),
    },
  );
}

/** The computed values that the manifest, a default or a modifier needs. No statement stands for those. */
function callsBeforeBody({ calls, visits }: Activation): readonly Activation[] {
  if (calls.length === 0) return NONE;
  const made = new Set(calls.map(({ activation }) => activation));
  const forget = (call: Activation): boolean => made.delete(call);
  visits.forEach((visit) => visit.calls.forEach(forget));
  // A shell function has no statements, and is shown among its script's commands.
  return [...made].filter(({ callee }) => callee.body.length > 0);
}

const isAbsence = (fact: Fact): fact is Fact & { kind: "absent" } => fact.kind === "absent";

function bodyOf(activation: Activation, reached: Reached, reading: Reading): readonly SimulatedOp[] {
  if (reading.shown.has(activation)) return NONE;
  if (reading.depth >= DEEPEST_CALL) {
    reading.postponed.push([activation, reached]);
    return NONE;
  }
  reading.shown.add(activation);
  note(activation.failures, reading);
  const isDoomed = ({ succeeds, failures }: Visit): boolean => !succeeds && failures.some(({ handled }) => !handled);
  if (activation.mayBeSkipped && [...activation.visits.values()].some(isDoomed))
    reading.doubts.add({ kind: "skip", name: activation.callee.name });
  for (const { span, program } of activation.facts.filter(isAbsence)) {
    const lacks = reading.lacks.get(activation) ?? new Map<Span, string[]>();
    reading.lacks.set(activation, lacks.set(span, [...new Set(lacks.get(span)).add(reading.mask(program))]));
  }
  const early = callsBeforeBody(activation).map((call) => calledOp(call, "maybe", reading));
  const ops = opsOf(statementsOf(activation.callee), activation, reached, reading);
  return early.length > 0 ? [...early, ...ops] : ops;
}

/** A hook's handler, a predicate, or one of several calls that a loop makes. */
function calledOp(activation: Activation, reached: Reached, reading: Reading): SimulatedOp {
  const { callee, visits } = activation;
  const repeats = reading.shown.has(activation);
  const children = bodyOf(activation, reached, reading);
  // A computed value's body is its own line.
  if (children[0]?.span === callee.span) return children[0];
  const ends = statementsOf(callee).flatMap((statement) => visits.get(statement) ?? NONE);
  const failures = [
    ...activation.failures,
    ...distinct(
      ends.flatMap((visit) => visit.failures),
      isSameKind,
    ),
  ];
  const isDoomed =
    (ends.length === 0 && callee.body.length > 0) ||
    ends.some((visit) => visit.always && !visit.succeeds && visit.failures.length > 0);
  const verdict = verdictOf(!isDoomed, failures);
  const ownReasons = reasonsOf(activation.failures, reading).length;
  const op = quiet(callee.span, callee.name, verdict, reached, children, repeats);
  return Object.assign(op, { reasons: reasonsOf(failures, reading), ownReasons });
}

/** The one activation of a plain call, whose body then stands directly beneath it. */
function directCall({ statement, calls }: Visit): Activation | undefined {
  const only = calls[0];
  return calls.length === 1 && only?.callee.name === statementName(statement) && partsOf(statement).length === 0
    ? only
    : undefined;
}

function unknownsBehind(failures: readonly Failure[]): readonly Unknown[] {
  const all: Unknown[] = [];
  failures.forEach(({ unknowns = NONE }) => all.push(...unknowns));
  return all;
}

/** Adds to the op of a statement that can fail why it can, and what that hangs on. */
function explain(op: Mutable<SimulatedOp>, visit: Visit, direct: Activation | undefined, reading: Reading): void {
  const isDoubtful = op.verdict === "MIGHT_FAIL";
  if (isDoubtful && !visit.failures.every(isHandled)) visit.unknowns.forEach((unknown) => reading.doubts.add(unknown));
  const own = direct ? visit.own.concat(direct.failures) : visit.own;
  const ownReasons = reasonsOf(own, reading);
  const inherited = visit.failures.filter((failure) => !holds(own, failure, isSameKind));
  op.reasons = inherited.length === 0 ? ownReasons : ownReasons.concat(reasonsOf(inherited, reading));
  op.ownReasons = ownReasons.length;
  op.handled = own.length > 0 && own.every(isHandled);
  if (isDoubtful) op.unknowns = questionsOf(unknownsBehind(own).concat(visit.unknowns), reading);
}

const isHandled = ({ handled }: Failure): boolean => handled;

function calledOps(visit: Visit, reading: Reading): readonly SimulatedOp[] {
  return visit.calls.map((call) => calledOp(call, "maybe", reading));
}

function opsOf(block: Block, activation: Activation, entered: Reached, reading: Reading): readonly SimulatedOp[] {
  return block.map((statement) => opOf(statement, activation, entered, reading));
}

function opOf(statement: Statement, activation: Activation, entered: Reached, reading: Reading): SimulatedOp {
  const visit = activation.visits.get(statement);
  if (!visit) return skipped(statement);
  const reached = visit.always ? entered : "maybe";
  const verdict = verdictOf(visit.succeeds, visit.failures);
  const direct = directCall(visit);
  const repeats = direct !== undefined && reading.shown.has(direct);
  if (visit.own.length > 0) note(visit.own, reading);
  if (visit.unknowns.length > 0) reading.conditions.push(...visit.unknowns);
  reading.depth += 1;
  const called = direct ? bodyOf(direct, reached, reading) : visit.calls.length > 0 ? calledOps(visit, reading) : NONE;
  const parts = partsOf(statement);
  const inner = parts.length > 0 ? opsOf(parts, activation, entered, reading) : NONE;
  reading.depth -= 1;
  const commands = commandsOf(activation.scripts?.get(statement), reached, reading);
  const children = inner.length + commands.length > 0 ? called.concat(commands, inner) : called;
  const op = quiet(statement.span, statementName(statement), verdict, reached, children, repeats);
  if (commands.length > 0) op.startsScript = inner.length === 0;
  op.lacks =
    reading.lacks.get(activation)?.get((statement.kind === "assign" ? statement.value : statement).span) ?? NONE;
  if (verdict !== "WILL_RUN") explain(op, visit, direct, reading);
  return op;
}

/** `mask` hides secrets in every text that comes from the run. */
export function verdictsOf(
  entry: Entry,
  mask: Reading["mask"],
): Omit<SimulatedRun, "command" | "definition" | "host" | "scenario"> {
  const reading: Reading = {
    shown: new Set(),
    shownFunctions: new Set(),
    depth: 0,
    postponed: [],
    obstacles: [],
    doubts: new Set(),
    conditions: [],
    lacks: new Map(),
    questions: {},
    mask,
  };
  note(entry.preflight, reading);
  const ops = [...bodyOf(entry.activation, "always", reading)];
  for (const [activation, reached] of reading.postponed)
    if (!reading.shown.has(activation)) ops.push(calledOp(activation, reached, reading));
  // A script that is simulated by itself has no statements, and what it raises is what its commands do.
  const { activation } = entry;
  const [script] = activation.callee.body.length === 0 ? (activation.scripts?.values() ?? NONE) : NONE;
  ops.push(...commandsOf(script, "always", reading));
  const isOfInterpreter = ({ obstacle }: Failure): boolean =>
    obstacle?.source === "host" && script?.[0]?.commands.size === 0;
  const early =
    script && ops.length > 0 ? activation.failures.filter(isOfInterpreter).slice(0, 1) : activation.failures;
  const failures = distinct([...entry.failures, ...entry.preflight], isSameKind);
  const verdict = verdictOf(entry.succeeds, failures);
  const doubts = reading.doubts.size > 0 ? [...reading.doubts] : reading.conditions;
  return {
    verdict,
    preflight: reasonsOf([...entry.preflight, ...early], reading),
    ops,
    reasons: reasonsOf(failures, reading),
    unknowns: verdict === "MIGHT_FAIL" ? questionsOf(doubts, reading) : NONE,
    obstacles: reading.obstacles.flatMap(({ obstacle }) =>
      obstacle ? { ...obstacle, fix: mask(fixOf(obstacle)) } : NONE,
    ),
  };
}
