// Questions about values that may be unknown. Each answer narrows the value for the rest of its trial.
import {
  type Abstract,
  type Alphabet,
  compareValues,
  type Comparison,
  concat,
  FALSE_TEXTS,
  type Hole,
  holds,
  holesOf,
  isSameText,
  isWithin,
  known,
  loneHole,
  mayBe,
  mayBeEmpty,
  mayBeEqual,
  numeral,
  originsOf,
  type Text,
  UnknownList,
} from "../../language/mod.ts";
import { unknownsIn, verify } from "./holes.ts";
import type { Trial } from "./trial.ts";
import { concrete, isNumeric, textOf, tighten } from "./values.ts";

const MAX_EXCLUDED = 64;

/** Whether the hole is this text, or one of these. Where it is none, that is remembered too. */
function isAmong(trial: Trial, hole: Hole, texts: readonly string[]): boolean {
  const text = trial.choose([...texts, undefined], unknownsIn(trial, concat(hole)));
  if (hole.directory || hole.loose) return text !== undefined;
  if (text !== undefined) trial.refine(hole, hole.alphabet === "number" ? numeral(text) : text);
  else trial.refine(hole, concat({ ...hole, not: [...(hole.not ?? []), ...texts].slice(-MAX_EXCLUDED) }));
  return text !== undefined;
}

function vouch(trial: Trial, digest: Text, expected: Text): void {
  if (known(expected) === "") return;
  const hashed = holesOf(digest).flatMap((hole) => hole.digestOf ?? []);
  // A hash that is compared with the same download, or with its own hash, proves nothing.
  const witnesses = [...originsOf(expected), ...holesOf(expected).flatMap((hole) => hole.digestOf ?? [])];
  verify(
    trial,
    hashed.filter((origin) => !witnesses.some(({ source, name }) => source === origin.source && name === origin.name)),
  );
}

/** Without a host, a directory such as `${HOME}` may be unset, and the file's own need not be the working one. */
function isOpenDirectory(trial: Trial, ...texts: readonly Text[]): boolean {
  return !trial.walk.host && texts.some((text) => holesOf(text).some((hole) => hole.directory));
}

export function equals(trial: Trial, left: Text, right: Text): boolean {
  if (isOpenDirectory(trial, left, right)) return trial.either();
  if (isSameText(left, right)) return true;
  if (!mayBeEqual(left, right)) return false;
  const [hole, text] = known(left) === undefined ? [loneHole(left), known(right)] : [loneHole(right), known(left)];
  const canNarrow = hole && text !== undefined && !hole.digestOf;
  const isEqual = canNarrow ? isAmong(trial, hole, [text]) : trial.either(unknownsIn(trial, left, right));
  if (isEqual) {
    vouch(trial, left, right);
    vouch(trial, right, left);
  }
  return isEqual;
}

export function isTrue(trial: Trial, value: Abstract): boolean {
  const whole = concrete(value);
  if (whole !== undefined) return holds(whole);
  const text = textOf(value);
  const hole = loneHole(text);
  // A number is also false as `0.0`, and a list holds whatever its items are.
  if (value instanceof UnknownList || (hole?.alphabet === "number" && !hole.constant))
    return trial.either(unknownsIn(trial, value));
  if (hole && isOpenDirectory(trial, text)) return trial.either();
  const falseTexts = FALSE_TEXTS.filter((each) => mayBe(text, each));
  if (falseTexts.length === 0) return true;
  return hole ? !isAmong(trial, hole, falseTexts) : trial.either(unknownsIn(trial, value));
}

export function compare(trial: Trial, left: Abstract, operator: Comparison, right: Abstract): boolean {
  if (operator === "==" || operator === "!=") return equals(trial, textOf(left), textOf(right)) === (operator === "==");
  const [ours, theirs] = [concrete(left), concrete(right)];
  if (ours !== undefined && theirs !== undefined)
    return trial.guard(() => compareValues(ours, operator, theirs), { fault: "type" });
  const unknowns = unknownsIn(trial, left, right);
  if (!isNumeric(left) || !isNumeric(right))
    trial.mayFail("bad_value", `a side of ${operator} may be no number or version`, { unknowns });
  return trial.either(unknowns);
}

export function limit(trial: Trial, text: Text, alphabet: Alphabet, nonEmpty = false): void {
  const lone = loneHole(text);
  if (lone && nonEmpty && mayBeEmpty(text) && !lone.loose)
    return trial.refine(lone, concat(tighten(lone, { ...lone, alphabet, not: [""] })));
  // A part of a name may still be `..`.
  const each = lone || alphabet === "any" ? alphabet : "word";
  for (const hole of holesOf(text))
    if (!hole.directory && !isWithin(hole, each)) trial.refine(hole, concat({ ...hole, alphabet: each }));
}
