import assert from "node:assert/strict";
import { test } from "node:test";
import { SURPRISES } from "../../../analyzer/shell/_test_surprises.ts";
import { needs } from "../../support/mod.ts";
import { Stage } from "./stage.ts";

test("the real shells do what the unit tests of the analysis expect", needs("bash", "dash"), async (context) => {
  const stage = new Stage();
  context.after(() => stage.close());
  const wrong = [];
  for (const { title, shell, source, one, word } of SURPRISES) {
    const { starts } = await stage.run(source, { shell, args: [], env: { ONE: one }, files: {}, answers: 0 });
    if (!starts.some(([name, first]) => name === "probe" && first === word)) wrong.push(title);
  }
  assert.deepEqual(wrong, []);
});
