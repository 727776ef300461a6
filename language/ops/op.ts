import type { Effect } from "../effect.ts";
import type { ErrorKind } from "../error.ts";
import type { Host } from "../host.ts";
import type { Abstract, Pattern, Text } from "../text.ts";
import type { Value } from "../value.ts";
import type { ModelContext } from "./model_context.ts";

export interface Parameter {
  readonly name: string;
  /** `many` is one or more, and `any` is none or more. */
  readonly count: "one" | "optional" | "many" | "any";
  /** For help and docs. In a `script`, `${proxy_args}` is shell-quoted. */
  readonly type: string;
  /** Absent if every value will do. */
  readonly rule?: {
    /** The `--check` code of a value that breaks it. */
    readonly code: "type" | "bad-literal";
    /** Throws a `bad_value` error for a value that the op cannot use. */
    check(value: Value, op: string): void;
    /** Whether every filling of this partly unknown text would pass. */
    admits(text: Pattern): boolean;
  };
}

/** The heading under which help and the reference list an op. */
export type OpFamily =
  | "Archives"
  | "Assertions"
  | "Encodings"
  | "Environment"
  | "Facts about the host"
  | "Files"
  | "HTTP and the network"
  | "Hashes"
  | "Installing"
  | "JSON"
  | "Lines"
  | "Numbers"
  | "Output and stopping"
  | "Paths"
  | "Programs"
  | "Text"
  | "Time"
  | "Versions";

export type ResultType = "none" | "text" | "int" | "number" | "bool" | "list" | "any";

/** One entry of the catalogue, with its parameter types erased. `defineOp` makes it. */
export interface Op {
  readonly name: string;
  readonly aliases: readonly string[];
  readonly family: OpFamily;
  readonly summary: string;
  readonly example: string;
  /**
   * `pure` ops depend on their arguments alone (and the path style), and `host` ops also on facts of the host; both
   * have `evaluate`. `effect` ops have effects. `control` ops steer the run itself: `print`, `sleep`, `cd`, `exit`.
   */
  readonly kind: "pure" | "host" | "effect" | "control";
  readonly params: readonly Parameter[];
  /** How many arguments it takes. */
  readonly least: number;
  readonly most: number;
  readonly result: ResultType;
  /** What it can raise besides a refusal or a broken parameter rule. */
  readonly raises: readonly ErrorKind[];
  /** Its result is its argument, decoded. */
  readonly decodes: boolean;
  /** Its result is its argument, in a form that no longer reads like it. */
  readonly encodes: boolean;
  /** It exists to check something, so where nothing reads its answer a no is an error. */
  readonly checks: boolean;
  /** It always raises an error or ends the run, so the line after it is never reached. */
  readonly neverReturns: boolean;
  /** Given a list for its first parameter, it acts on each item. */
  readonly takesEach: boolean;
  /** A bare `*` in one of its paths stands for the paths that match. */
  readonly takesPatterns: boolean;
  /** It gives the path of its first argument in another spelling, or paths beneath it. */
  readonly keepsPlace: boolean;
  /** A misspelt name would make the op pass, so a bare name as its first argument must be bound. */
  readonly needsBoundSubject: boolean;
  /** The implementation. It throws a `PerchError`, and gives a pattern only if the host does. */
  readonly evaluate?: (args: readonly Value[], host: Host) => Value | Pattern;
  /** The size of the result, where it can be far larger than the arguments. An analysis does not fold a large one. */
  readonly resultSize?: (args: readonly Value[]) => number;
  /** Its effects, given the text forms of its arguments. Their number has been checked already. */
  readonly effects: (args: readonly Text[], host: Host) => readonly Effect[];
  /**
   * Its behaviour in an analysis, where `evaluate` cannot be used. Without one, the op may raise any of `raises` and
   * gives an unknown result that carries the origins of its arguments.
   */
  readonly model?: (args: readonly Abstract[], context: ModelContext) => Abstract;
}

/** Whether the parameter takes all the remaining arguments. */
export function repeats({ count }: Parameter): boolean {
  return count === "many" || count === "any";
}
