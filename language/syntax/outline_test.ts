import assert from "node:assert/strict";
import { test } from "node:test";
import { spanText } from "../source.ts";
import { cleanProgram, command, faultsOf, sketch } from "./_test_ir.ts";
import { loadProgram, loadSource } from "./load.ts";
import { memoryReader } from "./reader.ts";

const faults = (text) => faultsOf(loadSource(text));

test("a missing end is reported at its block, and later commands survive", () => {
  const loaded = loadSource(
    command("first", "if a\n    print\nprint") + command("second", "for_each a b\n    print") + command("third"),
  );
  assert.deepEqual(faultsOf(loaded), [
    "3:9 syntax this `if` block has no `end`",
    "10:9 syntax this `for_each` block has no `end`",
  ]);
  assert.deepEqual([...loaded.program.commands.keys()], ["first", "second", "third"]);
});

test("a declaration ends an open block even without indentation", () => {
  assert.deepEqual(faults("requires\nbin git\ncommand go\narg n\ntype int\ndo\nend\nend"), [
    "1:1 syntax this `requires` block has no `end`",
    "4:1 syntax this `arg` block has no `end`",
  ]);
});

test("a surplus end is reported where it stands", () => {
  assert.deepEqual(faults(command("go", "fi a\n    print\nend\nprint")), ["5:9 syntax this `end` closes no block"]);
});

test("a surplus end points at the line that looks as if it opened a block", () => {
  const [{ notes }] = loadSource(command("go", "for x in list\n    print\nend")).diagnostics;
  assert.equal(spanText(notes[0].span), "for x in list");
});

test("an unknown block gets one error", () => {
  const [fault, ...others] = loadSource(
    command("go", "print").replace("command", "comand") + command("next"),
  ).diagnostics;
  assert.deepEqual([fault.help, others], ["did you mean `command`?", []]);
});

test("a forgotten quote is blamed, not the last one in the file", () => {
  const source = command("go", 'print "fine\nstill"\nprint "open\nprint "b"') + command("next", 'x =\nprint "c"');
  assert.deepEqual(faults(source), [
    "5:15 syntax this quote is never closed",
    "11:9 syntax expected a value after `=`",
  ]);
});

test("indentation that contradicts the blocks is a warning, once a block", () => {
  assert.deepEqual(faults(command("go", "if a\n    print\nprint\nprint\nend")), [
    "5:9 indentation this line looks as if it were outside, but is inside the `if` block",
  ]);
  assert.match(faults(command("go", "print\n    print")).join(), /^4:13 indentation/);
  assert.match(faults(command("go", "if a\n    print\n    end")).join(), /^5:13 indentation/);
  assert.equal(faults("command go\ndo\nif a\nprint\nend\nend\nend").length, 1);
  assert.deepEqual(loadSource("command go\ndo\nend\nend").fatal, []);
});

test("a BOM, CRLF, tabs, trailing blanks and a shebang change nothing", () => {
  const source = command("go", 'show a \\\n    b\nif x\n    print "é"\nend', ["arg n int"]);
  const variant = `\uFEFF#!/usr/bin/env perch\n${source}`.replaceAll("    ", "\t").replaceAll("\n", " \r\n");
  assert.equal(sketch(cleanProgram(variant).allCommands), sketch(cleanProgram(source).allCommands));
});

test("a file that is not UTF-8 is refused, and the message says why", () => {
  const load = (bytes) => faultsOf(loadProgram("/a.perch", memoryReader({ "/a.perch": bytes })));
  const prefix = "1:1 syntax the file is not UTF-8 text:";
  assert.deepEqual(load(Buffer.from("\uFEFFname a", "utf16le")), [`${prefix} it looks like UTF-16`]);
  assert.deepEqual(load(Buffer.from("name a", "utf16le")), [`${prefix} it looks like UTF-16`]);
  assert.deepEqual(load(Buffer.from("name a\nabout é", "latin1")), [`${prefix} line 2 holds a byte that is not`]);
});

test("a no-break space in place of a blank, and CR line ends, are refused by name", () => {
  assert.match(faults(command("go", 'print\u00a0"a"')).join(), /^3:14 syntax this is a no-break/);
  assert.match(faults(command("go", "\u00a0\u00a0print")).join(), /^3:9 syntax this is a no-break/);
  cleanProgram(command("go", "print a\u00a0b"));
  assert.deepEqual(faults(`# note\n${command("go")}`.replaceAll("\n", "\r")), [
    "1:1 syntax the file's lines end with CR alone",
  ]);
});
