import assert from "node:assert/strict";
import { test } from "node:test";
import { POLICY_FLAGS } from "../cli/frame/mod.ts";
import { RESERVED_ARGUMENTS } from "../language/mod.ts";

test("no argument can be named after a --no-… or --allow-… policy flag, --untrusted, --confine or --trust-programs", () => {
  const flags = Object.keys(POLICY_FLAGS).filter((name) =>
    /^(no-|allow-|untrusted$|confine$|trust-programs$)/.test(name),
  );
  assert.deepEqual(RESERVED_ARGUMENTS.toSorted(), flags.sort());
});
