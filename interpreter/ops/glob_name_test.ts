import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import { nameRegex } from "./glob_name.ts";

test("nameRegex() reads classes and escapes", () => {
  for (const [pattern, match, miss] of [
    ["[a-c]", "b", "-"],
    ["[a-]", "-", "b"],
    ["[]x]", "]", "["],
    ["[!😀]", "x", "😀"],
    ["[a\\-c]", "-", "b"],
    ["\\*", "*", "x"],
    ["a[", "a[", "a"],
    ["?", "\n", ""],
  ]) {
    assert.deepEqual([nameRegex(pattern).test(match), nameRegex(pattern).test(miss)], [true, false], pattern);
  }
  assert.throws(() => nameRegex("[z-a]"), { kind: "bad_value" });
});

test("nameRegex() agrees with a regex that backtracks", () => {
  const text = (alphabet) => fc.string({ unit: fc.constantFrom(...alphabet), maxLength: 8 });
  const agrees = (pattern, name) =>
    nameRegex(pattern).test(name) === new RegExp(`^${pattern.replaceAll("?", ".").replaceAll("*", ".*")}$`).test(name);
  fc.assert(fc.property(text("a1*?"), text("a1"), agrees), { seed: 1, numRuns: 3000 });
});

test("nameRegex() comes back from a pattern of many stars", () => {
  assert.equal(nameRegex(`${"*a".repeat(50)}b`).test("a".repeat(255)), false);
});
