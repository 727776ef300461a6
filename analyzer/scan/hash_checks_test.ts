// The rows here are text for the scanner. Nothing runs them. Their labels are model-labelled.
import assert from "node:assert/strict";
import { test } from "node:test";
import { rulesBrokenBy } from "./_test_scan.ts";

const HASH = "5f2b".repeat(16);
const afterCheck = (check) => rulesBrokenBy(`set -e; curl -fsSLo t https://dl.example/t; ${check}; ./t`);

const NO_CHECKS = [
  `[ "$(head -n 1 t | sha256sum | cut -d' ' -f1)" = ${HASH} ]`,
  `head -n1 t > u; echo "${HASH}  u" | sha256sum -c`,
  `sha256sum t | grep -qE "${HASH}|t"`,
  `sha256sum t | grep -qE "(${HASH})?"`,
  '[ "$(sha256sum t | cut -c60-64)" = "$SHA" ]',
  '[ "$(sha256sum t | cut -c65-)" = "$SHA" ]',
  '[ "$(sha256sum t | cut -c1,2)" = "$SHA" ]',
  'sha256sum t | grep -q "$SHA"',
  'want=$(curl -fsS https://dl.example/SUMS | grep linux | cut -d" " -f1); sha256sum t | grep -q "$want"',
  'want=$(sha256sum t | cut -d" " -f1); sha256sum t | grep -q "$want"',
  "sha256sum t | grep -qE '^[0-9a-f]{64}'",
  "sha256sum t | grep -q t",
  `sha256sum t | grep -q -e ${HASH} -e t`,
  `sha256sum t | grep -L ${HASH}`,
  '[ "$(sha256sum t | cut -c1-8)" = "${SHA:?}" ]',
  '[ "$(sha256sum t | head -c 8)" = 5f2b5f2b ]',
  'sum=$(sha256sum t); [ "${sum:0:8}" = 5f2b5f2b ]',
  "[ \"$(sha256sum t | awk '{print $2}')\" = t ]",
];
const CHECKS = [
  'sha256sum t | grep -q "^$SHA "',
  'sha256sum t | cut -d" " -f1 | grep -q "^$SHA$"',
  `openssl dgst -sha256 -binary t | base64 | grep -qF '${"n4bQ".repeat(10)}Cgg='`,
  `cat t | sha256sum | grep -q ${HASH}`,
  `sha256sum t | grep -q ${HASH}`,
  'sha256sum t | grep -q "^${SHA:?} "',
  'sha256sum t | cut -d" " -f1 | grep -qx "$SHA"',
  "sha256sum t | grep -qFf SUMS",
  '[ "$(sha256sum t | cut -c1-64)" = "$SHA" ]',
  `sum=$(sha256sum t); [ "\${sum:0:64}" = ${HASH} ]`,
];

for (const check of NO_CHECKS)
  test(`this verifies no download: ${check}`, () => assert.deepEqual(afterCheck(check), ["remote-code"]));
for (const check of CHECKS) test(`this verifies a download: ${check}`, () => assert.deepEqual(afterCheck(check), []));
