// What stays the same while one piece of shell code is evaluated. All that changes is in the `State`.
import type { Script, ShellCommand, ShellRange, SourceFile, Span, Template } from "../../language/mod.ts";
import type { ShellKind } from "../host/systems/system.ts";
import type { ScriptRun, Site } from "../models/programs/site.ts";
import type { Analysis, Frame } from "../solver/analysis.ts";
import type { CaseSite } from "../solver/case.ts";
import type { Context } from "../solver/context.ts";
import type { Channel } from "./descriptors.ts";
import type { Exits } from "./exits.ts";

/** `sh` is any POSIX shell, so what bash and dash do differently may go either way. */
export type Dialect = "bash" | "sh";

/** A parsed script, or the text of an `eval`, a trap or `sh -c`. */
export interface Code {
  readonly id: number;
  readonly script: Script;
  readonly run: ScriptRun;
  /** The file that holds it. Without one, all its commands stand where it is started. */
  readonly file: SourceFile | undefined;
  readonly startedAt: CaseSite;
}

export interface Definition {
  readonly id: number;
  readonly node: ShellCommand & { readonly kind: "function" };
  readonly code: Code;
  /** A callee for each set of circumstances that it has been called in, since those share no summaries. */
  readonly callees: Map<string, Template>;
}

/** Gives small numbers to things, so that a state can hold sets of them. */
export class Numbering<T> {
  readonly items: T[] = [];
  private readonly ids = new Map<string, number>();

  idOf(key: string, make: (id: number) => T): number {
    let id = this.ids.get(key);
    if (id === undefined) {
      this.ids.set(key, (id = this.items.length));
      this.items.push(make(id));
    }
    return id;
  }

  at(id: number): T {
    return this.items[id] as T;
  }
}

/** What all the shells of one analysis share. */
export class ShellTables {
  readonly codes = new Numbering<Code>();
  readonly definitions = new Numbering<Definition>();
  readonly channels = new Numbering<Channel>();
  readonly reached = new Set<ShellCommand>();
  /** The code that has added to the budget, and the code that has been evaluated since the budget ran out. */
  readonly funded = new Set<string>();
  readonly evaluatedLate = new Set<unknown>();
  /** Variables that a signal's trap may change between any two commands, and those that have been arrays. */
  readonly assignedByTraps = new Set<string>();
  readonly arrays = new Set<string>();
  /** The words of those traps, and of the functions that they name. */
  readonly namedByTraps = new Set<string>();
  /** The handlers that the script can set off by itself, and whether only a failure does so. */
  readonly ownHandlers = new Map<Code, "error" | "signal">();
  /** Variables that arithmetic has read. */
  readonly counters = new Set<string>();
  /** Variables that a function has unset without having made them local. */
  readonly unsetByCallees = new Set<string>();
  /** The work spent on each function that has never returned, such as one that reports a fatal error. */
  readonly stepsToExit = new Map<Definition, number>();
  /** The functions in which bash may give up a command, and go on with the next line at the top level. */
  readonly aborting = new Set<Definition>();
  /** The `cd` commands whose failure a finding can name. */
  readonly namedCds = new Set<string>();
  branchings = 0;
  /** The branchings of the `case` commands that have gone more than two ways. */
  readonly wideBranchings: number[] = [];
}

declare module "../solver/analysis.ts" {
  interface Analysis {
    /** Is made when the first shell starts. */
    shellTables: ShellTables | undefined;
  }
}

export function tablesOf(analysis: Analysis): ShellTables {
  return (analysis.shellTables ??= new ShellTables());
}

export interface Shell {
  readonly analysis: Analysis;
  readonly context: Context;
  readonly tables: ShellTables;
  /** The perch statement that has started it all. */
  readonly statement: CaseSite;
  /** The activation in which the shell has started. */
  readonly firstFrame: Frame;
  readonly code: Code;
  readonly dialect: Dialect;
  /** Which shell it is, if a described host says. */
  readonly kind: ShellKind | undefined;
  /** bash then keeps to POSIX, and says so in `$POSIXLY_CORRECT`. */
  readonly isBashAsSh: boolean;
  readonly realm: Site["realm"];
  /** No other shell started it, so it runs as the user who runs the file. */
  readonly isOutermost: boolean;
  readonly exits: Exits;
  /** How many commands, calls and scripts enclose this one. */
  readonly depth: number;
  readonly loops: number;
  /** What a `return` would leave. */
  readonly returnsFrom: "function" | "source" | undefined;
  readonly inFunction: boolean;
  /** The status is being tested, so `set -e` does not apply. */
  readonly tested: boolean;
  /** It is in a substitution whose command is being tested, where only some shells apply `set -e`. */
  readonly mayBeTested: boolean;
  /** The stage of a pipeline or the background command that this subshell runs, and nothing besides. */
  readonly forkedFor: ShellRange | undefined;
  /** The code that has led here, outermost first. */
  readonly startedBy: readonly Code[];
  /** The functions that have led here. */
  readonly calls: readonly Definition[];
  /** A command further out has a name of which nothing is known, and so tries each function that it could stand for. */
  readonly isTryingEveryFunction: boolean;
  /** The aliases that are being expanded. */
  readonly aliases: readonly string[];
}

/** Nearly every command copies its shell. `copyWith` would turn an object of this many fields into a slow hash table. */
export function shellWith(shell: Shell, changes: Partial<Shell>): Shell {
  const copy: Shell = {
    analysis: shell.analysis,
    context: shell.context,
    tables: shell.tables,
    statement: shell.statement,
    firstFrame: shell.firstFrame,
    code: shell.code,
    dialect: shell.dialect,
    kind: shell.kind,
    isBashAsSh: shell.isBashAsSh,
    realm: shell.realm,
    isOutermost: shell.isOutermost,
    exits: shell.exits,
    depth: shell.depth,
    loops: shell.loops,
    returnsFrom: shell.returnsFrom,
    inFunction: shell.inFunction,
    tested: shell.tested,
    mayBeTested: shell.mayBeTested,
    forkedFor: shell.forkedFor,
    startedBy: shell.startedBy,
    calls: shell.calls,
    isTryingEveryFunction: shell.isTryingEveryFunction,
    aliases: shell.aliases,
  };
  return Object.assign(copy, changes);
}

export const isInTrap = ({ startedBy }: Shell): boolean => startedBy.some(({ run }) => run.runner === "`trap`");

export function spanOf({ file, startedAt }: Code, { start, end }: ShellRange): Span {
  return file ? { file, start, end } : startedAt.span;
}

export function siteOf({ code, statement }: Shell, range: ShellRange): CaseSite {
  const isInFile = code.file !== undefined || code.startedAt.script?.isInFile === true;
  const script = { statement: statement.span, id: `sh${code.id}:${range.start}`, isInFile };
  return { span: spanOf(code, range), op: statement.op, script };
}
