import assert from "node:assert/strict";
import { test } from "node:test";
import { parseEnvFile } from "./env_file.ts";

const parsed = (text: string) => Object.fromEntries(parseEnvFile(text, ".env"));

test("parseEnvFile() reads quotes, comments and values of several lines", () => {
  const lines = [
    "# settings",
    "PLAIN=one two # why",
    "export EMPTY=",
    "NEXT = 'a # b'",
    'ESCAPED="a\\nb"',
    'KEY="first',
    "",
    'LAST=no" # done',
    "FOLDER='C:\\tools\\'",
    "LITERAL=$HOME",
    "PLAIN=later",
  ];
  const expected = {
    PLAIN: "later",
    EMPTY: "",
    NEXT: "a # b",
    ESCAPED: "a\nb",
    KEY: "first\n\nLAST=no",
    FOLDER: "C:\\tools\\",
    LITERAL: "$HOME",
  };
  assert.deepEqual(parsed(lines.join("\n")), expected);
  assert.deepEqual(parsed(`\uFEFF${lines.join("\r\n")}\r\n`), expected);
});

test("parseEnvFile() names a damaged line and does not quote it", () => {
  const damaged: [text: string, problem: string][] = [
    ["A=1\nhunter2", "2: expected NAME=value"],
    ["=hunter2", "1: expected NAME=value"],
    ["A=1\n\nMY NAME=hunter2", "3: expected NAME=value"],
    ['A="hunter2\nB=2', "1: a quote is never closed"],
    ['A="hunter2\nB="2"', "1: a quote is never closed"],
    ['A="hunter2" more', "1: text follows the closing quote"],
    ["A\0=\0hunter2", "1: it holds a NUL character, so it is not UTF-8 text"],
  ];
  for (const [text, problem] of damaged)
    assert.throws(() => parsed(text), { kind: "bad_value", message: `the env file is damaged at .env:${problem}` });
});
