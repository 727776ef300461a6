// `$name` and `${…}`.
import {
  concat,
  joinTexts,
  known,
  loneHole,
  mapHoles,
  mayBeEmpty,
  type ShellPart,
  type ShellVariable,
  show,
  type Text,
} from "../../language/mod.ts";
import type { EditLog } from "../domain/edit_log.ts";
import { runsOf } from "../domain/globs.ts";
import { afterEdit } from "../domain/checksum_edits.ts";
import { maySurprise } from "../domain/trust_marks.ts";
import { mergeTexts } from "../domain/values.ts";
import { isSpread } from "../domain/word_lists.ts";
import { derive, unknownText } from "../solver/holes.ts";
import { calculate } from "./arithmetic.ts";
import { type Command, wholeNumber } from "./command.ts";
import { decideEmpty, type ShellPattern } from "./comparisons.ts";
import { expandPattern, expandText, segmentsOf, textOfSegments } from "./expansion.ts";
import { BREAK, isFurtherWords, mayBeDisplaced, type Segment, separatorsOf } from "./fields.ts";
import { variableAt } from "./locations.ts";
import { observeRead } from "./observations/record.ts";
import { withSurprise } from "./surprising_output.ts";
import { changeCase, edited, globOf, removeMatch, replaceMatches, slice, sliceBounds } from "./text_edits.ts";
import {
  assign,
  attributesOf,
  countOf,
  isName,
  isUnordered,
  readVariable,
  readWords,
  type Variable,
  wordAt,
} from "./variables.ts";

/** `@` and `*` stand for all the arguments, or all the elements. */
const isEvery = (name: unknown): boolean => name === "@" || name === "*";
const isList = ({ name, index }: ShellVariable): boolean => isEvery(name) || isEvery(index);
const segmentOf = ({ quoted }: ShellVariable, text: Text): Segment => ({ kind: quoted ? "plain" : "expanded", text });

function anyWords({ current }: Command, from: readonly Text[]): Text {
  return mapHoles(derive(current, from), (hole) => ({ ...hole, spread: true }));
}

function numberOf(command: Command, parts: readonly ShellPart[] = []): number | undefined {
  return wholeNumber(expandText(command, parts) || "0");
}

function readElement(command: Command, { name, index }: ShellVariable): Variable {
  if (typeof index !== "object") return readVariable(command, name);
  const key = expandText(command, index.parts);
  const isAssociative = attributesOf(command, name).includes("A");
  const position = isAssociative ? undefined : wholeNumber(calculate(command, key));
  if (position === 0) return readVariable(command, name);
  const words = readWords(command, name);
  // Only from 4.2 on does bash count a negative index from the end.
  if (position !== undefined && position < 0 && command.shell.kind === "bash3") {
    if (command.isOn("errexit")) command.mayExit("bash 3.2 lacks negative indexes");
    return { value: undefined };
  }
  // An index before the start is an error, which under `set -e` ends the shell.
  const mayBeBefore =
    position === undefined ? !isAssociative : -position > words.filter((word) => !isSpread(word)).length;
  if (mayBeBefore && command.isOn("errexit")) command.mayExit(`an index may lie before the start of ${name}`);
  return wordAt(command, words, position);
}

function logSearch(log: EditLog, text: Text, pattern: ShellPattern, replacement: Text = ""): void {
  log.seeks(show(text), runsOf(globOf(pattern) ?? []));
  log.writes(show(replacement));
}

function operatorOf(command: Command, part: ShellVariable): (text: Text, log?: EditLog) => Text {
  const { current } = command;
  const { operator = "[", operands } = part;
  const [first = [], second = []] = operands;
  if (operator === "[") return (text) => text;
  if (/^[#%]/.test(operator)) {
    const pattern = expandPattern(command, first);
    return (text, log) => {
      if (log) logSearch(log, text, pattern);
      return removeMatch(current, text, operator, pattern);
    };
  }
  if (operator.startsWith("/")) {
    const [pattern, replacement] = [expandPattern(command, first), expandText(command, second)];
    return (text, log) => {
      if (log) logSearch(log, text, pattern, replacement);
      // Where the sample has no match, an unknown replacement would not show.
      return log && known(replacement) === undefined
        ? replacement
        : replaceMatches(current, text, operator, pattern, replacement);
    };
  }
  if (operator === ":") {
    const [offset, length] = [numberOf(command, first), operands.length > 1 ? numberOf(command, second) : undefined];
    // The end may lie before the start, which is an error.
    if (operands.length > 1 && (length ?? -1) < 0) command.mayAbort();
    const isKnown = offset !== undefined && (operands.length === 1 || length !== undefined);
    return (text) => (isKnown ? slice(current, text, offset, length) : edited(current, text));
  }
  const operand = expandText(command, first);
  if (/^[,^]/.test(operator) && operand === "") return (text) => changeCase(current, text, operator);
  if (operator === "@P") current.emit({ kind: "opaque", what: "the commands in a prompt string" });
  return (text) => derive(current, [text], operator === "@Q" ? { quotes: text } : {});
}

function edit(command: Command, part: ShellVariable): (text: Text) => Text {
  const change = operatorOf(command, part);
  return (text) => {
    const result = change(text);
    return result === text ? text : afterEdit(text, result, (sample, log) => known(change(sample, log)));
  };
}

function sliceWords(command: Command, { name, operands }: ShellVariable, all: readonly Text[]): Text[] {
  const words = isEvery(name) ? [readVariable(command, "0").value ?? "", ...all] : all;
  const [offset, length] = operands.map((parts) => numberOf(command, parts));
  const sure = words.some(isSpread) ? words.findIndex(isSpread) : Infinity;
  if (offset === undefined || (operands.length > 1 && length === undefined)) return [anyWords(command, words)];
  if (sure === Infinity || (offset >= 0 && offset + (length ?? 0) <= sure))
    return words.slice(...(sliceBounds(words.length, offset, length) ?? [0, 0]));
  const rest = words.slice(sure);
  return offset >= 0 && length === undefined && rest.length === 1
    ? rest
    : [anyWords(command, offset >= sure ? rest : words)];
}

function segmentsOfWords(command: Command, part: ShellVariable, all: readonly Text[]): Segment[] {
  // An argument that may split stands for its further words too, until it is shifted away.
  const words = all.filter((word, at) => at === 0 || !isFurtherWords(word));
  if (part.quoted && (part.name === "*" || part.index === "*")) {
    const separator = separatorsOf(command)?.slice(0, 1);
    const isSure = separator !== undefined && !words.some(isSpread);
    return [segmentOf(part, isSure ? joinTexts(words, separator) : derive(command.current, words))];
  }
  const segments: Segment[] = [];
  for (const word of words) segments.push(segmentOf(part, word), BREAK);
  segments.pop();
  const last = segments.at(-1);
  // The last word may still split, as it could when it was passed.
  if (words.length < all.length && last && loneHole(last.text))
    segments[segments.length - 1] = { ...last, kind: "expanded" };
  return segments;
}

/** Whether the operand of `-`, `=`, `?` or `+` applies, and the value if it does not. */
function decideMissing(command: Command, operator: string, { value, mayBeUnset }: Variable): Text | undefined {
  if (value === undefined) return undefined;
  if (!operator.startsWith(":") && !mayBeUnset) return value;
  const text = decideEmpty(command.current, value);
  if (text !== "") return text;
  // A directory such as `$HOME` may be unset, but is taken not to be set to nothing.
  return operator.startsWith(":") || loneHole(value)?.directory || command.current.either() ? undefined : "";
}

/** In `"${a:+b\ c$@}"`, the list makes bash split at the blank that has a backslash. */
function segmentsOfOperand(command: Command, { quoted }: ShellVariable, operand: readonly ShellPart[]): Segment[] {
  const segments = segmentsOf(command, operand, true);
  if (!quoted || !operand.some((each) => each.kind === "variable" && isList(each))) return segments;
  return segments.flatMap((segment) => {
    const words = typeof segment.text === "string" ? segment.text.split(/(?<=\\)[ \t]/) : [];
    const splits = words.length > 1 && command.current.either();
    return splits ? words.flatMap((text) => [BREAK, { ...segment, text }]).slice(1) : [segment];
  });
}

/** `-`, `=`, `?` and `+`, with or without the colon. `present` gives the segments of a value that is there. */
function withDefault(
  command: Command,
  part: ShellVariable,
  variable: Variable,
  present: (value: Text) => Segment[],
): Segment[] {
  const { current } = command;
  const {
    name,
    operator = "",
    operands: [operand = []],
  } = part;
  const fallback = (): Segment[] => [
    ...(part.quoted && !isList(part) ? [segmentOf(part, "")] : []),
    ...segmentsOfOperand(command, part, operand),
  ];
  const isBlank = operand.every((each) => each.kind === "literal" && each.text === "" && (part.quoted || !each.quoted));
  if (operator.endsWith("-") && isBlank)
    return variable.value === undefined ? [segmentOf(part, "")] : present(variable.value);
  if (
    current.isCrowded &&
    /[-+]$/.test(operator) &&
    variable.value !== undefined &&
    known(variable.value) === undefined &&
    mayBeEmpty(variable.value)
  ) {
    const both = [operator.endsWith("+") ? "" : variable.value, textOfSegments(fallback())];
    return [segmentOf(part, mergeTexts(both, { id: current.holeId(), span: current.site.span }))];
  }
  const value = decideMissing(command, operator, variable);
  if (operator.endsWith("+")) return value === undefined ? (isList(part) ? [] : [segmentOf(part, "")]) : fallback();
  // The other case assigns the variable, and their join would forget that the inherited value is not empty.
  if (value !== undefined && operator === ":=" && !part.index && loneHole(value)?.id === `env:${name}`)
    current.write(variableAt(command, name), value);
  if (value !== undefined) return present(value);
  if (operator.endsWith("-")) return [segmentOf(part, ""), ...fallback()];
  const text = expandText(command, operand);
  if (operator.endsWith("?")) command.exit(`$${name} has no value`);
  if (!isName(name) || !assign(command, name, text)) {
    command.mayAbort();
    command.exit(`$${name} cannot be assigned`);
  }
  return [segmentOf(part, text)];
}

const isDefault = ({ operator }: ShellVariable): boolean => operator !== undefined && /^:?[-=?+]$/.test(operator);

function expandList(command: Command, part: ShellVariable): Segment[] {
  const held = readWords(command, isEvery(part.name) ? "@" : part.name);
  // Under unknown keys the words come in any order, and one may have replaced another.
  const isUnsure = isUnordered(held) || (command.current.isTest && held.some(maySurprise));
  const words = !part.prefix && isUnsure && command.current.either() ? [anyWords(command, held)] : held;
  if (isName(part.name)) observeRead(command, part, undefined);
  const isNeverSet = (): boolean =>
    isName(part.name) && command.current.read(variableAt(command, part.name)) === undefined;
  if (part.prefix === "#" && words.length === 0 && isNeverSet() && command.isOn("nounset"))
    command.mayExit(`$${part.name} is not set`);
  const mayBeEmptyArray = isName(part.name) && !part.prefix && !isDefault(part) && words.length === 0;
  if (mayBeEmptyArray && command.shell.kind === "bash3" && command.isOn("nounset"))
    command.exit(`bash 3.2 takes the empty array \`${part.name}\` for unset, and \`set -u\` is on`);
  if (part.prefix === "#") return [segmentOf(part, countOf(command, words))];
  if (part.prefix === "!") {
    const isDense = !words.some(isSpread);
    return segmentsOfWords(command, part, isDense ? words.map((_, index) => String(index)) : [anyWords(command, [])]);
  }
  if (isDefault(part)) {
    // Empty words are empty together if `IFS` joins them with nothing.
    const isOpen = words.some(isSpread) || (words.length > 1 && words.every(mayBeEmpty) && !separatorsOf(command));
    const joined = isOpen ? derive(command.current, words) : joinTexts(words, " ");
    const variable = { value: words.length === 0 ? undefined : joined, mayBeUnset: words.every(isSpread) };
    return withDefault(command, part, variable, () => segmentsOfWords(command, part, words));
  }
  if (part.operator === undefined) return segmentsOfWords(command, part, words);
  if (part.operator === ":") return segmentsOfWords(command, part, sliceWords(command, part, words));
  const change = edit(command, part);
  const changed = words.map((word) =>
    isSpread(word) && change(word) !== word ? anyWords(command, [word]) : change(word),
  );
  return segmentsOfWords(command, part, changed);
}

/** `${!name}`. */
function expandIndirect(command: Command, part: ShellVariable): Segment[] {
  if (part.operator === "@" || part.operator === "*") return [segmentOf(part, anyWords(command, []))];
  // POSIX reads `${!#}` as `$!` with an operator.
  const { dialect, isBashAsSh } = command.shell;
  const mayBePosix = /^[#?]$/.test(part.name) && (dialect !== "bash" || isBashAsSh || command.isOn("posix"));
  if (mayBePosix && command.current.either())
    return expandParameter(command, { ...part, prefix: undefined, name: "!" });
  const target = known(readElement(command, part).value ?? "") ?? "";
  const [, name, index] = /^(\w+|[@*])(?:\[([@*])\])?$/.exec(target) ?? [];
  const { prefix: _, index: __, ...rest } = part;
  if (name !== undefined)
    return expandParameter(command, { ...rest, name, ...((index === "@" || index === "*") && { index }) });
  command.mayAbort();
  const anyVariable = unknownText(command.current, "env", "*");
  return [segmentOf(part, concat(anyVariable))];
}

/** No test relies on an argument that an earlier one may have displaced by splitting. */
function withoutTrustInPosition({ current }: Command, variable: Variable): Variable {
  const { value = "" } = variable;
  return current.isTest && mayBeDisplaced(value) ? { value: derive(current, [value]), mayBeUnset: true } : variable;
}

/** Whether expanding it may do more than give text. */
const mayAct = (part: ShellPart): boolean =>
  part.kind === "variable" ? part.operator !== undefined : part.kind === "substitution" || part.kind === "arithmetic";

/** A value decides what runs in a test, and where it picks an operand that acts. Its length may do so later. */
function asDeciding(command: Command, part: ShellVariable, variable: Variable): Variable {
  const { value = "" } = variable;
  const decides =
    maySurprise(value) && (command.current.isTest || part.prefix === "#" || part.operands.flat().some(mayAct));
  return decides ? { ...variable, value: withSurprise(command, value) } : variable;
}

function lengthOf(command: Command, value: Text): Text {
  const whole = known(value);
  if (whole !== undefined && !/[^\0-\x7f]/.test(whole)) return String(whole.length);
  command.measured = { text: value, length: command.unknownNumber("count") };
  return command.measured.length;
}

export function expandParameter(command: Command, part: ShellVariable): Segment[] {
  // What only bash has is a fatal error elsewhere.
  if (
    command.shell.dialect !== "bash" &&
    (part.prefix === "!" || part.index || /^[/^,@]|^:$/.test(part.operator ?? ""))
  )
    command.mayExit();
  if (isList(part)) return expandList(command, part);
  if (part.prefix === "!") return expandIndirect(command, part);
  const variable = asDeciding(command, part, withoutTrustInPosition(command, readElement(command, part)));
  observeRead(command, part, variable.value);
  if (isDefault(part)) return withDefault(command, part, variable, (value) => [segmentOf(part, value)]);
  const { value, mayBeUnset } = variable;
  if ((value === undefined || (mayBeUnset && mayBeEmpty(value))) && command.isOn("nounset")) {
    // Some versions of bash let an operator pass on a variable that is unset.
    if (value === undefined && !part.operator && !part.prefix) command.exit(`$${part.name} is not set`);
    command.mayExit(`$${part.name} may not be set`);
  }
  if (part.operator === undefined && !part.prefix) return [segmentOf(part, value ?? "")];
  // bash does not expand the operands, or replace anything, if there is no text to edit.
  const maySkip = part.operands.flat().some(mayAct) || (value === undefined && part.operator?.startsWith("/"));
  if (maySkip && mayBeEmpty(value ?? "") && command.current.either()) return [segmentOf(part, "")];
  if (part.prefix !== "#") return [segmentOf(part, edit(command, part)(value ?? ""))];
  return [segmentOf(part, lengthOf(command, value ?? ""))];
}
