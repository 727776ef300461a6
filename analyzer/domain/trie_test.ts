import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import { get, merge, set } from "./trie.ts";

const entries = fc.array(fc.tuple(fc.nat(5000), fc.integer({ min: 1 })));
const fill = (trie, pairs) => pairs.reduce((result, [key, value]) => set(result, key, value), trie);

test("merge() combines exactly the keys on which two versions differ", () => {
  const property = fc.property(entries, entries, entries, (shared, ours, theirs) => {
    const base = fill(undefined, shared);
    const merged = merge(fill(base, ours), fill(base, theirs), (left, right, key) => `${key}:${left}:${right}`);
    const [left, right] = [new Map([...shared, ...ours]), new Map([...shared, ...theirs])];
    for (const key of [...left.keys(), ...right.keys()]) {
      const [a, b] = [left.get(key), right.get(key)];
      assert.equal(get(merged, key), a === b ? a : `${key}:${a}:${b}`);
    }
  });
  fc.assert(property, { seed: 1 });
});
