import assert from "node:assert/strict";
import { test } from "node:test";
import { anyText, concat, type Origin, sourceFile, type Text } from "../../../language/mod.ts";
import { mentionsOf } from "./mentions.ts";

const span = { file: sourceFile("/project/a.sh", "curl"), start: 0, end: 4 };
const variable: Origin = { source: "env", name: "OS", span };
const merged: Origin = { source: "lost", name: "merged", span };
const hole = (...origins: Origin[]): Text => anyText({ origins });

function listed(...texts: Text[]): string[] {
  const sightings = texts.map((text) => ({ text, span }));
  return mentionsOf(sightings, true).map(({ name, unless }) => [name, ...unless].join(" unless "));
}

test("mentionsOf() lets one platform's address stand for a variable, but not for the other platforms", () => {
  const at = (platform: Text): Text => concat("https://get.example/kiln-", platform, ".tgz");
  assert.deepEqual(listed(at("bsd"), at(hole(variable))), ["https://get.example/kiln-bsd.tgz unless OS"]);
  assert.deepEqual(listed(at("bsd"), at(hole(variable, merged))), [at("bsd"), at("*")]);
});
