import { test } from "node:test";
import fc from "fast-check";
import { assertNoAnswer, assertPrints, linesFrom, testAgainstPrograms } from "./_test_tools.ts";

test("head and tail count lines and bytes", () => {
  assertPrints("head", ["-1"], "a\nb\n", "a\n");
  assertPrints("head", ["-c", "3"], "a\nb\n", "a\nb");
  assertPrints("tail", ["-n1"], "a\nb", "b");
  assertPrints("tail", ["-n", "+2"], "a\nb\nc\n", "b\nc\n");
});

test("head and tail have no answer for what is not portable or does not end", () => {
  assertNoAnswer("head", "a\n", ["-n", "-1"], ["-n0"], ["-c1K"], ["-"], ["unknown.txt"]);
  assertNoAnswer("tail", "é\n", ["-f"], ["-c1"]);
});

const args = fc.oneof(
  fc.constantFrom([], ["-1"], ["-3"], ["-n2"]),
  fc.tuple(fc.constantFrom("-n", "-c"), fc.constantFrom("1", "2", "9", "+1", "+3", "-2", "0", "+0")),
);
for (const name of ["head", "tail"]) testAgainstPrograms(name, fc.tuple(args, linesFrom([..."abcdefg\n\n\ré"])));
