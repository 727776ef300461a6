// A store maps locations to abstract values. The stores of a state differ in how their values join.
import { type Abstract, copyWith, type Place } from "../../language/mod.ts";
import { allowsArms, isSameArms, joinArms, meetArms, NO_ARMS } from "./branches.ts";
import { includesValue, indexOfValue } from "./identity.ts";
import type { Arms, Branches, JoinSite, Lattice } from "./lattice.ts";
import type { Location } from "./locations.ts";
import { forEachDifference, merge, type Trie } from "./trie.ts";
import { isAnyHostFact, type MergeSite, rejoin, showValue } from "./values.ts";
import { freshVersion } from "./versions.ts";

/** A path constraint: something that one case of a statement found out. */
export type Constraint =
  /** The location holds this alternative, or none. It counts for as long as the value keeps this version. */
  | {
      readonly kind: "value";
      readonly location: Location;
      readonly version: number;
      readonly value: Abstract | undefined;
    }
  | { readonly kind: "file"; readonly place: Place; readonly kinds: number; readonly epoch: number };

/** One alternative, or the value's absence, and what held wherever that came about. */
export interface Guarded {
  readonly value: Abstract | undefined;
  readonly constraints: readonly Constraint[];
}

export interface AbstractValue {
  readonly alternatives: readonly Abstract[];
  /** On some path it is not there at all. */
  readonly absent: boolean;
  /** Tells assignments apart. A condition that narrows the value keeps its version. */
  readonly version: number;
  /** Testing a captured result refines as testing the op would have, and a value from one branch recalls that branch. */
  readonly guarded?: readonly Guarded[] | undefined;
  /** The arms that each alternative came through, and last those on which it is absent. */
  readonly arms?: readonly Arms[] | undefined;
  /** The literal alternatives that were never assigned: a comparison put each in the place of a hole. */
  readonly compared?: readonly string[] | undefined;
}

export type Store = Trie<AbstractValue> | undefined;

export interface StoreRules {
  /** What follows if only one path has a value: it may be absent, nothing is known, or the other path has no say. */
  readonly oneSided: "absent" | "unknown" | "kept";
  /** Both sets of alternatives; `left` itself if it covers `right`, and `undefined` if nothing is known any more. */
  join(left: readonly Abstract[], right: readonly Abstract[], site: MergeSite): readonly Abstract[] | undefined;
  /** A literal that was assigned stays beside a hole that covers it, as a default is worth showing. */
  readonly keepsAssigned?: boolean;
  /** Merges alternatives that have grown from `before`. */
  widen?(grown: readonly Abstract[], site: MergeSite, before: readonly Abstract[]): readonly Abstract[];
}

export function abstractValue(...alternatives: readonly Abstract[]): AbstractValue {
  return { alternatives, absent: false, version: freshVersion() };
}

/** The arms of an alternative, or of the value's absence; `undefined` if the value has no such alternative. */
export function armsOf(stored: AbstractValue | undefined, value: Abstract | undefined): Arms | undefined {
  if (!stored) return value === undefined ? NO_ARMS : undefined;
  const { alternatives, absent, arms } = stored;
  if (value === undefined) return absent ? (arms?.[alternatives.length] ?? NO_ARMS) : undefined;
  const index = indexOfValue(alternatives, value);
  return index < 0 ? undefined : (arms?.[index] ?? NO_ARMS);
}

export const isSingle = ({ alternatives, absent }: AbstractValue): boolean => alternatives.length === 1 && !absent;

/** Whether code that reads one or the other does the same. Arms matter only where there is a choice. */
export function readsAlike(left: AbstractValue | undefined, right: AbstractValue | undefined): boolean {
  if (left === right || !left || !right || !isSingle(left) || !isSingle(right)) return isSameAbstractValue(left, right);
  return left.guarded === right.guarded && includesValue(left.alternatives, right.alternatives[0] ?? "");
}

export function isSameAbstractValue(left: AbstractValue | undefined, right: AbstractValue | undefined): boolean {
  if (left === right) return true;
  if (!left || !right || left.absent !== right.absent || left.guarded !== right.guarded) return false;
  const { alternatives } = right;
  if (left.alternatives.length !== alternatives.length) return false;
  if (!left.alternatives.every((value) => includesValue(alternatives, value))) return false;
  const hasSameArms = (value: Abstract | undefined): boolean =>
    isSameArms(armsOf(left, value) ?? NO_ARMS, armsOf(right, value) ?? NO_ARMS);
  return left.arms === right.arms || [...alternatives, undefined].every(hasSameArms);
}

/**
 * The arms of a value's alternatives once some have been merged into others: for each of `after`, and last for the
 * value's absence. An entry is `undefined` where the value has nothing, and the whole if it is not known what went where.
 */
export function armsAfterMerge(
  stored: AbstractValue | undefined,
  after: readonly Abstract[],
  merged: MergeSite["merged"],
): (Arms | undefined)[] | undefined {
  const arms = after.map((): Arms | undefined => undefined);
  arms.push(armsOf(stored, undefined));
  if (!stored) return arms;
  const { alternatives } = stored;
  for (let at = 0; at < alternatives.length; at += 1) {
    const index = alternatives[at] === after[at] ? at : indexAfterMerge(alternatives[at], after, merged);
    if (index < 0) return undefined;
    const own = stored.arms?.[at] ?? NO_ARMS;
    const others = arms[index];
    arms[index] = others ? joinArms(others, own) : own;
  }
  return arms;
}

function indexAfterMerge(value: Abstract | undefined, after: readonly Abstract[], merged: MergeSite["merged"]): number {
  if (value === undefined) return -1;
  const index = indexOfValue(after, value);
  return index >= 0 ? index : indexAfterMerge(merged?.get(value), after, merged);
}

function armsAfterJoin(
  alternatives: readonly Abstract[],
  left: AbstractValue | undefined,
  right: AbstractValue | undefined,
  { sides, merged }: JoinSite & MergeSite,
): readonly Arms[] | undefined {
  if (!sides && !left?.arms && !right?.arms) return undefined;
  const ours = armsAfterMerge(left, alternatives, merged);
  const theirs = armsAfterMerge(right, alternatives, merged);
  if (!ours || !theirs) return undefined;
  const arms = ours.map((each, at) => {
    const own = each && sides ? meetArms(each, sides[0]) : each;
    const their = theirs[at];
    const other = their && sides ? meetArms(their, sides[1]) : their;
    return own && other ? joinArms(own, other) : (own ?? other ?? NO_ARMS);
  });
  return arms.some((each) => each.length > 0) ? arms : undefined;
}

/** The value without the alternatives whose arms a path has ruled out. */
export function feasiblePart(stored: AbstractValue | undefined, branches: Branches): AbstractValue | undefined {
  const arms = stored?.arms;
  if (!stored || !arms || !branches || arms.every((each) => allowsArms(branches, each))) return stored;
  const isKept = (_: unknown, index: number): boolean => allowsArms(branches, arms[index] ?? NO_ARMS);
  const alternatives = stored.alternatives.filter(isKept);
  const absent = stored.absent && isKept(undefined, stored.alternatives.length);
  if (alternatives.length === 0) return absent ? undefined : stored;
  return copyWith(stored, {
    alternatives,
    absent,
    arms: [...arms.slice(0, -1).filter(isKept), arms.at(-1) ?? NO_ARMS],
  });
}

function comparedAfterJoin(left: AbstractValue, right: AbstractValue): readonly string[] | undefined {
  if (left.compared === right.compared) return left.compared;
  const isAssigned = (text: string, { alternatives, compared }: AbstractValue): boolean =>
    alternatives.includes(text) && !compared?.includes(text);
  const all = new Set([...(left.compared ?? []), ...(right.compared ?? [])]);
  return [...all].filter((text) => !isAssigned(text, left) && !isAssigned(text, right));
}

export function joinAbstractValues(
  rules: StoreRules,
  ours: AbstractValue | undefined,
  theirs: AbstractValue | undefined,
  site: JoinSite & MergeSite,
  widen = false,
): AbstractValue | undefined {
  const left = feasiblePart(ours, site.paths?.[0]);
  const right = feasiblePart(theirs, site.paths?.[1]);
  if (!left || !right) {
    const present = left ?? right;
    if (!present || rules.oneSided !== "absent") return rules.oneSided === "kept" ? present : undefined;
    const { alternatives, compared } = present;
    const arms = widen ? undefined : armsAfterJoin(alternatives, left, right, site);
    return { alternatives, absent: true, version: freshVersion(), arms, compared };
  }
  const isOneValue = left.version === right.version;
  let alternatives = rules.join(left.alternatives, right.alternatives, site);
  if (!alternatives) return undefined;
  const compared = comparedAfterJoin(left, right);
  if (alternatives !== left.alternatives) {
    // Refinements that arms tell apart are kept, and put together again only when the value is used.
    const isTold = !widen && (site.sides ?? left.arms ?? right.arms) !== undefined;
    if (isOneValue && !isTold) alternatives = rejoin(alternatives, rules.keepsAssigned ? (compared ?? []) : undefined);
    // Kept, it would make this state differ from one in which the question was never asked.
    if (rules.oneSided === "unknown" && isAnyHostFact(alternatives)) return undefined;
    if (widen && rules.widen && (!isOneValue || rules.keepsAssigned))
      alternatives = rules.widen(alternatives, site, left.alternatives);
  }
  const absent = left.absent || right.absent;
  const arms = widen ? undefined : armsAfterJoin(alternatives, left, right, site);
  if (!isOneValue) return { alternatives, absent, version: freshVersion(), arms, compared };
  const guarded = left.guarded === right.guarded ? left.guarded : undefined;
  const isLeft =
    alternatives === left.alternatives && absent === left.absent && guarded === left.guarded && arms === left.arms;
  return isLeft ? left : { alternatives, absent, version: left.version, guarded, arms, compared };
}

export function showAbstractValue({ alternatives, absent }: AbstractValue): string {
  const shown = alternatives.map(showValue);
  return [...shown, ...(absent ? ["absent"] : [])].join(" | ");
}

export function storeLattice(name: string, rules: StoreRules): Lattice<Store> {
  const combine =
    (widen: boolean) =>
    (left: Store, right: Store, { span, paths, sides }: JoinSite) =>
      merge(left, right, (ours, theirs, id) =>
        joinAbstractValues(
          rules,
          ours,
          theirs,
          { id: `merged:${name}${id}`, span, paths, sides, merged: rules.keepsAssigned ? new Map() : undefined },
          widen,
        ),
      );
  return {
    join: combine(false),
    widen: combine(true),
    isSame(left, right) {
      let same = true;
      forEachDifference(left, right, (ours, theirs) => (same &&= isSameAbstractValue(ours, theirs)));
      return same;
    },
    show(store) {
      const shown: string[] = [];
      forEachDifference(
        store,
        undefined,
        (stored, _, id) => stored && shown.push(`${id} = ${showAbstractValue(stored)}`),
      );
      return shown.join("; ");
    },
  };
}
