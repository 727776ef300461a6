import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import fc from "fast-check";
import { PIECE_END } from "./line_trees.ts";
import { readLoneLines, readShapes } from "./shape.ts";
import { KEYWORD, skeletonOf } from "./skeleton.ts";

test("skeletonOf() keeps keywords, escapes and signs", () => {
  assert.equal(skeletonOf('if not size_2 > 10 # "one\\ntwo"').text, 'if not a > a # "a\\na"');
});

test("skeletonOf() shortens quoted text, a comment and a word of any characters", () => {
  assert.equal(skeletonOf('v2 = git ./a-b/*.c "one = two ${x.y}"').text, 'a = a a "a${a}"');
  assert.equal(skeletonOf('# it\'s a "comment"').text, "#a");
  assert.equal(skeletonOf("2nd = --flag=1").text, "0 = 0=a");
});

test("each common line has a skeleton of its own, and is read as the grammar reads it directly", () => {
  const lines = readFileSync(new URL("common_lines.txt", import.meta.url), "utf8")
    .trimEnd()
    .split(/\r?\n/);
  assert.equal(new Set(lines.map((line) => skeletonOf(line).text)).size, lines.length);
  assert.deepEqual(
    readLoneLines(lines),
    lines.map((line) => readShapes(line + PIECE_END)[0]),
  );
});

test("skeletonOf() knows every word that the grammar spells out", () => {
  const grammar = readFileSync(new URL("perch.grammar", import.meta.url), "utf8");
  const words = [...grammar.replaceAll(/^ *\/\/.*/gm, "").matchAll(/"(\w+)"/g)].map(([, word]) => word);
  assert.ok(words.includes("else"));
  assert.deepEqual(
    words.filter((word) => !KEYWORD.test(word) && !KEYWORD.test(`assert${word}`)),
    [],
  );
});

test("readLoneLines() reads each line as the grammar reads it directly", () => {
  const words = ["if", "else", "not", "let", "local", "assert", "_version", "name", "n", "t", "Z", "_", "42"];
  const signs = [...'"""\'`\\$#{}=!<>?-;. \té😀', "${", "${a}", "==", " = ", "?=", " "];
  const pieces = [...signs, ...words, ...words.map((word) => `${word} `)];
  const line = fc.array(fc.constantFrom(...pieces), { minLength: 1, maxLength: 10 }).map((parts) => parts.join(""));
  fc.assert(
    fc.property(fc.array(line, { minLength: 1, maxLength: 8 }), (lines) => {
      const direct = lines.map((text) => readShapes(text + PIECE_END)[0]);
      assert.deepEqual(readLoneLines(lines), direct);
    }),
    { seed: 1, numRuns: 1500 },
  );
});
