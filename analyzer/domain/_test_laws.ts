// The laws that every domain must obey. Each domain says what "covers" means in terms of real values, without using its
// own join, so that a join cannot vouch for itself.
import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import { concatAll, mayBe, originsOf, piecesOf } from "../../language/mod.ts";
import { includesValue } from "./identity.ts";
import { textOf } from "./values.ts";

export const span = { file: { path: "/a.perch", text: "" }, start: 0, end: 0 };
export const site = { id: "merged", span };
export const SEEDED = { seed: 1, numRuns: 100 };
/** Far fewer than the rounds after which the solver gives up. */
const ROUNDS_TO_SETTLE = 12;

const holes = fc.constantFrom(
  ...["network", "env", "file"].map((source) => ({
    id: source,
    origins: [{ source, name: "x", span }],
    alphabet: "any",
  })),
);
const literals = fc.constantFrom("a", "b", "1", "/opt/", "/usr/bin/", "https://a.example/", "x y", ".sh");

export const texts = fc.array(fc.oneof(literals, literals, holes), { maxLength: 4 }).map(concatAll);

/** Distinct alternatives, as a location holds them. */
export function setsOf(values, maxLength) {
  const distinct = (all) => all.filter((value, index) => !includesValue(all.slice(0, index), value));
  return fc.array(values, { minLength: 1, maxLength, size: "max" }).map(distinct);
}

/** Some real strings that the text stands for. */
export function instancesOf(text) {
  const filled = (filling) => piecesOf(text).map((piece) => (typeof piece === "string" ? piece : filling));
  return ["", "7", "q r/"].map((filling) => filled(filling).join("")).filter((each) => mayBe(text, each));
}

const sourcesOf = (values) => values.flatMap((value) => originsOf(textOf(value))).map(({ source }) => source);

/** No taint may be lost. */
export function keepsTaint(outer, inner) {
  const kept = new Set(sourcesOf(outer));
  return sourcesOf(inner).every((source) => source === "lost" || kept.has(source));
}

export function coversValues(outer, inner) {
  const allows = (real) => outer.some((value) => typeof value !== "boolean" && mayBe(textOf(value), real));
  const isCovered = (value) =>
    typeof value === "boolean" ? outer.includes(value) : instancesOf(textOf(value)).every(allows);
  return inner.every(isCovered) && keepsTaint(outer, inner);
}

/** What a loop's body may do to a text in each round. */
export const growths = fc.tuple(texts, texts, fc.boolean()).map(
  ([before, after, counts]) =>
    (text, round) =>
      concatAll([before, text, after, counts ? `n${round}` : ""]),
);

/**
 * `small` elements join without merging, so the laws hold exactly. `large` ones are merged, which may depend on their
 * order, so every order must cover them all. `steps` give what one more round of a loop makes of an element.
 */
export function testLaws(name, lattice, { small, large = small, covers, steps }) {
  const join = (left, right) => lattice.join(left, right, site);
  const holds = (...parts) => fc.assert(fc.property(...parts), SEEDED);
  const assertSame = (left, right) =>
    assert.ok(lattice.isSame(left, right), `${lattice.show(left)}\nis not\n${lattice.show(right)}`);
  const assertCovers = (outer, ...inners) => {
    for (const inner of inners)
      assert.ok(covers(outer, inner), `${lattice.show(outer)}\ndoes not cover\n${lattice.show(inner)}`);
  };

  test(`the join of ${name} is commutative, associative and idempotent`, () => {
    holds(small, small, small, (a, b, c) => {
      assertSame(join(a, b), join(b, a));
      assertSame(join(join(a, b), c), join(a, join(b, c)));
      assertSame(join(join(a, b), b), join(a, b));
      assertSame(join(a, a), a);
    });
  });

  test(`the join of ${name} covers its inputs in any order`, () => {
    holds(large, large, large, (a, b, c) => {
      assertCovers(join(a, b), a, b);
      assertCovers(join(join(a, b), c), a, b, c);
      assertCovers(join(c, join(b, a)), a, b, c);
      assertSame(join(a, a), a);
    });
  });

  test(`widening ${name} covers every round, and settles`, () => {
    holds(fc.oneof(small, large), steps, (start, step) => {
      let head = start;
      for (let round = 0; round < ROUNDS_TO_SETTLE; round += 1) {
        const next = step(head, round);
        const wider = lattice.widen(head, next, site);
        assertCovers(wider, head, next);
        if (lattice.isSame(head, wider)) return;
        head = wider;
      }
      assert.fail(`it still grows: ${lattice.show(head)}`);
    });
  });
}
