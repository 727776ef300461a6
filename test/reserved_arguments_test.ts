import assert from "node:assert/strict";
import { test } from "node:test";
import { POLICY_FLAGS } from "../cli/frame/mod.ts";
import { RESERVED_ARGUMENTS } from "../language/mod.ts";

test("no argument can be named after a --no-… or --allow-… policy flag, --untrusted or --confine", () => {
  const flags = Object.keys(POLICY_FLAGS).filter((name) => /^(no-|allow-|untrusted$|confine$)/.test(name));
  assert.deepEqual(RESERVED_ARGUMENTS.toSorted(), flags.sort());
});
