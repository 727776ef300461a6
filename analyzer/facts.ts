// What the analysis learns about a program. `--check`, `--scan` and `simulate` read this and evaluate nothing themselves.
import type {
  Command,
  ErrorKind,
  LocatedEffect,
  Need,
  Objection,
  Origin,
  Place,
  Program,
  Restriction,
  Script,
  ShellCommand,
  SourceFile,
  Span,
  Statement,
  Template,
  Text,
  WordRequirement,
} from "../language/mod.ts";
import type { ProgramFact } from "./program_facts.ts";

/** Something that a statement may do. There is one fact for each value that its arguments may have. */
export type FactBody =
  | {
      readonly kind: "effect";
      /** With `place` for a path, and for a program that is named by a path. */
      readonly effect: LocatedEffect;
      /** The policy does not see it: a well-known program does it because it is told to, or perch does it for itself. */
      readonly ungated?: boolean;
      /** Why the policy in force refuses it, or may. */
      readonly objections?: readonly Objection[];
    }
  /** Content goes into a file or a directory. */
  | { readonly kind: "store"; readonly effect: LocatedEffect; readonly content: Text }
  | { readonly kind: "chmod"; readonly effect: LocatedEffect; readonly mode: number | undefined }
  /** Text leaves the machine. `to` is a URL or a host. */
  | {
      readonly kind: "send";
      readonly to: Text;
      readonly channel: "url" | "body" | "header" | "dns";
      readonly header?: Text;
      readonly data: Text;
    }
  /** Content arrives from the network. Its origin shows in every text that is made from it. */
  | { readonly kind: "receive"; readonly address: Text; readonly content: Text }
  /** What came from these origins has passed a hash or signature check. */
  | { readonly kind: "verify"; readonly origins: readonly Origin[] }
  | { readonly kind: "print"; readonly data: Text }
  /** A variable is given to later programs. */
  | { readonly kind: "variable"; readonly name: Text; readonly value: Text }
  /** A WebAssembly module with this content runs, with only the grants that the statement's effects show. */
  | { readonly kind: "wasm"; readonly module: Text; readonly content: Text }
  /** A script comes to a program that the simulated host lacks, and ends well all the same. */
  | { readonly kind: "absent"; readonly program: string }
  /** A pattern of `sources` or `generates`, as `op` says, and the directory that it starts from. */
  | { readonly kind: "pattern"; readonly pattern: Text; readonly directory: Place }
  /** The analysis gave up here, so anything may happen. A line that `isDisguised` runs differently from how it reads. */
  | { readonly kind: "gap"; readonly why: string; readonly isDisguised?: boolean }
  | ProgramFact;

export type Fact = FactBody & {
  /** The statement, pipe stage or chain clause. */
  readonly span: Span;
  /** The op's name, `exec` for a program, or the block's keyword. */
  readonly op: string;
  /** The command of a project's shell script that does it. */
  readonly scriptLine?: Span;
  /** Its path is what it is only because a `cd` or a substitution has failed, or a variable has passed for an option. */
  isAccident?: boolean;
};

export type FactOf<Kind extends Fact["kind"]> = Fact & { readonly kind: Kind };

/** One way in which a statement may fail. */
export interface Failure {
  /** `exit` is a non-zero `exit`. */
  readonly kind: ErrorKind | "exit";
  readonly message: string;
  /** The word at fault if there is one, else the statement. */
  readonly span: Span;
  readonly op: string;
  readonly code?: number;
  /** It happens for some known value or state. Otherwise it depends on something unknown. */
  readonly definite: boolean;
  /** The policy or the host stands in the way, as opposed to the file's own logic. */
  readonly obstacle?: { readonly source: Restriction["source"]; readonly need: Need; readonly help: string };
  /** The `--check` code, if the file itself is at fault. */
  readonly fault?: "unresolved-name" | "arity" | "type" | "bad-literal" | "bad-call" | "unknown-op" | "unsafe-removal";
  /** The name that is not bound, for `unresolved-name`. */
  readonly name?: string;
  /** The unknowns that it depends on. */
  readonly unknowns?: readonly Unknown[];
  /** It stands for a place where the analysis gave up, and not for anything that the file is known to do. */
  readonly isGap?: boolean;
  /** An enclosing `rescue` or `||` takes it. */
  readonly handled: boolean;
}

/** Something that a simulation could have been told. */
export interface Unknown {
  readonly kind:
    | "argument"
    | "env"
    | "os"
    | "arch"
    | "directory"
    | "file"
    | "program"
    | "output"
    | "http"
    | "host"
    | "system"
    | "answer"
    | "skip"
    | "precision";
  /** The argument, variable, path, program, command line, URL or host fact. */
  readonly name: string;
}

/** All visits of one statement, pipe stage or chain clause within one activation; a loop's rounds are merged. */
export interface Visit {
  readonly statement: Statement;
  /** The statement is always reached, provided that the activation runs. */
  always: boolean;
  /** It can end without an error. */
  succeeds: boolean;
  /** What can come out of it, from its children too. One of each kind, except for its own. */
  failures: readonly Failure[];
  /** What the statement raises itself, as opposed to its children and callees. */
  own: readonly Failure[];
  /** The unknowns that its condition depends on. */
  unknowns: readonly Unknown[];
  /** What it calls, hooks included. */
  calls: readonly Activation[];
}

/** A script file, or the text of a `shell` op, an `eval`, a trap or `sh -c`. */
export interface ScriptText {
  readonly script: Script;
  readonly file: SourceFile | undefined;
  readonly startedAt: { readonly span: Span };
}

/** The commands that were reached directly inside a command, a function's body or the start of a program. */
export interface ScriptVisits {
  readonly commands: Map<ShellCommand, CommandVisit>;
}

/** All visits of one command within one call; a loop's rounds are merged. */
export interface CommandVisit extends ScriptVisits {
  readonly node: ShellCommand;
  readonly code: ScriptText;
  /** It can end with status 0, or with any status where that is an answer. */
  succeeds: boolean;
  /** It can end with another status that nothing tests. */
  fails: boolean;
  /** It can end its shell: with a status other than 0, or with 0. */
  aborts: boolean;
  exits: boolean;
  /** What it raises itself. A failure is `handled` if its status is tested. */
  own: readonly Failure[];
  unknowns: readonly Unknown[];
  /** The bodies of the functions that it calls. Calls with the same inputs share one. */
  readonly calls: Set<ScriptVisits>;
}

/** What a call may run. */
export type Callee = Command | Template;

/** One evaluation of a body. Calls with the same inputs share one activation, so these form a graph without cycles. */
export interface Activation {
  readonly callee: Callee;
  readonly facts: Fact[];
  /** A statement without a visit is never reached. */
  readonly visits: Map<Statement, Visit>;
  /**
   * In a simulation, the commands that each statement's scripts reach: first as things are, then with obstacles
   * removed.
   */
  scripts?: Map<Statement, ScriptVisits[]>;
  readonly calls: { readonly span: Span; readonly activation: Activation }[];
  /** What its own modifiers raise: `require_os`, `dir`, `env`. */
  readonly failures: Failure[];
  /** In a simulation: it has `sources`, and may be up to date on this host. */
  mayBeSkipped?: boolean;
  /** The call that first led here. */
  readonly caller: { readonly span: Span; readonly activation: Activation } | undefined;
}

/** An evaluation from the start of a run. */
export interface Entry {
  /** `orphan` is a private command or a template that nothing calls; its arguments come from an unknown caller. */
  readonly role: "command" | "test" | "catch" | "orphan";
  readonly activation: Activation;
  /** Unmet requirements and bad arguments. */
  readonly preflight: readonly Failure[];
  /** The manifest as it was filled for this entry. */
  readonly manifest: Restriction | undefined;
  /** What each `host`, `read` and `write` entry became. One that cannot be filled is left out. */
  readonly requirements: ReadonlyMap<WordRequirement, Restriction>;
  readonly succeeds: boolean;
  /** What can end the run, one of each kind. */
  readonly failures: readonly Failure[];
}

/** How much of a shell script the analysis went through. */
export interface ScriptCoverage {
  readonly file: SourceFile;
  readonly lines: number;
  readonly followed: number;
  /** Stretches of lines, from 1 and with both ends included. */
  readonly unfollowed: readonly { readonly from: number; readonly to: number; readonly reason: string }[];
}

/** How much work an analysis took. */
export interface Counters {
  /** Cases of statements, beyond the first of each. */
  splits: number;
  joins: number;
  /** Calls that an earlier call's summary answered. */
  summaryHits: number;
}

export interface AnalysisResult {
  readonly program: Program;
  readonly entries: readonly Entry[];
  /** Every activation once, callees before their callers. */
  readonly activations: readonly Activation[];
  /** What filling the top-level bindings does, whether or not a command uses them. */
  readonly topLevel: readonly Fact[];
  /** Each script file that was read. */
  readonly scripts: readonly ScriptCoverage[];
  /** The names whose bindings some statement reads. */
  readonly namesRead: ReadonlySet<string>;
  /** Where the setting `dataAsSyntax` makes a difference. */
  readonly ambiguous: ReadonlySet<Activation>;
  /** At some point it merged values sooner than usual, for want of budget. */
  readonly wasOverBudget: boolean;
  readonly counters: Readonly<Counters>;
  /** What ops ask of the host without an effect, as `has_bin` and `is_ci` do. */
  readonly asked: {
    readonly programs: ReadonlySet<string>;
    readonly variables: ReadonlySet<string>;
    /** Variables that the policy keeps back with no error, since a `?=` or an env file stands in. */
    readonly withheld: ReadonlySet<string>;
  };
}
