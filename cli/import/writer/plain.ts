// Reads a recipe's script as chains of programs, where perch's own line means what the shell's does.
import {
  concatAll,
  type Hole,
  known,
  memoisedWeakly,
  nameOf,
  readScript,
  type ShellCommand,
  type ShellPart,
  type ShellPipeline,
  type ShellStatement,
} from "../../../language/mod.ts";
import { withOptions } from "../model/shell_options.ts";
import type { Shell } from "../model/task.ts";
import { type Computed, FACTS, isRest, literal, type Parameter, sole, text, type Value } from "../model/value.ts";
import { all } from "../quoting.ts";
import { plainRedirections, type Redirection } from "../redirections.ts";
import { needsShell, shapeOf } from "../model/shape.ts";

export interface PlainWord {
  readonly value: Value;
  /** `pattern`: its `*` expands. `spread`: it is a list, of which each item is an argument. */
  readonly form?: "pattern" | "spread" | undefined;
}

export interface Stage {
  readonly settings: readonly (readonly [string, Value])[];
  readonly words: readonly PlainWord[];
  readonly redirections: readonly Redirection<Value>[];
}

export interface Clause {
  /** What joins it to the clause before. */
  readonly operator: "&&" | "||" | ";" | undefined;
  readonly stages: readonly Stage[];
}

export type Chain = readonly Clause[];

/** The value that a script's `$NAME` is sure to have, if there is one. */
export type VariableLookup = (name: string, shell: Shell) => Value | undefined;

const BARE_PATTERN = /^[\w@%+=:,./*-]*$/;

type Parsed = ReturnType<typeof readScript> & { readonly parts: ReadonlyMap<string, Computed> };

/** Parses a script in which each computed part is a hole. A draft is written several times, and each asks again. */
export const parse = memoisedWeakly((script: Value): Parsed => {
  const parts = new Map<string, Computed>();
  const pieces = script.map((part, at): string | Hole => {
    if (typeof part === "string") return part;
    parts.set(`part ${at}`, part);
    return { id: `part ${at}`, origins: [], alphabet: "any" };
  });
  return { ...readScript(concatAll(pieces)), parts };
});

export const programOf = ({ words: [first] }: Stage): string | undefined => first && literal(first.value);

export const changesDirectory = (chain: Chain): boolean =>
  chain.some(({ stages }) => stages.some((stage) => programOf(stage) === "cd"));

/** Whether a shell would take each item that the file itself gives the list for exactly one word. */
function itemsAreWords(list: Parameter): boolean {
  const lists = new Set([list]);
  for (const { fallback, passed } of lists) {
    for (const value of [...(fallback ? [fallback] : []), ...passed]) {
      const part = sole(value);
      if (part?.kind === "parameter" && part.takes === "rest") lists.add(part);
      else if (shapeOf(value).has("syntax") || shapeOf(value).has("empty")) return false;
    }
  }
  return true;
}

class PlainReader {
  readonly #parts: ReadonlyMap<string, Computed>;
  readonly #lookUp: VariableLookup;
  #hasMoved = false;
  shell: Shell;

  constructor(parts: ReadonlyMap<string, Computed>, shell: Shell, lookUp: VariableLookup) {
    this.#parts = parts;
    this.#lookUp = lookUp;
    this.shell = shell;
  }

  #part(part: ShellPart): Value | undefined {
    if (part.kind === "literal") return text(part.text);
    if (part.kind === "tilde") return part.user === "" ? FACTS.home : undefined;
    if (part.kind === "variable") {
      if (part.operator !== undefined || part.prefix !== undefined) return undefined;
      const value = part.name === "PWD" && !this.#hasMoved ? FACTS.cwd : this.#lookUp(part.name, this.shell);
      return value && (part.quoted || !shapeOf(value).has("syntax")) ? value : undefined;
    }
    const computed = part.kind === "hole" ? this.#parts.get(part.hole.id) : undefined;
    if (part.kind !== "hole" || !computed) return undefined;
    if (computed.kind === "op" && computed.op === "shell_quote" && part.quoting === "none")
      return computed.args.some((arg) => isRest(arg) || shapeOf(arg).has("empty")) ? undefined : computed.args[0];
    const upsetBy = ({ single: "singleQuote", double: "doubleQuote", none: "syntax", sealed: "syntax" } as const)[
      part.quoting
    ];
    return shapeOf([computed]).has(upsetBy) ? undefined : [computed];
  }

  /** For a place where a shell expands no pattern, and where an empty value is still a word. */
  #value(parts: readonly ShellPart[]): Value | undefined {
    const values = all(parts.map((part) => this.#part(part)));
    return values && text(...values);
  }

  #word(parts: readonly ShellPart[]): PlainWord | undefined {
    const [first] = parts;
    const alone = parts.length === 1 && first?.kind === "hole" && first.quoting === "none";
    const list = alone ? this.#parts.get(first.hole.id) : undefined;
    if (list?.kind === "parameter" && list.takes === "rest")
      return itemsAreWords(list) ? { value: [list], form: "spread" } : undefined;
    if (parts.some(({ kind }) => kind === "pattern")) return this.#pattern(parts);
    const value = this.#value(parts);
    const isQuoted = parts.some((part) =>
      part.kind === "hole" ? part.quoting !== "none" : "quoted" in part && part.quoted,
    );
    return value && (isQuoted || !shapeOf(value).has("empty")) ? { value } : undefined;
  }

  /** Only a single `*` means the same to a shell and to perch. */
  #pattern(parts: readonly ShellPart[]): PlainWord | undefined {
    if (
      parts.some((part) =>
        part.kind === "pattern" ? part.text !== "*" : part.kind === "literal" && /\*/.test(part.text),
      )
    )
      return undefined;
    const values = all(parts.map((part) => (part.kind === "pattern" ? text("*") : this.#part(part))));
    const value = values && text(...values);
    const isBare = value?.every((part) =>
      typeof part === "string" ? BARE_PATTERN.test(part) && !part.includes("**") : !shapeOf([part]).has("empty"),
    );
    return value && isBare ? { value, form: "pattern" } : undefined;
  }

  #stage(command: ShellCommand): Stage | undefined {
    if (command.kind !== "simple") return undefined;
    const words = all(command.words.map(({ parts }) => this.#word(parts)));
    const redirections = plainRedirections(command.redirections, ({ parts }) => {
      const word = this.#word(parts);
      return word?.form ? undefined : word?.value;
    });
    const settings = all(
      command.assignments.map(({ name, values, array, append, index }) => {
        const isPlain = /^[A-Za-z_]\w*$/.test(name) && name !== "PATH" && !array && !append && !index;
        const value = isPlain ? this.#value(values.flatMap(({ parts }) => parts)) : undefined;
        return value && ([name, value] as const);
      }),
    );
    const [program] = words ?? [];
    if (!words || !redirections || !settings || !program || program.form) return undefined;
    const stage = { settings, words, redirections };
    return this.#behavesAlike(stage) ? stage : undefined;
  }

  #behavesAlike(stage: Stage): boolean {
    const [program, ...args] = stage.words;
    const name = programOf(stage);
    const first = literal(args[0]?.value ?? []) ?? "";
    if (name === undefined) return !shapeOf(program?.value ?? []).has("noProgram");
    if (name === "cd") {
      this.#hasMoved = true;
      const isAlone = stage.settings.length + stage.redirections.length === 0;
      return isAlone && args.length === 1 && !args[0]?.form && !first.startsWith("-");
    }
    if (name === "printf") return !/^-|%[-\d.]*[qb(]|\\[eEc]/.test(first);
    if (name !== "echo") return name !== "" && !needsShell(name);
    const hasEscape = ({ value, form }: PlainWord): boolean =>
      form !== "spread" &&
      value.some((part) => (typeof part === "string" ? part.includes("\\") : shapeOf([part]).has("backslash")));
    return !/^-(?:[neE]+|-help|-version)$/.test(first) && !(this.shell.isPosix && args.some(hasEscape));
  }

  /** Without `pipefail` a shell overlooks the failure of an earlier stage, and perch does not. */
  #stages({ negated, stages }: ShellPipeline, statusCounts: boolean): Stage[] | undefined {
    const read = negated ? undefined : all(stages.map((stage) => this.#stage(stage)));
    if (!read || read.length === 1) return read;
    const mayFail = read.slice(0, -1).some((stage) => !/^(?:echo|printf|true)$/.test(programOf(stage) ?? ""));
    const moves = read.some((stage) => programOf(stage) === "cd");
    return moves || (mayFail && statusCounts && !this.shell.pipefail) ? undefined : read;
  }

  chain({ first, rest, background }: ShellStatement, statusCounts: boolean): Clause[] | undefined {
    const links = [{ operator: undefined, pipeline: first }, ...rest];
    const clauses = links.map(({ operator, pipeline }, at) => {
      const stages = this.#stages(pipeline, statusCounts || at < links.length - 1);
      return stages && { operator, stages };
    });
    return background ? undefined : all(clauses);
  }

  /** Takes in a statement such as `set -eu`, and says whether it was one. */
  setsOptions({ first: { stages }, rest }: ShellStatement): boolean {
    const [command, another] = stages;
    if (command?.kind !== "simple" || another || rest.length > 0 || nameOf(command) !== "set") return false;
    const words = all(command.words.slice(1).map((word) => known(word.text)));
    const shell = words?.[0]?.startsWith("-") ? withOptions(this.shell, words) : undefined;
    if (shell) this.shell = shell;
    return shell !== undefined;
  }
}

/** The script as lines of which each must succeed. Nothing, if only a shell does what it says. */
export function plainChains(
  script: Value,
  shell: Shell,
  { lookUp, ignoresFailure = false }: { lookUp: VariableLookup; ignoresFailure?: boolean | undefined },
): Chain[] | undefined {
  const { body, errors, parts } = parse(script);
  if (errors.length > 0) return undefined;
  const reader = new PlainReader(parts, shell, lookUp);
  const start = body.findIndex((statement) => !reader.setsOptions(statement));
  const statements = start < 0 ? [] : body.slice(start);
  const chains = all(statements.map((statement) => reader.chain(statement, !ignoresFailure || statements.length > 1)));
  if (!chains || chains.some((chain) => chain.some(isPatternAmong(shell)))) return undefined;
  if (chains.length <= 1) return chains;
  const sequence = (operator: Clause["operator"]): Chain[] => [
    chains.flatMap((chain, at) =>
      chain.map((clause) => (at > 0 ? { ...clause, operator: clause.operator ?? operator } : clause)),
    ),
  ];
  if (!reader.shell.errexit)
    return script.some((part) => typeof part === "string" && /(?<!\\)\n/.test(part)) ? undefined : sequence(";");
  // `set -e` overlooks a failure before a list's last `&&`, and perch does not.
  if (chains.slice(0, -1).some((chain) => chain.at(-1)?.operator === "&&")) return undefined;
  if (!ignoresFailure && !chains.slice(0, -1).some(changesDirectory)) return chains;
  return chains.length <= 3 && chains.every((chain) => chain.length === 1) ? sequence("&&") : undefined;
}

/** A `shopt` option may change what a pattern matches. */
function isPatternAmong({ options = [] }: Shell): (clause: Clause) => boolean {
  return ({ stages }) => options.length > 0 && stages.some(({ words }) => words.some(({ form }) => form === "pattern"));
}
