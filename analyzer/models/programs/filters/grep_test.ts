import { test } from "node:test";
import fc from "fast-check";
import {
  assertNoAnswer,
  assertPrints,
  linesFrom,
  REGEX_SUBJECT,
  regexes,
  someOf,
  testAgainstPrograms,
  textFrom,
} from "./_test_tools.ts";

test("grep selects, counts and extracts", () => {
  assertPrints("grep", ["-q", "linux-arm"], "darwin-amd64\nlinux-arm64\n", "");
  assertPrints("grep", ["-qx", "linux-arm"], "linux-arm64\n", "", 1);
  assertPrints("grep", ["-o", "^[0-9]\\+\\.[0-9]\\+"], "2.36.1", "2.36\n");
  assertPrints("grep", ["-civ", "-e", "A", "-e", "b"], "a\nb\nc\n", "1\n");
  assertPrints("grep", ["-wm1", "--", "arm"], "arm64\nan arm\narm\n", "an arm\n");
  assertPrints("egrep", ["-o", "a|ab"], "ab\n", "ab\n");
  assertPrints("fgrep", ["a.c"], "abc\na.c é\n", "a.c é\n");
});

test("grep has no answer for what is not modelled or differs", () => {
  assertNoAnswer("grep", "a\n", ["-P", "a"], ["-r", "a"], ["-A1", "a"], ["\\(a\\)\\1"], ["-qc", "a"], ["a", "-v"], []);
  assertNoAnswer("grep", "A\n", ["-cv", ""], ["-Fo", "a"]);
  assertNoAnswer("grep", "é\n", ["^.$"], ["[[:alpha:]]"], ["-i", "e"]);
});

const flags = someOf("-c", "-i", "-o", "-o", "-q", "-s", "-v", "-w", "-x", "-m1", "-m2");
const word = textFrom([..."aab.*[ é"], 2);
const patterns = fc.oneof(
  fc.tuple(fc.constant("-e"), regexes(false)),
  fc.tuple(fc.constant("-Ee"), regexes(true)),
  fc.tuple(fc.constantFrom("-Fe", "-e"), word),
  fc.tuple(fc.constantFrom("-Fe", "-e"), word, fc.constant("-e"), word),
);
testAgainstPrograms(
  "grep",
  fc.tuple(
    fc.tuple(flags, patterns).map((parts) => parts.flat()),
    fc.oneof(linesFrom(REGEX_SUBJECT), linesFrom([..."aab "]), linesFrom([..."abé"])),
  ),
);
