import type { Abstract, AnchorHints, PolicyFlags, Span } from "../language/mod.ts";
import type { System } from "./host/systems/system.ts";

export interface HttpOracle {
  readonly status?: number;
  readonly body?: string;
  readonly redirect?: string;
}

export interface Oracles {
  readonly fileExists: ReadonlyMap<string, boolean>;
  readonly hasBin: ReadonlyMap<string, boolean>;
  /** By command line: a program's words joined by spaces, or a script. */
  readonly shellOutput: ReadonlyMap<string, string>;
  readonly exitCode: ReadonlyMap<string, number>;
  readonly http: ReadonlyMap<string, HttpOracle>;
}

/** A machine as a simulation is told of it. What is left out is no obstacle. */
export interface DescribedHost {
  readonly os?: string;
  readonly arch?: string;
  /** The directory that the run starts in. */
  readonly cwd?: string;
  readonly env: ReadonlyMap<string, string | undefined>;
  /** Every other variable is unset. A name that `env` maps to `undefined` is set to something unknown. */
  readonly envOnly: boolean;
  readonly bins?: readonly string[];
  readonly readRoots?: readonly string[];
  readonly writeRoots?: readonly string[];
  readonly hosts?: readonly string[];
  readonly denies: NonNullable<PolicyFlags["deny"]>;
  readonly oracles: Oracles;
  readonly system?: System;
  /** Nobody can be asked there, as in CI. */
  readonly lacksTerminal?: boolean;
}

/** How one statement may end: one kind of completion, with its state. */
interface StateTrace {
  readonly span: Span;
  /** How many calls lead here. */
  readonly depth: number;
  /** `next`, `error`, `return` and so on. */
  readonly completion: string;
  /** The whole state, one line for each location and file. */
  readonly state: string;
  /** Only the lines that differ from the state before the statement. */
  readonly changes: string;
}

/** What one analysis is given besides its preset. */
export interface Settings {
  readonly flags?: PolicyFlags;
  /** The invoked file's directory, relative to the one that the run starts in, with `/`. By default they are the same. */
  readonly scriptDirectory?: string;
  /** Where the project really lies, so that an absolute path can be told from a relative root. */
  readonly hints?: AnchorHints;
  /** Also follows what happens if unknown text is a flag in a call, or further settings in `with_env`. */
  readonly dataAsSyntax?: boolean;
  /** Scripts are read with their BOM and carriage returns, as a shell reads them. */
  readonly readsAsSaved?: boolean;
  /** No command is evaluated, which leaves a check only what the file's text shows. */
  readonly skipsCommands?: boolean;
  /** Is told each value that a name may have, wherever it is assigned or read. */
  readonly onValue?: (name: string, span: Span, value: Abstract) => void;
  /** Is told how each statement ends, each time that it is evaluated. It is for developers, and slow. */
  readonly onState?: (trace: StateTrace) => void;
  /** Gives the text of a script by its path relative to the invoked file's directory, if it really lies beneath it. */
  readonly readScript?: (path: string, options?: { readonly isSecret: boolean }) => string | undefined;
}
