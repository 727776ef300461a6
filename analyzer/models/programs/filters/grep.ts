import { MAX_GREP_PATTERNS } from "../../../solver/limits.ts";
import {
  ascii,
  type CommandLine,
  type Filter,
  giveUp,
  joinLines,
  naturalNumber,
  parseCommandLine,
  readOne,
  splitLines,
} from "./filter.ts";
import { PERL, PosixRegex, quoteBasicRegex, type RegexOptions } from "./posix_regex.ts";

/** Perl's `\K`, unless its backslash may be escaped. */
const KEEP = /(?<!\\)\\K/;

function hasWord(regex: PosixRegex, line: string): boolean {
  if (!regex.hasWordMatch(ascii(line))) return false;
  // After a match that is no whole word, each grep has its own way of trying again.
  const { start, end } = regex.find(line) ?? giveUp();
  const isWord = /^\w(.*\w)?$/s.test(line.slice(start, end)) && !/\w/.test(line.charAt(start - 1) + line.charAt(end));
  return isWord || giveUp();
}

function selects(regex: PosixRegex, line: string, { has }: CommandLine): boolean {
  if (has("-w")) return hasWord(regex, line);
  const match = regex.find(line);
  return match !== undefined && (!has("-x") || match.end - match.start === line.length);
}

function matchedParts(regex: PosixRegex, line: string): string[] {
  return [...regex.findAll(line)].map(({ start, end }) => line.slice(start, end)).filter((part) => part !== "");
}

/** `-oP` with `\K`, before which the text is matched but not printed. */
function keptParts(pattern: string, lines: readonly string[], options: RegexOptions): string[] {
  const [skipped = "", kept = "", another] = pattern.split(KEEP);
  // Each half must be an expression by itself.
  const [{ groupCount }] = [new PosixRegex(skipped, options), new PosixRegex(kept, options)];
  const regex = new PosixRegex(`${skipped}(${kept})`, options);
  if (another !== undefined) giveUp();
  return lines
    .flatMap((line) => [...regex.findAll(line)].map((match) => regex.groups(line, match)[groupCount + 1] ?? ""))
    .filter((part) => part !== "");
}

export const grep: Filter = (call) => {
  const { assumesGnu, log } = call;
  const command = parseCommandLine(call.args, `-E -F -c -h -i -o -q -s -v -w -x${assumesGnu ? " -P" : ""}`, "-e -m");
  const { has, value, values, operands } = command;
  if (["-E", "-F", "-P"].filter(has).length > 1 || (has("-w") && has("-x"))) giveUp();
  const patterns = (has("-e") ? values("-e") : [operands[0] ?? giveUp()]).flatMap((list) => list.split("\n"));
  if (patterns.length > MAX_GREP_PATTERNS) giveUp();
  const dialect = has("-P") ? PERL : { extended: has("-E"), grepEscapes: true, furtherEscapes: assumesGnu ? "b" : "" };
  const options = { ignoreCase: has("-i"), log, ...dialect };
  const regexes = patterns.map((pattern) => {
    // GNU's grep prints no count when it sees that `-v` can select nothing.
    if (pattern === "") return has("-o -v -w -x") ? giveUp() : new PosixRegex("^", options);
    if (!has("-P")) return new PosixRegex(has("-F") ? quoteBasicRegex(pattern) : pattern, options);
    const regex = new PosixRegex(pattern.replace(KEEP, ""), options);
    return regex.hasChoice || patterns.length > 1 || has("-w -x") ? giveUp() : regex;
  });
  const limit = has("-m") ? naturalNumber(value("-m")) || giveUp() : Infinity;

  const selected = splitLines(readOne(call, has("-e") ? operands : operands.slice(1)))
    .filter((line) => regexes.some((regex) => selects(regex, line, command)) !== has("-v"))
    .slice(0, limit);
  const status = selected.length > 0 ? 0 : 1;
  // BSD's grep prints the count in spite of `-q`.
  if (has("-q")) return has("-c") ? giveUp() : { output: "", status };
  if (!has("-o")) return { output: has("-c") ? `${selected.length}\n` : joinLines(selected), status };

  const [regex = giveUp(), ...others] = regexes;
  // With `-F`, BusyBox prints the pattern once, whatever it matched.
  if (others.length > 0 || has("-F -c -v -w")) giveUp();
  const [pattern = ""] = patterns;
  if (has("-P") && KEEP.test(pattern)) return { output: joinLines(keptParts(pattern, selected, options)), status };
  return { output: joinLines(selected.flatMap((line) => matchedParts(regex, line))), status };
};

export const egrep: Filter = (call) => grep({ ...call, args: ["-E", ...call.args] });

export const fgrep: Filter = (call) => grep({ ...call, args: ["-F", ...call.args] });
