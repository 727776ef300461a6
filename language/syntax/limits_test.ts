import assert from "node:assert/strict";
import { test } from "node:test";
import { LIMITS } from "../limits.ts";
import { command, template } from "./_test_ir.ts";
import { loadProgram, loadSource } from "./load.ts";
import { memoryReader } from "./reader.ts";

const refusals = (text) => loadSource(text).fatal.map(({ code, message }) => `${code}: ${message}`);
const nested = (depth, inside = "print") => `${"if a\n".repeat(depth)}${inside}${"\nend".repeat(depth)}`;

test("200 nested blocks load; 201 and 10,000 are refused once", () => {
  assert.deepEqual(refusals(command("go", nested(200))), []);
  for (const depth of [201, 10_000]) {
    assert.deepEqual(refusals(command("go", nested(depth))), ["limit: blocks are nested deeper than the limit of 200"]);
  }
});

test("10,000 blocks that never end do not overflow the stack", () => {
  assert.ok(refusals(`command go\ndo\n${"try\n".repeat(10_000)}`).some((line) => line.startsWith("limit")));
});

test("blocks count through templates", () => {
  const source = (depth) => command("go", nested(100, "inner")) + template("inner", nested(depth));
  assert.deepEqual(refusals(source(100)), []);
  assert.match(refusals(source(101)).join(), /^limit: .* limit of 200$/);
});

test("templates nest 1,000 deep and no deeper", () => {
  const chain = (length) =>
    command("go", "t1") + Array.from({ length }, (_, n) => template(`t${n + 1}`, `t${n + 2}`)).join("");
  assert.deepEqual(refusals(chain(1000)), []);
  for (const length of [1001, 20_000]) assert.match(refusals(chain(length)).join(), /^limit: .* limit of 1000$/);
});

test("1,000,000 ops after expansion load, and one more is refused", () => {
  const thousand = (line) => Array(1000).fill(line).join("\n");
  const million = template("row", thousand("print")) + command("go", thousand("row"));
  assert.deepEqual(refusals(million), []);
  assert.match(refusals(million + command("more", "print")).join(), /^limit: .* limit of 1,000,000 ops$/);
});

test("empty templates that double 60 times are refused", () => {
  const doubling = Array.from({ length: 60 }, (_, n) => template(`t${n + 1}`, `t${n}\nt${n}`));
  assert.equal(refusals(template("t0") + doubling.join("") + command("go", "t60")).length, 1);
});

test("a file of 16 MiB loads, and a larger one is refused unread", () => {
  assert.deepEqual(refusals("#".repeat(LIMITS.sourceBytes)), []);
  const reader = { ...memoryReader({}), size: () => LIMITS.sourceBytes + 1, read: () => assert.fail("it was read") };
  assert.equal(loadProgram("/a.perch", reader).fatal[0].message, "the file is larger than the limit of 16 MiB");
});

test("a statement may have very many words, parts, clauses or lines", () => {
  const count = 50_000;
  const first = (body) => loadSource(command("go", body)).program.commands.get("go").body[0];
  assert.equal(first(`show${" a".repeat(count)}`).args.length, count);
  assert.equal(first(`show ${"${a}'b'".repeat(count)}`).args[0].parts.length, count * 2);
  assert.equal(first(`a${" && a".repeat(count)}`).rest.length, count);
  assert.equal(first(`show${" \\\na".repeat(count)}`).args.length, count);
  assert.equal(first(`assert${" not".repeat(count + 1)} a`).condition.kind, "not");
});
