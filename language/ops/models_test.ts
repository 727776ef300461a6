import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import { concatAll, isLoose, mayBe, Pattern, piecesOf, show, UnknownList } from "../text.ts";
import { evaluate, hole, predict } from "./_test_host.ts";

const CHARACTERS = { any: "[^]*", word: "[^\\s;$']*", name: "[^\\s;$'/]*", number: "-?[\\d.]+" };

/** Whether the real result is one of the texts that the pattern stands for, alphabets included. */
function fits(text, real) {
  if (isLoose(text)) return mayBe(text, real);
  const source = piecesOf(text).map((piece) =>
    typeof piece === "string" ? piece.replaceAll(/[^\w\s]/g, "\\$&") : CHARACTERS[piece.alphabet],
  );
  return new RegExp(`^${source.join("")}$`).test(real) && mayBe(text, real);
}

function covers({ value, error }, real) {
  if (error !== undefined) return false;
  if (value instanceof UnknownList) return real.every((item) => fits(value.item, item));
  return value instanceof Pattern ? fits(value, String(real)) : value === real;
}

const from = (...units) => fc.array(fc.constantFrom(...units), { maxLength: 3 }).map((list) => list.join(""));
const literal = from("a", "B", "/", ".", "..", " ", ";", ",");
const fillings = {
  any: literal,
  word: from("a", "B", "/", "."),
  name: from("a", "B", ".").filter((name) => name !== "." && name !== ".."),
};
const piece = fc.oneof(
  literal.map((text) => [text, text]),
  ...Object.entries(fillings).map(([alphabet, texts]) => texts.map((text) => [hole({ alphabet }), text])),
);
const partlyKnown = fc
  .array(piece, { minLength: 1, maxLength: 4 })
  .map((pieces) => [concatAll(pieces.map(([shown]) => shown)), concatAll(pieces.map(([, real]) => real))]);

const ARITIES = {
  trim: 1,
  upper: 1,
  lower: 1,
  capitalize: 1,
  replace: 3,
  split: 2,
  join: 2,
  contains: 2,
  has_prefix: 2,
  has_suffix: 2,
  url_encode: 1,
  hex_encode: 1,
  path_clean: 1,
  path_join: 2,
  path_dir: 1,
  path_base: 1,
  path_ext: 1,
  path_with_ext: 2,
  path_abs: 1,
  is_abs: 1,
};

for (const [name, arity] of Object.entries(ARITIES)) {
  test(`the model of ${name} covers what it really gives`, () => {
    const argument = (index) =>
      index === 0
        ? partlyKnown
        : fc.oneof(
            partlyKnown,
            literal.map((text) => [text, text]),
          );
    const isSound = (args) => {
      const shown = args.map(([text]) => text);
      fc.pre(shown.some((text) => text instanceof Pattern));
      const real = evaluate(name, ...args.map(([, text]) => text));
      const outcomes = predict(name, shown);
      assert.ok(
        outcomes.some((outcome) => covers(outcome, real)),
        JSON.stringify({ real, predicted: outcomes[0].value }),
      );
    };
    fc.assert(fc.property(fc.tuple(...Array.from({ length: arity }, (_, index) => argument(index))), isSound), {
      seed: 1,
      numRuns: 1000,
    });
  });
}

test("models keep the known pieces of a text", () => {
  const shown = (name, ...args) => show(predict(name, args)[0].value);
  const around = (before, after) => concatAll([before, hole(), after]);
  assert.equal(shown("path_join", "./out", hole(), "a.txt"), "out/*/a.txt");
  assert.equal(shown("path_with_ext", around("out/", ""), "html"), "out/*.html");
  assert.equal(shown("trim", around(" https://a.example/", "\n")), "https://a.example/*");
  assert.equal(shown("replace", "https://a.example/@V@/x", "@V@", hole()), "https://a.example/*/x");
  assert.equal(shown("format", "https://%s/%03d/%s", "a.example", 7, hole()), "https://a.example/007/*");
  assert.equal(shown("expand_path", around("~/x/", "")), "/home/ada/x/*");
});

test("a joined path's prefix proves nothing, since the unknown part may climb out", () => {
  const [{ value: joined }] = predict("path_join", ["out", hole()]);
  assert.deepEqual(
    predict("has_prefix", [joined, "out/"]).map(({ value }) => value),
    [true, false],
  );
});

test("regex_match limits a text only by a pattern that covers all of it", () => {
  const expected = {
    "^[a-z0-9-]+$": "name",
    "\\A(?:dev|prod)\\z": "name",
    "(?i)^v\\d+(\\.\\d+)*$": "name",
    "^a$|^b$": "name",
    "^\\d+$": "number",
    "^\\d*$": "name",
    "^\\pL+$": "name",
    "^[a-z.]+$": "word",
    "^[\\w/-]+$": "word",
    "^[a-z]+": undefined,
    "^a|b$": undefined,
    "(?m)^[a-z]+$": undefined,
    "^[a-z ]+$": undefined,
    "^v.+$": undefined,
    "^[^;]+$": undefined,
    "^[A-z]+$": undefined,
    "^\\S+$": undefined,
    "^[a-z]+($)?": undefined,
  };
  for (const [pattern, alphabet] of Object.entries(expected)) {
    const [matched, missed] = predict("regex_match", [pattern, hole()]);
    assert.deepEqual([matched.limits[0], missed.limits], [alphabet, []], pattern);
  }
});
