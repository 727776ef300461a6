// What a program makes of a checksum line that it is given.
// The filters compute only a common subset, so the usual idioms beyond it are put in its terms. Each rewrite must keep
// exactly the digits of a hash that the real command keeps. It may differ in blanks and backslashes.
import { known, type Text } from "../../../language/mod.ts";
import { afterEdit } from "../../domain/hash_checks.ts";
import { computeFilter } from "./filters/mod.ts";

/** A filter and its arguments. */
type Stage = readonly [name: string, ...args: string[]];

const GNU_ESCAPES: Readonly<Record<string, string>> = {
  s: "[[:space:]]",
  S: "[^[:space:]]",
  t: "\t",
  w: "[[:alnum:]_]",
};

const withoutGnuEscapes = (arg: string): string =>
  arg.replaceAll(/\\(.)/g, (escape, letter: string) => GNU_ESCAPES[letter] ?? escape);

/** `printf $1`, or a format with one `%s`, as a whole statement. */
const PRINTF = /\bprintf[ (]*(?:"([\w:=-]*)%s(?:\\n)?" *, *)?(\$\w+) *\)?(?= *[;}\n])/;
/** It drops the backslash that `sha256sum` puts before the line of a file with an odd name. */
const DROPS_BACKSLASH = /(?<=\{\s*)g?sub\(\/\^?\\\\\/, *""(?:, *\$[01])?\) *;/;
const SETS_SEPARATOR = /^\s*BEGIN *\{ *FS *= *"([^"\\]+)" *;? *\}/;

function awkStages(args: readonly string[]): Stage[] {
  const isLineEnd = (at: number): boolean => args[at] === "-v" && args[at + 1] === "ORS=";
  const words = args.filter((_, at) => !isLineEnd(at) && !isLineEnd(at - 1));
  const portable = words.flatMap((word) => {
    const separator = SETS_SEPARATOR.exec(word)?.[1];
    const rest = word.replace(SETS_SEPARATOR, "").replace(DROPS_BACKSLASH, "").replace(PRINTF, 'print "$1" $2');
    return separator === undefined ? [rest] : ["-F", separator, rest];
  });
  return [["awk", ...portable]];
}

function sedStages(args: readonly string[]): Stage[] {
  const [, from, to = ""] = /^(?:-e )?y\/(\w+)\/(\w+)\/$/.exec(args.join(" ")) ?? [];
  return [from?.length === to.length ? ["tr", from, to] : ["sed", ...args.map(withoutGnuEscapes)]];
}

/** The `\b` around so many hex digits change nothing where each run of that many is a word of just that length. */
function withoutWordEdges(pattern: string, sample: string): string {
  const [, inner, count] = /^\\b(\[(?:0-9|a-f|A-F)+\]\\?\{(\d+)\\?\})\\b$/.exec(pattern) ?? [];
  const long = sample.match(/\w+/g)?.filter(({ length }) => length >= Number(count)) ?? [];
  return inner !== undefined && long.every(({ length }) => length === Number(count)) ? inner : pattern;
}

function grepStages(name: string, args: readonly string[], sample: string): Stage[] {
  const words = args.map((arg) => withoutGnuEscapes(withoutWordEdges(arg, sample)).replace(/^(-o?)P(?=o?$)/, "$1E"));
  // With `-P`, what stands before `\K` is matched but not printed.
  const [, skipped, kept] = /^-(?:oP|Po) ([\w =:]+)\\K([^|]+)$/.exec(args.join(" ")) ?? [];
  if (skipped === undefined || kept === undefined || args.length > 2) return [[name, ...words]];
  return [
    [name, "-oE", skipped + withoutGnuEscapes(kept)],
    ["sed", `s/^${skipped}//`],
  ];
}

function stagesOf(program: string, args: readonly string[], sample: string): Stage[] {
  const name = program.replace(/^g(?=(?:awk|cut|grep|head|sed|tail|tr)$)|^[mn](?=awk$)/, "");
  if (name === "awk") return awkStages(args);
  if (name === "sed") return sedStages(args);
  if (name.endsWith("grep")) return grepStages(name, args, sample);
  return [[name, ...args.map((arg) => arg.replace(/^--(?=(.))(?:bytes|characters|delimiter|fields)(?:=|$)/, "-$1"))]];
}

/** A checksum in the output still verifies its file only if the program is a filter that keeps the hash. */
export function afterProgram(name: string, args: readonly Text[], inputs: readonly Text[], output: Text): Text {
  return afterEdit(inputs.find((text) => known(text) === undefined) ?? "", output, (sample, sampleFor) =>
    stagesOf(name, args.map(sampleFor), sample).reduce<string | undefined>(
      (text, [filter, ...words]) => computeFilter(filter, words, () => text?.replace(/\n?$/, "\n"))?.output,
      sample,
    ),
  );
}
