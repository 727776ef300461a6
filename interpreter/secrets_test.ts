import assert from "node:assert/strict";
import { test } from "node:test";
import { command, run } from "./_test_run.ts";
import { createSecrets } from "./secrets.ts";

test("mask() hides a secret that is quoted, encoded or cut short", () => {
  const { mask } = createSecrets({ API_TOKEN: 'a "b"/0123456789abcdefghij', REGION: "north", DB_PASSWORD: "x" });
  assert.equal(mask('a "b"/0123456789abcdefghij in north x'), "*** in north x");
  assert.equal(mask('"a \\"b\\"/0123456789abcdefghij"'), '"***"');
  assert.equal(mask("?t=a%20%22b%22%2F0123456789abcdefghij"), "?t=***");
  assert.equal(mask('a "b"/0123456789abc…'), "***…");
});

test("mask() hides the password of a URL", () => {
  assert.equal(createSecrets({}).mask("https://ada:p@ss@a.example:8/x@y"), "https://***@a.example:8/x@y");
  assert.equal(createSecrets({}).mask("ssh://git@a.example pg://ada:pw@db"), "ssh://git@a.example pg://ada:***@db");
  assert.equal(createSecrets({}).mask("https://a.example:8/x@y"), "https://a.example:8/x@y");
});

test("maskWords() learns from flags and settings", () => {
  const words = ["--token", "first", "-password=second", "API_KEY=third", "auth", "login", "-name=fourth"];
  assert.deepEqual(createSecrets({}).maskWords(words), [
    "--token",
    "***",
    "-password=***",
    "API_KEY=***",
    "auth",
    "login",
    "-name=fourth",
  ]);
});

test("no observer or error shows a secret, whichever way it came in", async () => {
  const seen = [];
  const observer = {
    begin: (_, words) => seen.push(...words),
    end: (step, { error }) => seen.push(...step.args, error?.message),
  };
  const body = [
    'export A_TOKEN "hush-2"',
    'with_env "B=1,B_TOKEN=hush-3"\nC_TOKEN=hush-4 exec true\nend',
    'db_password = lower "HUSH-5"',
    'with_header "Authorization" "hush-6"\nend',
    'fail "${token} ${db_password} ${E_TOKEN} ${F_TOKEN}"',
  ];
  const source = `F_TOKEN = "hush-8"\n${command("go", body.join("\n"), "arg token string")}`;
  const { error } = await run(source, { words: ["-token=hush-1"], env: { E_TOKEN: "hush-7" }, observers: [observer] });
  assert.equal(error.message, "*** *** *** ***");
  assert.doesNotMatch(seen.join(" "), /hush/);
});

test("a secret given as a positional is masked before the first step", async () => {
  const seen = [];
  const observer = { begin: (_, words) => seen.push(...words), start: (step) => seen.push(...step.args) };
  const positional = "arg token type string index 0 end";
  await run(command("go", "login hush-2", positional) + command("login", "", positional), {
    words: ["hush-1"],
    observers: [observer],
  });
  assert.deepEqual(seen, ["***", "***", "***"]);
});
