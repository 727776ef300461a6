// The text of a task file: literal pieces, and parts that are known only as a task runs.

export type Value = readonly Part[];

/** One assignment. A name that is assigned twice has two of these. */
export interface Variable {
  readonly kind: "variable";
  readonly name: string;
  readonly value: Value;
  /** It is worked out each time that its task starts. */
  readonly isLocal?: boolean;
}

/** A task's argument, or the item of a loop. */
export interface Parameter {
  readonly kind: "parameter";
  readonly name: string;
  /** Without one it is required, unless it takes the `rest` of the words. */
  readonly fallback?: Value | undefined;
  readonly takes: "word" | "flag" | "switch" | "rest" | "item";
  /** The words of a `rest` are given after `--`, and quoted for the shell where just would paste them as they are. */
  readonly followsDashes?: boolean;
  /** What the file's own calls give it. */
  readonly passed: Value[];
}

/** The two values are equal or, if `negated`, differ. */
export interface Condition {
  readonly left: Value;
  readonly right: Value;
  readonly negated?: boolean;
}

export interface Choice {
  readonly kind: "choice";
  readonly condition: Condition;
  readonly yes: Value;
  readonly no: Value;
}

export interface Operation {
  readonly kind: "op";
  readonly op: string;
  readonly args: readonly Value[];
  /** What its result looks like, where its arguments do not show that. */
  readonly like?: Value | undefined;
}

/** What a shell script prints. */
export interface Output {
  readonly kind: "output";
  readonly script: Value;
  /** As in make: a failure is overlooked, and the lines are joined with blanks. */
  readonly isLenient?: boolean;
  readonly like?: Value | undefined;
}

export type Part =
  | string
  | Variable
  | Parameter
  | Choice
  | Operation
  | Output
  /** One of perch's auto-bound names. */
  | { readonly kind: "fact"; readonly name: string }
  /** A host variable. Without a fallback, it must be set. */
  | { readonly kind: "environment"; readonly name: string; readonly fallback?: Value }
  /** The source stops here with this message. */
  | { readonly kind: "failure"; readonly message: Value }
  /** Something that has no translation. Whatever needs it has none either. */
  | { readonly kind: "unknown"; readonly reason: string };

export type Computed = Exclude<Part, string>;

const fact = (name: string): Value => [{ kind: "fact", name }];

export const FACTS = {
  os: fact("os"),
  arch: fact("arch"),
  cwd: fact("cwd"),
  home: fact("home"),
  scriptDir: fact("script_dir"),
  exeExt: fact("exe_ext"),
  cpuCount: fact("cpu_count"),
  pid: fact("pid"),
  cacheDir: fact("cache_dir"),
  configDir: fact("config_dir"),
  dataDir: fact("data_dir"),
  pathListSep: fact("path_list_sep"),
  pathSep: fact("path_sep"),
};

/** Joins values, so that no two strings touch and none is empty. */
export function joined(pieces: readonly (string | Value)[], separator: string | Value = ""): Value {
  const parts: Part[] = [];
  const add = (part: Part): void => {
    const last = parts.at(-1);
    if (typeof part === "string" && typeof last === "string") parts[parts.length - 1] = last + part;
    else if (part !== "") parts.push(part);
  };
  for (const [at, piece] of pieces.entries()) {
    for (const each of at > 0 ? [separator, piece] : [piece]) (typeof each === "string" ? [each] : each).forEach(add);
  }
  return parts;
}

export const text = (...pieces: (string | Value)[]): Value => joined(pieces);
export const unknown = (reason: string): Value => [{ kind: "unknown", reason }];
export const failure = (message: Value): Value => [{ kind: "failure", message }];

export function op(name: string, ...args: (string | Value)[]): Value {
  return [{ kind: "op", op: name, args: args.map((arg) => text(arg)) }];
}

/** An op whose result has the form of `like`. */
export function opLike(like: string | Value, name: string, ...args: (string | Value)[]): Value {
  return [{ kind: "op", op: name, args: args.map((arg) => text(arg)), like: text(like) }];
}

export function environment(name: string, fallback?: Value): Value {
  return [{ kind: "environment", name, ...(fallback && { fallback }) }];
}

/** The value's only part, unless that is text. */
export function sole(value: Value): Computed | undefined {
  const [part] = value;
  return value.length === 1 && typeof part === "object" ? part : undefined;
}

/** Whether the value is a parameter that takes a list of words. */
export function isRest(value: Value): boolean {
  const part = sole(value);
  return part?.kind === "parameter" && part.takes === "rest";
}

/** The value's text, if it has no other parts. */
export function literal(value: Value): string | undefined {
  return value.every((part) => typeof part === "string") ? value.join("") : undefined;
}

/** No sensible variable is longer, and variables that double each other must not fill the memory. */
export const LONGEST_CONSTANT = 100_000;
const constants = new WeakMap<Variable, string | undefined>();

/** The value's text, if the file alone decides it. */
export function constant(value: Value): string | undefined {
  let whole = "";
  for (const part of value) {
    if (typeof part === "object" && part.kind !== "variable") return undefined;
    if (typeof part === "object" && !constants.has(part)) constants.set(part, constant(part.value));
    const piece = typeof part === "string" ? part : constants.get(part);
    if (piece === undefined || whole.length > LONGEST_CONSTANT) return undefined;
    whole += piece;
  }
  return whole;
}

export const equal = (left: string | Value, right: string | Value): Condition => ({
  left: text(left),
  right: text(right),
});
export const not = (condition: Condition): Condition => ({ ...condition, negated: !condition.negated });
export const isFilled = (value: Value): Condition => not(equal(value, ""));
/** For an op that answers yes or no. */
export const holds = (answer: Value): Condition => equal(answer, "true");

/** Whether the condition holds, if its text alone decides that. */
export function decided({ left, right, negated = false }: Condition): boolean | undefined {
  const [one, other] = [literal(left), literal(right)];
  if (one !== undefined && other !== undefined) return (one === other) !== negated;
  const hasText = (value: Value): boolean => value.some((part) => typeof part === "string");
  return (one === "" && hasText(right)) || (other === "" && hasText(left)) ? negated : undefined;
}

export function isSame(one: Value, other: Value): boolean {
  return one.length === other.length && one.every((part, at) => part === other[at]);
}

export function choice(condition: Condition, whenYes: string | Value, whenNo: string | Value): Value {
  const [yes, no] = [text(whenYes), text(whenNo)];
  const answer = isSame(yes, no) || decided(condition);
  if (answer !== undefined) return answer ? yes : no;
  return [{ kind: "choice", condition, yes, no }];
}

/** The value, or `fallback` where it is empty. */
export function orElse(value: Value, fallback: Value): Value {
  const part = sole(value);
  if (part?.kind === "environment" && part.fallback?.length === 0) return environment(part.name, fallback);
  return choice(isFilled(value), value, fallback);
}

/** The values that a part is made from. */
function operandsOf(part: Computed): readonly Value[] {
  switch (part.kind) {
    case "variable":
      return [part.value];
    case "choice":
      return [part.condition.left, part.condition.right, part.yes, part.no];
    case "op":
      return part.args;
    case "output":
      return [part.script];
    case "environment":
      return [part.fallback ?? []];
    case "failure":
      return [part.message];
    default:
      return [];
  }
}

/** Gives a function that finds, in a value or in anything that it is made from, a part that passes the test. It does not look into one that `isClosed`. */
export function finder(
  test: (part: Computed) => boolean,
  isClosed?: (part: Computed) => boolean,
): (value: Value) => Computed | undefined {
  const found = new WeakMap<Computed, Computed | undefined>();
  const find = (value: Value): Computed | undefined => {
    for (const part of value) {
      if (typeof part === "string") continue;
      if (!found.has(part))
        found.set(part, test(part) ? part : isClosed?.(part) ? undefined : find(operandsOf(part).flat()));
      if (found.get(part)) return found.get(part);
    }
    return undefined;
  };
  return find;
}

export const findUnknown = finder(({ kind }) => kind === "unknown");
export const findParameter = finder(({ kind }) => kind === "parameter");

/** The reason why a value has no translation, if it has none. */
export function reasonIn(value: Value): string | undefined {
  const part = findUnknown(value);
  return part?.kind === "unknown" ? part.reason : undefined;
}

/** Without blanks at its start and end, as far as they are literal. */
export function trimmed(value: Value): Value {
  return text(
    value.map((part, at) => {
      if (typeof part !== "string") return part;
      const rest = at === 0 ? part.trimStart() : part;
      return at === value.length - 1 ? rest.trimEnd() : rest;
    }),
  );
}

/** Splits at a separator in the literal text. */
export function splitValue(value: Value, separator: RegExp): Value[] {
  const pieces: Part[][] = [[]];
  for (const part of value) {
    const [first = "", ...others] = typeof part === "string" ? part.split(separator) : [part];
    pieces.at(-1)?.push(first);
    for (const other of others) pieces.push([other]);
  }
  return pieces.map((piece) => text(piece));
}

export function escapeRegex(source: string): string {
  return source.replaceAll(/[\\^$.*+?()[\]{}|]/g, "\\$&");
}
