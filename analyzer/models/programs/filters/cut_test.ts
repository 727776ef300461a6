import { test } from "node:test";
import fc from "fast-check";
import { assertNoAnswer, assertPrints, linesFrom, testAgainstPrograms } from "./_test_tools.ts";

test("cut picks fields and characters in the order of the line", () => {
  assertPrints("cut", ["-d.", "-f3,1"], "1.2.3\nplain\n", "1.3\nplain\n");
  assertPrints("cut", ["-s", "-d", ":", "-f", "2-"], "a:b:c\nplain\n", "b:c\n");
  assertPrints("cut", ["-c2-"], "v1.2", "1.2\n");
});

test("cut has no answer for a faulty list, or for what systems print differently", () => {
  assertNoAnswer("cut", "a:b\n", ["-f0"], ["-f2-1"], ["-f-"], ["-d::", "-f1"], ["-c1", "-f1"], ["--complement", "-f1"]);
  assertNoAnswer("cut", "a:b\n", ["-d:", "-f1,1"], ["-d:", "-f1,3-"]);
  assertNoAnswer("cut", "\n", ["-s", "-f1"]);
  assertNoAnswer("cut", "é", ["-c1"], ["-f1"]);
});

const range = fc.constantFrom("1", "2", "3", "5", "1-2", "2-", "-2", "2-4", "3-");
const list = fc.array(range, { minLength: 1, maxLength: 3 }).map((ranges) => ranges.join(","));
const mode = fc.constantFrom(["-c"], ["-b"], ["-f"], ["-d:", "-f"], ["-d", " ", "-f"], ["-s", "-d:", "-f"]);
testAgainstPrograms(
  "cut",
  fc.tuple(
    fc.tuple(mode, list).map((parts) => parts.flat()),
    linesFrom([..."aabbcc:::  \t", "é"], 8),
  ),
);
