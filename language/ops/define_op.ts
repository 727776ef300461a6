import type { Effect } from "../effect.ts";
import type { ErrorKind } from "../error.ts";
import type { Host } from "../host.ts";
import { type Abstract, Pattern, type Text, UnknownList } from "../text.ts";
import { toText, type Value } from "../value.ts";
import type { ModelContext } from "./model_context.ts";
import { type Op, type OpFamily, type Parameter, repeats, type ResultType } from "./op.ts";
import { PARAMETER_TYPES, type ParameterType } from "./parameter_types.ts";

type TypeName = keyof typeof PARAMETER_TYPES;

/** Parameters in order, each a type and maybe a count: `?` is optional, `+` one or more, and `*` any number. */
export type Signature = Readonly<Record<string, `${TypeName}${"" | "?" | "+" | "*"}`>>;

type TypeOf<Spec> = Spec extends TypeName
  ? Spec
  : Spec extends `${infer Name extends TypeName}${"?" | "+" | "*"}`
    ? Name
    : never;
type Counted<Spec, Item> = Spec extends `${string}?`
  ? Item | undefined
  : Spec extends TypeName
    ? Item
    : readonly Item[];

/** An op's arguments by name, each converted to its parameter's type. */
export type Arguments<S extends Signature> = {
  readonly [Name in keyof S]: Counted<S[Name], ReturnType<(typeof PARAMETER_TYPES)[TypeOf<S[Name]>]["convert"]>>;
};

/** The arguments as text that may be partly unknown. */
type TextArguments<S extends Signature> = { readonly [Name in keyof S]: Counted<S[Name], Text> };

/** As `TextArguments`, but a `value` parameter keeps its type. */
type ModelArguments<S extends Signature> = {
  readonly [Name in keyof S]: Counted<S[Name], TypeOf<S[Name]> extends "value" ? Abstract : Text>;
};

/** An op's name, or its name and then its aliases. */
type Names = string | readonly [string, ...string[]];

/** An op as it is declared. See `Op` for what the fields mean. */
export interface OpDefinition<S extends Signature> {
  readonly summary: string;
  readonly example: string;
  /** By default `pure` with `evaluate`, `effect` with `effects`, and else `control`. */
  readonly kind?: Op["kind"];
  readonly params: S;
  readonly result?: ResultType;
  readonly raises?: readonly ErrorKind[];
  readonly decodes?: boolean;
  readonly encodes?: boolean;
  /** By default, whether the result is a bool. */
  readonly checks?: boolean;
  readonly neverReturns?: boolean;
  readonly takesEach?: boolean;
  readonly takesPatterns?: boolean;
  readonly keepsPlace?: boolean;
  readonly needsBoundSubject?: boolean;
  readonly evaluate?: (args: Arguments<S>, host: Host) => Value | Pattern;
  readonly resultSize?: (args: Arguments<S>) => number;
  readonly effects?: (args: TextArguments<S>, host: Host) => readonly Effect[];
  readonly model?: (args: ModelArguments<S>, context: ModelContext) => Abstract | void;
}

/** An `Op` that still knows its parameters' types. */
export interface TypedOp<S extends Signature> extends Op {
  /** Names and converts the right number of values. Throws a `bad_value` error for one that the op cannot use. */
  readonly convert: (values: readonly Value[]) => Arguments<S>;
}

/** The converted arguments of a declared op: `ArgumentsOf<typeof ops.mv>`. */
export type ArgumentsOf<O extends { readonly convert: (values: readonly Value[]) => unknown }> = ReturnType<
  O["convert"]
>;

interface Slot extends Parameter {
  readonly convert: ParameterType<unknown>["convert"];
}

const COUNTS: Readonly<Record<string, Parameter["count"]>> = { "?": "optional", "+": "many", "*": "any" };
const NO_ALIASES: readonly string[] = [];
const NO_EFFECTS = (): readonly Effect[] => [];

function slotOf([name, spec]: [string, string]): Slot {
  const count = COUNTS[spec.slice(-1)] ?? "one";
  const { shown, convert, rule }: ParameterType<unknown> =
    PARAMETER_TYPES[(count === "one" ? spec : spec.slice(0, -1)) as TypeName];
  return { name, count, type: shown, convert, ...(rule && { rule }) };
}

function readEach<Given>(items: readonly Given[], slot: Slot, read: (item: Given, slot: Slot) => unknown): unknown[] {
  return items.map((item) => read(item, slot));
}

function byName<Given>(
  slots: readonly Slot[],
  given: readonly Given[],
  read: (item: Given, slot: Slot) => unknown,
): unknown {
  const named: Record<string, unknown> = {};
  for (let index = 0; index < slots.length; index += 1) {
    const slot = slots[index] as Slot;
    const item = given[index];
    if (repeats(slot)) named[slot.name] = readEach(given.slice(index), slot, read);
    else named[slot.name] = item === undefined ? undefined : read(item, slot);
  }
  return named;
}

/** The text form of a value that is only partly known. */
export function textForm(value: Abstract, context: ModelContext): Text {
  if (value instanceof UnknownList) return context.derive([value]);
  return value instanceof Pattern ? value : toText(value);
}

type Details<S extends Signature> = Omit<TypedOp<S>, "name" | "aliases" | "family">;

function detailsOf<S extends Signature>(name: string, definition: OpDefinition<S>): Details<S> {
  const { evaluate, resultSize, effects, model } = definition;
  const slots = Object.entries(definition.params).map(slotOf);
  const convertOne = (value: Value, slot: Slot) => slot.convert(value, name);
  const convert = (values: readonly Value[]) => byName(slots, values, convertOne) as Arguments<S>;
  const forModel = (values: readonly Abstract[], context: ModelContext) =>
    byName(slots, values, (value, slot) =>
      slot.type === "value" ? value : textForm(value, context),
    ) as ModelArguments<S>;
  return {
    summary: definition.summary,
    example: definition.example,
    kind: definition.kind ?? (evaluate ? "pure" : effects ? "effect" : "control"),
    params: slots,
    least: slots.filter(({ count }) => count === "one" || count === "many").length,
    most: slots.some(repeats) ? Infinity : slots.length,
    result: definition.result ?? "none",
    raises: definition.raises ?? [],
    decodes: definition.decodes ?? false,
    encodes: definition.encodes ?? false,
    checks: definition.checks ?? definition.result === "bool",
    neverReturns: definition.neverReturns ?? false,
    takesEach: definition.takesEach ?? false,
    takesPatterns: definition.takesPatterns ?? false,
    keepsPlace: definition.keepsPlace ?? false,
    needsBoundSubject: definition.needsBoundSubject ?? false,
    convert,
    effects: effects
      ? (texts, host) => effects(byName(slots, texts, (text) => text) as TextArguments<S>, host)
      : NO_EFFECTS,
    evaluate: evaluate && ((values, host) => evaluate(convert(values), host)),
    resultSize: resultSize && ((values) => resultSize(convert(values))),
    model: model && ((values, context) => model(forModel(values, context), context) ?? ""),
  };
}

/** A file uses a few ops, and building all of them would take a good part of a short run. So each is built at first use. */
class DeclaredOp<S extends Signature> implements TypedOp<S> {
  readonly name: string;
  readonly aliases: readonly string[];
  readonly family: OpFamily;
  private readonly define: () => OpDefinition<S>;

  constructor(family: OpFamily, names: Names, define: () => OpDefinition<S>) {
    this.name = typeof names === "string" ? names : names[0];
    this.aliases = typeof names === "string" ? NO_ALIASES : names.slice(1);
    this.family = family;
    this.define = define;
  }

  /** The details become the op's own properties, which hide the getters below from then on. */
  private get details(): Details<S> {
    const details = detailsOf(this.name, this.define());
    Object.defineProperties(this, Object.getOwnPropertyDescriptors(details));
    return details;
  }
  get summary() {
    return this.details.summary;
  }
  get example() {
    return this.details.example;
  }
  get kind() {
    return this.details.kind;
  }
  get params() {
    return this.details.params;
  }
  get least() {
    return this.details.least;
  }
  get most() {
    return this.details.most;
  }
  get result() {
    return this.details.result;
  }
  get raises() {
    return this.details.raises;
  }
  get decodes() {
    return this.details.decodes;
  }
  get encodes() {
    return this.details.encodes;
  }
  get checks() {
    return this.details.checks;
  }
  get neverReturns() {
    return this.details.neverReturns;
  }
  get takesEach() {
    return this.details.takesEach;
  }
  get takesPatterns() {
    return this.details.takesPatterns;
  }
  get keepsPlace() {
    return this.details.keepsPlace;
  }
  get needsBoundSubject() {
    return this.details.needsBoundSubject;
  }
  get convert() {
    return this.details.convert;
  }
  get effects() {
    return this.details.effects;
  }
  get evaluate() {
    return this.details.evaluate;
  }
  get resultSize() {
    return this.details.resultSize;
  }
  get model() {
    return this.details.model;
  }
}

/** The `defineOp` of one family of ops. */
export function opFamily(
  family: OpFamily,
): <const S extends Signature>(names: Names, define: () => OpDefinition<S>) => TypedOp<S> {
  return (names, define) => new DeclaredOp(family, names, define);
}
