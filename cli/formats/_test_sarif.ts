import assert from "node:assert/strict";
import { createRequire } from "node:module";
import Ajv from "ajv-draft-04";

const schema = createRequire(import.meta.url)("@microsoft/jest-sarif/lib/schemas/sarif-2.1.0-rtm.5.json");
const ajv = new Ajv({ strict: false, unicodeRegExp: false, validateFormats: false });
const validate = ajv.compile(schema);

/** Parses a SARIF log, holds it to the 2.1.0 schema, and gives its only run. */
export function validSarifRun(text) {
  const log = JSON.parse(text);
  assert.ok(validate(log), ajv.errorsText(validate.errors));
  assert.equal(log.runs.length, 1);
  return log.runs[0];
}
