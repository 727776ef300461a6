// One way through one statement. Code that runs in a trial looks concrete: it reads one value of each binding and
// gets one answer to each question. `attempt` runs it again for every other choice and joins the results, so paths are
// enumerated within a statement and never across statements.
import {
  type Abstract,
  type ErrorKind,
  type Hole,
  holesOf,
  mapHoles,
  Pattern,
  PerchError,
  type Place,
  type Span,
  type Text,
} from "../../language/mod.ts";
import type { FactBody, Unknown } from "../facts.ts";
import { type Case, type Cell, cellOf, isHashCheck, isKnowledge, type Lesson } from "./cells.ts";
import { type Context, reaches } from "./context.ts";
import { DIRECTORY, FILE, type FileTree, FOREIGN, lookUp, narrowFile } from "./file_tree.ts";
import { isSameValue } from "./identity.ts";
import type { Raised } from "./outcome.ts";
import { readCell, type State, withCell, withDoom } from "./state.ts";
import { get } from "./trie.ts";
import { meet, mergeValues } from "./values.ts";
import type { Walk } from "./walk.ts";

/** Past this many ways through one statement, further values are merged instead of being tried one by one. */
const MAX_BREADTH = 128;
/** A lesson may name a cell that has lessons of its own; they are followed this deep. */
const MAX_RECALLS = 3;

/** Thrown to end a trial that cannot go on. */
export const ENDED = new Error("the trial has ended");

/** The statement that is being tried. */
export interface Site {
  readonly span: Span;
  readonly op: string;
  /** It is only being looked at: nothing is recorded. */
  readonly silent?: boolean;
}

export type FailureDetails = Partial<Omit<Raised, "kind" | "message" | "handled">>;

interface Pick {
  readonly version: number;
  readonly value: Abstract | undefined;
  /** It says more than the cell does. */
  readonly narrows: boolean;
}

export class Trial {
  readonly site: Site;
  readonly context: Context;
  readonly walk: Walk;
  state: State;
  /** How many options each choice had. */
  readonly widths: number[] = [];
  readonly errors: { readonly failure: Raised; readonly state: State }[] = [];
  /** What the choices so far hang on. */
  readonly unknowns: Unknown[] = [];
  exited = false;
  /** A top-level binding is being filled, as at the start of the run. */
  atStart = false;
  /** It changed the files, beyond choosing among what they may be. */
  changedFiles = false;
  /** Counts all that makes a value depend on the state, or that records a fact. */
  dependencies = 0;
  /** Answers that must stay the same within the statement, but need not afterwards. */
  answers: Map<unknown, Abstract> | undefined;
  private readonly script: readonly number[];
  private picks: Map<number, Pick> | undefined;
  private readonly fileLessons: Lesson[] = [];
  private isNarrowed = false;
  private recalling = 0;
  private breadth = 1;
  private holes = 0;

  constructor(site: Site, state: State, context: Context, script: readonly number[]) {
    this.site = site;
    this.state = state;
    this.context = context;
    this.walk = context.walk;
    this.script = script;
  }

  /** Takes each of the options in turn, over the trials of a statement. */
  choose<T>(options: readonly T[], unknowns?: readonly Unknown[]): T {
    if (options.length === 0) throw ENDED;
    if (options.length === 1) return options[0] as T;
    if (unknowns) this.unknowns.push(...unknowns);
    this.dependencies += 1;
    this.breadth *= options.length;
    return options[this.script[this.widths.push(options.length) - 1] ?? 0] as T;
  }

  either(unknowns?: readonly Unknown[]): boolean {
    return this.choose([true, false], unknowns);
  }

  /** An id for a hole that this statement makes. */
  holeId(): string {
    const { file, start } = this.site.span;
    return `${this.walk.fileNumbers.get(file)}:${start}.${(this.holes += 1)}`;
  }

  /** One of the values, or all of them merged if the statement has too many ways already. */
  oneOf(values: readonly Abstract[]): Abstract {
    if (values.length < 3 || this.breadth * values.length <= MAX_BREADTH) return this.choose(values);
    return mergeValues(values, { id: this.holeId(), span: this.site.span });
  }

  /** One value of a cell, with all that held when the cell got that value. */
  valueOf(cell: Cell): Abstract {
    const value = this.oneOf(cell.alternatives);
    if (cell.cases)
      this.recallCase(cell.cases.filter((each) => each.value !== undefined && isSameValue(each.value, value)));
    return value;
  }

  private recallCase(cases: readonly Case[]): void {
    if (cases.length === 0 || this.breadth * cases.length > MAX_BREADTH || this.recalling === MAX_RECALLS) return;
    this.recalling += 1;
    for (const lesson of this.choose(cases).lessons) this.recall(lesson);
    this.recalling -= 1;
  }

  private pick(slot: number, pick: Pick): void {
    (this.picks ??= new Map()).set(slot, pick);
    this.isNarrowed ||= pick.narrows;
  }

  /** What a cell holds in this trial; `undefined` if it is not there. */
  read(slot: number): Abstract | undefined {
    this.dependencies += 1;
    const picked = this.picks?.get(slot);
    if (picked) return picked.value;
    const cell = readCell(this.walk, this.state, slot);
    if (!cell) return undefined;
    const value = cell.absent && this.either() ? undefined : this.valueOf(cell);
    if (value === undefined && cell.cases) this.recallCase(cell.cases.filter((each) => each.value === undefined));
    const narrows =
      cell.absent || (cell.alternatives.length > 1 && value !== undefined && cell.alternatives.includes(value));
    this.pick(slot, { version: cell.version, value, narrows });
    return value;
  }

  /** A cell's value if it has only one, without trying each. */
  peek(slot: number): Abstract | undefined {
    const cell = readCell(this.walk, this.state, slot);
    return cell && (cell.absent || cell.alternatives.length > 1) ? this.picks?.get(slot)?.value : this.read(slot);
  }

  write(slot: number, value: Abstract | undefined): void {
    // Removing a cell that is not there changes nothing here, but would for another caller.
    if (value === undefined) readCell(this.walk, this.state, slot);
    this.picks?.delete(slot);
    const cell = value === undefined ? undefined : cellOf(value);
    this.state = withCell(this.state, slot, cell && isKnowledge(slot) ? { ...cell, version: 0 } : cell);
  }

  /** Whether something has happened on any path to here. */
  isMarked(slot: number): boolean {
    return readCell(this.walk, this.state, slot) !== undefined;
  }

  mark(slot: number): void {
    if (!this.isMarked(slot)) this.write(slot, true);
  }

  /** From here on, a fact about the host is known to be this. */
  learn(slot: number, value: Abstract): void {
    readCell(this.walk, this.state, slot);
    this.pick(slot, { version: 0, value, narrows: true });
  }

  /** From here on, a hole is known to be this, in every binding that the statement took it from. */
  refine(hole: Hole, better: Abstract): void {
    if (hole.constant) return this.learn(this.walk.slots.knowledge(hole.id), better);
    for (const [slot, { version, value }] of this.picks ?? []) {
      if (!(value instanceof Pattern) || !holesOf(value).includes(hole)) continue;
      const text: Text = better instanceof Pattern ? better : typeof better === "object" ? value : String(better);
      const isWhole = value.pieces.length === 1 && value.marks.length === 0;
      this.pick(slot, {
        version,
        value: isWhole ? better : mapHoles(value, (each) => (each === hole ? text : each)),
        narrows: true,
      });
    }
  }

  private recall(lesson: Lesson): void {
    if (lesson.kind === "file") {
      if (lesson.epoch !== this.files().epoch) return;
      const { kinds } = lookUp(this.files(), lesson.place);
      this.learnFile(lesson.place, lesson.kinds & (kinds & FOREIGN ? kinds | FILE | DIRECTORY : kinds));
      return;
    }
    const { slot, version, value: learnt } = lesson;
    const cell = readCell(this.walk, this.state, slot);
    if (learnt === undefined || (!isKnowledge(slot) && cell?.version !== version)) return;
    const isOffered = !this.picks?.has(slot) && cell?.alternatives.some((value) => isSameValue(value, learnt));
    // The download has been made again, or checked again, since.
    if (!isOffered && isHashCheck(slot)) return;
    const current = isOffered ? undefined : this.read(slot);
    const value = current === undefined ? learnt : meet(current, learnt);
    if (value === undefined) throw ENDED;
    this.pick(slot, { version, value, narrows: true });
  }

  /** The files, for a step whose result depends on them. */
  files(): FileTree {
    this.walk.frame.readsFiles = true;
    return this.state.files;
  }

  setFiles(files: FileTree): void {
    this.changedFiles = true;
    this.state = { ...this.state, files };
  }

  learnFile(place: Place, kinds: number): void {
    if (kinds === 0) throw ENDED;
    this.fileLessons.push({ kind: "file", place, kinds, epoch: this.state.files.epoch });
    this.state = { ...this.state, files: narrowFile(this.state.files, place, kinds, this.walk.round) };
  }

  lessons(): Lesson[] {
    const narrowed = [...(this.picks ?? [])].filter(([, { narrows }]) => narrows);
    return [
      ...narrowed.map(([slot, { version, value }]) => ({ kind: "cell", slot, version, value }) as const),
      ...this.fileLessons,
    ];
  }

  /** A state of this trial, with its cells narrowed to what the trial chose and learnt. */
  narrowed(state: State = this.state): State {
    if (!this.isNarrowed) return state;
    let result = state;
    for (const [slot, { version, value, narrows }] of this.picks ?? []) {
      const cell = narrows ? get(state.cells, slot) : undefined;
      if (!narrows || (!isKnowledge(slot) && cell?.version !== version)) continue;
      result = withCell(
        result,
        slot,
        value === undefined ? undefined : { alternatives: [value], absent: false, version, cases: cell?.cases },
      );
    }
    return result;
  }

  /** Takes over the object. */
  emit(fact: FactBody): void {
    this.dependencies += 1;
    const { span, op, silent } = this.site;
    if (!silent) this.walk.frame.activation.facts.push(Object.assign(fact, { span, op }));
  }

  private record(kind: Raised["kind"], message: string, details: FailureDetails): void {
    const { span, op } = this.site;
    this.dependencies += 1;
    const handled = kind !== "exit" && !details.interrupts && reaches(this.context.handled, kind);
    const unknowns = [...this.unknowns, ...(details.unknowns ?? [])];
    const failure = { kind, message, span, op, definite: true, handled, ...details, unknowns };
    this.errors.push({ failure, state: this.context.catching ? this.narrowed() : this.state });
  }

  /** The statement may fail here, or go on. */
  mayFail(kind: ErrorKind, message: string, details: FailureDetails = {}): void {
    if (!this.state.doomed) this.record(kind, message, { ...details, definite: false });
  }

  /**
   * The statement fails here, for a reason outside the file's own logic. The walk carries on as if it had not, so that
   * one pass finds every obstacle, unless a simulation is to follow the error to its handler.
   */
  stumble(kind: ErrorKind, message: string, details: FailureDetails = {}): void {
    if (!this.state.doomed || details.obstacle || details.fault) this.record(kind, message, details);
    if (this.walk.host && reaches(this.context.follows, kind)) throw ENDED;
    this.state = withDoom(this.state, true);
  }

  /** The statement fails here, and nothing after it is reached. */
  end(kind: Raised["kind"], message: string, details: FailureDetails = {}): never {
    if (!this.state.doomed) this.record(kind, message, details);
    else if (kind === "user_fail" || kind === "exit") this.state = withDoom(this.state, false);
    throw ENDED;
  }

  /** As `end`, but a check or a scan stops only at the file's own verdict: what follows any other failure is worth a look. */
  fail(kind: Raised["kind"], message: string, details: FailureDetails = {}): never {
    if (this.walk.host || kind === "user_fail" || kind === "assert_failed" || kind === "exit")
      this.end(kind, message, details);
    this.stumble(kind, message, details);
    throw ENDED;
  }

  /** Runs a step of the language's own code, whose errors are the statement's. */
  guard<T>(step: () => T, details?: FailureDetails): T {
    try {
      return step();
    } catch (error) {
      if (!(error instanceof PerchError)) throw error;
      return this.fail(error.kind, error.message, { code: error.code, ...details });
    }
  }
}
