import { PerchError } from "../error.ts";
import type { Comparison } from "../ir.ts";
import { Numeral, toNumber, toText, type Value } from "../value.ts";
import { quoteValue } from "./bad_value.ts";
import { byCodePoint } from "./bytes.ts";

export interface Version {
  readonly spelling: string;
  readonly numbers: readonly string[];
  readonly prerelease: readonly string[];
}

const VERSION = /^v?(\d+(?:\.\d+)*)(?:-([\w.-]+))?(?:\+[\w.+-]+)?$/;
const VERSION_IN_TEXT = /(?<!\d)\d+(?:\.\d+)+(?:[-+][\w.+-]*[A-Za-z\d])?/;
const LONE_NUMBER_IN_TEXT = /\b(?:v|version:? "?)(\d+)\b/i;

function readVersion(text: string): Version | undefined {
  const [, numbers, prerelease] = VERSION.exec(text.trim()) ?? [];
  return numbers === undefined
    ? undefined
    : { spelling: text.trim(), numbers: numbers.split("."), prerelease: prerelease?.split(".") ?? [] };
}

/** The first run of two or more dotted numbers, with its tail; or empty text. */
export function extractVersion(text: string): string {
  return VERSION_IN_TEXT.exec(text)?.[0] ?? "";
}

function byDigits(left = "0", right = "0"): number {
  const length = Math.max(left.length, right.length);
  return byCodePoint(left.padStart(length, "0"), right.padStart(length, "0"));
}

function byIdentifier(left: string | undefined, right: string | undefined): number {
  if (left === undefined || right === undefined) return left === undefined ? -1 : 1;
  const [leftIsNumber, rightIsNumber] = [/^\d+$/.test(left), /^\d+$/.test(right)];
  if (leftIsNumber !== rightIsNumber) return leftIsNumber ? -1 : 1;
  return leftIsNumber ? byDigits(left, right) : byCodePoint(left, right);
}

function firstDifference(left: readonly string[], right: readonly string[], by: typeof byIdentifier): number {
  for (let at = 0; at < Math.max(left.length, right.length); at += 1) {
    const order = by(left[at], right[at]);
    if (order !== 0) return order;
  }
  return 0;
}

function byVersion(left: Version, right: Version): number {
  const releaseLast = Number(left.prerelease.length === 0) - Number(right.prerelease.length === 0);
  return (
    firstDifference(left.numbers, right.numbers, byDigits) ||
    releaseLast ||
    firstDifference(left.prerelease, right.prerelease, byIdentifier)
  );
}

function satisfies(order: number, operator: Comparison): boolean {
  if (order === 0) return operator === "==" || operator === "<=" || operator === ">=";
  return operator === "!=" || operator.startsWith(order < 0 ? "<" : ">");
}

/**
 * The version that a text is, or that a tool's banner holds. A version in brackets tends to be the packager's build.
 */
export function versionIn(text: string): Version | undefined {
  return (
    readVersion(text) ??
    readVersion(extractVersion(text.replaceAll(/\([^()]*\)/g, " "))) ??
    readVersion(extractVersion(text)) ??
    readVersion(LONE_NUMBER_IN_TEXT.exec(text)?.[1] ?? "")
  );
}

/** `~` asks for the same first number. */
export function compareVersions(left: Version, operator: Comparison | "~", right: Version): boolean {
  if (operator === "~") return byDigits(left.numbers[0], right.numbers[0]) === 0;
  return satisfies(byVersion(left, right), operator);
}

const isNumber = (value: Value): boolean => typeof value === "number" || value instanceof Numeral;

function orderOf(left: Value, right: Value): number | undefined {
  const [a, b] = [toNumber(left), toNumber(right)];
  const asNumbers = a === undefined || b === undefined ? undefined : a - b;
  if (asNumbers !== undefined && (isNumber(left) || isNumber(right))) return asNumbers;
  const [ours, theirs] = [readVersion(toText(left)), readVersion(toText(right))];
  return ours && theirs ? byVersion(ours, theirs) : asNumbers;
}

/** A condition's comparison. Throws a `bad_value` error for values that have no order. */
export function compareValues(left: Value, operator: Comparison, right: Value): boolean {
  if (operator === "==" || operator === "!=") return (toText(left) === toText(right)) === (operator === "==");
  const order = orderOf(left, right);
  if (order !== undefined) return satisfies(order, operator);
  throw new PerchError(
    "bad_value",
    `cannot tell whether ${quoteValue(left)} ${operator} ${quoteValue(right)}: both sides must be numbers or versions`,
  );
}
