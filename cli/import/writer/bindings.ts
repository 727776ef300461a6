// Values as perch writes them. A placeholder holds only a name, so each computed part first gets a binding.
import { isExportedBinding, memoisedWeakly } from "../../../language/mod.ts";
import { shellWord } from "../model/host_values.ts";
import type { TaskFile } from "../model/task.ts";
import {
  type Choice,
  type Computed,
  type Condition,
  finder,
  findParameter,
  isRest,
  literal,
  op,
  type Output,
  sole,
  text,
  type Value,
  type Variable,
} from "../model/value.ts";
import { quote, type Segment } from "../quoting.ts";
import { bindingName, NamePool, perchBindings, unexportedName } from "./names.ts";

/** Thrown where a draft would need something that has no translation. */
export class Untranslatable extends Error {}

/** Thrown where a modifier would need a line that binds. */
export class NeedsBody extends Untranslatable {}

/** A place that holds bindings: the top level, a command's body, or a block in one. */
export interface Frame {
  readonly lines: string[];
  readonly bound: Map<Computed, string>;
  readonly names: NamePool;
  readonly outer?: Frame;
  /** A command's modifiers see its arguments, but have no room for a line that binds. */
  readonly isHeader?: boolean;
}

export interface BindingOptions {
  /** The right side of a binding to what a script prints. */
  capture(output: Output, frame: Frame): string;
  /** Whether a variable of this name would change what one of the file's programs does. */
  isReadByPrograms(name: string): boolean;
  /** The host's variables that an earlier draft has read by an op or a placeholder. Gets those of this one. */
  readonly hostReads: Set<string>;
  /** Gets each op that the draft uses. */
  useOp(name: string): string;
}

const findOwn = finder((part) => part.kind === "parameter" || (part.kind === "variable" && part.isLocal === true));
const findEffect = finder(
  (part) => part.kind === "output" || part.kind === "failure",
  (part) => part.kind === "variable",
);
/** Whether working it out starts a script or fails, apart from the variables that it reads. */
const actsItself = (value: Value): boolean => findEffect(value) !== undefined;

/** A script that prints the value, and works out only the branches that it takes. */
function scriptFor(value: Value): Value {
  const part = sole(value);
  if (part?.kind === "failure") return text("echo ", shellWord(part.message), " >&2; exit 1");
  if (part?.kind === "output") return text("(", part.script, part.isLenient ? ") | paste -sd ' ' -" : ")");
  if (part?.kind === "choice" && actsItself(value)) {
    const { left, right, negated } = part.condition;
    const test = text("[ ", shellWord(left), negated ? " != " : " = ", shellWord(right), " ]");
    return text("if ", test, "; then ", scriptFor(part.yes), "; else ", scriptFor(part.no), "; fi");
  }
  if (part?.kind === "environment" && part.fallback && actsItself(value))
    return text(
      `if [ -n "\${${part.name}-}" ]; then printf %s "$${part.name}"; else `,
      scriptFor(part.fallback),
      "; fi",
    );
  if (part || !actsItself(value)) return text("printf %s ", shellWord(value));
  const words = value.map((each) => (actsItself([each]) ? text('"$( ', scriptFor([each]), ')"') : shellWord([each])));
  return text("printf %s ", ...words);
}

export class Bindings {
  readonly top: Frame;
  /** The variables that the draft has needed so far. */
  readonly used = new Set<Variable>();
  readonly #names = new Map<Variable, string>();
  readonly #options: BindingOptions;
  /** The top-level names that the source does not have, by what they are bound to. */
  readonly #helpers = new Map<string, string>();

  /** `exported` are the variables that must keep their names for programs to get them. */
  constructor(file: TaskFile, exported: ReadonlySet<Variable>, options: BindingOptions) {
    this.#options = options;
    this.top = { lines: [], bound: new Map(), names: new NamePool(perchBindings()) };
    for (const variable of exported) this.#names.set(variable, variable.name);
    for (const { name } of exported) this.top.names.reserve(name);
    for (const variable of file.variables.filter((each) => !exported.has(each))) {
      const name = bindingName(variable.name);
      const source = sole(variable.value);
      const isHostsOwn = source?.kind === "environment" && source.name === name && !source.fallback;
      // A binding hides the host's variable of its name, except while it is itself being worked out from that.
      const hides =
        options.hostReads.has(name) &&
        !finder((part) => part.kind === "environment" && part.name === name)(variable.value);
      const leaks = isExportedBinding(name) && !isHostsOwn && (hides || options.isReadByPrograms(name));
      const wanted = leaks || this.top.names.has(name) ? unexportedName(name) : name;
      this.#names.set(variable, this.top.names.take(wanted));
    }
  }

  /** Keeps the top level from taking the name of an argument, which would hide it. */
  reserveForCommands(name: string): void {
    this.top.names.reserve(name);
  }

  commandFrame(): Frame {
    return { lines: [], bound: new Map(), names: new NamePool([], this.top.names), outer: this.top };
  }

  segments(value: Value, frame: Frame): Segment[] {
    return value.flatMap((part) => (typeof part === "string" ? [part] : this.#part(part, frame)));
  }

  word(value: Value, frame: Frame): string {
    return quote(this.segments(value, frame));
  }

  /** A word for an op, which gets a list as a list. */
  operand(value: Value, frame: Frame): string {
    const part = sole(value);
    const isList = isRest(value) || part?.kind === "op";
    return part && isList ? this.nameOf(part, frame) : this.word(value, frame);
  }

  condition({ left, right, negated }: Condition, frame: Frame): string {
    const question = sole(left);
    if (question?.kind === "op" && literal(right) === "true")
      return `${negated ? "not " : ""}${this.#expression(left, frame)}`;
    return `${this.word(left, frame)} ${negated ? "!=" : "=="} ${this.word(right, frame)}`;
  }

  #part(part: Computed, frame: Frame): Segment[] {
    if (part.kind === "environment") this.#options.hostReads.add(part.name);
    if (part.kind === "environment" && !part.fallback && /^[A-Z][A-Z\d_]*$/.test(part.name))
      return [{ binding: part.name }];
    if (isRest([part])) return this.segments(joinedWords(part), frame);
    if (part.kind === "variable" && !this.#names.has(part)) {
      const isInlined = part.isLocal ? frame.isHeader : literal(part.value) !== undefined;
      if (isInlined) return this.segments(part.value, frame);
    }
    return [{ binding: this.nameOf(part, frame) }];
  }

  /** The binding that holds the part, which is declared first if need be. */
  nameOf(part: Computed, frame: Frame): string {
    if (part.kind === "unknown") throw new Untranslatable(part.reason);
    if (part.kind === "fact") return part.name;
    for (let around: Frame | undefined = frame; around; around = around.outer) {
      const name = around.bound.get(part);
      if (name !== undefined) return name;
    }
    if (part.kind === "parameter") throw new Untranslatable(`"${part.name}" is used where it has no value yet`);
    const home = this.#homeOf(part, frame);
    const value = part.kind === "variable" ? part.value : [part];
    const own = part.kind === "variable" ? this.#names.get(part) : undefined;
    const source = sole(value);
    const yields = own !== undefined && source?.kind === "environment" && source.name === own && source.fallback;
    const expression = this.#expression(yields || value, home);
    const twin = own === undefined && home === this.top ? this.#helpers.get(expression) : undefined;
    if (twin !== undefined) {
      home.bound.set(part, twin);
      return twin;
    }
    // A top-level name is seen everywhere, so it may not be one that this command has taken.
    const name = own ?? (frame.outer ? frame : home).names.take(unexportedName(hintFor(part)));
    if (own === undefined && home === this.top) this.#helpers.set(expression, name);
    home.names.reserve(name);
    home.lines.push(`${home.outer ? "local " : ""}${name} ${yields ? "?=" : "="} ${expression}`);
    home.bound.set(part, name);
    if (part.kind === "variable") this.used.add(part);
    return name;
  }

  #homeOf(part: Computed, frame: Frame): Frame {
    if (part.kind === "variable" && !part.isLocal) return this.top;
    if (part.kind === "environment" && !findOwn([part])) return this.top;
    if (frame.isHeader && findParameter([part]))
      throw new NeedsBody("the default of an argument is computed from another");
    if (frame.isHeader) return this.top;
    let home = frame;
    if (part.kind === "variable") while (home.outer?.outer) home = home.outer;
    return home;
  }

  #call(name: string, args: readonly Value[], frame: Frame): string {
    return [this.#options.useOp(name), ...args.map((arg) => this.operand(arg, frame))].join(" ");
  }

  #choice(part: Choice, frame: Frame): string {
    if (actsItself(part.yes) || actsItself(part.no))
      return this.#options.capture({ kind: "output", script: scriptFor([part]) }, frame);
    const { left, right, negated } = part.condition;
    return this.#call("if_equal", [left, right, ...(negated ? [part.no, part.yes] : [part.yes, part.no])], frame);
  }

  #expression(value: Value, frame: Frame): string {
    const part = sole(value);
    switch (part?.kind) {
      case "op":
        return this.#call(part.op, part.args, frame);
      case "output":
        return this.#options.capture(part, frame);
      case "choice":
        return this.#choice(part, frame);
      case "failure":
        return this.#options.capture({ kind: "output", script: scriptFor(value) }, frame);
      case "environment":
        this.#options.hostReads.add(part.name);
        if (part.fallback?.length) return this.#call("env_default", [text(part.name), part.fallback], frame);
        if (part.fallback || !/^[A-Z][A-Z\d_]*$/.test(part.name))
          return this.#call("get_env", [text(part.name)], frame);
        return this.word(value, frame);
      default:
        return this.word(value, frame);
    }
  }
}

/** As text, a list is its items on separate lines, where a runner puts blanks between them. */
const joinedWords = memoisedWeakly((list: Computed): Value => op("join", [list], " "));

function hintFor(part: Computed): string {
  if ("name" in part) return part.name;
  if (part.kind === "output")
    return /^[A-Za-z]\w*/.exec(literal(part.script.slice(0, 1)) ?? "")?.[0].concat("_output") ?? "output";
  if (part.kind !== "op") return part.kind === "choice" ? "chosen" : "failure";
  const subject = part.args.map(sole).find((arg) => arg !== undefined && "name" in arg);
  return `${subject && "name" in subject ? `${subject.name}_` : ""}${part.op.replace(/^(?:shell|regex|path)_/, "")}`.concat(
    subject ? "" : "_result",
  );
}
