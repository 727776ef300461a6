import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { test } from "node:test";
import { renderRuleReference } from "./rule_reference.ts";

test("docs/scan-rules.md is what the rule definitions give", () => {
  const page = new URL("../../docs/scan-rules.md", import.meta.url);
  if (process.env.UPDATE_DOCS) writeFileSync(page, renderRuleReference());
  assert.equal(readFileSync(page, "utf8"), renderRuleReference(), "run this test with UPDATE_DOCS=1 to renew the page");
});
