// A shell script as perch reads it: bash's structure, with perch's own holes left standing in it.
import type { Hole, Text } from "../text.ts";

/** Offsets into `Script.source`. */
export interface ShellRange {
  readonly start: number;
  readonly end: number;
}

/**
 * Where a hole stands. `double` covers here-documents too. A `sealed` hole was quoted by perch, so whatever it holds
 * stays text.
 */
export type Quoting = "none" | "single" | "double" | "sealed";

/** An arithmetic expression. The shell evaluates the value of each variable in it as a further expression. */
export interface ShellArithmetic {
  readonly kind: "arithmetic";
  /** The variables that it names without `$`, and those of them that it assigns. */
  readonly reads: readonly string[];
  readonly assigns: readonly string[];
  /** It only gives these variables a number each, as the start of a counting loop does. */
  readonly initialises?: readonly string[];
  /** The expansions and holes in it. */
  readonly inner: readonly ShellPart[];
  /** It holds something other than names, numbers, operators and `inner`. */
  readonly obscure: boolean;
  /** The whole expression, as text with expansions in it. */
  readonly parts: readonly ShellPart[];
}

export interface ShellVariable {
  readonly kind: "variable";
  /** A name, a position or a sign such as `?` and `@`. */
  readonly name: string;
  readonly quoted: boolean;
  /** `!` or `#` before the name. */
  readonly prefix?: "!" | "#";
  /** What follows the name: `:-`, `##`, `/`, `:`, `@P`, or `[` for an index alone. Absent for a plain `$name`. */
  readonly operator?: string;
  /** The parts of its index and operands. */
  readonly inner: readonly ShellPart[];
  readonly index?: "@" | "*" | ShellArithmetic;
  /** The words after the operator. Quotes round the whole expansion do not reach into a pattern. */
  readonly operands: readonly (readonly ShellPart[])[];
}

export type ShellPart =
  | { readonly kind: "literal"; readonly text: string; readonly quoted: boolean }
  | { readonly kind: "hole"; readonly hole: Hole; readonly quoting: Quoting }
  | ShellVariable
  /** `$(…)` or backticks, `<(…)` and `>(…)`. `inPlace` is `${ …; }`, which runs in the shell itself. */
  | {
      readonly kind: "substitution";
      readonly form: "command" | "input" | "output" | "inPlace";
      readonly body: ShellList;
      readonly quoted: boolean;
    }
  | ShellArithmetic
  /** A leading `~` or `~user`. */
  | { readonly kind: "tilde"; readonly user: string }
  /** A glob or a brace expansion, as written. */
  | { readonly kind: "pattern"; readonly text: string; readonly inner: readonly ShellPart[] };

export interface ShellWord extends ShellRange {
  readonly parts: readonly ShellPart[];
  /** Without its quotes, and with a `computed` hole for each part that the shell works out. */
  readonly text: Text;
  /** Present if the word is `NAME=value` after a declaration such as `export` or `local`. */
  readonly assignment?: ShellAssignment;
}

export interface ShellAssignment extends ShellRange {
  readonly name: string;
  /** One word, or the elements of an array. */
  readonly values: readonly ShellWord[];
  readonly array: boolean;
  readonly append: boolean;
  readonly index?: ShellArithmetic;
}

export interface ShellRedirection extends ShellRange {
  /** `<<` is a here-document, with or without `-`. */
  readonly operator: ">" | ">>" | "<" | "<>" | "<&" | ">&" | ">|" | "&>" | "&>>" | "<<" | "<<<";
  /** The number before the operator, or the variable of `{name}>`. */
  readonly descriptor?: number | string;
  /** The path, the other descriptor, or the text of a here-document or here-string. */
  readonly target: ShellWord;
}

interface Node<Kind extends string> extends ShellRange {
  readonly kind: Kind;
  readonly redirections: readonly ShellRedirection[];
}

export interface ShellSimple extends Node<"simple"> {
  readonly assignments: readonly ShellAssignment[];
  /** The name and its arguments. There are none in a bare assignment. */
  readonly words: readonly ShellWord[];
}

interface ShellBranch {
  readonly condition: ShellList;
  readonly body: ShellList;
}

interface ShellCaseArm {
  readonly patterns: readonly ShellWord[];
  readonly body: ShellList;
  readonly fallsThrough: boolean;
  /** It ends with `;;&`, so the later arms are tested too. */
  readonly testsOn: boolean;
}

/** The expression of `[[ … ]]`. In a regular expression, unquoted literals keep their backslashes. */
export type ShellTest =
  | { readonly kind: "&&" | "||"; readonly operands: readonly ShellTest[] }
  | { readonly kind: "not"; readonly operand: ShellTest }
  | { readonly kind: "primary"; readonly operator: string; readonly operands: readonly (readonly ShellPart[])[] };

export type ShellCommand =
  | ShellSimple
  | (Node<"group" | "subshell"> & { readonly body: ShellList })
  | (Node<"if"> & { readonly arms: readonly ShellBranch[]; readonly otherwise?: ShellList })
  /** A `for ((…))` is a `while` with `counts` set, whose condition is its three expressions. */
  | (Node<"while"> & ShellBranch & { readonly until: boolean; readonly counts?: boolean })
  /** `select` too. Without `items` it goes over the arguments. */
  | (Node<"for"> & {
      readonly name: string;
      readonly items?: readonly ShellWord[];
      readonly body: ShellList;
      readonly select: boolean;
    })
  | (Node<"case"> & { readonly subject: ShellWord; readonly arms: readonly ShellCaseArm[] })
  | (Node<"function"> & { readonly name: string; readonly body: ShellCommand })
  | (Node<"coproc"> & { readonly name: string; readonly body: ShellCommand })
  /** `[[ … ]]` and `(( … ))`: the operands, and what of them is evaluated as arithmetic. */
  | (Node<"test"> & {
      readonly words: readonly ShellWord[];
      readonly arithmetic: readonly ShellArithmetic[];
      /** Absent in `(( … ))`. */
      readonly expression?: ShellTest;
    });

export interface ShellPipeline extends ShellRange {
  readonly negated: boolean;
  /** One stage, unless there is a `|`. */
  readonly stages: readonly ShellCommand[];
}

/** Pipelines joined by `&&` and `||`. */
export interface ShellStatement extends ShellRange {
  readonly first: ShellPipeline;
  readonly rest: readonly { readonly operator: "&&" | "||"; readonly pipeline: ShellPipeline }[];
  readonly background: boolean;
}

export type ShellList = readonly ShellStatement[];

export interface ScriptError {
  readonly message: string;
  readonly start: number;
  /** The script parses, but a shell may find an expansion here that the tree does not show. */
  readonly isDoubt: boolean;
}

export interface Script {
  /** The text that was parsed, with a stand-in for each hole. */
  readonly source: string;
  readonly body: ShellList;
  /** Nested scripts' too. With any, `body` is only a part of what a shell may run. */
  readonly errors: readonly ScriptError[];
  /** The holes that may bring shell syntax with them, wherever they stand: in quotes, in a comment. */
  readonly liveHoles: readonly Hole[];
}
