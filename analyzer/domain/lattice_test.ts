import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import { mayBe, placeOf } from "../../language/mod.ts";
import {
  coversValues,
  growths,
  instancesOf,
  keepsTaint,
  SEEDED,
  setsOf,
  site,
  span,
  testLaws,
  texts,
} from "./_test_laws.ts";
import { allowsArms, branchesLattice, enterArm } from "./branches.ts";
import { joinClustered } from "./clusters.ts";
import { DIRECTORY, FILE, filesLattice, GONE, lookUp, unknownFiles, update } from "./file_tree.ts";
import { MAX_ALTERNATIVES } from "./limits.ts";
import { Locations, VALUE_STORES } from "./locations.ts";
import { joinAt, PERCH_VALUES, SHELL_VALUES, stateLattice, stateWith, valueAt, withValue } from "./state.ts";
import { abstractValue, armsOf, storeLattice } from "./store.ts";
import { get, set } from "./trie.ts";
import { textOf } from "./values.ts";
import { decodeWords, encodeWords, isSpread, isWordList, oneOfSpread } from "./word_lists.ts";

const IDS = [0, 9];

function storesOf(values, most) {
  const value = fc.option(setsOf(values, most), { nil: undefined });
  return fc
    .tuple(value, value)
    .map((all) =>
      all.reduce((store, each, index) => set(store, IDS[index], each && abstractValue(...each)), undefined),
    );
}

const coversStore = (coversAlternatives) => (outer, inner) =>
  IDS.every((id) => {
    const [wide, narrow] = [get(outer, id), get(inner, id)];
    const keepsAbsence = (narrow && !narrow.absent) || !wide || wide.absent;
    return keepsAbsence && coversAlternatives(wide?.alternatives ?? [], narrow?.alternatives ?? []);
  });

const assigning = (grow) => (store, round) => {
  const grown = (get(store, 0)?.alternatives ?? [""]).map((value) => grow(textOf(value), round));
  return set(store, 0, abstractValue(...grown));
};

const textsOrUnset = fc.oneof({ weight: 9, arbitrary: texts }, { weight: 1, arbitrary: fc.constant(false) });

for (const [name, rules] of Object.entries({ values: PERCH_VALUES, clusters: SHELL_VALUES })) {
  testLaws(name, storeLattice(name, rules), {
    small: storesOf(textsOrUnset, rules === SHELL_VALUES ? 1 : 4),
    large: storesOf(textsOrUnset, MAX_ALTERNATIVES),
    covers: coversStore(coversValues),
    steps: growths.map(assigning),
  });
}

test("joinClustered() keeps every host", () => {
  const hosts = ["https://a.example/", "https://b.example/", "https://c.example/"];
  const urls = fc.tuple(fc.constantFrom(...hosts), fc.nat(999)).map((parts) => parts.join(""));
  const keepsHosts = (all) => {
    const merged = joinClustered(all.slice(0, 1), all, site);
    return coversValues(merged, all) && !merged.some((text) => mayBe(text, "https://d.example/x"));
  };
  fc.assert(fc.property(setsOf(urls, 2 * MAX_ALTERNATIVES), keepsHosts), SEEDED);
});

/** Whether real words fit a list's words. Spread words that stand side by side take any number, in any order. */
function fits(shapes, words) {
  const [shape] = shapes;
  if (shape === undefined) return words.length === 0;
  const takesFirst = (each) => words.length > 0 && mayBe(oneOfSpread(each), words[0]);
  if (!isSpread(shape)) return takesFirst(shape) && fits(shapes.slice(1), words.slice(1));
  const end = shapes.findIndex((each) => !isSpread(each));
  const spreads = end < 0 ? shapes : shapes.slice(0, end);
  return fits(shapes.slice(spreads.length), words) || (spreads.some(takesFirst) && fits(shapes, words.slice(1)));
}

function coversLists(outer, inner) {
  const realLists = (list) =>
    [0, -1].map((index) => decodeWords(list).map((word) => instancesOf(oneOfSpread(word)).at(index)));
  const allows = (words) => outer.some((list) => (list === "" || isWordList(list)) && fits(decodeWords(list), words));
  return inner.flatMap(realLists).every(allows) && keepsTaint(outer, inner);
}

const wordLists = fc.array(texts, { maxLength: 3 }).map(encodeWords);

testLaws("word lists", storeLattice("list", SHELL_VALUES), {
  small: storesOf(wordLists, 1),
  large: storesOf(wordLists, MAX_ALTERNATIVES),
  covers: coversStore(coversLists),
  steps: fc.tuple(texts, fc.constantFrom("push", "unshift", "shift")).map(([word, change]) =>
    assigning((list) => {
      const words = [...decodeWords(list)];
      words[change](word);
      return encodeWords(words);
    }),
  ),
});

const arms = fc.tuple(fc.nat(3), fc.constantFrom(0, 1, 2, 40));
const branches = fc.array(arms).map((all) => all.reduce((entered, arm) => enterArm(entered, ...arm), undefined));
const coversBranches = (outer, inner) =>
  [0, 1, 2, 3].every((branching) => ((get(inner, branching) ?? -1) & ~(get(outer, branching) ?? -1)) === 0);

testLaws("branches", branchesLattice, {
  small: branches,
  covers: coversBranches,
  steps: arms.map(
    ([branching, arm]) =>
      (entered, round) =>
        enterArm(enterArm(entered, branching, arm), round + 4, 0),
  ),
});

const PLACES = ["/a", "/a/b", "/a/b/c", "/d", "/d/e"].map((path) => placeOf(path, "posix"));
const NO_FILES = unknownFiles();
const asDirectory = (node) => ({ ...node, kinds: DIRECTORY });

function treesOf(most) {
  const nodes = fc.oneof(
    fc.constant(GONE),
    fc.constant(asDirectory(GONE)),
    fc
      .tuple(setsOf(texts, most), fc.boolean())
      .map(([contents, executable]) => ({ ...GONE, kinds: FILE, contents, executable })),
  );
  return fc
    .array(fc.tuple(fc.constantFrom(...PLACES), nodes), { maxLength: 4 })
    .map((changes) => changes.reduce((tree, [place, node]) => update(tree, place, () => node, asDirectory), NO_FILES));
}

const coversFiles = (outer, inner) =>
  PLACES.every((place) => {
    const [wide, narrow] = [lookUp(outer, place), lookUp(inner, place)];
    const keepsDoubts =
      (wide.foreign || !narrow.foreign) && (narrow.kinds !== FILE || narrow.executable || !wide.executable);
    return (narrow.kinds & ~wide.kinds) === 0 && keepsDoubts && coversValues(wide.contents, narrow.contents);
  });

const appending = fc.tuple(fc.constantFrom(...PLACES), growths).map(([place, grow]) => (tree, round) => {
  const grown = ({ contents }) => (contents.length > 0 ? contents : [""]).map((text) => grow(text, round));
  return update(tree, place, (node) => ({ ...GONE, kinds: FILE, contents: grown(node) }), asDirectory);
});

testLaws("file trees", filesLattice, {
  small: treesOf(3),
  large: treesOf(MAX_ALTERNATIVES),
  covers: coversFiles,
  steps: appending,
});

/** Their values are few, and have rules of their own for a path that lacks one. */
const FINITE = ["assumptions", "answers", "hashChecks", "shellSettings"];
const GROWING = VALUE_STORES.filter((part) => !FINITE.includes(part));

const marks = storesOf(fc.constant(true), 1);

function statesOf(most) {
  const parts = VALUE_STORES.map((part) => [
    part,
    FINITE.includes(part) ? storesOf(fc.constantFrom("a", "b", "c"), 2) : storesOf(texts, most),
  ]);
  return fc.record({ ...Object.fromEntries(parts), marks, branches, files: treesOf(most), recovering: fc.boolean() });
}

function coversState(outer, inner) {
  const alternatives = (state, part, id) => get(state[part], id)?.alternatives;
  const coversAt = (part, id) => coversValues(alternatives(outer, part, id) ?? [], alternatives(inner, part, id) ?? []);
  // Of a constant without an assumption nothing is known, so only an assumption that both paths make may stay.
  const assumesNoMore = (part, id) => !get(outer[part], id) || (get(inner[part], id) && coversAt(part, id));
  return (
    [...GROWING, "shellSettings"].every((part) => coversStore(coversValues)(outer[part], inner[part])) &&
    IDS.every((id) => assumesNoMore("assumptions", id) && assumesNoMore("answers", id) && coversAt("hashChecks", id)) &&
    IDS.every((id) => coversAt("marks", id)) &&
    coversBranches(outer.branches, inner.branches) &&
    coversFiles(outer.files, inner.files) &&
    (inner.recovering || !outer.recovering)
  );
}

testLaws("states", stateLattice, {
  small: statesOf(1),
  large: statesOf(4),
  covers: coversState,
  steps: fc.tuple(fc.constantFrom(...GROWING), growths, appending).map(([part, grow, append]) => (state, round) => ({
    ...state,
    [part]: assigning(grow)(state[part], round),
    files: append(state.files, round),
  })),
});

test("joinAt() never rules out a value on the arms that it came through", () => {
  const location = new Locations().named("shellVariables", "x");
  const paths = fc.array(fc.tuple(branches, fc.option(texts, { nil: undefined })), { minLength: 2, maxLength: 6 });
  const keepsEachPath = (all) => {
    const states = all.map(([entered, value]) =>
      withValue(
        { ...stateWith(NO_FILES), branches: entered },
        location,
        value === undefined ? undefined : abstractValue(value),
      ),
    );
    const joined = valueAt(
      states.reduce((left, right) => joinAt(left, right, span)),
      location,
    );
    for (const [entered, value] of all) assert.ok(allowsArms(entered, armsOf(joined, value)));
  };
  fc.assert(fc.property(paths, keepsEachPath), SEEDED);
});
