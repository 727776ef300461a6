import {
  type Call,
  isPattern,
  type OpCall,
  ops,
  parameterAt,
  type ProgramCall,
  programName,
  spanText,
  toText,
  type Word,
} from "../../../language/mod.ts";
import type { Problem } from "../problem.ts";
import { type CheckRule, inCommand } from "../rule.ts";

const FILTERS = /^--(?:include|exclude|exclude-dir)$/;
/** The options whose value is a pattern that the program matches itself. */
const PATTERN_OPTIONS: ReadonlyMap<string, RegExp> = new Map([
  ["find", /^-i?(?:name|lname|path|wholename|regex)$/],
  ["grep", FILTERS],
  ["rsync", FILTERS],
  ["tar", /^--(?:exclude|wildcards)$/],
  ["aws", FILTERS],
  ["zip", /^(?:-[ix]|--include|--exclude)$/],
  ["unzip", /^-x$/],
  ["rg", /^(?:-g|--i?glob)$/],
  ["fd", /^(?:-[gE]|--glob|--exclude)$/],
  ["git", /^--(?:match|exclude|list)$/],
]);

const textOf = (word: Word | undefined): string => (word?.kind === "literal" ? toText(word.value) : "");

function hasQuotedStar(word: Word): boolean {
  const texts = word.kind === "interpolated" ? word.parts : [textOf(word)];
  const isOption = typeof texts[0] === "string" && texts[0].startsWith("-");
  return !isPattern(word) && !isOption && texts.some((text) => typeof text === "string" && text.includes("*"));
}

function* quotedPatterns(name: string, args: readonly Word[]): Generator<Problem> {
  for (const word of args.filter(hasQuotedStar)) {
    const bare = /^"((?:[\w./*-]|\$\{\w+\})+)"$/.exec(spanText(word.span))?.[1];
    yield {
      message: `\`${name}\` takes this for a file with a \`*\` in its name, because it is quoted`,
      span: word.span,
      replacement: bare,
      help: bare === undefined ? "put the `*` outside the quotes" : `write \`${bare}\`, without the quotes`,
    };
  }
}

function* barePatterns(name: string, { args }: ProgramCall): Generator<Problem> {
  for (const word of args.filter(isPattern)) {
    const option = textOf(args[args.indexOf(word) - 1]);
    if (!PATTERN_OPTIONS.get(name)?.test(option)) continue;
    const source = spanText(word.span);
    yield {
      message: `this pattern becomes the paths that match before \`${name} ${option}\` sees it`,
      span: word.span,
      replacement: /^(?:[\w./*-]|\$\{\w+\})+$/.test(source) ? `"${source}"` : undefined,
      help: "put it in quotes",
    };
  }
}

/** A bare `*` in a place that takes it for text. */
function* unexpanded(taker: string, words: readonly Word[]): Generator<Problem> {
  for (const { span } of words) {
    const source = spanText(span);
    if (!/^[^"'`\\]*\*[^"'`\\]*$/.test(source) || !/[./]/.test(source) || /^-|:\/\//.test(source)) continue;
    yield {
      message: `\`${taker}\` takes this pattern as it is written, and not the paths that match`,
      span,
      help: `list them first, as in \`paths = glob "${source}"\`, or put it in quotes if it is meant as text`,
    };
  }
}

function takesPath({ op }: OpCall, index: number): boolean {
  return op === ops.list || (op !== ops.glob && parameterAt(op, index)?.type === "path");
}

const hasStar = ({ span }: Call): boolean => spanText(span).includes("*");

function problemsOf(call: Call): Iterable<Problem> {
  if (call.kind === "op") {
    if (call.op.takesPatterns) return quotedPatterns(call.name, call.args);
    return unexpanded(
      call.name,
      call.args.filter((_, index) => takesPath(call, index)),
    );
  }
  if (call.kind === "command") return unexpanded(call.command.name, call.args);
  if (call.kind !== "program") return [];
  const name = programName(textOf(call.program));
  if (name === "rm" || name === "cp" || name === "mv") return quotedPatterns(name, call.args);
  return PATTERN_OPTIONS.has(name) ? barePatterns(name, call) : [];
}

export const literalPattern: CheckRule = {
  code: "literal-pattern",
  severity: "warning",
  summary: "A pattern is quoted where it should be expanded, or bare where it should not.",
  explanation:
    "Only a `*` outside quotes stands for the paths that match. With a quoted one, `rm` removes nothing and still succeeds. A program that matches patterns itself, as `find -name` does, needs the quotes: without them it gets the names that happen to match in the working directory. Other ops, `for_each` and the file's own commands expand no pattern.",
  help: "leave a pattern bare for `rm`, `cp` and `mv`, and quote it for `find -name`",
  example: inCommand('rm "data/*.db"'),
  *check({ callsOf, linesOf }) {
    for (const { statement } of linesOf("for_each")) yield* unexpanded("for_each", [statement.items]);
    for (const { call } of callsOf("op", "program", "command").filter((each) => hasStar(each.call)))
      yield* problemsOf(call);
  },
};
