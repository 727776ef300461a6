import assert from "node:assert/strict";
import { test } from "node:test";
import { anyText, concat, show } from "../../../language/mod.ts";
import { CommandLine } from "./command_line.ts";
import { gnu, ORDERED, table } from "./option_table.ts";

const OPTIONS = gnu("-o|--output= --output-dir= -k|--insecure -s --color[=]");

test("CommandLine reads joined letters and every way to give a value", () => {
  for (const words of ["-sko f u", "-skof u", "u -k --output=f", "--insec --output f -- u"]) {
    const line = new CommandLine(words.split(" "), OPTIONS);
    assert.deepEqual(
      [line.has("-k"), line.value("--output"), line.operands, line.hasUnknown],
      [true, "f", ["u"], false],
      words,
    );
  }
});

test("CommandLine gives an optional value only if it is attached", () => {
  assert.deepEqual(new CommandLine(["--color", "never"], OPTIONS).operands, ["never"]);
  assert.equal(new CommandLine(["--color=never"], OPTIONS).value("--color"), "never");
});

test("CommandLine does not guess at a shortened name that fits two options", () => {
  assert.equal(new CommandLine(["--out=f"], OPTIONS).hasUnknown, true);
});

test("CommandLine keeps the unknown part of a value", () => {
  assert.equal(show(new CommandLine([concat("--output=out/", anyText())], OPTIONS).value("-o")), "out/*");
});

test("CommandLine leaves the started program's options to that program", () => {
  assert.deepEqual(new CommandLine(["-u", "app", "ls", "-u"], table("-u=", ORDERED)).operands, ["ls", "-u"]);
});

test("CommandLine tells by its shape whether a word is an unknown option's value, or leaves it in doubt", () => {
  const read = (word: string) => new CommandLine(["--new", word, "last"], OPTIONS);
  assert.deepEqual([read("30s").operands, read("30s").doubtful], [["last"], []]);
  assert.deepEqual([read("https://a.invalid").operands.length, read("https://a.invalid").doubtful], [2, []]);
  assert.deepEqual(read("fast").doubtful, ["fast"]);
  assert.deepEqual(new CommandLine(["--new", "fast", "last"], OPTIONS, "values").operands, ["last"]);
});
