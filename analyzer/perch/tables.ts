// What the perch front end remembers during one analysis. The solver carries it without knowing of it.
import type { Abstract, Global, Restriction, WordRequirement } from "../../language/mod.ts";
import type { Location } from "../domain/locations.ts";
import type { Activation, Callee } from "../facts.ts";
import type { Rules } from "../solver/context.ts";

export interface FilledRules {
  readonly rules: Rules;
  readonly requirements: ReadonlyMap<WordRequirement, Restriction>;
}

export interface CalleeLocations {
  readonly argumentLocations: readonly Location[];
  /** Those, and all else that every call puts back when it returns. */
  readonly restored: readonly Location[];
}

export interface PerchTables {
  readonly calleeLocations: Map<Callee, CalleeLocations>;
  /** Top-level bindings whose values depend on nothing. */
  readonly constants: Map<Global, Abstract>;
  readonly namesRead: Set<string>;
  /** Activations that pass on unknown text which might be read as a flag or a setting. */
  readonly ambiguous: Set<Activation>;
  /** Each different way in which the manifest has been filled. */
  readonly rules: Map<string, Rules>;
  /** The manifest as filled, where that depends on nothing; by which directories a test has of its own. */
  readonly fixedRules: Map<string, FilledRules>;
  /** The file's manifest with its roots at the start of the run, for computed values, and beside the file, for env files. */
  startManifest?: Restriction;
  topLevelManifest?: Restriction;
  /** What the entries of commands' own blocks have become since the current entry began. */
  readonly ownRequirements: Map<WordRequirement, Restriction>;
}

declare module "../solver/analysis.ts" {
  interface Analysis {
    readonly perch: PerchTables;
  }
}

export function emptyTables(): PerchTables {
  return {
    calleeLocations: new Map(),
    constants: new Map(),
    namesRead: new Set(),
    ambiguous: new Set(),
    rules: new Map(),
    fixedRules: new Map(),
    ownRequirements: new Map(),
  };
}
