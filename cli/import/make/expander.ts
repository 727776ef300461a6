// Expands a Makefile's text into values.
import { DEEPEST_NESTING } from "../model/source.ts";
import { opStep, type Step, when } from "../model/task.ts";
import {
  choice,
  type Condition,
  constant,
  decided,
  environment,
  FACTS,
  failure,
  findUnknown,
  isFilled,
  joined,
} from "../model/value.ts";
import { op, opLike, orElse, text, trimmed, unknown, type Value, type Variable } from "../model/value.ts";
import { shapeOf } from "../model/shape.ts";
import { applyFunction, arityOf, shellOutput, verbatim, withLikeness, wordsIn } from "./functions.ts";
import { MARK, Outliner } from "./outline.ts";
import { type Assignment, findOutside, joinContinued } from "./parse.ts";
import { type Definition, isSimple, Variables, withDefault } from "./variables.ts";

export interface Scope {
  readonly variables: Variables;
  /** Gets the steps that stand for `$(info)` and its kin. */
  readonly effects: Step[];
  /** Reads the text of an `$(eval)`, and says whether it could. */
  evaluate(source: Value, scope: Scope): boolean;
}

interface Expansion {
  readonly value: Value;
  /** Every variable that went into it, as it was then defined. */
  readonly consulted: ReadonlyMap<string, Definition | undefined>;
}

/** What make itself defines. The host's variable wins, and `?=` in the file does not. */
const DEFAULTS: ReadonlyMap<string, string> = new Map(
  Object.entries({ CC: "cc", CXX: "g++", CPP: "cc -E", AS: "as", LD: "ld", AR: "ar", ARFLAGS: "rv", RM: "rm -f" }),
);
const FIXED: ReadonlyMap<string, Value> = new Map(
  Object.entries({
    MAKE: text("make"),
    SHELL: text("/bin/sh"),
    MAKEFLAGS: [],
    MFLAGS: [],
    MAKELEVEL: text("0"),
    CURDIR: FACTS.scriptDir,
    PWD: FACTS.scriptDir,
    HOME: FACTS.home,
    PATH: environment("PATH"),
    MAKECMDGOALS: unknown("perch has nothing for MAKECMDGOALS"),
  }),
);

const CONTROL_ARITY: ReadonlyMap<string, number> = new Map(
  Object.entries({
    if: 3,
    or: Infinity,
    and: Infinity,
    foreach: 3,
    call: Infinity,
    eval: 1,
    error: 1,
    info: 1,
    warning: 1,
    value: 1,
    origin: 1,
    flavor: 1,
    file: 2,
    join: 2,
    let: 3,
    guile: 1,
  }),
);

/** Stands for the words that follow a target on the command line. No Makefile can spell this name. */
export const FURTHER_WORDS = "further words";
/** The usual ways to take those words, which make itself takes for more targets. */
const TAKES_FURTHER_WORDS =
  /^(?:filter-out\s+\$(?:@|\(@\))|wordlist\s+2\s*,\s*(?:\d{2,}|\$\(words\s+\$\(MAKECMDGOALS\)\)))\s*,\s*\$\(MAKECMDGOALS\)$/;

/** Characters of text that a file may expand to in all, counting each expansion of a variable anew. */
const MOST_WORK = 20_000_000;

/** The offset of the bracket that closes the one before `start`. */
function closingOf(source: string, start: number): number {
  const [opening, closing] = source[start - 1] === "(" ? "()" : "{}";
  for (let at = start, depth = 1; at < source.length; at++) {
    depth += source[at] === opening ? 1 : source[at] === closing ? -1 : 0;
    if (depth === 0) return at;
  }
  return -1;
}

export function splitArguments(source: string, most: number): string[] {
  const args: string[] = [];
  let start = 0;
  for (let at = 0, depth = 0; at < source.length && args.length < most - 1; at++) {
    if (source[at] === "(" || (source[at] === "{" && source[at - 1] === "$")) depth++;
    else if (depth > 0 && /[)}]/.test(source[at] ?? "")) depth--;
    else if (depth === 0 && source[at] === ",") {
      args.push(source.slice(start, at));
      start = at + 1;
    }
  }
  return [...args, source.slice(start)];
}

export class Expander {
  readonly outliner = new Outliner();
  readonly notes = new Set<string>();
  /** For the names that the file does not set. */
  readonly inputs = new Map<string, Variable>();
  /** Says why an unset variable cannot be taken for the host's, if it cannot. */
  doubt: (name: string) => string | undefined = () => undefined;
  readonly #expansions = new Map<Definition, Expansion>();
  readonly #watchers: Map<string, Definition | undefined>[] = [];
  #depth = 0;
  #work = 0;

  /** Gives what `work` gives, and the variables that it has consulted. */
  watch<Result>(work: () => Result): [Result, Map<string, Definition | undefined>] {
    const consulted = new Map<string, Definition | undefined>();
    this.#watchers.push(consulted);
    const result = work();
    this.#watchers.pop();
    return [result, consulted];
  }

  spend(work: number): void {
    if ((this.#work += work) > MOST_WORK) throw new RangeError("too much to expand");
  }

  expand(source: string, scope: Scope): Value {
    if (this.#depth >= DEEPEST_NESTING) return unknown("a variable depends on itself, or lies too deep among others");
    this.#depth++;
    const pieces: (string | Value)[] = [];
    let at = 0;
    for (let dollar = source.indexOf("$"); dollar >= 0; dollar = source.indexOf("$", at)) {
      const next = source[dollar + 1] ?? "";
      const end = next === "(" || next === "{" ? closingOf(source, dollar + 2) : dollar + 1;
      pieces.push(source.slice(at, dollar));
      at = end < 0 ? source.length : end + 1;
      if (end < 0) pieces.push(unknown(`a \`$${next}\` is never closed`));
      else if (end > dollar + 1) pieces.push(this.#reference(source.slice(dollar + 2, end), scope));
      else pieces.push(next === "$" || next === "" ? "$" : this.lookUp(next, scope));
    }
    this.#depth--;
    const value = joined([...pieces, source.slice(at)]);
    this.spend(
      value.reduce((size: number, part) => size + (typeof part === "string" ? part.length : 20), source.length + 100),
    );
    return value;
  }

  #reference(inside: string, scope: Scope): Value {
    if (TAKES_FURTHER_WORDS.test(inside)) return this.lookUp(FURTHER_WORDS, scope);
    const [opening = "", name = ""] = /^([a-z-]+)\s+/.exec(inside) ?? [];
    const arity = CONTROL_ARITY.get(name) ?? arityOf(name);
    if (arity !== undefined)
      return this.#function(name, splitArguments(joinContinued(inside.slice(opening.length)), arity), scope);
    const colon = findOutside(inside, ":");
    const equals = colon < 0 ? -1 : findOutside(inside, "=", colon);
    const variable = constant(this.expand(equals < 0 ? inside : inside.slice(0, colon), scope));
    if (variable === undefined) return unknown("the name of a variable is known only as it runs");
    if (equals < 0) return this.lookUp(variable, scope);
    const [old, replacement] = [inside.slice(colon + 1, equals), inside.slice(equals + 1)];
    const patterns = [old, replacement].map((side) => this.expand(old.includes("%") ? side : `%${side}`, scope));
    return applyFunction("patsubst", [...patterns, this.lookUp(variable, scope)], this.outliner);
  }

  #branch(condition: Condition, yes: string, no: string, scope: Scope): Value {
    const answer = decided(condition);
    if (answer !== undefined) return this.expand(answer ? yes : no, scope);
    const [whenYes, whenNo]: Step[][] = [[], []];
    const within = (source: string, effects: Step[] = []): Value =>
      this.expand(source, { ...scope, effects, evaluate: () => false });
    const value = choice(condition, within(yes, whenYes), within(no, whenNo));
    scope.effects.push(...when(condition, whenYes ?? [], whenNo ?? []));
    return value;
  }

  /** A scope in which these names have these values. */
  bind(scope: Scope, values: Iterable<readonly [string, Value]>): Scope {
    const variables = new Variables(scope.variables, true);
    for (const [name, value] of values) variables.own.set(name, { kind: "simple", value });
    return { ...scope, variables };
  }

  #forEach([name = "", list = "", body = ""]: readonly string[], scope: Scope): Value {
    const words = this.expand(list, scope);
    const turn = (item: Value): Value => this.expand(body, this.bind(scope, [[name.trim(), item]]));
    const eachOf = (known: string): Value =>
      joined(
        wordsIn(known).map((word) => turn(text(word))),
        " ",
      );
    const known = constant(words);
    if (known !== undefined) return eachOf(known);
    // With a list that only the run knows, a body that merely copies its item is a replacement.
    const item = unknown("perch has nothing for this $(foreach) over a list that is known only as it runs");
    const once = this.expand(body, this.bind({ ...scope, effects: [], evaluate: () => false }, [[name.trim(), item]]));
    const copies = once.every(
      (part) => part === item[0] || (typeof part === "string" ? !part.includes("\n") : !findUnknown([part])),
    );
    if (!copies) {
      const usual = this.outliner.outline(words);
      if (MARK.test(usual) || /[*?]/.test(usual) || wordsIn(usual).length === 0) return item;
      this.notes.add(`the $(foreach) over ${list.trim()} goes over its default words, whatever it is set to`);
      return eachOf(usual);
    }
    const result = op(
      "regex_replace",
      "\\S+",
      words,
      text(verbatim(once).map((part) => (part === item[0] ? "${0}" : part))),
    );
    const turns = this.outliner
      .words(words)
      .map(({ value }) => once.flatMap((part) => (part === item[0] ? value : [part])));
    return withLikeness(result, text(joined(turns, " "), " "));
  }

  #call([callee = "", ...args]: readonly string[], scope: Scope): Value {
    const name = constant(this.expand(callee, scope))?.trim();
    if (name === undefined) return unknown("the name after $(call) is known only as it runs");
    const values = Array.from(
      { length: Math.max(9, args.length) },
      (_, at) => [String(at + 1), this.expand(args[at] ?? "", scope)] as const,
    );
    const inner = this.bind(scope, [["0", text(name)], ...values]);
    return scope.variables.get(name) ? this.lookUp(name, inner) : unknown(`the function ${name} is not defined`);
  }

  #function(name: string, args: readonly string[], scope: Scope): Value {
    const [first = "", second = "", third = ""] = args;
    const stripped = (source: string): Value => trimmed(this.expand(source, scope));
    switch (name) {
      case "if":
        return this.#branch(isFilled(stripped(first)), second, third, scope);
      case "or":
        return args.map(stripped).reduceRight((rest, each) => orElse(each, rest));
      case "and":
        return args.map(stripped).reduceRight((rest, each) => choice(isFilled(each), rest, ""));
      case "foreach":
        return this.#forEach(args, scope);
      case "call":
        return this.#call(args, scope);
      case "eval":
        return scope.evaluate(this.expand(first, scope), scope) ? [] : unknown("perch has nothing for this $(eval)");
      case "error":
        return failure(this.expand(first, scope));
      case "info":
      case "warning":
        scope.effects.push(opStep(name === "info" ? "print" : "eprintln", this.expand(first, scope)));
        return [];
      case "value":
      case "origin": {
        const variable = constant(stripped(first)) ?? "";
        const definition = scope.variables.get(variable);
        if (name === "value")
          return definition?.kind === "recursive" ? text(definition.text) : this.lookUp(variable, scope);
        if (definition) return text("file");
        return DEFAULTS.has(variable) || variable.startsWith(".")
          ? text("default")
          : choice(isFilled(this.lookUp(variable, scope)), "environment", "undefined");
      }
      default:
        return applyFunction(
          name,
          args.map((arg) => this.expand(arg, scope)),
          this.outliner,
        );
    }
  }

  #unset(name: string): Value {
    if (name === FURTHER_WORDS) return this.#unset("MAKECMDGOALS");
    const doubt = this.doubt(name);
    const fixed = FIXED.get(name) ?? (doubt === undefined ? undefined : unknown(doubt));
    if (fixed || !/^[A-Za-z_]\w+$|^[A-Z]$/.test(name)) return fixed ?? [];
    const input = this.inputs.get(name) ?? {
      kind: "variable",
      name,
      value: environment(name, text(DEFAULTS.get(name) ?? "")),
    };
    this.inputs.set(name, input);
    return [input];
  }

  /** Branches share the definitions before them, and each is expanded once. */
  #valueOf(name: string, outermost: Definition, scope: Scope): Value {
    const values = new Map<Definition | undefined, Value>();
    let mayStartBlank = false;
    const valueOf = (definition: Definition | undefined): Value => {
      const value = values.get(definition) ?? workOut(definition);
      values.set(definition, value);
      this.spend(100 + value.length);
      return value;
    };
    const workOut = (definition: Definition | undefined): Value => {
      switch (definition?.kind) {
        case undefined:
          return FIXED.get(name) ?? environment(name, text(DEFAULTS.get(name) ?? ""));
        case "recursive":
          return this.expand(definition.text, scope);
        case "simple":
          return definition.value;
        case "default":
          return /^[A-Za-z_]\w*$/.test(name) ? environment(name, valueOf(definition.inner)) : valueOf(definition.inner);
        case "conditional":
          return choice(definition.condition, valueOf(definition.yes), valueOf(definition.no));
        case "appended": {
          // A list may be made by thousands of `+=`, so they are followed in a loop.
          const additions: Definition[] = [];
          let first: Definition | undefined = definition;
          for (; first?.kind === "appended" && !values.has(first); first = first.base) additions.push(first.addition);
          // Hosts set flags for a Makefile to add to. Any other variable starts empty.
          const base = first || /FLAGS$|^LDLIBS$|PATH$/.test(name) ? valueOf(first) : [];
          const pieces = [base, ...additions.toReversed().map(valueOf)];
          const filled = pieces.slice(pieces.findIndex((piece) => piece.length > 0));
          mayStartBlank ||= filled.length > 1 && shapeOf(filled[0] ?? []).has("empty");
          return joined(filled, " ");
        }
      }
    };
    const whole = valueOf(outermost);
    return mayStartBlank ? opLike(whole, "trim", whole) : whole;
  }

  #note(consulted: Iterable<readonly [string, Definition | undefined]>): void {
    for (const [name, definition] of consulted) {
      this.spend(this.#watchers.length + 1);
      for (const watcher of this.#watchers) watcher.set(name, definition);
    }
  }

  /** One of the file's variables stays a variable, unless its value depends on a target or a call. */
  lookUp(name: string, scope: Scope): Value {
    const { variables, effects } = scope;
    const definition = variables.get(name);
    this.#note([[name, definition]]);
    if (!definition) return this.#unset(name);
    const earlier = this.#expansions.get(definition);
    if (earlier && [...earlier.consulted].every(([other, then]) => variables.get(other) === then)) {
      this.#note(earlier.consulted);
      return earlier.value;
    }
    const before = effects.length;
    const [value, consulted] = this.watch(() => this.#valueOf(name, definition, scope));
    const isLocal = [name, ...consulted.keys()].some((other) => variables.holder(other)?.isLocal);
    const isCode = value.some((part) => typeof part === "string" && part.includes("\n")) || effects.length > before;
    if (isLocal || isCode || name.startsWith("MAKEFILE_")) return value;
    const variable: Value = [{ kind: "variable", name, value }];
    this.#expansions.set(definition, { value: variable, consulted });
    return variable;
  }

  /** Carries out an assignment, and gives the variable's name. */
  assign(
    { name: written, operator, text: source }: Assignment,
    scope: Scope,
    target = scope.variables,
  ): string | undefined {
    const name = constant(this.expand(written, scope))?.trim();
    if (name === undefined) return undefined;
    const base = scope.variables.get(name);
    const now = (): Definition => ({ kind: "simple", value: this.expand(source, scope) });
    const later: Definition = { kind: "recursive", text: source };
    if (operator === "?=" && !base && (DEFAULTS.has(name) || FIXED.has(name))) return name;
    if (operator === "?=") target.own.set(name, withDefault(base, later));
    else if (operator === "+=")
      target.own.set(name, { kind: "appended", base, addition: isSimple(base) ? now() : later });
    else if (operator === "!=")
      target.own.set(name, { kind: "simple", value: shellOutput(this.expand(source, scope), this.outliner) });
    else target.own.set(name, operator === "=" ? later : now());
    return name;
  }
}
