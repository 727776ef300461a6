import assert from "node:assert/strict";
import path from "node:path";
import { test } from "node:test";
import fc from "fast-check";
import { contains, placeOf, placeText, showPlace } from "./place.ts";
import { concat } from "./text.ts";

const hole = (id, traits = {}) => ({ id, origins: [], alphabet: "any", constant: true, ...traits });
const directory = (id) => hole(id, { directory: true });
const cwd = placeOf(concat(directory("cwd")), "posix");
const at = (...parts) => placeOf(concat(...parts), "posix", cwd);

test("placeOf() cleans a known path as node:path does", () => {
  const paths = fc.array(fc.constantFrom("a", "b", ".", "..", "")).map((names) => names.join("/"));
  const agrees = (text) =>
    placeText(placeOf(text, "posix", placeOf("/w/x", "posix"))) === path.posix.resolve("/w/x", text);
  fc.assert(fc.property(paths, agrees), { seed: 1 });
});

test("contains() goes by whole names, after dot-dot", () => {
  assert.equal(contains(at("out"), at("./out/a/../b")), "yes");
  assert.equal(contains(at("out"), at("out-old/a")), "no");
  assert.equal(contains(at("out"), at("out/../a")), "no");
  assert.equal(contains(at("."), at("../a")), "no");
  assert.equal(contains(at(".."), at("a")), "yes");
});

test("contains() is undecided where unknown text may climb out, and decided where it cannot", () => {
  assert.equal(contains(at("out"), at("out/", hole("x"))), "maybe");
  assert.equal(contains(at("out"), at("src/", hole("x"))), "maybe");
  assert.equal(contains(at("out"), at("out/", hole("x", { alphabet: "name" }))), "yes");
  assert.equal(contains(at("out"), at("src/", hole("x", { alphabet: "name" }))), "no");
});

test("contains() relates an absolute path to the working directory only with a hint", () => {
  assert.equal(contains(at("."), at("/etc/a")), "maybe");
  assert.equal(contains(at("."), at("/etc/a"), new Map([["cwd", "/w"]])), "no");
  assert.equal(contains(at("out"), at("/w/out/a"), new Map([["cwd", "/w"]])), "yes");
  assert.equal(contains(at("/"), at(directory("home_dir"), "/a")), "yes");
});

test("contains() follows Windows rules for case, slashes and drives", () => {
  const windows = (text) => placeOf(text, "windows");
  assert.equal(contains(windows("C:\\Build"), windows("c:/build/a")), "yes");
  assert.equal(contains(windows("C:\\Build"), windows("D:\\Build\\a")), "no");
  assert.equal(contains(windows("\\\\host\\share"), windows("//HOST/share/../a")), "yes");
});

test("showPlace() names directories of the host, and shows unknown text as a star", () => {
  assert.equal(showPlace(at(directory("home_dir"), "/.ssh")), "~/.ssh");
  assert.equal(showPlace(at("out/", hole("x"))), "./out/*");
  assert.equal(showPlace(at(hole("x"), ".bak")), "*.bak");
  assert.equal(contains(at(directory("home_dir")), at(directory("home_dir"), "-old/a")), "maybe");
});

test("contains() says yes only if every filling of the names stays inside", () => {
  const name = (fillings, traits) => ({ fillings, piece: hole("x", { constant: false, ...traits }) });
  const parts = fc.constantFrom(
    ...["/", "/", ".", "..", "a"].map((piece) => ({ fillings: [piece], piece })),
    name(["", "a", "..."], { alphabet: "name" }),
    name(["a", ".a"], { alphabet: "name", not: [""] }),
    name(["", ".", "a", "a/b"], { entry: true }),
  );
  const isSound = (chosen) => {
    if (contains(cwd, at(...chosen.map(({ piece }) => piece))) !== "yes") return true;
    const paths = chosen.reduce(
      (all, { fillings }) => all.flatMap((start) => fillings.map((end) => start + end)),
      [""],
    );
    return paths.every((text) => `${path.posix.resolve("/w/x", text)}/`.startsWith("/w/x/"));
  };
  fc.assert(fc.property(fc.array(parts, { maxLength: 6 }), isSound), { seed: 1, numRuns: 5000 });
});
