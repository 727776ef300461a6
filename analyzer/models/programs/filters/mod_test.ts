import assert from "node:assert/strict";
import { test } from "node:test";
import { MAX_FILTER_TEXT } from "../../../solver/limits.ts";
import { computeFilter, hasFilter } from "./mod.ts";

test("hasFilter() knows filters, and no other program or property", () => {
  assert.deepEqual(["sed", "curl", "constructor"].map(hasFilter), [true, false, false]);
});

test("computeFilter() reads standard input as `-`, and files by name", () => {
  const files: Record<string, string> = { "-": "in\n", a: "file\n" };
  assert.deepEqual(
    computeFilter("cat", ["a", "-"], (path) => files[path]),
    { output: "file\nin\n", status: 0 },
  );
});

test("computeFilter() has no answer for unknown, binary or oversized input", () => {
  for (const input of [undefined, "a\0b", "a\ufffd", "a".repeat(MAX_FILTER_TEXT + 1)]) {
    assert.equal(
      computeFilter("head", ["-n1"], () => input),
      undefined,
    );
  }
});

test("computeFilter() has no answer for oversized output", () => {
  const doubling = Array.from({ length: 40 }, () => "s/.*/&&/").join(";");
  assert.equal(
    computeFilter("sed", [doubling], () => "a\n"),
    undefined,
  );
});

const GNU_CALLS = [
  ["sed", ["s/\\s\\+\\w*$//"], "ab  c\n", "ab\n"],
  ["sed", ["s/[ \\t].*//"], "at\tc\n", "at\n"],
  ["grep", ["-oE", "\\b[a-c]{2}\\b"], "abc ab ca\n", "ab\nca\n"],
  ["grep", ["-oP", "(a)= \\K\\d+"], "a= 12 a= 3\n", "12\n3\n"],
  ["cut", ["--delimiter=:", "--fields", "2"], "a:b\n", "b\n"],
];
for (const [name, args, input, output] of GNU_CALLS)
  test(`computeFilter() computes \`${name} ${args.join(" ")}\` only if it may assume GNU's tools`, () => {
    assert.deepEqual(
      computeFilter(name, args, () => input, { assumesGnu: true }),
      { output, status: 0 },
    );
    assert.equal(
      computeFilter(name, args, () => input),
      undefined,
    );
  });
