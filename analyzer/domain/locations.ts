// The places in a state where values are kept. Each has a part of the state and a small number within that part.
import { isLoaderVariable, type Span } from "../../language/mod.ts";

/** The stores whose values a join carries from one side into its result. */
export const VALUE_STORES = [
  "bindings",
  "environment",
  "assumptions",
  "hashChecks",
  "answers",
  "history",
  "shellVariables",
  "shadowed",
  "shellSettings",
  "streams",
] as const;

export const STORES = [...VALUE_STORES, "marks"] as const;

export type StoreName = (typeof STORES)[number];

export interface Location {
  readonly part: StoreName;
  readonly id: number;
  readonly name: string;
}

const FIXED: Location[] = [];

/** A location that every analysis has. Call it only while modules load. */
export function fixedLocation(part: StoreName, name: string): Location {
  const location = { part, id: FIXED.filter((other) => other.part === part).length, name: `(${name})` };
  FIXED.push(location);
  return location;
}

/** The value that a `return` carries. */
export const RESULT = fixedLocation("bindings", "result");
/** The working directory, once it has moved. */
export const CWD = fixedLocation("environment", "working directory");
/** The analysis has given up on something, so any binding may have changed. */
export const HAVOC = fixedLocation("environment", "havoc");
/** Variables with unknown names have been set to this. */
export const ANY_VARIABLE = fixedLocation("environment", "any variable");
/** Seconds slept since the outermost `timeout` began. */
export const CLOCK = fixedLocation("history", "clock");
/** A program has run, so files may have changed. */
export const PROGRAM_RAN = fixedLocation("marks", "a program ran");
/** The run has made a link. */
export const LINKED = fixedLocation("marks", "a link was made");

/** It holds knowledge about something outside the run. Without a value, nothing is known of it. */
export const isAssumption = ({ part }: Location): boolean =>
  part === "assumptions" || part === "hashChecks" || part === "answers";
/** It says whether a download has passed a hash check, and has no value on a path without that download. */
export const isHashCheck = ({ part }: Location): boolean => part === "hashChecks";

/** The stores from which a program can get a variable. */
const VARIABLE_STORES: readonly StoreName[] = ["bindings", "environment", "shellVariables"];

class Table {
  readonly byId: Location[];
  readonly byName = new Map<string, Location>();
  readonly byKind = new Map<string, Map<string | number, Location>>();

  constructor(part: StoreName) {
    this.byId = FIXED.filter((location) => location.part === part);
  }
}

/** Numbers the locations of one analysis. */
export class Locations {
  private readonly tables = Object.fromEntries(STORES.map((part) => [part, new Table(part)])) as Record<
    StoreName,
    Table
  >;
  private readonly bindings = this.tables.bindings.byName;
  /** The names that have been given to `watch`, and whether each has a location. */
  private readonly watched = new Map<string, boolean>();
  private readonly watchedLists = new Map<readonly string[], { generation: number; isAnySet: boolean }>();
  /** The bindings and variables, of those numbered so far, that would load code into a program that is given them. */
  readonly loaders: Location[] = [];
  /** A variable with an unknown name has been set somewhere, or the analysis has given up. */
  mayHoldAnyName = false;
  /**
   * Most files never set the variables that programs look for, so the analysis does not read those while they have no
   * location. When one gets a location this number goes up, and the summaries made so far, which lack the read, are not
   * used again.
   */
  generation = 0;

  named(part: StoreName, name: string): Location {
    return this.tables[part].byName.get(name) ?? this.add(part, name);
  }

  private add(part: StoreName, name: string): Location {
    const { byId, byName } = this.tables[part];
    const location = { part, id: byId.length, name };
    byName.set(name, location);
    byId.push(location);
    if (!VARIABLE_STORES.includes(part)) return location;
    const isLoader = part !== "shellVariables" && isLoaderVariable(name) === "yes";
    if (isLoader) this.loaders.push(location);
    if (isLoader || this.watched.get(name) === false) this.generation += 1;
    if (this.watched.has(name)) this.watched.set(name, true);
    return location;
  }

  /**
   * Says whether anything may have set this variable so far, and starts a new generation if something does later. That
   * costs all summaries, so it is only for the few names in perch's own tables, and never for one that a file chooses.
   */
  watch(name: string): boolean {
    let isNumbered = this.watched.get(name);
    if (isNumbered === undefined) this.watched.set(name, (isNumbered = this.hasVariable(name)));
    return isNumbered || this.mayHoldAnyName;
  }

  /** Whether `watch` holds for any name of a list that stays the same object. Only a new generation changes the answer. */
  watchAll(names: readonly string[]): boolean {
    let answer = this.watchedLists.get(names);
    if (answer?.generation !== this.generation) {
      answer = { generation: this.generation, isAnySet: names.map((name) => this.watch(name)).includes(true) };
      this.watchedLists.set(names, answer);
    }
    return answer.isAnySet;
  }

  private hasVariable(name: string): boolean {
    return VARIABLE_STORES.some((part) => this.tables[part].byName.has(name));
  }

  /** A state is about to get a value at `ANY_VARIABLE` or `HAVOC`. */
  expectAnyName(): void {
    if (!this.mayHoldAnyName) this.generation += 1;
    this.mayHoldAnyName = true;
  }

  /** The location named `KIND NAME`. Most commands look up several, so the name is not put together each time. */
  ofKind(part: StoreName, kind: string, name: string | number): Location {
    const { byKind } = this.tables[part];
    let byName = byKind.get(kind);
    if (!byName) byKind.set(kind, (byName = new Map()));
    let location = byName.get(name);
    if (!location) byName.set(name, (location = this.named(part, `${kind} ${name}`)));
    return location;
  }

  withId(part: StoreName, id: number): Location {
    return this.tables[part].byId[id] as Location;
  }

  binding(name: string): Location {
    return this.bindings.get(name) ?? this.add("bindings", name);
  }

  /** A variable that the file has set. `false` stands for one that it has unset. */
  variable(name: string): Location {
    return this.named("environment", name);
  }

  /** Has a value once the run has stored a file of this name; `*` stands for names that are unknown. */
  stored(name: string): Location {
    return this.ofKind("marks", "stored", name);
  }

  assumption(subject: string): Location {
    return this.named("assumptions", subject);
  }

  /** Whether the hash of the download from this address, at this place, has been checked. */
  hashCheck({ file, start }: Span, address: string): Location {
    return this.ofKind("hashChecks", address, `${start} ${file.path}`);
  }
}
