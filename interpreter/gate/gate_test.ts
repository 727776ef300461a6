import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { symlinkSync } from "node:fs";
import { test } from "node:test";
import { command, workspace } from "../_test_run.ts";

const TOOL = "#!/bin/sh\necho genuine\n";
const PIN = createHash("sha256").update(TOOL).digest("hex");
const held = (entries, body, modifiers) => `requires\n${entries}\nend\n${command("go", body, modifiers)}`;

function scene() {
  const space = workspace({
    "bin/tool": TOOL,
    "other/tool": "#!/bin/sh\necho impostor\n",
    "out/keep": "",
    "vault/deep/keep": "",
    sums: `${PIN}  tool\n`,
  });
  symlinkSync("../vault/new", space.at("out/dangling"));
  symlinkSync("../vault/deep", space.at("out/door"));
  symlinkSync("/bin/sh", space.at("bin/harmless"));
  return space;
}

for (const body of [
  'write_file "out/dangling" "x"',
  'write_file "out/door/../new" "x"',
  'write_file "out/missing/../door/../new" "x"',
  'shell "echo x > out/dangling"',
  'shell_in "out/door" "echo x > ../new"',
  'shell "cd vault && echo x > /proc/self/cwd/new"',
  'symlink "../vault" "out/made"\nwrite_file "out/made/new" "x"',
]) {
  test(`a write root holds against ${JSON.stringify(body)}`, async () => {
    const space = scene();
    assert.equal((await space.run(held('write "./out"', body))).kind, "write_not_declared");
    assert.equal(space.exists("vault/new"), false);
  });
}

test("a link in a root may itself be removed", async () => {
  const space = scene();
  assert.equal((await space.run(held('write "./out"', 'rm "out/door"'))).status, 0);
  assert.deepEqual([space.exists("out/door"), space.exists("vault/deep/keep")], [false, true]);
});

test("roots are filled once from the command's arguments, after its dir", async () => {
  const space = scene();
  const source = held(
    'write "${to}"\nwrite "${unbound}"',
    'touch "${to}/a"\nto = "."\ntouch "b"',
    'arg to string\ndir "vault"',
  );
  assert.equal((await space.run(source, { words: ["-to=deep"] })).kind, "write_not_declared");
  assert.deepEqual([space.exists("vault/deep/a"), space.exists("vault/b")], [true, false]);
});

for (const body of [
  'export PATH "${cwd}/other:${PATH}"\ntool',
  'PATH = "${cwd}/other"\ntool',
  "PATH=other tool",
  'with_env "PATH=.:${PATH}"\nshell "cd other && tool"\nend',
  "./bin/tool",
]) {
  test(`bin "tool" does not admit ${JSON.stringify(body)}`, async () => {
    const { kind, stdout } = await scene().run(held('bin "tool"', body));
    assert.deepEqual([kind, stdout], ["bin_not_declared", ""]);
  });
}

test("a changed PATH that still finds the same program is no obstacle", async () => {
  assert.equal(
    (await scene().run(held('bin "tool"', 'export PATH "${cwd}/out:${PATH}"\ntool\nshell "tool"'))).stdout,
    "genuine\ngenuine\n",
  );
});

test("a path entry admits that file from anywhere, and not its bare name", async () => {
  const { stdout, kind } = await scene().run(held('bin "./bin/tool"', 'cd "out"\n../bin/tool\nexec tool'));
  assert.deepEqual([stdout, kind], ["genuine\n", "bin_not_declared"]);
});

test("a changed PATH does not swap the shell", async () => {
  const space = workspace({ "other/bash": "#!/bin/sh\necho impostor\n" });
  assert.equal((await space.run(held("", 'export PATH "${cwd}/other"\nshell "echo genuine"'))).stdout, "genuine\n");
});

test("--no-shell refuses a shell behind a link of another name", async () => {
  assert.equal((await scene().run('harmless -c "echo ran"', { flags: { deny: ["shell"] } })).kind, "cap_shell_denied");
});

for (const [route, body, modifiers] of [
  ["export", 'export BASH_ENV "x"\ntool'],
  ["a leading setting", "BASH_ENV=x tool"],
  ["a binding", 'BASH_ENV = "x"\ntool'],
  ["a binding, for a shell", 'BASH_ENV = "x"\nshell "tool"'],
  ["the env modifier", "tool", 'env BASH_ENV "x"'],
]) {
  test(`a loader variable set by ${route} needs an entry`, async () => {
    assert.equal((await scene().run(held('bin "tool"', body, modifiers))).kind, "env_not_declared");
    assert.equal((await scene().run(held('bin "tool"\nenv "BASH_ENV" optional', body, modifiers))).stdout, "genuine\n");
  });
}

test("reading a variable that the file has set needs no entry", async () => {
  const { stdout, kind } = await scene().run(
    held("", 'with_env "A=1"\nx = get_env "A"\nprint x\nend\nx = get_env "A"'),
  );
  assert.deepEqual([stdout, kind], ["1\n", "env_not_declared"]);
});

for (const call of ["tool", 'shell "tool"', 'x = bin_version "tool"', "pipe\ntool\nend"]) {
  test(`a pinned program that changes during the run is refused at ${JSON.stringify(call)}`, async () => {
    const body = `tool\nappend_file "bin/tool" "echo changed"\nsum = sha256_file "bin/tool"\nwrite_file "sums" sum\n${call}`;
    const { kind, stdout } = await scene().run(held('bin "tool"\nhash_file "sums"\nend\nwrite "."', body));
    assert.deepEqual([kind, stdout], ["requirement_unmet", "genuine\n"]);
  });
}

test("a hash_file that is no listing is never quoted, and --untrusted keeps it beneath its roots", async () => {
  const elsewhere = workspace({ private: "swordfish" }).at("private");
  const source = held(`bin "tool"\nhash_file "${elsewhere}"\nend\nread "."`, "");
  const { error } = await scene().run(source);
  assert.equal(error.kind, "requirement_unmet");
  assert.doesNotMatch(error.message, /swordfish/);
  assert.equal((await scene().run(source, { flags: { untrusted: true } })).kind, "read_not_permitted");
});

test("preflight names everything that is missing", async () => {
  const { error } = await scene().run(held('bin "absent-one"\nbin "./absent-two"\nenv "ABSENT"', ""));
  assert.match(error.message, /absent-one.*absent-two.*ABSENT/);
});

test("no stage of a pipe starts if one is refused", async () => {
  const space = scene();
  assert.equal((await space.run(held('bin "touch"', "pipe\ntouch started\ncat\nend"))).kind, "bin_not_declared");
  assert.equal(space.exists("started"), false);
});

test("a chain does not handle a refusal", async () => {
  const { kind, stdout } = await scene().run(held('bin "tool"', "exec cat || tool"));
  assert.deepEqual([kind, stdout], ["bin_not_declared", ""]);
});
