import assert from "node:assert/strict";
import { existsSync, readdirSync } from "node:fs";
import { test } from "node:test";
import { command, isAlive, workspace } from "../_test_run.ts";
import { createTestRunner, testsOf } from "./mod.ts";

async function runOne(body, { before = "", space = workspace(), env, ...options } = {}) {
  const program = space.load(`${before}\ntest "it"\n${body}\nend`);
  const runner = createTestRunner({ cwd: space.dir, env: { ...space.env, ...env }, ...options });
  const result = await runner.run(program, testsOf(program)[0]);
  runner.close();
  return {
    ...result,
    kind: result.error?.kind,
    left: readdirSync(space.dir).filter((name) => name.startsWith("perch-test-")),
  };
}

test("a test has a temp directory of its own, and may not write to the shared one", async () => {
  const space = workspace();
  const { output, kind, left } = await runOne(
    `x = mktemp_file\nwrite_file x "a"\nprint x\ntouch "${space.at("shared")}"`,
    { space },
  );
  assert.deepEqual([kind, left, existsSync(output.trim())], ["write_not_permitted", [], false]);
});

test("a link does not carry a test's write out of its directory", async () => {
  const space = workspace({ precious: "kept" });
  const { kind } = await runOne(`symlink "${space.dir}" "out"\nwrite_file "out/precious" ""`, { space });
  assert.deepEqual([kind, space.read("precious")], ["write_not_permitted", "kept"]);
});

test("a read-only directory is removed too", async () => {
  assert.deepEqual((await runOne('write_file "a/b/c" ""\nchmod "a/b" 500\nchmod "a" 0')).left, []);
});

test("background processes and daemons end with their test", async () => {
  const { output } = await runOne(
    "test_allow_shell\nshell 'sleep 600 & echo $!; setsid sleep 600 & echo $!; sleep 0.1'",
  );
  assert.deepEqual(output.trim().split("\n").map(isAlive), [false, false]);
});

test("a test does not inherit what git sets for a hook", async () => {
  const env = { GIT_INDEX_FILE: "index", GIT_DIR: "dir", GIT_AUTHOR_DATE: "now", GIT_SSH_COMMAND: "ssh" };
  assert.equal((await runOne('test_allow_shell\nshell "env | grep ^GIT_"', { env })).output, "GIT_SSH_COMMAND=ssh\n");
});

test("both outputs are kept in order, with secrets masked", async () => {
  const body = "test_allow_shell\nprint 1\nshell 'echo 2 >&2; echo 3; echo $API_TOKEN >&2'\neprintln 5";
  assert.equal((await runOne(body, { env: { API_TOKEN: "swordfish" } })).output, "1\n2\n3\n***\n5\n");
});

test("of a long output the end is kept", async () => {
  const { output } = await runOne('x = repeat "a" 5000000\nprint x\nprint "last"');
  assert.match(output, /^\(3951430 earlier bytes left out\)\na+\nlast\n$/);
});

test("exit ends the test, and its status is the verdict", async () => {
  assert.equal((await runOne("exit 0\nfail")).status, "pass");
  assert.equal((await runOne("exit 3")).message, "the test ended with exit 3");
});

test("the limit interrupts a busy loop, and finally still runs", async () => {
  const busy =
    'rows = repeat "x\\n" 100000\ntry\nfor_each rows a\nfor_each rows b\nc = b\nend\nend\nfinally\nprint "tidied"\nend';
  const { kind, output } = await runOne(busy, { timeoutSeconds: 0.3 });
  assert.deepEqual([kind, output], ["timeout_exceeded", "tidied\n"]);
});

test("a called command gets the manifest as if it had been invoked", async () => {
  const before = `requires\nwrite "\${to}"\nend\n${command("make", 'write_file "${to}/a" ""\nwrite_file "stray" ""', "arg to string")}`;
  const { kind, error } = await runOne("make -to=out", { before });
  assert.equal(kind, "write_not_declared");
  assert.match(error.message, /stray/);
});

test("under --untrusted a test may read its own directory", async () => {
  assert.equal((await runOne('assert_not_exists "a"', { flags: { untrusted: true } })).status, "pass");
});

test("an interruption is not an expected failure", async () => {
  const { status, left } = await runOne('test_xfail "known"\nsleep 60', { signal: AbortSignal.timeout(20) });
  assert.deepEqual([status, left], ["fail", []]);
});

test("each test starts in a new and empty directory, whatever the last one did to its own", async () => {
  const space = workspace();
  const deeds = ["", "", 'touch "a"\ntouch "${temp_dir}/a"', 'chmod "." 500', "own = cwd\ncd temp_dir\nrm own", ""];
  const start = 'print cwd\na = list_dir "."\nb = list_dir temp_dir\nassert_eq "${a}${b}" ""';
  const program = space.load(deeds.map((deed, index) => `test "${index}"\n${start}\n${deed}\nend`).join("\n"));
  const runner = createTestRunner({ cwd: space.dir, env: space.env });
  const results = [];
  for (const each of testsOf(program)) results.push(await runner.run(program, each));
  runner.close();
  assert.deepEqual(
    results.map(({ message }) => message),
    deeds.map(() => undefined),
  );
  assert.equal(new Set(results.map(({ output }) => output)).size, deeds.length);
  assert.deepEqual(readdirSync(space.dir), []);
});
