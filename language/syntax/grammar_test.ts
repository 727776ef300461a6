import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { fileTests } from "@lezer/generator/test";
import fc from "fast-check";
import { loadParser, PIECE_END } from "./line_trees.ts";

const strict = loadParser().configure({ strict: true });

for (const name of ["words.txt", "statements.txt"]) {
  for (const example of fileTests(readFileSync(new URL(`testdata/${name}`, import.meta.url), "utf8"), name)) {
    test(`the grammar reads ${example.name}`, () => {
      example.run({
        configure: () => ({ parse: (text: string) => strict.parse(text + PIECE_END) }),
        parse: (text: string) => strict.parse(text + PIECE_END),
      });
    });
  }
}

test("the grammar accepts every text", () => {
  const pieces = [
    ..."\"'`\\$#{}=!<> \t\n;a1é\r\uffff😀",
    "${",
    "\\\n",
    "if ",
    "else ",
    "not ",
    "let ",
    "assert ",
    "==",
    "x=",
  ];
  const texts = fc.array(fc.constantFrom(...pieces), { maxLength: 14, size: "max" }).map((parts) => parts.join(""));
  fc.assert(
    fc.property(texts, (text) => assert.equal(strict.parse(text + PIECE_END).length, text.length + PIECE_END.length)),
    { seed: 1, numRuns: 20_000 },
  );
});
