// All that may hold at one point of a run.
import type { Abstract, Span } from "../../language/mod.ts";
import { branchesLattice, sidesOf } from "./branches.ts";
import { joinClustered, widenGrowth } from "./clusters.ts";
import { filesLattice, type FileTree, showFiles, unknownFiles } from "./file_tree.ts";
import { includesValue } from "./identity.ts";
import { type Branches, type Mutable, onEveryPath, product, type Work } from "./lattice.ts";
import { MAX_ALTERNATIVES } from "./limits.ts";
import { type Location, type Locations, type StoreName, STORES } from "./locations.ts";
import { marksLattice } from "./marks.ts";
import { type AbstractValue, showAbstractValue, type Store, storeLattice, type StoreRules } from "./store.ts";
import { forEachDifference, get, set } from "./trie.ts";
import { joinValues, widenValues } from "./values.ts";

export interface State {
  /** perch's arguments and assignments. */
  readonly bindings: Store;
  /** The working directory, and the variables that perch gives to programs. */
  readonly environment: Store;
  /** What conditions have shown about the run's constants. */
  readonly assumptions: Store;
  readonly hashChecks: Store;
  /** What a script has found out about files and programs since anything last could have changed them. */
  readonly answers: Store;
  /** What the run has done, as far as later steps go by it: the dependencies that have run, the time that has passed. */
  readonly history: Store;
  /** What has happened on some path to here. A mark is never taken back. */
  readonly marks: Store;
  /** A shell's variables, arrays, positional parameters, traps and aliases. */
  readonly shellVariables: Store;
  /** What the running shell function's `local` variables hide. */
  readonly shadowed: Store;
  /** A shell's status, options, descriptors, and for each function name its definitions. */
  readonly shellSettings: Store;
  /** What pipes and substitutions hold. */
  readonly streams: Store;
  readonly branches: Branches;
  readonly files: FileTree;
  /** No real run gets here: the analysis went on past an obstacle as if the op had worked. */
  readonly recovering: boolean;
}

function union(left: readonly Abstract[], right: readonly Abstract[]): readonly Abstract[] {
  const added = right.filter((value) => !includesValue(left, value));
  return added.length === 0 ? left : [...left, ...added];
}

export const PERCH_VALUES: StoreRules = { oneSided: "absent", join: joinValues, widen: widenValues };
export const SHELL_VALUES: StoreRules = {
  oneSided: "absent",
  join: joinClustered,
  widen: widenGrowth,
  keepsAssigned: true,
};
const ASSUMPTIONS: StoreRules = {
  oneSided: "unknown",
  join: (left, right) => (left.length + right.length > MAX_ALTERNATIVES ? undefined : union(left, right)),
};

/** Every statement copies states, and V8 runs this several times as fast as a spread. */
function copyOf(state: State): Mutable<State> {
  return {
    bindings: state.bindings,
    environment: state.environment,
    assumptions: state.assumptions,
    hashChecks: state.hashChecks,
    answers: state.answers,
    history: state.history,
    marks: state.marks,
    shellVariables: state.shellVariables,
    shadowed: state.shadowed,
    shellSettings: state.shellSettings,
    streams: state.streams,
    branches: state.branches,
    files: state.files,
    recovering: state.recovering,
  };
}

export function withParts(state: State, parts: Partial<State>): State {
  return Object.assign(copyOf(state), parts);
}

export const stateLattice = product<State>(copyOf, {
  bindings: storeLattice("binding", PERCH_VALUES),
  environment: storeLattice("environment", PERCH_VALUES),
  assumptions: storeLattice("assumption", ASSUMPTIONS),
  hashChecks: storeLattice("check", { oneSided: "kept", join: union }),
  answers: storeLattice("answer", ASSUMPTIONS),
  history: storeLattice("history", PERCH_VALUES),
  marks: marksLattice,
  shellVariables: storeLattice("variable", SHELL_VALUES),
  shadowed: storeLattice("shadowed", SHELL_VALUES),
  shellSettings: storeLattice("setting", { oneSided: "absent", join: union }),
  streams: storeLattice("stream", SHELL_VALUES),
  branches: branchesLattice,
  files: filesLattice,
  recovering: onEveryPath,
});

export function stateWith(files: FileTree): State {
  return {
    bindings: undefined,
    environment: undefined,
    assumptions: undefined,
    hashChecks: undefined,
    answers: undefined,
    history: undefined,
    marks: undefined,
    shellVariables: undefined,
    shadowed: undefined,
    shellSettings: undefined,
    streams: undefined,
    branches: undefined,
    files,
    recovering: false,
  };
}

export function joinAt(left: State, right: State, span: Span, widen = false, work?: Work): State {
  if (widen) return stateLattice.widen(left, right, { span, work });
  return stateLattice.join(left, right, {
    span,
    work,
    paths: [left.branches, right.branches],
    sides: sidesOf(left.branches, right.branches),
  });
}

export function isSameState(left: State, right: State): boolean {
  return stateLattice.isSame(left, right);
}

export function valueAt(state: State, { part, id }: Location): AbstractValue | undefined {
  const store = state[part];
  return store && get(store, id);
}

export function withValue(state: State, { part, id }: Location, stored: AbstractValue | undefined): State {
  const store = set(state[part], id, stored);
  if (store === state[part]) return state;
  const changed = copyOf(state);
  changed[part] = store;
  return changed;
}

export function withRecovery(state: State, recovering: boolean): State {
  return state.recovering === recovering ? state : withParts(state, { recovering });
}

/** Puts back what some locations held earlier, as the end of a scope does. */
export function restore(state: State, earlier: State, locations: readonly Location[]): State {
  let restored = state;
  for (let at = 0; at < locations.length; at += 1) {
    const location = locations[at] as Location;
    restored = withValue(restored, location, valueAt(earlier, location));
  }
  return restored;
}

/** Throws away the names and the directory of a copy, such as a subshell, but keeps its files and what it learnt. */
export function discardCopy(copy: State, original: State): State {
  const state = copyOf(copy);
  state.bindings = original.bindings;
  state.environment = original.environment;
  state.shellVariables = original.shellVariables;
  state.shadowed = original.shadowed;
  state.shellSettings = original.shellSettings;
  return state;
}

type ChangeVisitor = (location: Location, ours: AbstractValue | undefined, theirs: AbstractValue | undefined) => void;

function forEachChangeIn(part: StoreName, locations: Locations, left: State, right: State, visit: ChangeVisitor): void {
  forEachDifference(left[part], right[part], (ours, theirs, id) => visit(locations.withId(part, id), ours, theirs));
}

/** Visits each location at which the two states hold different objects. */
export function forEachChange(
  locations: Locations,
  left: State,
  right: State,
  visit: ChangeVisitor,
  parts: readonly StoreName[] = STORES,
): void {
  for (let at = 0; at < parts.length; at += 1) {
    const part = parts[at] as StoreName;
    if (left[part] !== right[part]) forEachChangeIn(part, locations, left, right, visit);
  }
}

/** The values and files of a state, one to a line, as far as they differ from those of `before`. */
export function showState(locations: Locations, state: State, before = stateWith(unknownFiles())): string {
  const lines: string[] = [];
  forEachChange(locations, before, state, ({ part, name }, earlier, value) => {
    const [was, is] = [earlier, value].map((each) => (each ? showAbstractValue(each) : "absent"));
    if (was !== is) lines.push(`${part} ${name} = ${is}`);
  });
  const earlierFiles = new Set(showFiles(before.files));
  for (const line of showFiles(state.files)) if (!earlierFiles.has(line)) lines.push(`files ${line}`);
  if (state.recovering && !before.recovering) lines.push("recovering");
  return lines.join("\n");
}
