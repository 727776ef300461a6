// Programs whose output is made from their input.
import {
  anyText,
  concat,
  holesOf,
  joinTexts,
  known,
  mapHoles,
  mapLiterals,
  show,
  splitText,
  type Text,
} from "../../../../language/mod.ts";
import { afterEdit, respelt } from "../../../domain/checksum_edits.ts";
import { holdsDigest } from "../../../domain/checksum_samples.ts";
import { isOneChecksum, mayFindInName, pinsDigest, verifiedBy } from "../../../domain/hash_checks.ts";
import { nulsAsLineEnds } from "../../../domain/nuls.ts";
import type { Behaviour, Call, Table } from "../call.ts";
import { CommandLine, withOptions } from "../command_line.ts";
import { decodeEscapes, printedPart, spellsByCodes } from "../escapes.ts";
import type { OptionTable } from "../option_table.ts";
import { ASKS, asksWith, type HasOption, type ProgramTraits, READS_FILES } from "../traits.ts";
import { literal, marked } from "../words.ts";
import { withTraits } from "./common.ts";
import {
  COUNT,
  COUNT_ABOVE_ZERO,
  DELIMITER,
  POSITIONS,
  requireForm,
  requireValue,
  SORT_KEY,
  SORT_SEPARATOR,
  TAB_STOPS,
  taking,
} from "./option_values.ts";
import { GNU_TOOLS } from "./options/gnu_tools.ts";
import { ICONV, RIPGREP } from "./options/text_tools.ts";
import { unknownProgram } from "./unknown_program.ts";
import { environment } from "./wrappers.ts";

function unescape(call: Call, text: Text): Text {
  const plain = mapLiterals(text, (source) =>
    nulsAsLineEnds(decodeEscapes(source, call.name === "echo" ? "echo" : "printf").text),
  );
  return spellsByCodes(show(text)) ? concat(marked("", call.decode("")), plain) : plain;
}

function echo(call: Call): Text {
  const start = call.args.findIndex((arg) => !/^-[neE]+$/.test(literal(arg)));
  const text = joinTexts(start < 0 ? [] : call.args.slice(start), " ");
  const escapes = call.args.slice(0, start).some((arg) => literal(arg).includes("e"));
  return concat(escapes ? unescape(call, text) : text, "\n");
}

function printf(call: Call): Text {
  const [format = "", ...values] = call.args[0] === "--" ? call.args.slice(1) : call.args;
  const verbs = show(format).match(/%[-+ #\d.]*[a-z]/gi) ?? [];
  const [start = "", ...parts] = splitText(unescape(call, format), /%[-+ #\d.]*[a-z]/i);
  const fill = (whole: Text, verb = ""): Text => {
    const value = afterEdit(whole, whole, (sample) => printedPart(verb, sample));
    if (verb.endsWith("b")) return unescape(call, value);
    if (verb.endsWith("q")) return mapHoles(value, (hole) => ({ ...hole, quotes: concat(hole), spread: false }));
    return /[dif]$/.test(verb) ? mapHoles(value, (hole) => ({ ...hole, alphabet: "word" })) : value;
  };
  const rounds: Text[] = [];
  do {
    const taken = values.splice(0, parts.length || values.length);
    rounds.push(concat(start, ...parts.map((part, at) => concat(fill(taken[at] ?? "", verbs[at]), part))));
  } while (values.length > 0);
  return joinTexts(rounds, "");
}

/** The output is made from the operands' content. `--output` names a file for it. */
function filterText(call: Call, line: CommandLine): Text {
  for (const program of line.values("--compress-program")) call.start([program]);
  if (line.has("--files0-from")) call.read(call.output());
  const data = line.has("--echo --input-range") ? concat(...line.operands) : call.readAll(line.operands);
  const output = call.transform(data);
  const dumpsAll = /^(?:od|hexdump)$/.test(call.name) && !line.has("--read-bytes --skip-bytes --strings -n -s -e");
  return call.write(line.value("--output") ?? "-", dumpsAll ? respelt(data, output) : output);
}

const filter = (options: OptionTable | string): Behaviour => withOptions(options, filterText);

/** An option such as `-n` changes the columns of a checksum line. */
function cat(call: Call, line: CommandLine): Text {
  const data = call.readAll(line.operands);
  return line.given.length > 0 && holdsDigest(data) ? call.transform(data) : data;
}

const CUT_LISTS = "--fields --characters --bytes";

function cut(call: Call, line: CommandLine): Text {
  requireValue(call, line, CUT_LISTS, POSITIONS);
  requireValue(call, line, "--delimiter", DELIMITER);
  // An unknown word may stand for further options.
  if (call.files && !line.hasUnknown && line.operands.every((word) => known(word) !== undefined)) {
    if (!line.has(CUT_LISTS)) call.refuses("is given no list of fields, characters or bytes");
    if (line.all(CUT_LISTS).length > 1) call.files.refusesWithGnu(`${call.label} takes only one list`);
    if (line.has("--delimiter --only-delimited") && !line.has("--fields"))
      call.files.refusesWithGnu(`${call.label} takes a delimiter only for fields`);
  }
  return filterText(call, line);
}

function sort(call: Call, line: CommandLine): Text {
  requireValue(call, line, "--field-separator", SORT_SEPARATOR);
  for (const key of call.files && !line.hasUnknown ? line.values("--key") : []) requireForm(call, key, SORT_KEY);
  return filterText(call, line);
}

function uniq(call: Call, { operands: [from = "-", to = "-"] }: CommandLine): Text {
  return call.write(to, call.transform(call.read(from)));
}

function convertInPlace(call: Call, { operands }: CommandLine): Text {
  call.forEach(operands, (path) => call.write(path, call.transform(call.read(path))));
  return operands.length > 0 ? "" : call.transform(call.input ?? "");
}

function grep(call: Call, line: CommandLine): Text {
  for (const program of line.values("--pre")) call.start([program]);
  const listed = line.values("--file").map((path) => call.read(path));
  const patterns = [...line.values("--regexp"), ...listed];
  const pattern = patterns.at(-1) ?? line.operands[0] ?? "";
  const files = line.operands.slice(patterns.length > 0 ? 0 : 1);
  const searchesTree = line.has("--recursive -R") || (!call.name.endsWith("grep") && call.input === undefined);
  const data = call.readAll(files.length === 0 && searchesTree ? ["."] : files);
  if (holdsDigest(data)) {
    const given = patterns.length > 0 ? line.values("--regexp") : [pattern];
    verifyFoundDigest(call, line, data, [...given.flatMap(linesOf), ...listed.flatMap(linesOfFile)]);
  }
  if (line.has("--quiet --count -l --files-without-match")) return call.output();
  const isEnvironment = holesOf(data).some(({ origins }) =>
    origins.some(({ source, name }) => source === "env" && name === "*"),
  );
  // One variable picked out by its exact name is that variable, not the whole environment.
  const name = /^\^(\w+)=/.exec(literal(pattern))?.[1];
  return isEnvironment && name && !line.has("-v") ? call.variable(name) : call.transform(data);
}

/** An alternative or an optional group lets a pattern match without its hash. */
const MAY_SKIP_A_PART = /\||\)\\?[?*{]/;

const linesOf = (text: Text): Text[] => splitText(text, "\n");

function linesOfFile(content: Text): Text[] {
  const lines = linesOf(content);
  return known(lines.at(-1) ?? "") === "" ? lines.slice(0, -1) : lines;
}

/** Finding a hash in a checksum line verifies what was hashed. Any one pattern is enough, and an empty one matches all. */
function verifyFoundDigest(call: Call, line: CommandLine, text: Text, patterns: readonly Text[]): void {
  if (line.has("--invert-match --files-without-match --version") || !isOneChecksum(text)) return;
  // An empty hash matches no whole line or first word.
  const isExact = (pattern: Text): boolean => line.has("--line-regexp") || /^\^\*[ $]/.test(show(pattern));
  const isTelling = (pattern: Text): boolean =>
    !MAY_SKIP_A_PART.test(show(pattern)) && (pinsDigest(pattern) || (known(pattern) === undefined && isExact(pattern)));
  const anchored = (pattern: Text): Text => (line.has("--line-regexp") ? concat("^", pattern, "$") : pattern);
  if (!patterns.every(isTelling) || patterns.some((pattern) => mayFindInName(text, anchored(pattern)))) return;
  const expected = joinTexts(patterns, "\n");
  const origins = verifiedBy(text, expected);
  if (origins.length > 0) call.verifyOnSuccess(anyText({ origins }), expected);
}

/** A set of `tr` without blanks or shell syntax. A range such as `A-z` or `.-z` would take some in. */
const WORD_CHARACTERS = /^-?(?:[a-z]-[a-z]|[A-Z]-[A-Z]|\d-\d|[\w.]|\[:(?:alnum|alpha|digit):\])+-?$/;
const COUNTS = "--lines --words --bytes --chars --max-line-length";

function tr(call: Call, line: CommandLine): Text {
  const [from = "", to = ""] = line.operands.map(literal);
  const data = call.input ?? "";
  if (/^\[?[a-z]-[a-z]/i.test(from) && /n-za-m/i.test(from + to)) return call.decode(data);
  const keepsOnlyWords = line.has("-c") && line.has("-d") && WORD_CHARACTERS.test(from);
  return keepsOnlyWords
    ? mapHoles(call.transform(data), (hole) => ({ ...hole, alphabet: "word" }))
    : call.transform(data);
}

/** Only one count of the standard input is a bare number. Otherwise further counts and the files' names follow it. */
function count(call: Call, line: CommandLine): Text {
  call.readAll(line.operands);
  const number = mapHoles(call.output(), (hole) => ({ ...hole, alphabet: "number" }));
  const isBare =
    line.operands.length === 0 && line.given.length === 1 && line.has(COUNTS) && line.value(COUNTS) === undefined;
  return isBare ? number : joinTexts([number, ...(line.operands.length > 0 ? line.operands : [call.output()])], " ");
}

function printenv(call: Call, { operands: names }: CommandLine): Text {
  if (names.length === 0) return environment(call);
  return concat(...names.map((name) => (known(name) === undefined ? environment(call) : call.variable(literal(name)))));
}

function envsubst(call: Call): Text {
  const names = [...show(call.input ?? "").matchAll(/\$\{?(\w+)/g)];
  return call.transform(call.input ?? "", ...names.map(([, name = ""]) => call.variable(name)));
}

const tailByOptions = withOptions(GNU_TOOLS.tail, taking("--lines --bytes", COUNT, filterText));

/** `tail +2 FILE` is the old spelling of `tail -n +2 FILE`. */
function tail(call: Call): Text | void {
  return tailByOptions(/^\+\d+$/.test(literal(call.args[0])) ? call.with(["-n", ...call.args]) : call);
}

function isQuietGrep(_: HasOption, args: readonly string[]): boolean {
  const line = new CommandLine(args, GNU_TOOLS.grep);
  return line.has("--quiet") && !line.has("--help --version") && !line.hasUnknown;
}

const COMPARES: ProgramTraits = { wantsInput: true, ...ASKS };
const PLAIN_FILTERS = ["fmt", "shuf", "sum", "tsort"] as const;

export const TEXT_TOOLS: Table = {
  echo,
  printf,
  cat: withTraits(withOptions(GNU_TOOLS.cat, cat), READS_FILES),
  "bat less more pv type": withOptions("-p|--plain -P -R -F -X -S -N -n -q -s= -l|--language=", (call, line) =>
    call.readAll(line.operands),
  ),
  ...Object.fromEntries(PLAIN_FILTERS.map((name) => [name, filter(GNU_TOOLS[name])])),
  expand: withOptions(GNU_TOOLS.expand, taking("--tabs", TAB_STOPS, filterText)),
  unexpand: withOptions(GNU_TOOLS.unexpand, taking("--tabs", TAB_STOPS, filterText)),
  diff: withTraits(filter(GNU_TOOLS.diff), COMPARES),
  comm: withTraits(filter(GNU_TOOLS.comm), { needsInput: true }),
  join: withTraits(withOptions(GNU_TOOLS.join, taking("-1 -2 -j", COUNT_ABOVE_ZERO, filterText)), { needsInput: true }),
  paste: withTraits(filter(GNU_TOOLS.paste), { needsInput: true }),
  cut: withTraits(withOptions(GNU_TOOLS.cut, cut), READS_FILES),
  head: withTraits(withOptions(GNU_TOOLS.head, taking("--lines --bytes", COUNT, filterText)), READS_FILES),
  nl: withTraits(filter(GNU_TOOLS.nl), READS_FILES),
  od: withTraits(filter(GNU_TOOLS.od), READS_FILES),
  tac: withTraits(filter(GNU_TOOLS.tac), READS_FILES),
  tail: withTraits(tail, READS_FILES),
  sort: withTraits(withOptions(GNU_TOOLS.sort, sort), {
    makesNoDirectory: true,
    ...asksWith(/(?:^| )(?:-[bdfghinrsuMV]*[cC]|--check)/),
    ...READS_FILES,
  }),
  fold: withOptions(GNU_TOOLS.fold, taking("--width", COUNT_ABOVE_ZERO, filterText)),
  column: filter("-t|--table -s|--separator= -o|--output-separator= -c= -N= -x -n"),
  strings: filter("-a|--all -n|--bytes= -t|--radix= -e|--encoding= -f"),
  hexdump: filter("-C -b -c -d -o -x -v -e= -n= -s="),
  iconv: filter(ICONV),
  uniq: withTraits(withOptions(GNU_TOOLS.uniq, uniq), { makesNoDirectory: true, ...READS_FILES }),
  cmp: withTraits(
    withOptions(GNU_TOOLS.cmp, (call, line) => void call.readAll(line.operands.slice(0, 2))),
    COMPARES,
  ),
  "dos2unix unix2dos": withOptions("-q|--quiet -k|--keepdate -f|--force", convertInPlace),
  "grep egrep fgrep ggrep": withTraits(withOptions(GNU_TOOLS.grep, grep), { isSilent: isQuietGrep, ...COMPARES }),
  "rg ag": withTraits(withOptions(RIPGREP, grep), ASKS),
  zgrep: withTraits(unknownProgram, ASKS),
  tr: withOptions(GNU_TOOLS.tr, tr),
  wc: withTraits(withOptions(GNU_TOOLS.wc, count), READS_FILES),
  printenv: withOptions("-0|--null", printenv),
  envsubst,
};
