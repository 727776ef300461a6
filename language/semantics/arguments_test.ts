import assert from "node:assert/strict";
import { test } from "node:test";
import { loadSource } from "../syntax/mod.ts";
import { bindArguments, convertArgument } from "./arguments.ts";
import { parseEnvSettings } from "./blocks.ts";

const command = loadSource(`command go
arg first type string index 0 end
arg more type string index 1 rest end
arg n type int default 1 end
arg force type bool optional end
do
end
end`).program.commands.get("go");

const bound = (...words) =>
  bindArguments(command, words).map((given) => (given.kind === "word" ? given.word : (given.words ?? given.kind)));

test("bindArguments() mixes flags and positionals in any order", () => {
  assert.deepEqual(bound("a", "--n", "-2", "b", "-force", "c"), ["a", ["b", "c"], "-2", "true"]);
  assert.deepEqual(bound("-first=a", "b"), ["a", ["b"], "default", "empty"]);
});

test("bindArguments() takes a negative number, a lone dash and all after -- for positionals", () => {
  assert.deepEqual(bound("-5", "-", "--", "-n=1"), ["-5", ["-", "-n=1"], "default", "empty"]);
});

test("bindArguments() names an unknown flag and a flag without its value", () => {
  assert.throws(() => bound("-x=1"), { kind: "bad_argument", message: 'go: there is no flag "-x"' });
  assert.throws(() => bound("a", "-n"), { kind: "bad_argument", message: 'go: the flag "-n" needs a value' });
});

test("convertArgument() refuses a number that is not whole or not exact", () => {
  for (const text of ["1.5", "2x", "", "9007199254740993"]) {
    assert.throws(() => convertArgument(command, command.args[2], text), { kind: "bad_argument" });
  }
});

test("parseEnvSettings() splits only at a comma that a name and = follow", () => {
  assert.deepEqual(parseEnvSettings("A=1,2,B=x=y"), [
    { name: "A", value: "1,2" },
    { name: "B", value: "x=y" },
  ]);
});
