// Generated lines with pipes, redirections, patterns and `cd`.
import {
  anyOf,
  commandLine,
  directory,
  file,
  fixedDirectory,
  fixedFile,
  line,
  pick,
  sometimes,
  stub,
  text,
  weighted,
} from "./words.ts";

/** A real `zsh` would run its input and its arguments, which the stub of that name does not. */
export const feedsNoShell = (source: string): boolean => !source.includes("zsh");

const target = weighted([6, line` ${file}`], [2, fixedFile], [2, pick("/dev/null", " ~/h.txt", " $OUT/b.txt")]);
const output = weighted(
  [8, line` ${pick(">", ">", ">>", "2>", "2>>")}${target}`],
  [2, anyOf(pick(" 2>&1", " >&2"), line` >${target} 2>&1`)],
);
const redirection = weighted([3, output], [1, line` <${target}`]);

const pattern = weighted(
  [6, line`${fixedDirectory}/${pick("*.txt", "*", "**/*.txt", "a*", "*/c.txt")}`],
  [2, pick("*.txt", "d*/*.txt", "%{d}/*.txt", "~/*.txt", "$OUT/*", "d1/*/../*.txt", "d1/%{u}/*")],
);
const argument = weighted([3, pattern], [1, pick("$STAGE", "~/h.txt", "x$s", '"*.txt"')]);

const stage = weighted([3, commandLine], [3, line`${commandLine}${redirection}`], [2, line`${stub} ${argument}`]);
const printed = line`print ${text}`;
/** Only one stage of a pipe opens files, so the stages cannot race. */
const pipeline = weighted(
  [5, line`${commandLine}${redirection}${sometimes(25, redirection, "")}`],
  [2, line`${stub} ${argument}`],
  [3, line`${printed}${output}`],
  [3, line`${anyOf(commandLine, printed)} | ${stage}`],
  [1, line`${stage} | ${commandLine}`],
).filter(feedsNoShell);
const link = pick("&&", "&&", "||", ";");

export const shellLine = weighted(
  [8, line`${sometimes(25, pick("s = "), "")}${pipeline}`],
  [2, line`${pipeline} ${link} ${pipeline}`],
  [2, line`cd ${directory} ${link} ${pipeline}`],
  [2, line`rm ${pattern}${sometimes(20, line` ${pattern}`, "")}`],
  [2, line`${pick("cp", "mv")} ${pattern} ${pick('"d2"', '"copy/"', '"b.txt"')}`],
);

/** Programs as a condition, which goes by their status. */
export const testedPrograms = anyOf(
  line`${anyOf(commandLine, printed)} | ${commandLine}`,
  line`${stub} ${pick("get", "bad")} ${pick("> /dev/null", "2>/dev/null", '> "b.txt"', '< "a.txt"')}`,
  line`${stub} -q`,
).filter(feedsNoShell);
