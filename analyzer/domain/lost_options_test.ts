import assert from "node:assert/strict";
import { test } from "node:test";
import { concat, originsOf } from "../../language/mod.ts";
import { MAX_LOST_OPTIONS } from "./limits.ts";
import { ANY_OPTION, optionsIn } from "./lost_options.ts";
import { mergeTexts } from "./values.ts";

const site = { id: "merged", span: { file: { path: "a.sh", text: "" }, start: 0, end: 0 } };

/** A list to which each of `count` conditions may add an option of its own. */
function grown(count) {
  let list = "";
  for (let at = 0; at < count; at += 1) list = mergeTexts([list, concat(list, ` --o${at}`)], site);
  return list;
}

test("merged text remembers a few options by name", () => {
  const options = optionsIn(grown(3));
  assert.deepEqual(
    ["--o0", "--o1", "--o2", ANY_OPTION].filter((each) => options.includes(each)),
    ["--o0", "--o1", "--o2"],
  );
});

test("past the limit it may hold any option, and carries no more with each merge", () => {
  const list = grown(MAX_LOST_OPTIONS * 10);
  assert.ok(optionsIn(list).includes(ANY_OPTION));
  assert.equal(originsOf(list).length, originsOf(grown(MAX_LOST_OPTIONS * 2)).length);
});
