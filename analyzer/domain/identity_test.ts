import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import { concatAll, textKey, UnknownList } from "../../language/mod.ts";
import { keyOf } from "./identity.ts";

const span = { file: { path: "/a.perch", text: "" }, start: 0, end: 0 };
const hole = (id, not) => ({ id, origins: [{ source: "env", name: id, span }], alphabet: "any", not });

/** Each way to cut a text into neighbouring parts. */
function cuts(text) {
  if (text.length < 2) return [[text]];
  return cuts(text.slice(1)).flatMap(([first, ...rest]) => [
    [text[0], first, ...rest],
    [text[0] + first, ...rest],
  ]);
}

const areDistinct = (keys) => new Set(keys).size === keys.length;

test("a word that spells out the key of a list is not taken for that list", () => {
  const words = fc.array(fc.string({ unit: fc.constantFrom("a", ",", '"', "1", "|", "\0") }), { minLength: 2 });
  const keyOfList = (list) => list.map(keyOf).join();
  fc.assert(
    fc.property(words, (list) => {
      const key = keyOfList(list);
      return Array.from(key, (_, at) => keyOfList([key.slice(at)])).every((other) => other !== key);
    }),
    { seed: 1 },
  );
});

test("lists, and texts that a hole is not, have different keys wherever they are cut", () => {
  const lists = cuts('a\0"\x01,"b');
  assert.ok(areDistinct(lists.map((items) => keyOf(new UnknownList("", false, items)))));
  assert.notEqual(keyOf(concatAll([hole("x", ["a", "b"])])), keyOf(concatAll([hole("x", ["a\x01b"])])));
});

test("a star beside a hole has another key on each side of it", () => {
  const texts = [concatAll(["*", hole("x")]), concatAll([hole("x"), "*"]), "**\0x"];
  assert.ok(areDistinct(texts.map(keyOf)));
  assert.ok(areDistinct(texts.map(textKey)));
});
