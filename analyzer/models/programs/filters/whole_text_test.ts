import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import { assertNoAnswer, assertPrints, linesFrom, someOf, testAgainstPrograms } from "./_test_tools.ts";
import { computeFilter } from "./mod.ts";

test("rev, uniq and wc go through every line", () => {
  assertPrints("rev", [], "abc\nde\n", "cba\ned\n");
  assertPrints("uniq", [], "a\na\nb\na\n", "a\nb\na\n");
  assertPrints("uniq", ["-d"], "a\na\nb\n", "a\n");
  assertPrints("wc", ["-l"], "a\nb\nc", "2\n");
  assertPrints("wc", ["-w"], " a  b\n", "2\n");
});

test("wc has no answer while BSD's padding could show", () => {
  assert.equal(
    computeFilter("wc", ["-l"], () => "a\n"),
    undefined,
  );
});

test("uniq has no answer when it would write a file", () => {
  assert.equal(
    computeFilter("uniq", ["in", "out"], () => "a\n"),
    undefined,
  );
});

test("cat, rev, uniq and wc have no answer for what systems print differently", () => {
  assertNoAnswer("cat", "a\n", ["-n"], ["-", "-"]);
  assertNoAnswer("rev", "no newline", []);
  assertNoAnswer("uniq", "a\n", ["-c"]);
  assertNoAnswer("wc", "a\n", [], ["-lw"]);
});

const input = linesFrom([..."aaab \t"], 3);
testAgainstPrograms("cat", fc.tuple(someOf("-u", "-"), input));
testAgainstPrograms("rev", fc.tuple(fc.constant([]), input));
testAgainstPrograms("uniq", fc.tuple(someOf("-d", "-u"), linesFrom([..."ab"], 1)));
testAgainstPrograms("wc", fc.tuple(someOf("-c", "-l", "-m", "-w"), input));
