import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import { mayBe, originsOf, show } from "../../language/mod.ts";
import { mergeTexts } from "./values.ts";

const site = { id: "merged", span: { file: { path: "/a.perch", text: "" }, start: 0, end: 0 } };

test("mergeTexts() covers every text that it merges", () => {
  const texts = fc.array(fc.string({ unit: fc.constantFrom("a", "b", "/", "1", " ") }), { minLength: 1 });
  fc.assert(
    fc.property(texts, (all) => all.every((text) => mayBe(mergeTexts(all, site), text))),
    { seed: 1 },
  );
});

test("mergeTexts() keeps common ends, and marks what it drops as lost", () => {
  const merged = mergeTexts(["out/a.txt", "out/bb.txt"], site);
  assert.equal(show(merged), "out/*.txt");
  assert.deepEqual(
    originsOf(merged).map(({ source }) => source),
    ["lost"],
  );
});
