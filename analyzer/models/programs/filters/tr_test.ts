import { test } from "node:test";
import fc from "fast-check";
import { assertNoAnswer, assertPrints, linesFrom, someOf, testAgainstPrograms, textFrom } from "./_test_tools.ts";

test("tr translates, deletes and squeezes", () => {
  assertPrints("tr", ["[:upper:]", "[:lower:]"], "Linux\n", "linux\n");
  assertPrints("tr", ["[A-Z]", "[a-z]"], "Darwin", "darwin");
  assertPrints("tr", ["-d", "[:space:]"], " a b\r\n", "ab");
  assertPrints("tr", ["-cd", "0-9."], "v1.2\n", "1.2");
  assertPrints("tr", ["-s", " ", "\\n"], "é  b", "é\nb");
});

test("tr has no answer where the locale or the system decides", () => {
  assertNoAnswer("tr", "É\n", ["[:upper:]", "[:lower:]"], ["-cd", "a"], ["é", "e"]);
  assertNoAnswer("tr", "a\n", ["A-z", "x"], ["a", "[x*]"], ["a", ""], ["a"], ["-t", "ab", "c"], ["a", "\\0"]);
});

const pieces = [..."aabcAB1 -[]:*=", "a-c", "A-Z", "0-9", "\\n", "\\\\", "\\t", "\\141"];
const classes = ["upper", "lower", "space", "alnum", "punct", "digit", "xdigit", "blank", "cntrl", "alpha"];
const set = fc.oneof(textFrom(pieces, 4, 1), fc.constantFrom(...classes.map((name) => `[:${name}:]`)));
const args = fc.tuple(someOf("-c", "-d", "-s"), fc.array(set, { minLength: 1, maxLength: 2 }));
testAgainstPrograms(
  "tr",
  fc.tuple(
    args.map((parts) => parts.flat()),
    fc.oneof(linesFrom([..."aabbcABZ19 \t\r\v-[]\\:"]), linesFrom([..."aé "])),
  ),
);
