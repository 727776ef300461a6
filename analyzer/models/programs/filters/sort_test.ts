import { test } from "node:test";
import fc from "fast-check";
import { assertNoAnswer, assertPrints, linesFrom, someOf, testAgainstPrograms } from "./_test_tools.ts";

test("sort orders words, numbers, versions and keys", () => {
  assertPrints("sort", ["-u"], "b\na\nb", "a\nb\n");
  assertPrints("sort", ["-rn"], "9\n10\n-1\n", "10\n9\n-1\n");
  assertPrints("sort", ["-V"], "1.10\n1.9.1\n1.9\n", "1.9\n1.9.1\n1.10\n");
  assertPrints("sort", ["-t.", "-k1,1n", "-k2,2n"], "2.1\n1.10\n1.9\n", "1.9\n1.10\n2.1\n");
});

test("sort has no answer where the locale decides, or when it would write a file", () => {
  assertNoAnswer("sort", "a\nB\n", []);
  assertNoAnswer("sort", "a-c\nab\n", []);
  assertNoAnswer("sort", "1.0-rc1\n1.0\n", ["-V"], ["-n"]);
  assertNoAnswer("sort", "a\n", ["-o", "out"], ["-R"], ["--compress-program=x"]);
});

const number = fc.constantFrom("0", "1", "2", "9", "10", "01", "-1");
const versions = fc
  .array(fc.array(number, { minLength: 1, maxLength: 3 }), { minLength: 2, maxLength: 4 })
  .map((lines) => lines.map((parts) => `${parts.join(".")}\n`).join(""));
const keys = fc.constantFrom([], [], ["-t.", "-k1,1n", "-k2,2n"], ["-t", ".", "-k", "2,2"], ["-t.", "-k1,1"]);
testAgainstPrograms(
  "sort",
  fc.tuple(
    fc.tuple(someOf("-V", "-n", "-r", "-u"), keys).map((parts) => parts.flat()),
    fc.oneof(versions, versions, linesFrom([..."aabbA1. "], 3), linesFrom([..."0129-: "], 3)),
  ),
);
