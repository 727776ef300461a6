// The shell's options and positional parameters: `set`, `shopt`, `shift` and `getopts`.
import { dropPrefix, holesOf, known, loneHole, prefixOf, type Text } from "../../../language/mod.ts";
import { abstractValue } from "../../domain/store.ts";
import { textOf } from "../../domain/values.ts";
import { isSpread, oneOfSpread } from "../../domain/word_lists.ts";
import { optionsIn, SHELL_OPTIONS } from "../../models/programs/run_file.ts";
import { environment } from "../../models/programs/table/wrappers.ts";
import { type Command, EITHER, endsWith, OK, type Outcome, wholeNumber } from "../command.ts";
import { write } from "../descriptors.ts";
import { asWordList } from "../fields.ts";
import { optionAt, optionIndexAt } from "../locations.ts";
import { callFor } from "../program_start.ts";
import { withStrayOption } from "../observations/stray_options.ts";
import { assign, attributesOf, readVariable, readWords, setPositionals } from "../variables.ts";
import { readFlags } from "./flags.ts";
import type { Builtin, Builtins } from "./mod.ts";

function setOption(command: Command, name: Text, isOn: boolean): void {
  const whole = known(name);
  if (whole !== undefined) return command.current.write(optionAt(command, whole), isOn || undefined);
  for (const option of SHELL_OPTIONS)
    command.current.replace(optionAt(command, option), { ...abstractValue(true), absent: true });
}

const set: Builtin = (command, args) => {
  if (args.length === 0) write(command, environment(callFor(command)));
  const rest = [...args];
  for (let word = rest[0]; word; word = rest[0]) {
    const [, sign, letters = ""] = /^([-+])([A-Za-z]*|-)$/.exec(known(word.text) ?? "") ?? [];
    if (sign === undefined) break;
    // With a letter that it lacks, bash sets none of them and goes on.
    command.mayNotRun ||= /[^-abCefhmnouvxBEHPT]/.test(letters);
    if (sign === "-" && (letters.includes("k") || (letters.includes("o") && rest[1]?.text === "keyword")))
      command.current.emit({ kind: "gap", why: "any word may be an assignment" });
    rest.shift();
    if (letters === "-" || letters === "") {
      if (letters === "-" || rest.length > 0)
        setPositionals(command, withStrayOption(command, asWordList(command, rest)));
      return OK;
    }
    const named = letters.includes("o") ? rest.splice(0, 1).map(({ text }) => text) : [];
    if (letters.includes("o") && named.length === 0) write(command, command.unknown("the shell's options"));
    // An option that the shell lacks ends it.
    if (named.includes("pipefail") && command.shell.dialect !== "bash") command.mayExit();
    for (const option of [...optionsIn(letters), ...named]) setOption(command, option, sign === "-");
  }
  const [first] = rest;
  if (first && known(first.text) === undefined && /^[-+]/.test(prefixOf(first.text)))
    setOption(command, first.text, true);
  else if (first && holesOf(first.text).length > 0 && prefixOf(first.text) === "" && command.current.either())
    setOption(command, first.text, true);
  else if (first) setPositionals(command, asWordList(command, rest));
  return OK;
};

const shopt: Builtin = (command, args) => {
  const { flags, operands } = readFlags(args);
  if (!command.isBash()) return endsWith("failed");
  if (flags.has("s") || flags.has("u")) for (const { text } of operands) setOption(command, text, flags.has("s"));
  else write(command, command.unknown("the shell's options"));
  return EITHER;
};

const shift: Builtin = (command, [given]) => {
  const { current, shell } = command;
  const words = readWords(command, "@");
  const count = given ? wholeNumber(given.text) : 1;
  if (count !== undefined && count < 0) {
    command.mayExit();
    return endsWith("failed");
  }
  const sure = words.some(isSpread) ? words.findIndex(isSpread) : words.length;
  const mayBeTooMany = count === undefined || count > words.filter((word) => !isSpread(word)).length;
  // dash exits when there are too few.
  if (mayBeTooMany && shell.dialect !== "bash") command.mayExit();
  if (count !== undefined && count > sure && sure === words.length) return endsWith("failed");
  const last = words.length - (isSpread(words.at(-1) ?? "") ? 1 : 0);
  const reachable = (at: number): boolean =>
    count === undefined || (at >= sure && words.slice(0, at).filter((word) => !isSpread(word)).length <= count);
  const starts =
    count !== undefined && count <= sure ? [count] : Array.from({ length: last + 1 }, (_, at) => at).filter(reachable);
  if (mayBeTooMany && words.length > 1 && current.either()) return endsWith("failed");
  setPositionals(command, words.slice(current.choose(starts)));
  return mayBeTooMany ? EITHER : OK;
};

/** One option of known words, where each is written by itself. */
function nextKnownOption(command: Command, letters: string, name: string, words: readonly Text[]): Outcome | undefined {
  const index = wholeNumber(readVariable(command, "OPTIND").value);
  if (index === undefined || index < 1 || index > words.length + 1 || words.some(isSpread)) return undefined;
  // dash keeps an index of its own, which starts again with each new set of positional parameters.
  if (index > 1 && command.shell.dialect !== "bash" && command.current.read(optionIndexAt(command)) !== String(index))
    return undefined;
  const [word = "", next] = words.slice(index - 1);
  const start = prefixOf(word);
  const advance = (by: number, option: string, value?: Text): Outcome => {
    assign(command, "OPTIND", String(index + by));
    command.current.write(optionIndexAt(command), String(index + by));
    assign(command, name, option);
    // Without a value, bash unsets `OPTARG`. dash empties it, and at the end leaves it.
    if (value !== undefined || command.isBash()) assign(command, "OPTARG", value);
    else if (option !== "?") assign(command, "OPTARG", "");
    return endsWith(option === "?" ? 1 : 0);
  };
  if (known(word) === "--" || known(word) === "-" || known(word) === "" || /^[^-]/.test(start))
    return advance(word === "--" ? 1 : 0, "?");
  const letter = /^-(\w)/.exec(start)?.[1];
  if (letter === undefined || !letters.includes(letter)) return undefined;
  if (!letters.includes(`${letter}:`)) return known(word)?.length === 2 ? advance(1, letter) : undefined;
  if (start.length > 2) return advance(1, letter, dropPrefix(word, 2));
  return known(word) !== undefined && next !== undefined ? advance(2, letter, next) : undefined;
}

const getopts: Builtin = (command, [spec, variable, ...given]) => {
  const { current } = command;
  const [letters, name = "OPT"] = [known(spec?.text ?? ""), known(variable?.text ?? "")];
  const words = given.length > 0 ? asWordList(command, given) : readWords(command, "@");
  if (attributesOf(command, name).includes("r") && current.either()) return endsWith("failed");
  const exact = letters === undefined ? undefined : nextKnownOption(command, letters, name, words);
  if (exact) return exact;
  assign(command, "OPTIND", command.unknownNumber("count", { not: ["0"] }));
  const isDone = words.length === 0 || current.either();
  const option = isDone ? "?" : letters === undefined ? undefined : current.choose([...new Set([...letters, "?"])]);
  assign(command, name, option ?? command.unknown("an option"));
  const values = words
    .map(oneOfSpread)
    .flatMap((word) =>
      /^-./.test(prefixOf(word)) || loneHole(word)?.constant ? [word, callFor(command).transform(word)] : [word],
    );
  if (isDone && !command.isBash()) return endsWith(1);
  const hasValue = !isDone && (option === undefined || letters?.includes(`${option}:`));
  assign(
    command,
    "OPTARG",
    hasValue ? textOf(current.oneOf(values)) : command.unknown("an option", { alphabet: "name" }),
  );
  return endsWith(isDone ? 1 : 0);
};

export const OPTIONS: Builtins = { set, shopt, shift, getopts };
