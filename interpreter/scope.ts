// The three lifetimes of a run's data: the `Run` is shared by everything, a `State` is copied for each `parallel`
// branch and hook handler, and a `Scope` is replaced, never changed, by each block or call that narrows something.
import type {
  BinRequirement,
  Block,
  Call,
  Command,
  EnvFile,
  EnvRequirement,
  Expression,
  Folder,
  Global,
  Manifest,
  Masker,
  PerchError,
  Place,
  PolicyFlags,
  Program,
  Restriction,
  Statement,
  Value,
} from "../language/mod.ts";
import type { RealHost } from "./handler.ts";
import type { AnySignal, Interruption } from "./interruption.ts";
import type { Job, JobSlots } from "./job_slots.ts";
import type { Channels } from "./labelled_output.ts";
import type { Machine } from "./machine.ts";
import type { Observer, Step } from "./observer.ts";
import type { RunOptions } from "./options.ts";
import type { Channel } from "./output.ts";

/** What is known of the manifest's pins. */
interface Pins {
  /** Read once, so that a run cannot rewrite the listing that it is held to. */
  readonly expected: Map<BinRequirement, readonly string[] | PerchError>;
  /** Digests by the identity and times of a file. */
  readonly actual: Map<string, string>;
}

/** The evaluator's core, for the parts of a run that it calls and that must call it in turn. */
export interface Evaluator {
  runBlock(block: Block, scope: Scope): Soon<Flow>;
  runStatement(statement: Statement, scope: Scope): Soon<Flow>;
  /** With its output shown. */
  runCall(call: Call, scope: Scope): Soon<Value | undefined>;
  evaluate(expression: Expression, scope: Scope): Soon<Value>;
  /** A top-level binding's value, or the error to raise where it is used. */
  globalValue(run: Run, global: Global): Value | PerchError;
}

export interface Run {
  readonly evaluator: Evaluator;
  readonly program: Program;
  readonly options: RunOptions;
  readonly flags: PolicyFlags;
  readonly machine: Machine;
  /** The real path of the directory that the run started in. */
  readonly startDirectory: string;
  readonly startedAt: number;
  readonly flagLayers: readonly Restriction[];
  readonly observers: readonly Observer[];
  /** Whether any observer wants steps. Describing a step costs more than running a pure op. */
  readonly isWatched: boolean;
  readonly secrets: Masker;
  readonly pins: Pins;
  readonly globals: Map<Global, Value | PerchError>;
  /** The computed values that are being worked out. */
  readonly computing: Map<Global, Promise<void>>;
  /** The top-level env files that have been read. It is absent while the path of one is being filled. */
  readonly envFiles: Map<EnvFile, ReadonlyMap<string, string>> | undefined;
  readonly cleanups: (() => void | Promise<void>)[];
  /** Present where nothing may outlive the run: the process groups that it has started. */
  readonly groups: Set<number> | undefined;
  /** Where `cache` blocks store, if not in the user's cache directory. */
  readonly cacheDirectory: string | undefined;
  readonly isTest: boolean;
  /** In a test, its working directory, and then its temp directory and home. */
  readonly ownDirectories: readonly string[];
  /** What `mktemp_dir` and `mktemp_file` have made. */
  readonly temporaries: Place[];
  /** Where a built program has unpacked its bundle. */
  bundleDirectory: string | undefined;
  /** In a test, what the command that it called last has printed. */
  printed?: Readonly<Record<"stdout" | "stderr", { text(): string }>>;
  /** The name that the run was invoked with. */
  command: string;
  ask: RunOptions["ask"];
  /** The open `--ask` question, which the next one waits for. */
  asking: Promise<unknown>;
  needsPreflight: boolean;
  /** Required variables that preflight has left to a command's own env files. */
  readonly awaitedVariables: Map<Command, readonly EnvRequirement[]>;
  /** The gate has been asked about something other than a read, so files may have changed. */
  mayHaveWritten: boolean;
  /** When synchronous work must next yield to timers and signals. */
  sliceEnds: number;
  /** How many more pure assignments may run before the clock is read again. */
  stepsToClock: number;
}

/** What lies between the host and the file's own variables, and how the directory was reached. Names are `variableKey`s. */
export interface Surroundings {
  /** What the top-level env files offer, and what those of the running commands do. */
  readonly fromTopLevel: ReadonlyMap<string, string>;
  readonly fromCommands: ReadonlyMap<string, string>;
  /** The env files' variables that no variable of the host overrides. */
  readonly variables: ReadonlyMap<string, string>;
  /** The folders that stand before the host's PATH. */
  readonly paths: readonly string[];
  readonly project?: Folder;
  /** The `directoryKey` of the last `dir` modifier, and where it led. */
  readonly entered?: { readonly key: string; readonly cwd: string };
}

export const NO_SURROUNDINGS: Surroundings = {
  fromTopLevel: new Map(),
  fromCommands: new Map(),
  variables: new Map(),
  paths: [],
};

/** In a state with these, no top-level binding shows through. */
export const NO_GLOBALS: ReadonlyMap<string, Global> = new Map();

/** Where a manifest's relative roots lie: those outside any sub-project, and those of the one that was invoked. */
export interface Roots {
  readonly main: string;
  readonly own?: { readonly project: Folder; readonly cwd: string };
}

export interface State {
  readonly bindings: Map<string, Value>;
  /** The top-level bindings of the running file, which programs get where `bindings` does not hide them. */
  globals: ReadonlyMap<string, Global>;
  /** What the file has set, or with `undefined` unset. */
  readonly variables: Map<string, string | undefined>;
  cwd: string;
  around: Surroundings;
}

/** What the body of a `cache` block has touched so far. */
export interface Footprint {
  /** The names of bindings and variables. */
  readonly read: Set<string>;
  /** Real paths. */
  readonly written: Set<string>;
}

/** How a dependency ended well. */
export interface Finished {
  readonly value: Value;
  readonly outputs: ReadonlySet<string>;
}

/** What the commands of one command line share. A test or a session makes one for each command that it calls. */
export interface Invocation {
  /** The state that each dependency starts from. */
  readonly origin: State;
  /** The runs that have been asked for, by command and by the values of its arguments. */
  readonly runs: Map<Command, Map<string, Promise<Finished>>>;
  readonly slots: JobSlots;
}

/** The dependencies that run together for one command, directly or not. */
export interface Batch {
  /** Where the lines of their output go, once labelled. */
  readonly channels: Channels;
  /** The first thing that one of them threw. After it none starts. */
  failure?: { readonly thrown: unknown };
}

export interface Scope {
  readonly run: Run;
  readonly state: State;
  readonly host: RealHost;
  readonly stdout: Channel;
  readonly stderr: Channel;
  /** The run's own standard output, which no capture replaces. */
  readonly shown: Channel;
  /** Its reason is the `PerchError` to raise. */
  readonly signal: Interruption;
  /** The run's own interruption, which no timeout touches. */
  readonly interrupt: Interruption;
  readonly force: AnySignal | undefined;
  readonly deadline: number | undefined;
  /** Every restriction but the manifest. */
  readonly layers: readonly Restriction[];
  readonly manifest: Restriction | undefined;
  /** The `requires` blocks of the running commands, outermost first. `manifest` includes them. */
  readonly ownBlocks: readonly Manifest[];
  readonly roots?: Roots;
  /** A top-level value is being worked out, and no hook's handler has asked for it. */
  readonly computes?: boolean;
  /** Whether the code that is running is held to the manifest. */
  readonly held: boolean;
  /** No command is running yet, so the next one that is called fills the manifest's entries. */
  readonly invokes: boolean;
  /** In a command that a test has called, the PATH that the test gave it. */
  readonly testPath: string | undefined;
  readonly headers: ReadonlyMap<string, string>;
  readonly callDepth: number;
  readonly inHook: boolean;
  /** The names that the enclosing `cache` block has assigned. */
  readonly assigned: Set<string> | undefined;
  readonly footprint?: Footprint;
  readonly step: Step | undefined;
  readonly invocation?: Invocation;
  /** The slot that the running dependency holds, under `--jobs`. */
  readonly job?: Job;
  /** Set from the start of a dependency up to its body. */
  readonly batch?: Batch;
  /** Collects, for the running dependency, a digest of each `generates` of its own and of all that it runs. */
  readonly outputs?: Set<string>;
  /** The digests that the running command's own dependencies have collected in `outputs`. */
  readonly neededOutputs?: readonly string[];
}

/** How a statement ended, if not by going on to the next. Errors and `exit` are thrown. */
export type Flow = undefined | "break" | "continue" | { readonly returned: Value };

/** A value or a promise of one. Pure ops finish at once, and an `await` for each would cost more than the op. */
export type Soon<T> = T | Promise<T>;

export function andThen<T, U>(value: Soon<T>, next: (value: T) => Soon<U>): Soon<U> {
  return value instanceof Promise ? value.then(next) : next(value);
}

export function bind({ run, state, assigned }: Scope, name: string, value: Value): void {
  state.bindings.set(name, value);
  assigned?.add(name);
  run.secrets.learn(name, value);
}

function restorer<T>(map: Map<string, T>, key: string): () => void {
  if (!map.has(key)) return () => map.delete(key);
  const earlier = map.get(key) as T;
  return () => map.set(key, earlier);
}

/** Changes that last only as long as a call or a block. */
export type Undo = (() => void)[];

export function undoAll(undo: Undo): void {
  for (const restore of undo.toReversed()) restore();
}

/** Records a binding's present value, so that it is restored afterwards. */
export function keepBinding({ state, assigned }: Scope, name: string, undo: Undo): void {
  undo.push(restorer(state.bindings, name));
  if (assigned && !assigned.has(name)) undo.push(() => assigned.delete(name));
}

export function keepVariable({ state }: Scope, key: string, undo: Undo): void {
  undo.push(restorer(state.variables, key));
}

export function keepDirectory({ state }: Scope, undo: Undo): void {
  const { cwd } = state;
  undo.push(() => (state.cwd = cwd));
}
