// Questions about values that may be unknown. Each answer refines the value for the rest of its case.
import {
  type Abstract,
  type Alphabet,
  compareValues,
  type Comparison,
  concat,
  copyWith,
  FALSE_TEXTS,
  holds,
  type Hole,
  holesOf,
  isSameText,
  isWithin,
  known,
  loneHole,
  mayBe,
  mayBeEmpty,
  mayBeEqual,
  numeral,
  type Text,
  UnknownList,
} from "../../language/mod.ts";
import { verifiedBy } from "../domain/hash_checks.ts";
import { concrete, isNumeric, meetHoles, textOf } from "../domain/values.ts";
import type { Case } from "./case.ts";
import { independentOf } from "./exposure.ts";
import { unknownsIn, verify } from "./holes.ts";
import { MAX_EXCLUDED } from "./limits.ts";

/** Whether the hole is this text, or one of these. Where it is none, that is remembered too. */
function isAmong(current: Case, hole: Hole, texts: readonly string[]): boolean {
  const text = current.choose([...texts, undefined], unknownsIn(current, concat(hole)));
  if (hole.directory || hole.loose) return text !== undefined;
  if (text !== undefined) current.refine(hole, hole.alphabet === "number" ? numeral(text) : text);
  else current.refine(hole, concat(copyWith(hole, { not: [...(hole.not ?? []), ...texts].slice(-MAX_EXCLUDED) })));
  return text !== undefined;
}

function verifyByDigest(current: Case, digest: Text, expected: Text): void {
  if (current.analysis.preset.tracksDataFlow && typeof digest !== "string")
    verify(current, independentOf(current, verifiedBy(digest, expected), expected));
}

/** On an unknown host, a directory such as `${HOME}` may be unset, and the file's own need not be the working one. */
function isOpenDirectory(current: Case, text: Text): boolean {
  return !current.analysis.host.isDescribed && holesOf(text).some((hole) => hole.directory);
}

export function equals(current: Case, left: Text, right: Text): boolean {
  if (typeof left === "string" && typeof right === "string") return left === right;
  if (isOpenDirectory(current, left) || isOpenDirectory(current, right)) return current.either();
  if (isSameText(left, right)) return true;
  if (!mayBeEqual(left, right)) return false;
  const [hole, text] = known(left) === undefined ? [loneHole(left), known(right)] : [loneHole(right), known(left)];
  const canRefine = hole && text !== undefined && !hole.digestOf;
  const isEqual = canRefine ? isAmong(current, hole, [text]) : current.either(unknownsIn(current, left, right));
  if (isEqual) {
    verifyByDigest(current, left, right);
    verifyByDigest(current, right, left);
  }
  return isEqual;
}

export function isTrue(current: Case, value: Abstract): boolean {
  const whole = concrete(value);
  if (whole !== undefined) return holds(whole);
  const text = textOf(value);
  const hole = loneHole(text);
  // A number is also false as `0.0`, and a list holds whatever its items are.
  if (value instanceof UnknownList || (hole?.alphabet === "number" && !hole.constant))
    return current.either(unknownsIn(current, value));
  if (hole && isOpenDirectory(current, text)) return current.either();
  const falseTexts = FALSE_TEXTS.filter((each) => mayBe(text, each));
  if (falseTexts.length === 0) return true;
  return hole ? !isAmong(current, hole, falseTexts) : current.either(unknownsIn(current, value));
}

export function compare(current: Case, left: Abstract, operator: Comparison, right: Abstract): boolean {
  if (operator === "==" || operator === "!=")
    return equals(current, textOf(left), textOf(right)) === (operator === "==");
  const [ours, theirs] = [concrete(left), concrete(right)];
  if (ours !== undefined && theirs !== undefined)
    return current.guard(() => compareValues(ours, operator, theirs), { fault: "type" });
  const unknowns = unknownsIn(current, left, right);
  if (!isNumeric(left) || !isNumeric(right))
    current.mayFail("bad_value", `a side of ${operator} may be no number or version`, { unknowns });
  return current.either(unknowns);
}

export function limit(current: Case, text: Text, alphabet: Alphabet, nonEmpty = false): void {
  const lone = loneHole(text);
  if (lone && nonEmpty && mayBeEmpty(text) && !lone.loose)
    return current.refine(lone, concat(meetHoles(lone, { ...lone, alphabet, not: [""] })));
  // A part of a name may still be `..`.
  const each = lone || alphabet === "any" ? alphabet : "word";
  for (const hole of holesOf(text))
    if (!hole.directory && !isWithin(hole, each)) current.refine(hole, concat(copyWith(hole, { alphabet: each })));
}
