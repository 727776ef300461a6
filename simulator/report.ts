// What a simulation says. Renderers read this and nothing of the analysis.
import type { Failure, Unknown } from "../analyzer/mod.ts";
import type { Command, Span } from "../language/mod.ts";

export type Verdict = "WILL_RUN" | "WILL_FAIL" | "MIGHT_FAIL";
export type Reached = "always" | "maybe" | "never";

export interface Reason {
  /** The kind that a real run would raise. */
  readonly kind: Failure["kind"];
  readonly message: string;
  readonly span: Span;
  /** It happens for some known value or state. Otherwise it hangs on something unknown. */
  readonly definite: boolean;
  /** It stands for a place where the analysis gave up, and not for anything that the file is known to do. */
  readonly isGap?: boolean;
  /** For a refusal: what would remove it. */
  readonly fix?: string;
}

/** Something that the simulation was not told. */
export interface OpenQuestion extends Unknown {
  /** The unknown in words, such as "the variable STAGE". */
  readonly what: string;
  /** The flag or oracle that answers it, if any can. */
  readonly settle?: string;
}

/** A statement, pipe stage or chain clause; a command of a script; or one of several bodies that a statement calls. */
export interface SimulatedOp {
  readonly span: Span;
  readonly op: string;
  /** The text of a script's command, where the span does not show it. */
  readonly source?: string;
  /** Its children are the commands of a script that it has started. */
  readonly startsScript?: boolean;
  /** What happens if it is reached. */
  readonly verdict: Verdict | "SKIPPED";
  readonly reached: Reached;
  /** Every way in which it can fail: its own first, then those that come out of its children. */
  readonly reasons: readonly Reason[];
  /** How many of the reasons are its own. */
  readonly ownReasons: number;
  /** A `rescue` or `||` takes each of its own failures. */
  readonly handled: boolean;
  readonly unknowns: readonly OpenQuestion[];
  /** The programs that its script lacks on this host, where the script ends well without them. */
  readonly lacks: readonly string[];
  /** It is a call with the same inputs as one that is shown in full earlier. */
  readonly repeats: boolean;
  readonly children: readonly SimulatedOp[];
}

export type Obstacle = NonNullable<Failure["obstacle"]> & { readonly fix: string };

export interface Changes {
  /** The least change to the host that removes its refusals. */
  readonly host: readonly string[];
  /** What the file or the operator's flags refuse, which no host can mend. */
  readonly other: readonly string[];
}

export interface SimulatedRun {
  /** The name that it is invoked with. */
  readonly command: string;
  readonly definition: Command;
  readonly host: string;
  readonly scenario: string | undefined;
  readonly verdict: Verdict;
  /** What stops it before its first op: requirements, and the command's own modifiers. */
  readonly preflight: readonly Reason[];
  readonly ops: readonly SimulatedOp[];
  /** What can end it, one of each kind. */
  readonly reasons: readonly Reason[];
  /** What a `MIGHT_FAIL` hangs on. */
  readonly unknowns: readonly OpenQuestion[];
  /** The certain refusals that may be reached and that nothing handles. */
  readonly obstacles: readonly Obstacle[];
}

/** Whether a run makes the exit status 1. */
export function failsGate({ verdict, obstacles }: SimulatedRun, options: { readonly strict?: boolean } = {}): boolean {
  return verdict === "WILL_FAIL" || obstacles.length > 0 || (options.strict === true && verdict === "MIGHT_FAIL");
}
