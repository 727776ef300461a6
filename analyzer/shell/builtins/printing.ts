// `echo` and `printf`.
import {
  type Alphabet,
  concat,
  concatAll,
  type Hole,
  holesOf,
  isWithin,
  joinTexts,
  known,
  loneHole,
  mapHoles,
  Pattern,
  piecesOf,
  show,
  splitText,
  type Text,
} from "../../../language/mod.ts";
import { afterEdit } from "../../domain/checksum_edits.ts";
import { withoutNuls } from "../../domain/nuls.ts";
import { isSpread, oneOfSpread } from "../../domain/word_lists.ts";
import { decodeEscapes, printedPart, spellsByCodes } from "../../models/programs/escapes.ts";
import { derive, markDecoded } from "../../solver/holes.ts";
import { type Command, EITHER, endsWith, OK } from "../command.ts";
import { write } from "../descriptors.ts";
import type { Field } from "../fields.ts";
import { doubted, withDoubt } from "../program_output.ts";
import { asSurprising, noteSurprise } from "../surprising_output.ts";
import { assign, isName, limited } from "../variables.ts";
import { mayHoldEscape, mayTurnIntoOption } from "../words_as_syntax.ts";
import { assignUnknownName } from "./declarations.ts";
import type { Builtin, Builtins } from "./mod.ts";

const CONVERSION = /%[-+ #\d.*]*(?:\([^)]*\))?[A-Za-z%]/;

/** Unknown words, or words that an unknown part may split, lose their blanks and may be none. */
function wordOf({ text, splits, vanishes }: Field): Text {
  return splits || vanishes
    ? mapHoles(oneOfSpread(text), (hole) =>
        hole.directory
          ? hole
          : {
              ...hole,
              constant: false,
              not: (!splits || isWithin(hole, "word")) && !isSpread(text) ? hole.not : undefined,
            },
      )
    : text;
}

function unescaped(command: Command, text: Text, style: "echo" | "printf"): Text {
  const pieces = piecesOf(text).map((piece) =>
    typeof piece === "string" ? decodeEscapes(piece, style) : { text: piece, isExact: true },
  );
  const plain = concatAll([
    typeof text === "string" ? "" : new Pattern([], text.marks),
    ...pieces.map((piece) => piece.text),
  ]);
  const sure = pieces.every(({ isExact }) => isExact) ? plain : doubted(command, plain);
  return spellsByCodes(show(text)) ? concat(markDecoded(command.current, ""), sure) : sure;
}

const echo: Builtin = (command, args) => {
  const words = args.map(wordOf);
  const isOption = (word: Text): boolean => /^-[neE]+$/.test(known(word) ?? "");
  const differs = (isOption(words[0] ?? "") && words[0] !== "-n") || words.some((word) => show(word).includes("\\"));
  // dash knows only `-n`, and always reads escapes.
  const isBash = !differs || command.current.maxBreadth === 1 || command.isBash();
  const firstText = isBash ? words.findIndex((word) => !isOption(word)) : Number(words[0] === "-n");
  const flags = words
    .slice(0, firstText < 0 ? undefined : firstText)
    .map(show)
    .join("");
  const text = joinTexts(firstText < 0 ? [] : words.slice(firstText), " ");
  const readsEscapes = !isBash || (differs && command.isOn("xpg_echo") && !flags.includes("E"));
  const escapes = readsEscapes || flags.lastIndexOf("e") > flags.lastIndexOf("E");
  // dash reads the escapes in unknown text too.
  const mayReadEscapes = escapes || command.shell.dialect !== "bash";
  if (mayTurnIntoOption(words[firstText] ?? "", /^[neE]*$/) || (mayReadEscapes && mayHoldEscape(text)))
    noteSurprise(command);
  const end = flags.includes("n") ? "" : "\n";
  const line = escapes
    ? withoutNuls(concat(unescaped(command, text, "echo"), end), command.current.site.span)
    : concat(text, end);
  write(
    command,
    !loneHole(text) && args.some(({ text: word, vanishes }) => vanishes || isSpread(word))
      ? mapHoles(line, withUnsureBlanks)
      : line,
  );
  return OK;
};

/** A word that turns out to be no word at all takes a blank with it. */
const withUnsureBlanks = (hole: Hole): Hole => (hole.directory || hole.constant ? hole : { ...hole, loose: true });

/** A number is one word, unless blanks pad it. */
function alphabetOf(conversion: string): Alphabet {
  if (/^%(?:0\d+)?[di]$/.test(conversion)) return "number";
  return /^%[+#]*(?:0\d*)?(?:\.\d*)?[diouxXeEfFgG]$/.test(conversion) ? "word" : "any";
}

/** A `*` takes a further word. The shell reads more into a letter such as the `l` of `%ld`, and stops at a stray `%`. */
function isFollowed(conversions: readonly string[], texts: readonly Text[]): boolean {
  const isPlain = (conversion: string): boolean => /^%%$|^[^*]*[bcdeEfFgGioqsTuxX]$/.test(conversion);
  return conversions.every(isPlain) && !texts.some((text) => show(text).includes("%"));
}

function convert(command: Command, conversion: string, value: Text): Text {
  const { current } = command;
  const whole = known(value);
  const [, left, width = "0"] = /^%(-?)([1-9]\d?)?s$/.exec(conversion) ?? [];
  if (conversion === "%s") return value;
  if (conversion === "%b") return unescaped(command, value, "echo");
  if (conversion === "%q") return derive(current, [value], { quotes: value });
  if (left !== undefined && whole !== undefined && /^[\0-\x7f]*$/.test(whole))
    return left ? whole.padEnd(Number(width)) : whole.padStart(Number(width));
  const digits = /^%(?:0(\d))?[di]$/.exec(conversion);
  if (digits && /^(?:0|[1-9]\d{0,14})?$/.test(whole ?? "?"))
    return (whole || "0").padStart(Number(digits[1] ?? 0), "0");
  const printed = derive(current, [value], { alphabet: alphabetOf(conversion) });
  return afterEdit(value, printed, (sample) => printedPart(conversion, sample));
}

function format(command: Command, pattern: Text, values: readonly Text[]): Text {
  const texts = splitText(pattern, CONVERSION);
  const [start = "", ...parts] = texts.map((part) => unescaped(command, part, "printf"));
  const conversions = piecesOf(pattern).flatMap((piece) =>
    typeof piece === "string" ? (piece.match(new RegExp(CONVERSION, "g")) ?? []) : [],
  );
  const taking = conversions.filter((conversion) => conversion !== "%%").length;
  const rest = [...values];
  const rounds: Text[] = [];
  do {
    rounds.push(start);
    for (const [at, conversion] of conversions.entries())
      rounds.push(conversion === "%%" ? "%" : convert(command, conversion, rest.shift() ?? ""), parts[at] ?? "");
  } while (taking > 0 && rest.length > 0);
  // Unknown text in the format may hold conversions of its own.
  if (rest.length > 0 && holesOf(pattern).length > 0) rounds.push(derive(command.current, rest));
  const text = limited(command, withoutNuls(concatAll(rounds), command.current.site.span));
  return isFollowed(conversions, texts) ? text : doubted(command, text);
}

/** Whether a conversion of a whole number is given other text. */
function lacksNumber({ current, analysis }: Command, pattern: Text, values: readonly Field[]): boolean {
  const conversions = (known(pattern)?.match(new RegExp(CONVERSION, "g")) ?? []).filter((each) => each !== "%%");
  const isWhole = (conversion = ""): boolean => /[diouxX]$/.test(conversion);
  if (conversions.some((each) => each.includes("*")) || !conversions.some(isWhole)) return false;
  const isPlaced = conversions.length === 1 || !values.some(({ splits, vanishes }) => splits || vanishes);
  const doubtful = values.filter(
    ({ text }, at) =>
      (!isPlaced || isWhole(conversions[at % conversions.length])) &&
      loneHole(text)?.alphabet !== "number" &&
      !/^(?:\s*[-+]?(?:[1-9]\d*|0[0-7]*|0[xX][\da-fA-F]+))?$|^['"]/.test(known(text) ?? "?"),
  );
  if (isPlaced && doubtful.some(({ text }) => known(text)?.trim())) return true;
  // Only a simulation takes it to succeed unless it is told otherwise.
  return doubtful.length > 0 && analysis.host.isDescribed && current.either();
}

/** bash and dash read a format that starts with `-` as an option. */
function refusesFormat({ shell: { kind } }: Command, first: Text): boolean {
  return kind !== undefined && kind !== "busybox" && /^-(?!v|-$|$)/.test(known(first) ?? "");
}

const printf: Builtin = (command, args) => {
  if (refusesFormat(command, args[0]?.text ?? ""))
    command.current.fail("bad_value", "`printf` takes a format that starts with `-` for an option", { code: 2 });
  const target = args[0]?.text === "-v" ? args[1]?.text : undefined;
  const [pattern, ...values] = args
    .slice(target === undefined ? 0 : 2)
    .filter(({ text }, at) => at > 0 || text !== "--");
  const text = format(command, pattern?.text ?? "", values.map(wordOf));
  const hasSeveral = values.length > 1 || splitText(pattern?.text ?? "", CONVERSION).length > 2;
  const mayRepeat = values.some((value) => isSpread(value.text) || (hasSeveral && (value.splits || value.vanishes)));
  const mayStop = show(pattern?.text ?? "").includes("%b") && values.some((value) => mayHoldEscape(value.text));
  const mayDiffer = mayStop || mayHoldEscape(pattern?.text ?? "");
  if (mayDiffer && target === undefined) noteSurprise(command);
  const meant = mayRepeat ? doubted(command, text) : text;
  const output = mayDiffer && target !== undefined ? asSurprising(command, meant) : meant;
  if (target === undefined) write(command, output);
  else if (isName(known(target) ?? "")) assign(command, known(target) ?? "", withDoubt(command, output));
  else assignUnknownName(command, target, output);
  // `%n` assigns the length so far to the variable that its argument names.
  if (/(?<!%)%n/.test(show(pattern?.text ?? ""))) assignUnknownName(command, derive(command.current, []), "0");
  if (lacksNumber(command, pattern?.text ?? "", values)) return endsWith(1);
  const mayRefuse = !pattern || target !== undefined || /^-|%[^s%b]|\*/.test(show(pattern.text));
  return mayRefuse ? EITHER : OK;
};

export const PRINTING: Builtins = { echo, printf };
