// What a parameter accepts. One rule serves a run, which converts the value, and an analysis, which predicts that.
import { PerchError } from "../error.ts";
import { LIMITS } from "../limits.ts";
import { memoised } from "../memoised.ts";
import { withoutCredentials } from "../policy/http_rules.ts";
import { holesOf, isWithin, loneHole, mayBeEmpty, type Pattern, piecesOf, prefixOf } from "../text.ts";
import { scriptText, toNumber, toText, type Value } from "../value.ts";
import { badValue } from "./bad_value.ts";
import { encodeText } from "./bytes.ts";
import { extractVersion, versionIn } from "./compare.ts";
import { parseDuration } from "./duration.ts";
import type { Parameter } from "./op.ts";
import { compileRegex } from "./regex.ts";

/** The most bytes that one UTF-16 unit takes in UTF-8. */
const MOST_BYTES_A_CHARACTER = 3;

export interface ParameterType<Converted> {
  /** The type's name in help and docs. */
  readonly shown: string;
  readonly convert: (value: Value, op: string) => Converted;
  readonly rule?: NonNullable<Parameter["rule"]>;
}

function ruled<Converted>(
  shown: string,
  code: "type" | "bad-literal",
  convert: (value: Value, op: string) => Converted,
  admits: (text: Pattern) => boolean = () => false,
): ParameterType<Converted> {
  return { shown, convert, rule: { code, check: convert, admits } };
}

/** A conversion that fails with `problem` where `read` gives nothing. */
function reading<Converted>(problem: string, read: (value: Value) => Converted | undefined) {
  return (value: Value, op: string): Converted => {
    const converted = read(value);
    if (converted === undefined) throw badValue(op, value, problem);
    return converted;
  };
}

function textWhere(problem: string, isValid: (text: string) => boolean) {
  return reading(problem, (value) => (isValid(toText(value)) ? toText(value) : undefined));
}

function wholeNumber(problem: string, least = -Infinity, most = Infinity) {
  return reading(problem, (value) => {
    const number = toNumber(value);
    return number !== undefined && Number.isInteger(number) && number >= least && number <= most ? number : undefined;
  });
}

const isNumeric = (text: Pattern): boolean => loneHole(text)?.alphabet === "number";

/** Numbers that the host gives, such as `cpu_count`, are whole and not negative. Any other may be neither. */
const isHostCount = (text: Pattern): boolean =>
  isNumeric(text) &&
  holesOf(text).every((hole) => hole.constant === true && hole.origins.every(({ source }) => source === "host"));

const isOneName = (text: Pattern): boolean =>
  piecesOf(text).every((piece) => (typeof piece === "string" ? !/[\\/=\0]/.test(piece) : isWithin(piece, "name")));

const isHttpUrl = memoised((text) => /^\s*https?:/i.test(text) && URL.canParse(text));

function toUrl(value: Value, op: string): string {
  const url = toText(value);
  if (!isHttpUrl(url)) throw badValue(op, withoutCredentials(url), "is not an http or https URL");
  return url;
}

/** A shell gets its script as arguments, and systems limit their size. */
function toScript(value: Value, op: string): string {
  const script = scriptText(value);
  const mayBeTooLong = script.length * MOST_BYTES_A_CHARACTER > LIMITS.scriptBytes;
  if (!mayBeTooLong || encodeText(script).length <= LIMITS.scriptBytes) return script;
  throw new PerchError("bad_value", `${op}: the script is over the limit of ${LIMITS.scriptBytes / 2 ** 20} MiB`, {
    help: "put it in a file, and run that with `bash FILE`",
  });
}

const STREAMS = ["stdout", "stderr"] as const;
const VERSION_OPERATORS = ["==", "!=", "<", "<=", ">", ">=", "~"] as const;

export const PARAMETER_TYPES = {
  value: { shown: "value", convert: (value: Value): Value => value },
  text: { shown: "text", convert: toText },
  script: ruled("script", "bad-literal", toScript, () => true),
  path: { shown: "path", convert: toText },
  /** A path that is written or removed, where an empty one would mean the working directory. */
  target: ruled(
    "path",
    "type",
    textWhere("is an empty path", (text) => text !== ""),
    (text) => !mayBeEmpty(text),
  ),
  number: ruled("number", "type", reading("is not a number", toNumber), isNumeric),
  divisor: ruled(
    "number",
    "type",
    reading("is not a number to divide by", (value) => toNumber(value) || undefined),
    (text) => isNumeric(text) && loneHole(text)?.not?.includes("0") === true,
  ),
  int: ruled("int", "type", wholeNumber("is not a whole number"), isHostCount),
  count: ruled("int", "type", wholeNumber("is not a whole number of 0 or more", 0), isHostCount),
  status: ruled("int", "type", wholeNumber("is not an exit status from 0 to 255", 0, 255)),
  port: ruled("port", "type", wholeNumber("is not a port from 0 to 65535", 0, 65_535)),
  duration: ruled(
    "duration",
    "bad-literal",
    reading("is not a duration such as 5, 250ms or 1m30s", (value) => parseDuration(toText(value))),
    isHostCount,
  ),
  version: ruled(
    "version",
    "bad-literal",
    reading("holds no version", (value) => versionIn(toText(value))),
    (text) =>
      isHostCount(text) || piecesOf(text).some((piece) => typeof piece === "string" && extractVersion(piece) !== ""),
  ),
  regex: ruled("regex", "bad-literal", (value, op) => compileRegex(toText(value), op)),
  mode: ruled(
    "mode",
    "bad-literal",
    reading("is not an octal mode such as 644 or 0755", (value) => parseMode(toText(value))),
  ),
  url: ruled(
    "url",
    "bad-literal",
    toUrl,
    (text) => /^https?:\/\/[^/?#]+[/?#]/i.test(prefixOf(text)) && isHttpUrl(prefixOf(text)),
  ),
  prefix: ruled(
    "text",
    "bad-literal",
    textWhere("holds a path separator", (text) => !/[\\/]/.test(text)),
    isOneName,
  ),
  variable: ruled(
    "name",
    "bad-literal",
    textWhere("cannot be the name of a variable", (text) => /^[^=\0]+$/.test(text)),
    (text) => isOneName(text) && !mayBeEmpty(text),
  ),
  package: ruled(
    "name",
    "bad-literal",
    textWhere("is not a package name: it is empty or starts with a dash", (text) => /^[^-]/.test(text)),
    (text) => /^[^-]/.test(prefixOf(text)),
  ),
  stream: ruled(
    "stream",
    "bad-literal",
    reading("is neither stdout nor stderr", (value) => STREAMS.find((known) => known === value)),
  ),
  operator: ruled(
    "operator",
    "bad-literal",
    reading(`is none of ${VERSION_OPERATORS.join(" ")}`, (value) => VERSION_OPERATORS.find((known) => known === value)),
  ),
} as const satisfies Record<string, ParameterType<unknown>>;

/** The permission bits that an octal mode such as `644` or `0755` stands for. */
export function parseMode(text: string): number | undefined {
  return /^0*[0-7]{1,4}$/.test(text) ? Number.parseInt(text, 8) : undefined;
}
