import assert from "node:assert/strict";
import { test } from "node:test";
import { ASKS, PASSES_ON } from "../traits.ts";
import { harmless, withTraits } from "./common.ts";

test("a row keeps the traits of the behaviour that it wraps, and leaves that as it is", () => {
  const inner = withTraits(harmless, PASSES_ON);
  assert.deepEqual(withTraits(inner, ASKS).traits, { passesOn: true, asksQuestion: true });
  assert.deepEqual([inner.traits, harmless.traits], [PASSES_ON, undefined]);
});
