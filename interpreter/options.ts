// What a caller gives a run, and what it gets back. A run never exits, and never changes `process.cwd()` or
// `process.env`, so any number of them can share one process.
import type { EventEmitter } from "node:events";
import type { Block, CommandLine, PerchError, PolicyFlags, Value } from "../language/mod.ts";
import type { AnySignal } from "./interruption.ts";
import type { Observer, Step } from "./observer.ts";

export type Environment = Readonly<Record<string, string | undefined>>;

/** What a run uses of a `Writable`. It listens for `drain` and `close`. */
export interface Sink extends EventEmitter {
  readonly writable: boolean;
  write(bytes: Uint8Array): boolean;
}

/**
 * `inherit` is the process's own three streams, which programs get as they are, terminal included. With two writables,
 * input is empty and neither the run nor its programs touch the process's streams. They are written with
 * backpressure and never ended.
 */
export type Streams = "inherit" | { readonly stdout: Sink; readonly stderr: Sink };

/** The files that `--build` embedded, by their `/`-separated paths relative to the invoked file. */
export type EmbeddedBundle = ReadonlyMap<string, { readonly mode: number; read(): Uint8Array }>;

export interface Interrupts {
  /** Interrupts the run. If its reason is a signal's name (`"SIGINT"`) programs get that signal, otherwise SIGTERM. */
  readonly signal?: AnySignal;
  /** A second Ctrl-C: kills programs at once and gives up on `finally`. */
  readonly force?: AnySignal;
}

export type AskAnswer = "yes" | "skip" | "all" | "quit";

export interface RunOptions extends Interrupts {
  /** Absolute. */
  readonly cwd: string;
  readonly env: Environment;
  readonly streams: Streams;
  readonly flags?: PolicyFlags;
  readonly observers?: readonly Observer[];
  /** Observers see every op, and the body of every block once. No op runs, and captures are empty. */
  readonly dryRun?: boolean;
  /** Asked before each op. `skip` captures empty text, and `quit` ends the run as `exit 0` would. */
  readonly ask?: (step: Step, signal: AbortSignal) => Promise<AskAnswer>;
  /** Puts the question of a `confirm`, whose text is printable and masked. Without it nobody can be asked. */
  readonly confirm?: (question: string, signal: AbortSignal) => Promise<boolean>;
  /** Further public commands to run afterwards. They share one record of the dependencies that have run. */
  readonly followedBy?: readonly CommandLine[];
  /** A name that is not public is `command_not_found` even if the file has a `catch`. Servers set this. */
  readonly noCatch?: boolean;
  /** perch's own entry file, for `${exe_path}`. By default, the script that the process runs. */
  readonly exePath?: string;
  readonly embedded?: EmbeddedBundle;
  /** The native module that confines programs, where perch carries it in place of a package. */
  readonly addon?: () => Uint8Array;
}

export interface RunResult {
  /** The exit status: 0, 1, 2 for a wrong command line, that of `exit` or of a failed program, or 128+n. */
  readonly status: number;
  /** The error that nothing handled, with secrets masked. */
  readonly error?: PerchError;
  /** `exit` ended the run, or its output was closed. */
  readonly exited: boolean;
  /** What the command returned. In a session, the value of the last statement. */
  readonly value: Value;
  readonly ms: number;
}

/** Statements run one after another with the same bindings, variables and working directory. */
export interface Session {
  run(statements: Block, interrupts?: Interrupts): Promise<RunResult>;
  /** What the statements so far have assigned. */
  bindings(): ReadonlyMap<string, Value>;
  cwd(): string;
  close(): Promise<void>;
}
