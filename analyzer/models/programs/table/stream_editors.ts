// Filters with a language of their own, in which a script can name further files and commands.
import { concat, joinTexts, mapHoles, prefixOf, show, type Text } from "../../../../language/mod.ts";
import type { Call, Table } from "../call.ts";
import { type CommandLine, withOptions } from "../command_line.ts";
import { readForeignCode } from "../foreign_code.ts";
import { runForeignFile } from "../run_file.ts";
import { asksWith } from "../traits.ts";
import { isAmong, literal } from "../words.ts";
import { withTraits, writesAnywhere } from "./common.ts";
import { GNU_TOOLS } from "./options/gnu_tools.ts";
import { AWK, JQ, YQ } from "./options/text_tools.ts";
import { environment } from "./wrappers.ts";

/** Text up to a delimiter, and a regular expression, in whose brackets the delimiter is an ordinary character. */
const upTo = (end: string): string => String.raw`(?:\\[^]|(?!${end})[^\\])*${end}`;
const patternUpTo = (end: string): string => String.raw`(?:\\[^]|\[[^\]]*\]|(?!${end})[^\\[])*${end}`;

/** One piece of a sed script. Addresses are pieces of their own, and `*` is an unknown line number. */
const SED_PIECE = new RegExp(
  [
    String.raw`[\s;{}!,$\d~+IM]|\*(?=[\s,]*[\w!{$])`,
    `/${patternUpTo("/")}`,
    String.raw`\\(?<mark>.)${patternUpTo(String.raw`\k<mark>`)}`,
    String.raw`[sy](?<slash>.)${patternUpTo(String.raw`\k<slash>`)}${upTo(String.raw`\k<slash>`)}[gpiImM\d]*`,
    String.raw`[aic](?:\\[^]|[^\\\n])*|#.*|[:btT][^;\n]*|[=dDgGhHlnNpPqQxzF]`,
    "(?<verb>[rRwWe]) *(?<operand>.*)",
  ].join("|"),
  "gy",
);

/** Follows the commands that read, write and run. Gives what they add to the output. */
function followSedScript(call: Call, script: Text): Text {
  const source = show(script);
  const pieces = [...source.matchAll(SED_PIECE)];
  if (pieces.map(([piece]) => piece).join("") !== source) call.unknownReach();
  const outputs = pieces.map(({ groups: { verb, operand = "" } = {} }) => {
    if (verb === undefined) return "";
    const path = operand.includes("*") ? call.output() : operand;
    if (verb === "e") return call.opaque(`the commands that ${call.label} starts`) ?? "";
    return isAmong(verb, "r R") ? call.read(path) : call.write(path, call.output());
  });
  return concat(...outputs);
}

/** More slashes follow the three of a substitution, as when its replacement is a path. */
const STRAY_SLASH = new RegExp(String.raw`^s/${patternUpTo("/")}${upTo("/")}[^;\n}#w*]*/`);

function sed(call: Call, line: CommandLine): Text {
  // BSD's `-i` takes the next word, which is empty if no copy is to be kept.
  const operands = line.operands.filter((operand) => operand !== "");
  const scripts = line.has("--expression --file") ? line.values("--expression") : operands.splice(0, 1);
  const withSlashes = (script: Text): string => show(mapHoles(script, (hole) => (hole.directory ? "/a" : hole)));
  if (call.files && scripts.some((script) => STRAY_SLASH.test(withSlashes(script))))
    call.refuses("is given a substitution with too many slashes");
  const stored = line.values("--file").map((path) => call.read(path));
  const added = [joinTexts(scripts, "\n"), ...stored].map((script) => followSedScript(call, script));
  if (!line.has("--in-place")) return call.transform(call.readAll(operands), ...scripts, ...added);
  const edit = (path: Text): void => {
    const content = call.read(path);
    for (const suffix of line.values("--in-place")) call.write(concat(path, suffix), content);
    call.write(path, call.transform(content, ...scripts, ...added));
  };
  // BSD's `sed -i` stops at the first file that it cannot open.
  if (operands.length > 1 && call.files?.isBsd()) operands.forEach(edit);
  else call.forEach(operands, edit);
  return "";
}

const AWK_STRING = /"(?:\\.|[^"\\\n])*"/g;

function followAwkProgram(call: Call, program: Text, data: Text): void {
  const source = show(program);
  // With its strings blanked, a `>` or a `|` is an operator.
  const code = source.replaceAll(AWK_STRING, (text) => `"${"_".repeat(text.length - 2)}"`);
  for (const { index, 0: statement } of code.matchAll(/\bprintf?\b[^;}\n]*/g)) {
    const at = statement.replaceAll(/\([^()]*\)/g, (group) => "_".repeat(group.length)).search(/>|\|(?!\|)(?<!\|\|)/);
    if (at < 0) continue;
    const path = /^>>?\s*"([^"\\*]*)"\s*$/.exec(source.slice(index + at, index + statement.length))?.[1];
    if (path !== undefined) call.write(path, call.transform(data), { append: statement.includes(">>") });
    else if (statement[at] === ">") writesAnywhere(call);
    else call.unknownReach();
  }
  if (source === "*" || /\bgetline\b[^;}\n]*<|@(?:load|include)\b/.test(code)) call.unknownReach();
  if (/\bsystem\s*\(|\|&?\s*getline|\|\s*"(?:ba)?sh"/.test(source)) {
    call.opaque(`the commands that ${call.label} starts`);
    readForeignCode(call, program);
    if (/system\s*\([^)]*\$|\|\s*"(?:ba)?sh"/.test(source)) call.code(data, "stream");
  }
}

function awk(call: Call, line: CommandLine): Text {
  for (const script of line.values("--file")) if (call.name !== "gawk") call.needs(script);
  for (const script of line.values("--file")) runForeignFile(call, script);
  const operands = [...line.operands];
  const program = line.has("--file --source") ? concat(...line.values("--source")) : (operands.shift() ?? "");
  const files = operands.filter((operand) => !/^\w+=/.test(prefixOf(operand)));
  // A `BEGIN` block may end the program before it opens a file.
  for (const file of /BEGIN|^$/.test(show(program)) ? [] : files) if (file !== "") call.needs(file);
  const data = call.readAll(files);
  call.code(program);
  followAwkProgram(call, program, data);
  const output = call.transform(data, ...line.values("--assign"));
  if (line.values("--include").some((library) => library !== "inplace")) call.unknownReach();
  if (!line.values("--include").includes("inplace")) return output;
  for (const path of files) call.write(path, output);
  return "";
}

function query(call: Call, program: Text, files: readonly Text[], given: readonly Text[]): Text {
  const usesEnvironment = /(?:^|[^.\w])env(?![.\w(])|\$ENV(?![.\w])/.test(show(program));
  const data = call.readAll(files);
  if (show(program).includes("@base64d")) return call.decode(data);
  return call.transform(data, program, ...given, usesEnvironment ? environment(call) : "");
}

function jq(outer: Call): Text | void {
  const values: Text[] = [];
  const rest = [...outer.args];
  for (let at = 0; at < rest.length; at += 1) {
    const flag = literal(rest[at]);
    if (!/^--(?:arg|argjson|rawfile|slurpfile)$/.test(flag)) continue;
    const value = rest.splice(at, 3)[2] ?? "";
    values.push(flag.endsWith("file") ? outer.read(value) : value);
    at -= 1;
  }
  return withOptions(JQ, (call, line) => {
    const [first = "", ...words] = line.operands;
    const program = line.has("--from-file") ? call.read(first) : first;
    const output = line.has("--args --jsonargs")
      ? query(call, program, [], [...values, ...words])
      : query(call, program, words, values);
    const counts = /^(?:[\w.[\]]+ *\| *)*length$/.test(literal(program));
    // A count holds nothing of the data, and there is a line for each value that is counted.
    return counts ? call.output() : output;
  })(outer.with(rest));
}

function yq(call: Call, line: CommandLine): Text {
  const words = line.operands.slice(isAmong(literal(line.operands[0]), "e eval ea eval-all") ? 1 : 0);
  const [program = "", ...files] =
    words.length === 1 && /^[^.].*\.(?:ya?ml|json)$/.test(show(words[0] ?? "")) ? [".", ...words] : words;
  if (/\bload\w*\(/.test(show(program))) call.unknownReach();
  return call.write(line.has("--inplace") ? (files[0] ?? "-") : "-", query(call, program, files, []));
}

export const STREAM_EDITORS: Table = {
  sed: withTraits(withOptions(GNU_TOOLS.sed, sed), { needsInput: true, replacesLinks: true, isPlainWriter: true }),
  gsed: withOptions(GNU_TOOLS.sed, sed),
  "awk gawk mawk nawk": withTraits(withOptions(AWK, awk), { wantsInput: true }),
  "jq gojq": withTraits(jq, { wantsInput: true, ...asksWith(/(?:^| )(?:-[a-z]*e|--exit-status)/) }),
  yq: withOptions(YQ, yq),
};
