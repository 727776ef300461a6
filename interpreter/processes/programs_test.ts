import assert from "node:assert/strict";
import { randomUUID } from "node:crypto";
import { readdirSync } from "node:fs";
import { test } from "node:test";
import { assertPrints, isAlive, run, workspace } from "../_test_run.ts";
import { programCandidates } from "./find_program.ts";
import { parsePs } from "./process_table.ts";
import { shellArguments } from "./programs.ts";
import { membersOf } from "./tree.ts";

test("programs can open /dev/stdin, /dev/stdout and /dev/stderr", async () => {
  const body =
    'x = pipe\nsh -c "echo a > /dev/stdout"\nsh -c "sleep 0.05; cat /dev/stdin > /dev/stdout"\nend\nprint x\nshell "echo b > /dev/stderr"';
  const { stdout, stderr } = await run(body);
  assert.deepEqual([stdout, stderr], ["a\n", "b\n"]);
});

test("a stage whose reader has gone ends quietly, and is no failure even if it ignores SIGPIPE", async () => {
  const quiet = await run("pipe\nyes\nhead -n 1\nend");
  assert.deepEqual([quiet.status, quiet.stdout, quiet.stderr], [0, "y\n", ""]);
  assert.equal((await run(`pipe\nsh -c "trap '' PIPE; yes"\nsh -c "head -n 1; sleep 0.2"\nend`)).status, 0);
});

test("a stage that fails for its own reasons fails the pipe, even after its reader has gone", async () => {
  assert.equal((await run('pipe\nsh -c "echo a; echo b; sleep 0.1; exit 3"\nhead -n 1\nend')).status, 3);
});

test("running programs leaks no descriptors", { skip: process.platform !== "linux" }, async () => {
  const before = readdirSync("/proc/self/fd").length;
  await run('rows = repeat "x\\n" 30\nfor_each rows row\nx = pipe\necho a\ncat\nend\nend');
  assert.ok(readdirSync("/proc/self/fd").length <= before + 16);
});

test("a background process that holds the output does not hold up the run", async () => {
  const { stdout } = await run("shell 'sleep 600 & echo $!'");
  assert.equal(isAlive(stdout), true);
  process.kill(Number(stdout));
});

test("a killed program gives 128 plus its signal", async () => {
  const { status, kind } = await run("exec sh -c 'kill -KILL $$'");
  assert.deepEqual([status, kind], [137, "shell_signal_killed"]);
});

test("what cannot be started says why", async () => {
  const space = workspace({ plain: "text", "bin/broken": "#!/no/such/interpreter\n" });
  assert.match((await space.run("./plain")).error.message, /not an executable file/);
  assert.match((await space.run("broken")).error.message, /interpreter is missing/);
  assert.equal((await space.run('pritn "x"')).error.help, "did you mean print?");
  assert.equal((await space.run('x = hex_decode "00"\nexec echo ${x}')).kind, "bad_value");
  assert.equal((await space.run("x = repeat x 3000000\nexec echo ${x}")).kind, "bad_value");
});

test("an endless capture meets a limit", async () => {
  assert.match((await run("x = exec cat /dev/zero")).error.message, /limit of 256 MiB/);
});

test("a capture keeps bytes that are not UTF-8", async () => {
  await assertPrints("x = exec printf '\\377a\\n\\n'\ny = hex_encode x\nprint y", "ff61\n");
});

test("the process ops pass their pattern as one word, and start nothing for an empty one", async () => {
  const stub = '#!/bin/sh\necho "$#:$*" >> calls\nexit 1';
  const space = workspace({ "bin/pgrep": stub, "bin/pkill": stub });
  // perch spares its ancestors, so the pattern must be on none of their command lines.
  const pattern = `a ${randomUUID()}`;
  const { stdout } = await space.run(`kill_by_name ""\nkill_by_name "${pattern}"\nx = process_running "c"\nprint x`);
  assert.deepEqual([stdout, space.read("calls")], ["false\n", `2:-f ${pattern}\n2:-f c\n`]);
});

test("programCandidates() on Windows uses PATHEXT, and not the working directory", () => {
  const search = { path: 'C:\\a;;"D:\\b c"', cwd: "C:\\work", windows: true, extensions: ".EXE;.CMD" };
  assert.deepEqual(programCandidates("git", search), [
    "C:\\a\\git.exe",
    "C:\\a\\git.cmd",
    "D:\\b c\\git.exe",
    "D:\\b c\\git.cmd",
  ]);
  assert.deepEqual(programCandidates("tools/gen.CMD", search), ["C:\\work\\tools\\gen.CMD"]);
  assert.deepEqual(shellArguments("dir /b", true), ["/d", "/e:on", "/v:off", "/s", "/c", '"dir /b"']);
});

test("membersOf() on a shared terminal takes descendants and younger orphans, not perch's neighbours", () => {
  const rows = [
    [1, 0, 1, 0],
    [5, 1, 5, 1],
    [10, 5, 10, 2],
    [11, 5, 10, 2],
    [20, 10, 10, 9],
    [21, 20, 21, 9],
    [22, 1, 10, 9],
    [30, 10, 10, 9],
  ];
  const table = rows.map(([pid, parent, group, started]) => ({ pid, parent, group, started }));
  const members = membersOf({ leaders: [20], sharesTerminal: true, started: 9 }, table, 10, new Set());
  assert.deepEqual(
    members.map(({ pid }) => pid).sort((a, b) => a - b),
    [20, 21, 22],
  );
});

test("parsePs() leaves out zombies", () => {
  assert.deepEqual(parsePs("    1     0     1 Ss\n  412     1   400 Z+\n"), [{ pid: 1, parent: 0, group: 1 }]);
});
