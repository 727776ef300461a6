import assert from "node:assert/strict";
import { test } from "node:test";
import { narrowPolicy } from "./narrow.ts";

test("narrowPolicy() keeps only what both sides permit", () => {
  const narrowed = narrowPolicy({ allowBin: ["git", "make"], env: ["A"] }, { allowBin: ["git", "rm"], allowHost: [] });
  assert.deepEqual(narrowed, { allowBin: ["git"], env: ["A"], allowHost: [] });
});

test("narrowPolicy() takes the narrower of two host patterns", () => {
  const hosts = (given, asked) => narrowPolicy({ allowHost: given }, { allowHost: asked }).allowHost;
  assert.deepEqual(hosts(["*.a.example"], ["x.a.example", "a.example", "b.example"]), ["x.a.example"]);
  assert.deepEqual(hosts(["x.a.example"], ["*"]), ["x.a.example"]);
  assert.deepEqual(hosts(["a.example:443"], ["a.example"]), ["a.example:443"]);
  assert.deepEqual(hosts(["a.example:443"], ["a.example:22"]), []);
});

test("narrowPolicy() lets no list of variables grant anything", () => {
  assert.deepEqual(narrowPolicy({ untrusted: true }, { env: ["TOKEN"] }).env, []);
  assert.deepEqual(narrowPolicy({ allowBin: ["git"] }, { env: ["LD_PRELOAD", "A"] }).env, ["A"]);
});
