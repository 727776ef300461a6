import { MAX_EXPR_WORDS } from "../../../solver/limits.ts";
import { ascii, type Filter, giveUp } from "./filter.ts";
import { PosixRegex } from "./posix_regex.ts";

type Operator = (left: string, right: string) => string;

/** Words that some versions of expr take for operators where an operand is due. */
const RESERVED = /^([|&=<>+*/%:()-]|[<>!=]=|--.*|index|length|match|quote|substr)$/s;

/** Whether a word counts as a number. Versions differ on `+1`, on ` 1`, and on how they print `01`. */
function isInteger(text: string): boolean {
  return /^(0|-?[1-9]\d{0,14})$/.test(text) || (/^\s*[+-]?\d+$/.test(text) && giveUp());
}

function isFalse(text: string): boolean {
  return text === "" || (isInteger(text) && text === "0");
}

function arithmetic(compute: (left: number, right: number) => number): Operator {
  const operand = (text: string): number => (/^-?\d{1,15}$/.test(text) ? Number(text) : giveUp());
  return (left, right) => {
    const result = compute(operand(left), operand(right));
    return Number.isSafeInteger(result) ? String(result) : giveUp();
  };
}

/** The order of words that are not numbers depends on the locale. */
function ordering(holds: (left: number, right: number) => boolean): Operator {
  return arithmetic((left, right) => Number(holds(left, right)));
}

function areEqual(left: string, right: string): boolean {
  // BSD's expr may read an empty word as zero.
  if ([left, right].filter(isInteger).length === 1 && (left === "" || right === "")) giveUp();
  return left === right;
}

function matchStart(text: string, pattern: string): string {
  const regex = new PosixRegex(pattern, { extended: false });
  const found = regex.find(ascii(text));
  const match = found?.start === 0 ? found : undefined;
  if (regex.groupCount === 0) return String(match?.end ?? 0);
  // With a group that may take no part, BusyBox answers otherwise.
  return match ? regex.groups(text, match)[1] || giveUp() : "";
}

/** From the loosest binding to the tightest. */
const LEVELS: readonly ReadonlyMap<string, Operator>[] = (
  [
    { "|": (left, right) => (!isFalse(left) ? left : right || giveUp()) },
    { "&": (left, right) => (isFalse(left) || isFalse(right) ? "0" : left) },
    {
      "=": (left, right) => (areEqual(left, right) ? "1" : "0"),
      "!=": (left, right) => (areEqual(left, right) ? "0" : "1"),
      "<": ordering((left, right) => left < right),
      "<=": ordering((left, right) => left <= right),
      ">": ordering((left, right) => left > right),
      ">=": ordering((left, right) => left >= right),
    },
    { "+": arithmetic((left, right) => left + right), "-": arithmetic((left, right) => left - right) },
    {
      "*": arithmetic((left, right) => left * right),
      "/": arithmetic((left, right) => Math.trunc(left / right)),
      "%": arithmetic((left, right) => left % right),
    },
    { ":": matchStart },
  ] satisfies Record<string, Operator>[]
).map((level) => new Map(Object.entries(level)));

export const expr: Filter = ({ args }) => {
  // FreeBSD's expr takes a first word with a dash for an option.
  if (args.length > MAX_EXPR_WORDS || args[0]?.startsWith("-")) giveUp();
  const words = [...args];

  function operand(): string {
    const word = words.shift() ?? giveUp();
    if (word !== "(") return RESERVED.test(word) ? giveUp() : word;
    const value = evaluate(0);
    return words.shift() === ")" ? value : giveUp();
  }

  function evaluate(level: number): string {
    const operators = LEVELS[level];
    if (!operators) return operand();
    let value = evaluate(level + 1);
    for (let operator; (operator = operators.get(words[0] ?? ""));) {
      words.shift();
      value = operator(value, evaluate(level + 1));
    }
    return value;
  }

  const value = evaluate(0);
  return words.length > 0 ? giveUp() : { output: `${value}\n`, status: isFalse(value) ? 1 : 0 };
};
