import assert from "node:assert/strict";
import { test } from "node:test";
import { OPS } from "../../language/mod.ts";
import { BUILTINS } from "../builtins/mod.ts";
import { HANDLERS } from "./mod.ts";

test("every op that cannot evaluate itself has exactly one handler, and no other has one", () => {
  const handled = [...HANDLERS, ...BUILTINS].map(({ op }) => op.name);
  const wanted = OPS.filter((op) => !op.evaluate).map((op) => op.name);
  assert.deepEqual(handled.sort(), wanted.sort());
});
