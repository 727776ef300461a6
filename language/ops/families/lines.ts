import { byCodePoint } from "../bytes.ts";
import { fieldsOf, linesOf } from "../characters.ts";
import { opFamily } from "../define_op.ts";
import { unknownNumber } from "../text_models.ts";

const defineOp = opFamily("Lines");

function filter(name: string, keepsMatches: boolean) {
  return defineOp(name, () => ({
    summary: `Give the lines that ${keepsMatches ? "match" : "do not match"} the regex. None is empty text, not an error.`,
    example: `kept = ${name} "^ERROR" "INFO up\\nERROR disk"`,
    params: { pattern: "regex", text: "text" },
    result: "text",
    evaluate: ({ pattern, text }) =>
      linesOf(text)
        .filter((line) => pattern.test(line) === keepsMatches)
        .join("\n"),
  }));
}

export const grep = filter("grep", true);
export const reject = filter("reject", false);

function end(name: string, which: "first" | "last") {
  return defineOp(name, () => ({
    summary: `Give the ${which} COUNT lines: all if there are fewer, none if COUNT is 0 or less.`,
    example: `some = ${name} 2 "a\\nb\\nc"`,
    params: { count: "int", text: "text" },
    result: "text",
    evaluate: ({ count, text }) =>
      count <= 0 ? "" : (which === "first" ? linesOf(text).slice(0, count) : linesOf(text).slice(-count)).join("\n"),
  }));
}

export const head = end("head", "first");
export const tail = end("tail", "last");

export const cut = defineOp("cut", () => ({
  summary: "Give one field of each line, counted from 1 and split at white space. A short line gives an empty one.",
  example: `sizes = cut 2 "api 12\\nweb 7"`,
  params: { field: "int", text: "text" },
  result: "text",
  evaluate: ({ field, text }) =>
    linesOf(text)
      .map((line) => fieldsOf(line)[field - 1] ?? "")
      .join("\n"),
}));

export const sortLines = defineOp("sort_lines", () => ({
  summary: "Sort lines by code point: `10` before `9`, `Z` before `a`.",
  example: `sorted = sort_lines "web\\napi"`,
  params: { text: "text" },
  result: "text",
  evaluate: ({ text }) => linesOf(text).sort(byCodePoint).join("\n"),
}));

export const uniqLines = defineOp("uniq_lines", () => ({
  summary: "Drop each line that equals the one just before it.",
  example: `distinct = uniq_lines "a\\na\\nb"`,
  params: { text: "text" },
  result: "text",
  evaluate: ({ text }) =>
    linesOf(text)
      .filter((line, index, lines) => line !== lines[index - 1])
      .join("\n"),
}));

export const countLines = defineOp("count_lines", () => ({
  summary: "Count lines. Trailing newlines add none; blank lines inside count.",
  example: `total = count_lines "a\\nb\\n"`,
  params: { text: "text" },
  result: "int",
  evaluate: ({ text }) => linesOf(text).length,
  model: ({ text }, context) => unknownNumber([text], context),
}));
