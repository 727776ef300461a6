import assert from "node:assert/strict";
import { test } from "node:test";
import { assertPrints, command, run, workspace } from "../_test_run.ts";

test("a top-level binding is worked out as at the start, whatever has changed since", async () => {
  const space = workspace({ "sub/x": "" });
  const source = `name = "top"\nHERE = "\${cwd} \${name} \${MODE}"\n${command("go", 'name = "later"\nexport MODE "new"\nprint HERE', 'dir "sub"')}`;
  assert.equal((await space.run(source, { env: { MODE: "old" } })).stdout, `${space.dir} top old\n`);
});

test("a top-level binding without a value reaches no program, and fails on the line that uses it", async () => {
  const { stdout, error } = await run(`A = "\${ABSENT}"\nB = "\${A}"\n${command("go", "shell 'echo $B.'\nprint B")}`);
  assert.deepEqual([stdout, error.kind, error.op], [".\n", "unresolved_var", "print"]);
});

test("a long chain of top-level bindings does not use up the stack", async () => {
  const chain = Array.from({ length: 20_000 }, (_, index) => `v${index + 1} = add v${index} 1`);
  await assertPrints(["v0 = 0", ...chain, command("go", "print v20000")].join("\n"), "20000\n");
});

test("calls may nest 1,000 deep inside nested blocks, and no deeper", async () => {
  const nested = (body) => `${"if n > 0\n".repeat(150)}${body}\n${"end\n".repeat(150)}`;
  const source = command("go", nested("m = sub n 1\ngo -n=${m}"), "arg n int");
  assert.equal((await run(source, { words: ["-n=1000"] })).status, 0);
  assert.match((await run(source, { words: ["-n=1001"] })).error.message, /limit of 1,000 nested calls/);
});

test("return and break pass through a template and run finally on the way", async () => {
  const templates = 'template leave\ndo\ntry\nreturn "early"\nfinally\nprint "tidied"\nend\nend\nend\n';
  await assertPrints(
    templates + command("go", "x = inner\nprint x") + command("inner", 'leave\nprint "never"'),
    "tidied\nearly\n",
  );
});

test("a return in finally does not swallow an error", async () => {
  assert.equal((await run('try\nfail "kept"\nfinally\nreturn\nend')).error.message, "kept");
});

test("a callee's dir and env end with it, and its cd and export do not", async () => {
  const space = workspace({ "a/b/x": "" });
  const body = 'scoped\nshell \'echo "$(basename "$PWD") $A $B"\'\nmoves\nx = path_base cwd\nprint x';
  const callees = command("scoped", 'cd "b"\nexport B "kept"', 'dir "a"\nenv A "gone"') + command("moves", 'cd "a"');
  assert.match((await space.run(command("go", body) + callees)).stdout, /^w-\w+  kept\na\n$/);
});

test("parallel keeps to max, and raises the first error in source order", async () => {
  await assertPrints(
    command("go", 'parallel max=1\nslow\nprint "second"\nend') + command("slow", 'sleep 20ms\nprint "first"'),
    "first\nsecond\n",
  );
  const { error } = await run(
    command("go", 'parallel\nslow\nfail "sooner"\nend') + command("slow", 'sleep 20ms\nfail "earlier"'),
  );
  assert.equal(error.message, "earlier");
});

test("a captured chain holds the output of its programs and commands", async () => {
  await assertPrints(command("go", 'x = exec echo a && say\nprint "<${x}>"') + command("say", 'print "b"'), "<a\nb>\n");
});

test("a failed assert names the values that it saw", async () => {
  const { error } = await run('got = mul 2 2\nassert got == 5 "twice two"');
  assert.equal(error.message, 'assert failed: twice two (got == 5, where got is "4")');
});

test("a binding too large for the environment stops no program", async () => {
  await assertPrints("BODY = repeat x 200000\nSMALL = 1\nshell 'echo $SMALL$BODY'", "1\n");
});

test("get_env sees what a program would", async () => {
  const body =
    'A = "bound"\nunset B\na = get_env "A"\nb = env_has "B"\nc = env_default "C" "none"\nd = expand_path "$A/$B"\nprint "${a} ${b} ${c} ${d}"';
  await assertPrints(body, "bound false none bound/\n", { env: { A: "host", B: "host", C: "" } });
});

const hooked = (hooks, body, handler = 'print "${hook.timing} ${hook.op} ${hook.target} ${hook.error}"') =>
  `hooks\n${hooks}\nend\n${command("go", body)}${command("note", handler, "private")}`;

test("hooks see each stage of a pipe, and a refusal", async () => {
  await assertPrints(hooked("before exec note", "pipe\necho a\ncat\nend"), "before exec echo \nbefore exec cat \na\n");
  const { stdout, kind } = await run(hooked("after write note\non_error touch note", 'touch "x"'), {
    flags: { deny: ["write"] },
  });
  assert.equal(kind, "cap_write_denied");
  assert.match(stdout, /^on_error touch x .*--no-write\nafter touch x .*--no-write\n$/);
});

test("a handler's failure does not hide the op's error, and its bindings stay its own", async () => {
  assert.equal((await run(hooked("on_error any note", 'fail "first"', 'fail "second"'))).error.message, "first");
  await assertPrints(hooked("before print note", 'x = "mine"\nprint "a"\nprint x', 'x = "theirs"'), "a\nmine\n");
});
