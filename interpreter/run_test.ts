import assert from "node:assert/strict";
import { Writable } from "node:stream";
import { test } from "node:test";
import { loadStatements, OPS } from "../language/mod.ts";
import { collector, command, run, workspace } from "./_test_run.ts";
import { performerOf } from "./evaluator/op_calls.ts";
import { machineOf } from "./machine.ts";
import { createReportTree, createSession, runCommand } from "./mod.ts";

const outline = (nodes) =>
  nodes.flatMap(({ step, outcome, children }) => [
    `${" ".repeat(step.depth)}${[step.name, ...step.args].join(" ")}${outcome.error ? ` !${outcome.error.kind}` : ""}`,
    ...outline(children),
  ]);

test("every op can be performed", () => {
  const missing = OPS.filter((op) => !op.evaluate && !performerOf(op)).map(({ name }) => name);
  assert.deepEqual(missing, ["exec"], "only exec, which is lowered to a program call");
});

test("machineOf() gives the language's names", () => {
  assert.deepEqual(machineOf("win32", "ia32"), { os: "windows", arch: "386", windows: true });
  assert.deepEqual(machineOf("darwin", "x64"), { os: "darwin", arch: "amd64", windows: false });
});

test("runCommand() keeps runs that share a process apart", async () => {
  const [cwd, space] = [process.cwd(), workspace({ "a/x": "", "b/x": "" })];
  const body = (name) => `cd "${name}"\nexport WHO "${name}"\nsleep 10ms\nshell 'echo $WHO $(basename "$PWD")'\nexit 3`;
  const results = await Promise.all([space.run(body("a")), space.run(body("b"))]);
  assert.deepEqual(
    results.map(({ stdout, status }) => [stdout, status]),
    [
      ["a a\n", 3],
      ["b b\n", 3],
    ],
  );
  assert.deepEqual([process.cwd(), process.env.WHO], [cwd, undefined]);
});

test("runCommand() gives status 2 only for the command line's own mistakes", async () => {
  assert.equal((await run(command("go", ""), { words: ["-x"] })).status, 2);
  assert.equal((await run(command("go", "other -x") + command("other", ""))).status, 1);
  assert.equal((await run(command("go", "", 'arg n type int default "${os}" end'))).status, 1);
});

test("runCommand() with noCatch does not reach the catch", async () => {
  const space = workspace();
  const program = space.load(`${command("hidden", "", "private")}catch word\ndo\nreturn "caught \${word}"\nend\nend`);
  const options = { cwd: space.dir, env: {}, streams: { stdout: collector(), stderr: collector() } };
  assert.equal((await runCommand(program, "hidden", [], options)).value, "caught hidden");
  assert.equal(
    (await runCommand(program, "hidden", [], { ...options, noCatch: true })).error.kind,
    "command_not_found",
  );
});

test("a slow reader holds the writer back and still gets every byte", async () => {
  let [total, backlog] = [0, 0];
  const stdout = new Writable({
    write(chunk, _, done) {
      total += chunk.length;
      backlog = Math.max(backlog, stdout.writableLength);
      setTimeout(done, 1);
    },
  });
  await run("exec head -c 4000000 /dev/zero", { streams: { stdout, stderr: collector() } });
  await new Promise((resolve) => stdout.end(resolve));
  assert.equal(total, 4_000_000);
  assert.ok(backlog < 300_000, `${backlog} bytes were waiting`);
});

test("a reader that has gone ends the run quietly, and finally gets past its print", async () => {
  const space = workspace();
  const streams = { stdout: collector().destroy(), stderr: collector() };
  const result = await space.run('try\nprint "a"\ntouch "on"\nfinally\nprint "b"\ntouch "tidied"\nend', { streams });
  assert.deepEqual(
    [result.status, result.error, space.exists("on"), space.exists("tidied")],
    [141, undefined, false, true],
  );
});

test("a timeout ends a print that its reader never takes", async () => {
  const streams = { stdout: new Writable({ highWaterMark: 1, write() {} }), stderr: collector() };
  assert.equal((await run('timeout 20ms\nprint "stuck"\nend', { streams })).kind, "timeout_exceeded");
});

test("the report tree nests calls, blocks and ops, with their errors", async () => {
  const tree = createReportTree();
  await run(
    command("go", 'x = upper "a"\nretry max=2 delay=1ms\ninner ${x}\nend') +
      command("inner", 'fail "no ${n}"', "arg n type string index 0 end"),
    { observers: [tree] },
  );
  const attempt = ["  inner A !user_fail", "   fail no A !user_fail"];
  assert.deepEqual(outline(tree.roots), [
    "go !user_fail",
    " upper a",
    " retry attempts=2 delay=1ms !user_fail",
    ...attempt,
    ...attempt,
  ]);
});

test("a full report tree counts further steps, and keeps the way to the error", async () => {
  const tree = createReportTree(3);
  const turn = 'try\nfail "caught"\nrescue\nprint x\nend';
  const body = `l = split "a,b,c" ","\nfor_each l x\n${turn}\nend\ninner`;
  await run(command("go", body) + command("inner", 'x = upper "a"\nfail "no"'), { observers: [tree] });
  const expected = ["go !user_fail", " split a,b,c ,", " for_each x", " inner !user_fail", "  fail no !user_fail"];
  assert.deepEqual(outline(tree.roots), expected);
  assert.deepEqual(
    tree.roots[0].children.map(({ omitted }) => omitted),
    [undefined, 9, 1],
  );
});

test("a dry run shows every arm and a recursive command once, and runs nothing", async () => {
  const [tree, space] = [createReportTree(), workspace()];
  const body = 'x = exec whoami\nif x == "root"\ntouch "a${x}"\nelse\ngo\nend\nfail "${nobody}"\nprint "end"';
  const { status, stdout } = await space.run(body, { observers: [tree], dryRun: true });
  assert.deepEqual([status, stdout, space.exists("a")], [0, "", false]);
  assert.deepEqual(outline(tree.roots), [
    "go",
    " exec whoami",
    ' if x == "root"',
    "  then",
    "   touch a",
    "  else",
    "   go",
    " fail ${nobody}",
    " print end",
  ]);
});

for (const [answers, expected] of [
  [["yes", "skip", "yes", "yes"], "1\n<>\n3\n"],
  [["skip", "all"], "<A>\n3\n"],
  [["yes", "quit"], "1\n"],
]) {
  test(`ask obeys ${answers.join(", ")}`, async () => {
    const left = [...answers];
    const { stdout, status } = await run('print 1\nx = upper "a"\nprint "<${x}>"\nprint 3', {
      ask: async () => left.shift(),
    });
    assert.deepEqual([stdout, status, left], [expected, 0, []]);
  });
}

test("a session keeps bindings and directory past an error and an interrupt, under the manifest", async () => {
  const space = workspace({ "sub/x": "" });
  const program = space.load('requires\nwrite "./out"\nend');
  const session = createSession(program, {
    cwd: space.dir,
    env: space.env,
    streams: { stdout: collector(), stderr: collector() },
  });
  const enter = (text, interrupts) => session.run(loadStatements(text, program).body, interrupts);
  await enter('x = upper "a"\ncd "sub"');
  assert.equal((await enter('mkdir "out"')).error.kind, "write_not_declared");
  assert.equal((await enter("sleep 60", { signal: AbortSignal.timeout(10) })).status, 143);
  assert.equal((await enter("lower x")).value, "a");
  assert.equal(session.cwd(), space.at("sub"));
  await session.close();
});

test("a run with streams of its own cannot read the process's input", { timeout: 20_000 }, async () => {
  const { stdout } = await run(
    'a = read_file "/dev/stdin"\nb = read_file "/dev/../dev/stdin"\nexec cat\nprint "<${a}${b}>"',
  );
  assert.equal(stdout, "<>\n");
});
