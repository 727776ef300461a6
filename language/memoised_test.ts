import assert from "node:assert/strict";
import { test } from "node:test";
import { memoised, memoisedWeakly } from "./memoised.ts";

function counting() {
  const asked = [];
  return { asked, isEmpty: memoised((text) => asked.push(text) && text === "") };
}

test("memoised() works each result out once, a false one too", () => {
  const { asked, isEmpty } = counting();
  assert.deepEqual(["a", "", "a", ""].map(isEmpty), [false, true, false, true]);
  assert.deepEqual(asked, ["a", ""]);
});

test("memoisedWeakly() works the result for each object out once, an undefined one too", () => {
  const asked = [];
  const nameOf = memoisedWeakly((item) => asked.push(item) && item.name);
  const [named, nameless] = [{ name: "a" }, {}];
  assert.deepEqual([named, nameless, named, nameless].map(nameOf), ["a", undefined, "a", undefined]);
  assert.deepEqual(asked, [named, nameless]);
});

test("memoised() forgets once it holds too many texts or too much text", () => {
  for (const others of [Array.from({ length: 5000 }, (_, at) => String(at)), ["x".repeat(5 * 2 ** 20)]]) {
    const { asked, isEmpty } = counting();
    for (const text of ["a", ...others, "a"]) isEmpty(text);
    assert.equal(asked.filter((text) => text === "a").length, 2);
  }
});
