// The choices of one case. It reads one value of each location and gets one answer to each question, and its state is
// refined to what it has chosen.
import {
  type Abstract,
  copyWith,
  type Hole,
  holesOf,
  loneHole,
  mapHoles,
  Pattern,
  type Place,
  type Restriction,
  type SourceFile,
  type Span,
  type Text,
} from "../../language/mod.ts";
import { allowsArms, assumeArms, meetArms, NO_ARMS } from "../domain/branches.ts";
import { DIRECTORY, FILE, type FileTree, FOREIGN, lookUp, refineFile } from "../domain/file_tree.ts";
import { isSameValue } from "../domain/identity.ts";
import type { Arms, Branches } from "../domain/lattice.ts";
import { ANY_VARIABLE, isAssumption, isHashCheck, type Location, type StoreName } from "../domain/locations.ts";
import { discardCopy, type State, valueAt, withParts, withValue } from "../domain/state.ts";
import {
  abstractValue,
  type AbstractValue,
  armsAfterMerge,
  armsOf,
  type Constraint,
  feasiblePart,
  type Guarded,
  isSingle,
} from "../domain/store.ts";
import { meet, mergeValues } from "../domain/values.ts";
import { freshVersion } from "../domain/versions.ts";
import type { Unknown } from "../facts.ts";
import { alternativesToTry, type Room } from "./alternatives.ts";
import { type Analysis, isFarOverBudget, isOverBudget } from "./analysis.ts";
import type { Raised } from "./completion_kinds.ts";
import type { Context } from "./context.ts";
import { load } from "./joins.ts";
import { BREADTH_OVER_BUDGET, FEW_ALTERNATIVES, MAX_BREADTH, MAX_RECALLS, USUAL_BREADTH } from "./limits.ts";

/** Thrown to end a case that cannot go on. */
export const CASE_ENDED = new Error("the case has ended");

/** The statement that is being tried. */
export interface CaseSite {
  readonly span: Span;
  readonly op: string;
  /** For a command of a shell script: the perch statement that runs it, and a name for the command itself. */
  readonly script?: { readonly statement: Span; readonly id: string; readonly isInFile: boolean };
  /** It is only being looked at: nothing is recorded. */
  readonly silent?: boolean;
}

interface Pick {
  readonly version: number;
  readonly value: Abstract | undefined;
  readonly arms?: Arms;
  /** It is a literal that a comparison put in the place of a hole. */
  readonly isCompared?: boolean;
  /** The chosen value is narrower than what the location holds. */
  readonly refines: boolean;
}

const NO_CONSTRAINTS: readonly Constraint[] = [];
const SHELL_PARTS: ReadonlySet<StoreName> = new Set(["shellVariables", "shellSettings", "streams"]);
const CHANGED_BY_NESTED: ReadonlySet<StoreName> = new Set(["hashChecks", "answers", "history", "streams"]);

/**
 * What the cases of one statement have in common. The bounds are fixed before the first case, since each must make the same
 * choices in the same order, and the budget may run out between two.
 */
interface SharedByCases {
  readonly maxBreadth: number;
  readonly overfullBreadth: number;
  nestedResults: Map<string, unknown> | undefined;
}

export function sharedByCases(analysis: Analysis): SharedByCases {
  return {
    maxBreadth: isOverBudget(analysis) ? BREADTH_OVER_BUDGET : MAX_BREADTH,
    overfullBreadth: isFarOverBudget(analysis) ? FEW_ALTERNATIVES : MAX_BREADTH,
    nestedResults: undefined,
  };
}

export class Choices {
  site: CaseSite;
  readonly context: Context;
  readonly analysis: Analysis;
  state: State;
  /** How many options each choice had. */
  readonly widths: number[] = [];
  /** How the case may end besides going on. They stand here because a subclass with fields is slow to construct. */
  readonly errors: { readonly failure: Raised; readonly state: State }[] = [];
  exited = false;
  /** What the choices so far hang on. */
  readonly unknowns: Unknown[] = [];
  /** A top-level value of this file is being filled, as at the start of the run. */
  atStart: SourceFile | undefined = undefined;
  /** The policy in force. It is the context's, except for what the top level does on a statement's behalf. */
  layers: readonly Restriction[];
  /** It changed the files, beyond choosing among what they may be. */
  changedFiles = false;
  /** Counts all that makes a value depend on the state, or that records a fact. */
  dependencies = 0;
  /** Answers that must stay the same within the statement, but need not afterwards. */
  answers: Map<unknown, Abstract> | undefined = undefined;
  /** How many cases the statement may have before its values are merged.  */
  maxBreadth: number;
  /** It tests values, so it takes apart what earlier tests have refined. */
  isTest = false;
  /** What it reads now is only a part of a longer text, where many names would only multiply. */
  readsPart = false;
  private readonly script: readonly number[];
  private readonly shared: SharedByCases;
  private nestedCount = 0;
  /** The arms that its choices came through. */
  private taken = NO_ARMS;
  private assumed: { readonly taken: Arms; readonly from: Branches; readonly branches: Branches } | undefined =
    undefined;
  private picks: Map<Location, Pick> | undefined = undefined;
  private fileConstraints = NO_CONSTRAINTS;
  private isRefined = false;
  private recalling = 0;
  private breadth = 1;
  private holes = 0;

  constructor(
    site: CaseSite,
    state: State,
    context: Context,
    script: readonly number[],
    shared = sharedByCases(context.analysis),
  ) {
    this.shared = shared;
    this.site = site;
    this.state = state;
    this.context = context;
    this.layers = context.layers;
    this.analysis = context.analysis;
    this.script = script;
    this.maxBreadth = shared.maxBreadth;
  }

  /** Takes each of the options in turn, over the cases of a statement. */
  choose<T>(options: readonly T[], unknowns?: readonly Unknown[]): T {
    if (options.length === 0) throw CASE_ENDED;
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
    if (this.site.script) return `${this.site.script.id}.${(this.holes += 1)}`;
    return `${this.analysis.fileNumbers.get(file)}:${start}.${(this.holes += 1)}`;
  }

  /** Whether two more cases would be more than the statement may have. */
  get isCrowded(): boolean {
    return this.breadth * 2 > this.maxBreadth;
  }

  /** Whether further choices must be avoided at any price, since too many would end in a gap. */
  get isOverfull(): boolean {
    return this.breadth > this.shared.overfullBreadth;
  }

  /**
   * Evaluates code inside this case, once for all the cases that have made the same choices so far. Code that depends
   * on none of the choices gives a `key`, and is evaluated once for all cases.
   */
  nested<T>(evaluate: () => T, key?: string): T {
    this.nestedCount += 1;
    const choices = key ?? this.widths.reduce((all, _, at) => `${all},${this.script[at] ?? 0}`, `${this.nestedCount}:`);
    const results = (this.shared.nestedResults ??= new Map());
    if (!results.has(choices)) results.set(choices, evaluate());
    return results.get(choices) as T;
  }

  /** Goes on from where nested code has ended, with its own names and directory as they were. */
  resume(after: State): void {
    this.picks?.forEach((_, location, picks) => CHANGED_BY_NESTED.has(location.part) && picks.delete(location));
    this.changedFiles = true;
    this.state = discardCopy(after, this.state);
  }

  /** Goes on with other bindings and variables. What it has chosen of the present ones says nothing of those. */
  startOver(state: State): void {
    for (const location of this.picks?.keys() ?? [])
      if (location.part === "bindings" || location.part === "environment") this.picks?.delete(location);
    this.state = state;
  }

  /** One of the values, or all of them merged if the statement has too many cases already. */
  oneOf(values: readonly Abstract[]): Abstract {
    const most = this.shared.maxBreadth;
    // A pair, such as true and false, is worth keeping apart for a little longer.
    const fits = values.length === 2 ? this.breadth <= 2 * most : this.breadth * values.length <= most;
    if (values.length < 2 || fits) return this.choose(values);
    // A merge costs about as much as a whole case, and one statement may need many.
    this.analysis.steps += 1;
    return mergeValues(values, { id: this.holeId(), span: this.site.span });
  }

  /** One value of a location, with all that held when the location got that value. */
  valueOf(stored: AbstractValue): Abstract {
    const value = this.oneOf(stored.alternatives);
    if (stored.guarded)
      this.recallGuards(stored.guarded.filter((each) => each.value !== undefined && isSameValue(each.value, value)));
    return value;
  }

  private recallGuards(guarded: readonly Guarded[]): void {
    if (guarded.length === 0 || this.breadth * guarded.length > MAX_BREADTH || this.recalling === MAX_RECALLS) return;
    this.recalling += 1;
    for (const constraint of this.choose(guarded).constraints) this.recall(constraint);
    this.recalling -= 1;
  }

  private pick(location: Location, pick: Pick): void {
    (this.picks ??= new Map()).set(location, pick);
    this.isRefined ||= pick.refines;
  }

  /** What a location holds in this case; `undefined` if it is not there. */
  read(location: Location): Abstract | undefined {
    this.dependencies += 1;
    const picked = this.picks?.get(location);
    if (picked) return picked.value;
    const stored = load(this.analysis, this.state, location);
    if (!stored) return undefined;
    // Most locations hold one known value, of which there is nothing to choose or to refine.
    const only = stored.alternatives[0];
    if (typeof only !== "object" && isSingle(stored) && !stored.guarded) return only;
    if (stored.arms || stored.compared || SHELL_PARTS.has(location.part)) return this.readThroughArms(location, stored);
    const value = stored.absent && this.either() ? undefined : this.valueOf(stored);
    if (value === undefined && stored.guarded)
      this.recallGuards(stored.guarded.filter((each) => each.value === undefined));
    const refines =
      stored.absent || (stored.alternatives.length > 1 && value !== undefined && stored.alternatives.includes(value));
    this.pick(location, { version: stored.version, value, refines });
    return value;
  }

  private feasible(stored: AbstractValue): AbstractValue | undefined {
    if (!stored.arms || isSingle(stored)) return stored;
    this.analysis.frame.readsBranches = true;
    return feasiblePart(stored, this.branches());
  }

  /** The state's branches, and the arms that its own choices came through. */
  private branches(): Branches {
    const { state, taken } = this;
    if (taken.length === 0) return state.branches;
    if (this.assumed?.taken !== taken || this.assumed.from !== state.branches)
      this.assumed = { taken, from: state.branches, branches: assumeArms(state.branches, taken) };
    return this.assumed.branches;
  }

  private room(): Room {
    const { breadth, maxBreadth, isTest } = this;
    const most = Math.max(Math.floor(maxBreadth / breadth), 1);
    const usual = breadth < USUAL_BREADTH ? Math.max(Math.floor(USUAL_BREADTH / breadth), FEW_ALTERNATIVES) : 1;
    const wanted = this.readsPart ? Math.min(usual, FEW_ALTERNATIVES) : isTest || breadth === 1 ? most : usual;
    return {
      count: Math.min(most, wanted),
      keepsShapes: !this.isOverfull,
      keepsRefinements: isTest && !this.isCrowded,
    };
  }

  private readThroughArms(location: Location, whole: AbstractValue): Abstract | undefined {
    const stored = this.feasible(whole);
    const { values: options, merged } = alternativesToTry(
      stored?.alternatives ?? [],
      whole,
      location,
      this.room(),
      this.site.span,
    );
    const value = this.choose(!stored || stored.absent ? [...options, undefined] : options);
    const isOwn = value === undefined || stored?.alternatives.includes(value) === true;
    const at = value === undefined ? options.length : options.indexOf(value);
    const arms =
      options === stored?.alternatives || value === undefined
        ? armsOf(whole, value)
        : armsAfterMerge(stored, options, merged)?.[at];
    if (arms && arms.length > 0 && !isSingle(whole)) {
      if (!allowsArms(this.branches(), arms)) throw CASE_ENDED;
      this.taken = meetArms(this.taken, arms, Infinity);
    }
    const isCompared = typeof value === "string" && whole.compared?.includes(value);
    const refines = isOwn && (whole.absent || whole.alternatives.length > 1);
    this.pick(location, { version: whole.version, value, arms, isCompared, refines });
    return value;
  }

  /** A location's value if it has only one, without trying each. */
  peek(location: Location): Abstract | undefined {
    const whole = load(this.analysis, this.state, location);
    const stored = whole && this.feasible(whole);
    return stored && (stored.absent || stored.alternatives.length > 1)
      ? this.picks?.get(location)?.value
      : this.read(location);
  }

  write(location: Location, value: Abstract | undefined): void {
    if (location === ANY_VARIABLE) this.analysis.locations.expectAnyName();
    // Removing a location that is not there changes nothing here, but would for another caller.
    if (value === undefined) load(this.analysis, this.state, location);
    this.picks?.delete(location);
    const arms = this.taken.length > 0 ? [meetArms(NO_ARMS, this.taken), NO_ARMS] : undefined;
    const alternatives = value === undefined ? undefined : [value];
    const version = isAssumption(location) ? 0 : freshVersion();
    this.state = withValue(this.state, location, alternatives && { alternatives, absent: false, version, arms });
  }

  /** Puts several alternatives into a location, of which this case has chosen none. */
  replace(location: Location, stored: AbstractValue | undefined): void {
    load(this.analysis, this.state, location);
    this.picks?.delete(location);
    this.state = withValue(this.state, location, stored);
  }

  /** Whether something has happened on any path to here. */
  isMarked(location: Location): boolean {
    return load(this.analysis, this.state, location) !== undefined;
  }

  /** A mark of the caller's is set again, so that the callee's summary sets it for any caller. */
  mark(location: Location): void {
    const held = valueAt(this.state, location);
    if (!held || held === valueAt(this.analysis.frame.input, location))
      this.state = withValue(this.state, location, abstractValue(true));
  }

  /** From here on, a fact about the host is known to be this. */
  assume(location: Location, value: Abstract): void {
    load(this.analysis, this.state, location);
    this.pick(location, { version: 0, value, refines: true });
  }

  /** From here on, a hole is known to be this, in every binding that the statement took it from. */
  refine(hole: Hole, better: Abstract): void {
    if (hole.constant) return this.refineConstant(hole, better);
    // Two results of one shell function, or two items of one loop, share a hole and need not be equal.
    let holders = 0;
    this.picks?.forEach(({ value }, { part }) => {
      if (part === "shellVariables" && value instanceof Pattern)
        holders += value.pieces.filter((each) => each === hole).length;
    });
    if (holders > 1) return;
    for (const [location, { version, value, arms }] of this.picks ?? []) {
      if (!(value instanceof Pattern) || !holesOf(value).includes(hole)) continue;
      const text: Text = better instanceof Pattern ? better : typeof better === "object" ? value : String(better);
      const isWhole = value.pieces.length === 1 && value.marks.length === 0;
      this.pick(location, {
        version,
        arms,
        isCompared: isWhole && typeof better === "string" && SHELL_PARTS.has(location.part),
        value: isWhole ? better : mapHoles(value, (each) => (each === hole ? text : each)),
        refines: true,
      });
    }
  }

  /** A join with a path on which the variable holds other text forgets the assumption, so the variable keeps it too. */
  private refineConstant({ id }: Hole, better: Abstract): void {
    this.assume(this.analysis.locations.assumption(id), better);
    this.picks?.forEach((pick, location) => {
      const { value, refines } = pick;
      if (!refines || location.part !== "shellVariables" || !(value instanceof Pattern)) return;
      if (value.marks.length === 0 && loneHole(value)?.id === id)
        this.pick(location, copyWith(pick, { value: better, isCompared: typeof better === "string" }));
    });
  }

  private recall(constraint: Constraint): void {
    if (constraint.kind === "file") {
      if (constraint.epoch !== this.files().epoch) return;
      const { kinds } = lookUp(this.files(), constraint.place);
      // Either side may have learnt of which kind a path of the host's is.
      const covered = (some: number): number => (some & FOREIGN ? some | FILE | DIRECTORY : some);
      this.assumeFile(constraint.place, (constraint.kinds & covered(kinds)) | (kinds & covered(constraint.kinds)));
      return;
    }
    const { location, version, value: assumed } = constraint;
    const stored = load(this.analysis, this.state, location);
    if (assumed === undefined || (!isAssumption(location) && stored?.version !== version)) return;
    const isOffered = !this.picks?.has(location) && stored?.alternatives.some((value) => isSameValue(value, assumed));
    // The download has been made again, or checked again, since.
    if (!isOffered && isHashCheck(location)) return;
    const earlier = isOffered ? undefined : this.read(location);
    const value = earlier === undefined ? assumed : meet(earlier, assumed);
    if (value === undefined) throw CASE_ENDED;
    this.pick(location, { version, value, refines: true });
  }

  /** The files, for a step whose result depends on them. */
  files(): FileTree {
    this.analysis.frame.readsFiles = true;
    return this.state.files;
  }

  setFiles(files: FileTree): void {
    this.changedFiles = true;
    this.state = withParts(this.state, { files });
  }

  assumeFile(place: Place, kinds: number): void {
    if (kinds === 0) throw CASE_ENDED;
    this.fileConstraints = [...this.fileConstraints, { kind: "file", place, kinds, epoch: this.state.files.epoch }];
    this.state = withParts(this.state, { files: refineFile(this.state.files, place, kinds, this.analysis.round) });
  }

  constraints(): Constraint[] {
    const chosen: Constraint[] = [];
    this.picks?.forEach(({ version, value, refines }, location) => {
      if (refines) chosen.push({ kind: "value", location, version, value });
    });
    return [...chosen, ...this.fileConstraints];
  }

  /** A state of this case, with its locations refined to what the case chose and assumed. */
  refined(state: State = this.state): State {
    return this.isRefined || this.taken.length > 0 ? this.withChoices(state) : state;
  }

  private withChoices(state: State): State {
    const branches = state.branches === this.state.branches ? this.branches() : assumeArms(state.branches, this.taken);
    let result = branches === state.branches ? state : withParts(state, { branches });
    this.picks?.forEach(({ version, value, refines, arms, isCompared }, location) => {
      const stored = refines ? valueAt(state, location) : undefined;
      if (!refines || (!isAssumption(location) && stored?.version !== version)) return;
      if (value === undefined) return void (result = withValue(result, location, undefined));
      const alternatives = [value];
      const ownArms = arms?.length ? [arms, NO_ARMS] : undefined;
      const compared = isCompared && typeof value === "string" ? [value] : undefined;
      const narrower = { alternatives, absent: false, version, guarded: stored?.guarded, arms: ownArms, compared };
      result = withValue(result, location, narrower);
    });
    return result;
  }
}
