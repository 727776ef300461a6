// The functions of a Taskfile's templates. What is piped into one is its last argument.
import { replaced, reshaped, rewritten, shellWord } from "../model/host_values.ts";
import { choice, type Condition, environment, equal, escapeRegex, FACTS, failure, holds } from "../model/value.ts";
import {
  isFilled,
  isSame,
  joined,
  literal,
  not,
  op,
  opLike,
  orElse,
  sole,
  text,
  unknown,
  type Value,
} from "../model/value.ts";

const answer = (condition: Condition): Value => choice(condition, "true", "false");

/** What `if` makes of a value. The answer of `eq` or its kin is a bool, and any other text holds unless it is empty. */
export function truthOf(value: Value): Condition {
  const part = sole(value);
  if (part?.kind === "choice" && literal(part.yes) === "true" && literal(part.no) === "false") return part.condition;
  const isBool = literal(part?.kind === "variable" ? part.value : value) === "false";
  return isBool ? holds(value) : isFilled(value);
}

const allOf = (conditions: readonly Condition[]): Condition =>
  conditions.reduceRight((rest, each) => holds(choice(each, answer(rest), "false")));
const anyOf = (conditions: readonly Condition[]): Condition => not(allOf(conditions.map(not)));
const isAnswer = (value: Value): boolean => !isSame(truthOf(value).left, value);

/** Only a function that takes a layout makes text of it. */
const NOW = unknown("the time is used without a layout");

function formatted([template = [], ...args]: readonly Value[]): Value | undefined {
  const pieces = literal(template)?.split(/%[svd]/);
  if (pieces?.length !== args.length + 1 || pieces.some((piece) => piece.includes("%"))) return undefined;
  return joined(pieces.flatMap((piece, at) => [piece, args[at] ?? []]));
}

function dated(layout: Value, isUtc: boolean): Value | undefined {
  if (!isUtc) return opLike(literal(layout)?.includes(" ") ? " " : "0", "now", layout);
  const codes: Readonly<Record<string, string>> = {
    2006: "%Y",
    "01": "%m",
    "02": "%d",
    15: "%H",
    "04": "%M",
    "05": "%S",
    "Z07:00": "Z",
  };
  const format = literal(layout)?.replaceAll(/Z07:00|2006|15|0[1245]/g, (code) => codes[code] ?? code);
  if (format === undefined || !/^(?:%\w|[TZ:./_ -])*$/.test(format)) return undefined;
  return [{ kind: "output", script: text("date -u ", shellWord(text(`+${format}`))) }];
}

type TemplateFunction = (first: Value, second: Value, third: Value, args: readonly Value[]) => Value | undefined;

const trimming =
  (pattern: (escaped: string) => string): TemplateFunction =>
  (end, subject) =>
    literal(end) === undefined ? undefined : rewritten(subject, pattern(escapeRegex(literal(end) ?? "")));
const firstFilled = (args: readonly Value[]): Value => args.reduceRight((rest, each) => orElse(each, rest), []);

const FUNCTIONS: ReadonlyMap<string, TemplateFunction> = new Map(
  Object.entries({
    OS: () => FACTS.os,
    ARCH: () => FACTS.arch,
    numCPU: () => FACTS.cpuCount,
    exeExt: () => FACTS.exeExt,
    now: () => NOW,
    date: (layout, time) => (time === NOW ? dated(layout, false) : undefined),
    dateInZone: (layout, time, zone) => (time === NOW && literal(zone) === "UTC" ? dated(layout, true) : undefined),
    unixEpoch: (time) => (time === NOW ? op("now", "unix") : undefined),
    env: (name) => (/^\w+$/.test(literal(name) ?? "") ? environment(literal(name) ?? "", []) : undefined),
    default: (fallback, value) => orElse(value, fallback),
    coalesce: (_, __, ___, args) => firstFilled(args),
    empty: (value) => answer(not(truthOf(value))),
    not: (value) => answer(not(truthOf(value))),
    eq: (value, _, __, [, ...others]) =>
      others.length > 0 ? answer(anyOf(others.map((other) => equal(value, other)))) : undefined,
    ne: (left, right) => answer(not(equal(left, right))),
    and: (_, __, ___, args) => (args.length > 0 ? answer(allOf(args.map(truthOf))) : undefined),
    or: (_, __, ___, args) => (args.some(isAnswer) ? answer(anyOf(args.map(truthOf))) : firstFilled(args)),
    ternary: (yes, no, test) => choice(truthOf(test), yes, no),
    contains: (part, whole) => answer(holds(op("contains", whole, part))),
    hasPrefix: (part, whole) => answer(holds(op("has_prefix", whole, part))),
    hasSuffix: (part, whole) => answer(holds(op("has_suffix", whole, part))),
    regexMatch: (pattern, whole) => answer(holds(op("regex_match", pattern, whole))),
    regexReplaceAll: (pattern, whole, replacement) => op("regex_replace", pattern, whole, replacement),
    replace: (old, replacement, whole) => replaced(whole, old, replacement),
    lower: (value) => reshaped("lower", value),
    upper: (value) => reshaped("upper", value),
    trim: (value) => reshaped("trim", value),
    trimPrefix: trimming((start) => `^${start}`),
    trimSuffix: trimming((end) => `${end}$`),
    catLines: (value) => rewritten(value, "\\r?\\n", " "),
    toString: (value: Value) => value,
    toSlash: (path) => reshaped("to_slash", path),
    fromSlash: (path) => reshaped("from_slash", path),
    base: (path) => reshaped("path_base", path),
    osBase: (path) => reshaped("path_base", path),
    dir: (path) => reshaped("path_dir", path),
    osDir: (path) => reshaped("path_dir", path),
    clean: (path) => reshaped("path_clean", path),
    joinPath: (_, __, ___, args) => opLike(joined(args, "/"), "path_join", ...args),
    relPath: (base, target) => opLike(target, "path_rel", base, target),
    q: shellWord,
    shellQuote: shellWord,
    quote: (value) => text('"', value, '"'),
    squote: (value) => text("'", value, "'"),
    printf: (_, __, ___, args) => formatted(args),
    print: (_, __, ___, args) => joined(args),
    fail: failure,
  } satisfies Record<string, TemplateFunction>),
);

export function applyFunction(name: string, args: readonly Value[]): Value {
  const [first = [], second = [], third = []] = args;
  return (
    FUNCTIONS.get(name)?.(first, second, third, args) ??
    unknown(`perch has nothing for this use of \`${name}\` in a template`)
  );
}
