import assert from "node:assert/strict";
import { realpathSync, symlinkSync } from "node:fs";
import { test } from "node:test";
import fc from "fast-check";
import { workspace } from "./_test_run.ts";
import { realPath } from "./real_path.ts";

const { dir, at } = workspace({ "a/b/file": "", "c/file": "" });
symlinkSync("../a/b", at("c/down"));
symlinkSync(at("c"), at("a/b/absolute"));
symlinkSync("c/down/..", at("twice"));
symlinkSync("c/new", at("dangling"));
symlinkSync("loop", at("loop"));

test("realPath() agrees with the system wherever the path exists", () => {
  const names = fc.constantFrom("a", "b", "c", "down", "absolute", "twice", "file", "..", ".", "");
  let compared = 0;
  for (const parts of fc.sample(fc.array(names, { maxLength: 6 }), { seed: 1, numRuns: 3000 })) {
    const path = ["."].concat(parts).join("/");
    let expected;
    try {
      expected = realpathSync.native(`${dir}/${path}`);
    } catch {
      continue;
    }
    assert.equal(realPath(dir, path), expected, path);
    compared += 1;
  }
  assert.ok(compared > 500);
});

test("realPath() finds where a write would land", () => {
  assert.equal(realPath(dir, "dangling"), at("c/new"));
  assert.equal(realPath(dir, "c/down/../new"), at("a/new"));
  assert.equal(realPath(dir, "missing/../c/down/new"), at("a/b/new"));
});

test("realPath() with onLink follows every link but the last", () => {
  assert.equal(realPath(dir, "c/down/absolute", { onLink: true }), at("a/b/absolute"));
  assert.equal(realPath(dir, "loop", { onLink: true }), at("loop"));
});

test("realPath() refuses a loop", () => {
  assert.throws(() => realPath(dir, "loop/x"), { kind: "file_not_found" });
});
