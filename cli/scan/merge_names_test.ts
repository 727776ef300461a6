import assert from "node:assert/strict";
import { test } from "node:test";
import { mergeNames } from "./merge_names.ts";

test("mergeNames() writes names that differ in one part with braces", () => {
  assert.deepEqual(mergeNames(["~/.bashrc", "~/.zshrc"]), ["~/{.bashrc,.zshrc}"]);
  assert.deepEqual(mergeNames(["/a/x", "/a/y", "/b/x", "/b/y"]), ["/{a,b}/{x,y}"]);
});

test("mergeNames() invents no combination, and keeps hosts apart", () => {
  for (const names of [
    ["/a/x", "/b/y"],
    ["https://one.example/k", "https://two.example/k"],
  ])
    assert.deepEqual(mergeNames(names), names);
});

test("mergeNames() counts the alternatives that do not fit", () => {
  assert.deepEqual(mergeNames(["k-arm.tgz", "k-x86.tgz", "k-mips.tgz"], 8), ["k-{arm,x86, and 1 more}.tgz"]);
});
