import assert from "node:assert/strict";
import { test } from "node:test";
import { command, run } from "./_test_run.ts";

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

test("what is encoded or decoded from a secret is a secret, however often", async () => {
  const body = 'a = base64_decode "${KEY_SECRET}"\nb = hex_encode "x${a}"\nc = base64_encode b\nfail "${a} ${c}"';
  const { error } = await run(command("go", body), { env: { KEY_SECRET: "aHVzaC1odXNo" } });
  assert.equal(error.message, "*** ***");
});
