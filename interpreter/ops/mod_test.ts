import assert from "node:assert/strict";
import { test } from "node:test";
import { OPS } from "../../language/mod.ts";
import { BUILTINS } from "../builtins/mod.ts";
import { HANDLERS } from "./mod.ts";

test("every op that cannot evaluate itself has exactly one handler, and no other has one", () => {
  const handled = [...HANDLERS, ...BUILTINS].map(({ op }) => op.name);
  // `exec` is lowered to a program call, so it never runs as an op.
  const wanted = OPS.filter((op) => !op.evaluate && op.name !== "exec").map((op) => op.name);
  assert.deepEqual(handled.sort(), wanted.sort());
});
