import assert from "node:assert/strict";
import { test } from "node:test";
import { EXPECTATIONS } from "./expectations.ts";

test("json-lacks holds only where its path exists", () => {
  const stdout = JSON.stringify({ hosts: ["a"], findings: [{ rule: "b" }], gaps: [] });
  const lacks = (text) => EXPECTATIONS["json-lacks"]({ stdout }, text);
  assert.deepEqual(["hosts = x", "findings.*.rule = x", "gaps.*.why = x"].map(lacks), [true, true, true]);
  assert.deepEqual(["hosts = a", "host = x", "findings.*.rules = x", "gap.*.why = x"].filter(lacks), []);
});
