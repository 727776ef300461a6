import assert from "node:assert/strict";
import { test } from "node:test";
import { anyText, concat, show } from "../../../language/mod.ts";
import { Options } from "./options.ts";

test("Options reads joined letters and every way to give a value", () => {
  for (const args of [
    ["-sko", "f", "u"],
    ["-skof", "u"],
    ["u", "-k", "--output=f"],
    ["-k", "--output", "f", "--", "u"],
  ]) {
    const options = new Options(args, "-o --output");
    assert.deepEqual([options.has("-k"), options.value("-o --output"), options.operands], [true, "f", ["u"]]);
  }
});

test("Options does not take a value's letters for options", () => {
  assert.equal(new Options(["-okeys.txt"], "-o").has("-k"), false);
});

test("Options keeps the unknown part of a value", () => {
  assert.equal(show(new Options([concat("--output=out/", anyText())], "--output").value("--output")), "out/*");
});

test("Options leaves the started program's options to that program", () => {
  assert.deepEqual(new Options(["-u", "app", "ls", "-u"], "-u", { ordered: true }).operands, ["ls", "-u"]);
});
