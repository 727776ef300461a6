// The store of an abstract state: one cell for each binding, variable and thing learnt about the host.
import { type Abstract, isLoaderVariable, type Place, type Span } from "../../language/mod.ts";
import { includesValue } from "./identity.ts";
import { collapse, MAX_ALTERNATIVES, rejoin, unite } from "./values.ts";

/** Something that one way through a statement found out. */
export type Lesson =
  /** The cell holds this alternative, or none. It counts for as long as the cell keeps this version. */
  | { readonly kind: "cell"; readonly slot: number; readonly version: number; readonly value: Abstract | undefined }
  | { readonly kind: "file"; readonly place: Place; readonly kinds: number; readonly epoch: number };

/** One value of a cell, or its absence, and what held wherever that came about. */
export interface Case {
  readonly value: Abstract | undefined;
  readonly lessons: readonly Lesson[];
}

export interface Cell {
  readonly alternatives: readonly Abstract[];
  /** On some path it is not there at all. */
  readonly absent: boolean;
  /** Narrowing keeps it, and assigning changes it. */
  readonly version: number;
  /** Testing a captured result narrows as testing the op would have, and a value from one branch recalls that branch. */
  readonly cases?: readonly Case[] | undefined;
}

let lastVersion = 0;

export function freshVersion(): number {
  return (lastVersion += 1);
}

export function cellOf(...alternatives: readonly Abstract[]): Cell {
  return { alternatives, absent: false, version: freshVersion() };
}

// An odd slot holds knowledge about something that is fixed for the whole run. Without a cell, nothing is known of it.
export const isKnowledge = (slot: number): boolean => slot % 2 === 1;
/** Every other one says whether a download has passed a hash check. It has no cell on a path without that download. */
export const isHashCheck = (slot: number): boolean => slot % 4 === 3;

/** The value that a `return` carries. */
export const RESULT = 0;
/** The working directory, once it has moved. */
export const CWD = 2;
/** Seconds slept since the outermost `timeout` began. */
export const CLOCK = 4;
/** The engine has given up on something, so any binding may have changed. */
export const FOG = 6;
/** Variables with unknown names have been set to this. */
export const ANY_VARIABLE = 8;
/** A program has run, so files may have changed. */
export const PROGRAM_RAN = 10;
/** The run has made a link. */
export const LINKED = 12;
const FIRST_NAMED = 7;

/** Numbers the cells of one analysis. */
export class Slots {
  private readonly bindings = new Map<string, number>();
  private readonly bindingSlots = new Set<number>();
  private readonly variables = new Map<string, number>();
  private readonly storedNames = new Map<string, number>();
  private readonly sharedSlots = new Set([PROGRAM_RAN, LINKED, CLOCK]);
  private readonly facts = new Map<string, number>();
  private count = FIRST_NAMED;
  /** Names of bindings that would load code into a program that is given them. */
  readonly loaders: string[] = [];

  private number(table: Map<string, number>, name: string, parity: number): number {
    let slot = table.get(name);
    if (slot === undefined) table.set(name, (slot = this.count++ * 2 + parity));
    return slot;
  }

  binding(name: string): number {
    const slot = this.bindings.get(name);
    if (slot !== undefined) return slot;
    if (isLoaderVariable(name) === "yes") this.loaders.push(name);
    this.bindingSlots.add(this.count * 2);
    return this.number(this.bindings, name, 0);
  }

  isBinding(slot: number): boolean {
    return this.bindingSlots.has(slot);
  }

  /** A variable that the file has set. `false` stands for one that it has unset. */
  variable(name: string): number {
    return this.number(this.variables, name, 0);
  }

  /** Is there once the run has stored a file of this name; `*` stands for names that are unknown. */
  stored(name: string): number {
    const slot = this.number(this.storedNames, name, 0);
    this.sharedSlots.add(slot);
    return slot;
  }

  /** Whether a cell describes the world, as opposed to a scope that a `parallel` branch or a hook gets a copy of. */
  isShared(slot: number): boolean {
    return isKnowledge(slot) || this.sharedSlots.has(slot);
  }

  knowledge(subject: string): number {
    return this.facts.get(subject) ?? this.oddSlot(subject, false);
  }

  hashCheck(download: string): number {
    const subject = `hash of ${download}`;
    return this.facts.get(subject) ?? this.oddSlot(subject, true);
  }

  private oddSlot(subject: string, forHashCheck: boolean): number {
    if (isHashCheck(this.count * 2 + 1) !== forHashCheck) this.count += 1;
    return this.number(this.facts, subject, 1);
  }
}

export function isSameCell(left: Cell | undefined, right: Cell | undefined): boolean {
  if (left === right) return true;
  if (!left || !right || left.absent !== right.absent || left.cases !== right.cases) return false;
  const { alternatives } = right;
  return (
    left.alternatives.length === alternatives.length &&
    left.alternatives.every((value) => includesValue(alternatives, value))
  );
}

/** With `widen`, a cell that still grows is merged, so that a loop settles. */
export function joinCells(
  left: Cell | undefined,
  right: Cell | undefined,
  slot: number,
  span: Span,
  widen: boolean,
): Cell | undefined {
  if (!left || !right) {
    const present = left ?? right;
    if (!present || isKnowledge(slot)) return isHashCheck(slot) ? present : undefined;
    return { alternatives: present.alternatives, absent: true, version: freshVersion() };
  }
  if (isKnowledge(slot) && left.alternatives.length + right.alternatives.length > MAX_ALTERNATIVES) return undefined;
  const site = { id: `merged:${slot}`, span };
  const isOneValue = left.version === right.version;
  let alternatives = unite(left.alternatives, right.alternatives, site);
  if (alternatives !== left.alternatives) {
    if (isOneValue) alternatives = rejoin(alternatives);
    else if (widen) alternatives = collapse(alternatives, site);
  }
  const absent = left.absent || right.absent;
  if (!isOneValue) return { alternatives, absent, version: freshVersion() };
  const cases = left.cases === right.cases ? left.cases : undefined;
  const isLeft = alternatives === left.alternatives && absent === left.absent && cases === left.cases;
  return isLeft ? left : { alternatives, absent, version: left.version, cases };
}
