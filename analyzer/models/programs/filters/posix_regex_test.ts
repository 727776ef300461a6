import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import { regexes, runProgram, SAMPLING, textFrom } from "./_test_tools.ts";
import { matchPosixRegex } from "./mod.ts";

const extended = { extended: true };

test("matchPosixRegex() gives the leftmost, longest match and its groups", () => {
  assert.deepEqual(matchPosixRegex("a|ab", "cab", extended), ["ab"]);
  assert.deepEqual(matchPosixRegex("^v?([0-9]+)(\\.[0-9]+)?$", "v12", extended), ["v12", "12", ""]);
  assert.deepEqual(matchPosixRegex("\\(.*\\)-(x)", "a-b-(x)", { extended: false }), ["a-b-(x)", "a-b"]);
  assert.deepEqual(matchPosixRegex("linux", "Linux", { extended: true, ignoreCase: true }), ["Linux"]);
});

test("matchPosixRegex() treats a newline as any other character", () => {
  assert.deepEqual(matchPosixRegex("a.b", "a\nb", extended), ["a\nb"]);
  assert.equal(matchPosixRegex("a$", "a\n", extended), null);
});

test("matchPosixRegex() has no answer for what POSIX leaves open", () => {
  const patterns = ["(a)\\1", "\\d", "a**", "a+?", "(a", "a|", "[a", "[A-z]", "[[=a=]]", "a{2,1}", "(a*)*", ""];
  for (const pattern of patterns) assert.equal(matchPosixRegex(pattern, "a", extended), undefined, pattern);
});

test("matchPosixRegex() has no answer when libraries would fill the groups differently", () => {
  assert.equal(matchPosixRegex("(a|ab)(c|bcd)(d*)", "abcd", extended), undefined);
  assert.equal(matchPosixRegex("((a)|b)*", "ab", extended), undefined);
});

test("matchPosixRegex() does not backtrack, and refuses huge automata", () => {
  assert.equal(matchPosixRegex("^(a+)+$", `${"a".repeat(5000)}b`, extended), null);
  assert.equal(matchPosixRegex("((a{200}){200}){200}", "a", extended), undefined);
});

test("matchPosixRegex() agrees with bash", () => {
  const script = '[[ $2 =~ $1 ]] && printf "<%s>" "${BASH_REMATCH[@]}"';
  const answered = fc
    .tuple(regexes(true), textFrom([..."aaabbcA"], 7))
    .filter(([pattern, text]) => matchPosixRegex(pattern, text, extended) !== undefined);
  const property = fc.property(answered, ([pattern, text]) => {
    const groups = matchPosixRegex(pattern, text, extended);
    assert.deepEqual(runProgram(["bash", "--norc", "-c", script, "bash", pattern, text]), {
      output: groups?.map((group) => `<${group}>`).join("") ?? "",
      status: groups ? 0 : 1,
    });
  });
  fc.assert(property, SAMPLING);
});
