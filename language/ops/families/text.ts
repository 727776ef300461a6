import { dropPrefix, known, Pattern, prefixOf, type Text, UnknownList } from "../../text.ts";
import { Forwarded, isList, isObject, itemsOf, slotsOf, toText, type Value } from "../../value.ts";
import { badValue } from "../bad_value.ts";
import { byteLength } from "../bytes.ts";
import { charactersOf, linesOf, toLower, toUpper, trimEnd, trimStart } from "../characters.ts";
import { opFamily, textForm } from "../define_op.ts";
import { printf, printfModel } from "../printf.ts";
import { compileRegex, hasGroup, matchesOf, replaceMatches } from "../regex.ts";
import { foundModel, matchModel, replacedModel } from "../regex_alphabet.ts";
import { changeCase, containsText, hasAffix, madeFrom, replaceText, trimText } from "../text_models.ts";

const defineOp = opFamily("Text");

const LONGEST_TEXT = 256 * 1024 * 1024;

export const trim = defineOp("trim", () => ({
  summary: "Drop Unicode white space, newlines too, at both ends.",
  example: `name = trim "  api\\n"`,
  params: { text: "text" },
  result: "text",
  evaluate: ({ text }) => trimEnd(trimStart(text)),
  model: ({ text }, context) => trimText(text, context),
}));

function caseOp(name: string, change: (text: string) => string) {
  return defineOp(name, () => ({
    summary: `Give the text in ${name} case, one character for one, in all of Unicode.`,
    example: `word = ${name} "Crème"`,
    params: { text: "text" },
    result: "text",
    evaluate: ({ text }) => change(text),
    model: ({ text }, context) => changeCase(text, change, context),
  }));
}

export const upper = caseOp("upper", toUpper);
export const lower = caseOp("lower", toLower);

export const capitalize = defineOp("capitalize", () => ({
  summary: "Put the first character in upper case. The rest stays.",
  example: `title = capitalize "release notes"`,
  params: { text: "text" },
  result: "text",
  evaluate: ({ text }) => text.replace(/^./su, toUpper),
  model: ({ text }, context) => madeFrom([text], context),
}));

const hasItems = (value: Value): boolean => isList(value) || value instanceof Forwarded;

export const length = defineOp("length", () => ({
  summary: "Count a text's UTF-8 bytes, a list's items or an object's keys.",
  example: `size = length "héllo"`,
  params: { value: "value" },
  result: "int",
  evaluate: ({ value }) =>
    isObject(value)
      ? value.size
      : isList(value)
        ? value.length
        : value instanceof Forwarded
          ? value.words.length
          : byteLength(toText(value)),
  model: ({ value }, context) => context.derive([value], { alphabet: "number" }),
}));

export const contains = defineOp("contains", () => ({
  summary: "Whether TEXT holds PART, literally and in the same case.",
  example: `found = contains "release-1.4" "1.4"`,
  params: { text: "text", part: "text" },
  result: "bool",
  evaluate: ({ text, part }) => text.includes(part),
  model: ({ text, part }, context) => containsText(text, part, context),
}));

function affixOp(name: string, side: "startsWith" | "endsWith", sample: string) {
  return defineOp(name, () => ({
    summary: `Whether TEXT ${side === "startsWith" ? "starts" : "ends"} with PART.`,
    example: `found = ${name} "v1.4-rc" "${sample}"`,
    params: { text: "text", part: "text" },
    result: "bool",
    evaluate: ({ text, part }) => text[side](part),
    model: ({ text, part }, context) => hasAffix(side, text, part, context),
  }));
}

export const hasPrefix = affixOp("has_prefix", "startsWith", "v");
export const hasSuffix = affixOp("has_suffix", "endsWith", "-rc");

/** The two halves of `"OLD,NEW"`. With no comma, OLD is empty, which changes nothing. */
function splitPair(pair: string): [string, string] {
  const comma = pair.indexOf(",");
  return comma < 0 ? ["", ""] : [pair.slice(0, comma), pair.slice(comma + 1)];
}

export const replace = defineOp("replace", () => ({
  summary: 'Replace every OLD, literally. With two arguments, the second is `"OLD,NEW"`, split at its first comma.',
  example: `slug = replace "feature/login" "/" "-"`,
  params: { text: "text", old: "text", replacement: "text?" },
  result: "text",
  resultSize: ({ text, old, replacement }) =>
    text.length +
    (old === ""
      ? 0
      : (text.split(replacement === undefined ? splitPair(old)[0] || old : old).length - 1) *
        (replacement ?? old).length),
  evaluate({ text, old, replacement }) {
    const [from, to] = replacement === undefined ? splitPair(old) : [old, replacement];
    return from === "" ? text : text.split(from).join(to);
  },
  model({ text, old, replacement }, context) {
    if (replacement !== undefined) return replaceText(text, old, replacement, context);
    const comma = prefixOf(old).indexOf(",");
    if (comma >= 0) return replaceText(text, prefixOf(old).slice(0, comma), dropPrefix(old, comma + 1), context);
    return known(old) === undefined ? madeFrom([text, old], context) : text;
  },
}));

export const split = defineOp("split", () => ({
  summary:
    "Split at a literal SEP, keeping empty items. An empty SEP gives the characters, and empty TEXT an empty list.",
  example: `targets = split "linux,darwin" ","`,
  params: { text: "text", sep: "text" },
  result: "list",
  evaluate: ({ text, sep }) => (text === "" || sep === "" ? charactersOf(text) : text.split(sep)),
  model: ({ text }, context) => new UnknownList(madeFrom([text], context)),
}));

/** A list that a loop keeps adding to must stop growing in an analysis. */
const MOST_EXACT_ITEMS = 64;

export const list = defineOp("list", () => ({
  summary: "Give a list of the words. A word that is a list adds each of its items.",
  example: `systems = list "linux" "darwin"`,
  params: { words: "value*" },
  result: "list",
  resultSize: ({ words }) => words.reduce((size: number, word) => size + toText(word).length + 1, 0),
  evaluate: ({ words }) => words.flatMap((word) => (hasItems(word) ? itemsOf(word) : [word])),
  model({ words }, context) {
    const parts = words.map((word) => {
      if (word instanceof UnknownList) return word.items;
      return word instanceof Pattern ? [word] : slotsOf(word);
    });
    const texts = words.flatMap((word, index) => parts[index] ?? (word instanceof UnknownList ? word.item : []));
    const isExact = !parts.includes(undefined) && texts.length <= MOST_EXACT_ITEMS;
    return new UnknownList(context.merge(texts), false, isExact ? texts : undefined);
  },
}));

export const ifEqual = defineOp("if_equal", () => ({
  summary:
    "Give YES if the texts A and B are equal, and else NO. It chooses a top-level value, where `if` cannot stand.",
  example: `opener = if_equal os "darwin" "open" "xdg-open"`,
  params: { a: "text", b: "text", yes: "text", no: "text" },
  result: "text",
  evaluate: ({ a, b, yes, no }) => (a === b ? yes : no),
  model: ({ a, b, yes, no }, context) => (context.equals(a, b) ? yes : no),
}));

export const join = defineOp("join", () => ({
  summary: "Join a list's items, or a text's lines, with SEP.",
  example: `row = join "a\\nb" ", "`,
  params: { list: "value", sep: "text" },
  result: "text",
  resultSize: ({ list, sep }) => toText(list).length + toText(list).split("\n").length * sep.length,
  evaluate: ({ list, sep }) => (hasItems(list) ? slotsOf(list) : linesOf(toText(list))).join(sep),
  model({ list, sep }, context) {
    if (list instanceof UnknownList) return madeFrom([list.item, sep], context);
    return madeFrom(
      [list instanceof Pattern || !hasItems(list) ? textForm(list, context) : slotsOf(list).join(""), sep],
      context,
    );
  },
}));

export const repeat = defineOp("repeat", () => ({
  summary: "Give TEXT, COUNT times over.",
  example: `rule = repeat "-" 40`,
  params: { text: "text", count: "count" },
  result: "text",
  resultSize: ({ text, count }) => text.length * count,
  evaluate({ text, count }) {
    if (text.length * count > LONGEST_TEXT)
      throw badValue("repeat", count, "times would make more than 256 MiB of text");
    return text.repeat(count);
  },
  model({ text, count }, context) {
    const times = Number(known(count) ?? Infinity);
    if (Math.max(1, known(text)?.length ?? 1) * times > LONGEST_TEXT)
      context.mayFail("bad_value", "the result may be more than 256 MiB");
    return madeFrom([text], context);
  },
}));

export const format = defineOp("format", () => ({
  summary: "Fill a printf template: `%s %v %q %d %x %f %%`, with the flags `-`, `0` and `+`, a width and a precision.",
  example: `line = format "%-8s %5.1f%%" "api" 99.25`,
  params: { template: "text", values: "value*" },
  result: "text",
  raises: ["bad_value"],
  evaluate: ({ template, values }) => printf(template, values),
  model: ({ template, values }, context) =>
    printfModel(
      template,
      values.map((value): Text => textForm(value, context)),
      context,
    ),
}));

export const regexMatch = defineOp("regex_match", () => ({
  summary: "Whether an RE2 pattern matches anywhere in TEXT.",
  example: `valid = regex_match "^v[0-9]+$" "v12"`,
  params: { pattern: "regex", text: "text" },
  result: "bool",
  evaluate: ({ pattern, text }) => pattern.test(text),
  model: ({ pattern, text }, context) => matchModel("regex_match", pattern, text, context),
}));

export const regexReplace = defineOp("regex_replace", () => ({
  summary: "Replace every match. In the replacement, `$1` and `$name` are groups and `$$` is a dollar.",
  example: `pair = regex_replace '(\\w+)=(\\w+)' "a=1" '$2=$1'`,
  params: { pattern: "regex", text: "text", replacement: "text" },
  result: "text",
  resultSize: ({ pattern, text, replacement }) =>
    text.length +
    (Array.from(matchesOf(pattern, text)).length + (replacement.includes("$") ? text.length : 0)) * replacement.length,
  evaluate: ({ pattern, text, replacement }) => replaceMatches(pattern, text, replacement),
  model: ({ pattern, text, replacement }, context) => replacedModel(pattern, text, replacement, context),
}));

export const regexFindAll = defineOp("regex_find_all", () => ({
  summary: "List the whole matches or, of each, the group with this number or name.",
  example: `numbers = regex_find_all '\\d+' "a1 b22"`,
  params: { pattern: "regex", text: "text", group: "text?" },
  result: "list",
  raises: ["bad_value"],
  evaluate({ pattern, text, group = "0" }) {
    if (!hasGroup(pattern, group)) throw badValue("regex_find_all", group, "is no group of the pattern");
    return Array.from(matchesOf(pattern, text), ({ groups }) => groups(group) ?? "");
  },
  model({ pattern, text, group }, context) {
    const [source, wanted] = [known(pattern), known(group ?? "0")];
    const isThere =
      wanted === "0" ||
      (source !== undefined && wanted !== undefined && hasGroup(compileRegex(source, "regex_find_all"), wanted));
    if (!isThere) context.mayFail("bad_value", "the pattern may have no such group");
    return new UnknownList(foundModel(pattern, text, context));
  },
}));
