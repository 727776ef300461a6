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
