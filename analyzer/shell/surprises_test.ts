import assert from "node:assert/strict";
import { test } from "node:test";
import { loadScript, mayBe, memoryReader, show } from "../../language/mod.ts";
import { analyze, SCAN } from "../mod.ts";
import { SURPRISES } from "./_test_surprises.ts";

for (const { title, source, word } of SURPRISES)
  test(`a scan knows that ${title}`, () => {
    const { program } = loadScript("/project/a.sh", memoryReader({ "/project/a.sh": source }));
    const words = analyze(program, SCAN)
      .activations.flatMap(({ facts }) => facts)
      .flatMap((fact) => (fact.kind === "start" && fact.name === "probe" ? fact.argv.slice(1) : []));
    assert.ok(
      words.some((each) => mayBe(each, word)),
      `\`probe\` is given ${JSON.stringify(words.map(show))}, and never ${word}`,
    );
  });
