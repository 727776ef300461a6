// `name=value`, `name+=value`, `name=(…)` and `name[index]=value`.
import { concat, joinTexts, type ShellAssignment, type ShellWord, splitText, type Text } from "../../language/mod.ts";
import { anyNumberOf, isSpread, isWordList } from "../domain/word_lists.ts";
import { calculate, isNeverNegative } from "./arithmetic.ts";
import { type Command, wholeNumber } from "./command.ts";
import { expandFields, expandText, expandWord } from "./expansion.ts";
import { asWordList } from "./fields.ts";
import { noteAssignment } from "./hidden_commands.ts";
import { assign, assignWords, attributesOf, readVariable, readWhole, readWords, unordered } from "./variables.ts";

/** An assignment whose words have been expanded. */
export interface Assignment {
  readonly name: string;
  readonly append?: boolean;
  readonly value: Text;
  readonly words?: readonly Text[];
  readonly index?: Text | undefined;
}

const hasKey = ({ parts: [first] }: ShellWord): boolean =>
  (first?.kind === "literal" || first?.kind === "pattern") && first.text.startsWith("[");

function elementsOf(command: Command, values: readonly ShellWord[]): Text[] {
  if (!values.some(hasKey))
    return asWordList(
      command,
      values.flatMap((word) => expandFields(command, word)),
    );
  return unordered(
    command,
    values.map((word) => splitText(expandWord(command, word), /^\[.*?\]=|\]=/).at(-1) ?? ""),
  );
}

export function expandAssignment(
  command: Command,
  { name, append, array, values, index }: ShellAssignment,
): Assignment {
  if (array) {
    const words = elementsOf(command, values);
    return { name, append, words, value: joinTexts(words, " ") };
  }
  const value = concat(...values.map((word) => expandWord(command, word)));
  return { name, append, value, index: index && expandText(command, index.parts) };
}

/** An unknown key or index may be any element's, old or new. */
export function assignElement(
  command: Command,
  name: string,
  key: Text,
  value: Text | undefined,
  append = false,
): boolean {
  const words = readWords(command, name);
  const position = attributesOf(command, name).includes("A") ? undefined : calculate(command, key);
  const index = wholeNumber(position);
  // A negative index counts from the end, and may lie before the start.
  if (position !== undefined && index === undefined && !isNeverNegative(position)) command.mayAbort();
  if (index !== undefined && -index > words.filter((word) => !isSpread(word)).length) {
    if (!words.some(isSpread)) return false;
    command.mayAbort();
  }
  const isDense = index !== undefined && index >= 0 && index <= words.length && !words.some(isSpread);
  if (isDense && value !== undefined)
    return assignWords(command, name, words.toSpliced(index, 1, concat(append ? (words[index] ?? "") : "", value)));
  const site = { id: command.current.holeId(), span: command.current.site.span };
  if (value === undefined)
    return assignWords(
      command,
      name,
      unordered(
        command,
        words.map((word) => anyNumberOf([word], site)),
      ),
    );
  const longer = append ? words.map((word) => concat(word, value)) : [];
  return assignWords(command, name, unordered(command, [...words, ...longer, value]));
}

/** Gives false if the variable is read-only. */
export function applyAssignment(command: Command, { name, append, value, words, index }: Assignment): boolean {
  noteAssignment(command, name, value, attributesOf(command, name));
  if (words) return assignWords(command, name, append ? [...readWords(command, name), ...words] : words);
  if (index !== undefined) return assignElement(command, name, index, value, append);
  if (!append) return assign(command, name, value);
  if (isWordList(readWhole(command, name).value ?? "")) return assignElement(command, name, "0", value, true);
  return assign(command, name, concat(readVariable(command, name).value ?? "", value));
}
