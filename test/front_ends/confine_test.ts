// Real programs under bubblewrap, against this test's own folders and a loopback server.
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import assert from "node:assert/strict";
import { once } from "node:events";
import { chmodSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { test } from "node:test";
import { command } from "../../interpreter/_test_run.ts";
import { needs, PERCH_MCP, project } from "../support/mod.ts";
import { openTerminal } from "../support/terminal.ts";

const confined = needs("bwrap");

/** `probe` tries each shell command that it is given, and prints yes or no. */
const PROBE =
  '#!/bin/sh\nfor each; do if (eval "$each") >/dev/null 2>&1; then printf "yes "; else printf "no "; fi; done';
const FILES = {
  "bin/probe": PROBE,
  "src/a": "a",
  "out/keep": "",
  "lib/x": "",
  private: "words",
  "../home/key": "words",
};
const probe = (...attempts) => `probe ${attempts.map((attempt) => `'${attempt}'`).join(" ")}`;
const scene = (entries, body, files = {}) =>
  project({ ...FILES, ...files, "commands.perch": `requires\nbin "probe"\n${entries}\nend\n${command("go", body)}` });

test("a program reads and writes only the manifest's roots and a private temp directory", confined, () => {
  const attempts = probe(
    "cat src/a",
    ": > out/b",
    ": > $TMPDIR/t",
    "cat private",
    "cat $HOME/key",
    ": > src/b",
    ": > stray",
    ": > ../stray",
  );
  const p = scene('read "./src"\nwrite "./out"', attempts);
  assert.equal(p.run(["--confine", "go"]).stdout, "yes yes yes no no no no no ");
  assert.deepEqual(["out/b", "../tmp/t", "stray"].map(p.exists), [true, false, false]);
  assert.equal(p.run(["go"]).stdout, "yes ".repeat(8));
});

test("a shell, a pipe and a capture are confined too", confined, () => {
  const attempt = probe("cat private");
  const p = scene('bin "cat"', `shell "${attempt}"\npipe\n${attempt}\ncat\nend\nx = ${attempt}\nprint x`);
  assert.equal(p.run(["--confine", "go"]).stdout, "no no no \n");
});

test("--no-write and a sandbox block make it all read-only", confined, () => {
  const attempts = probe("cat out/keep", ": > out/b", ": > /tmp/t", ": > /dev/shm/t");
  assert.equal(scene('write "./out"', attempts).run(["--confine", "--no-write", "go"]).stdout, "yes no no no ");
  assert.equal(
    scene('write "./out"', `sandbox no_write\n${attempts}\nend`).run(["--confine", "go"]).stdout,
    "yes no no no ",
  );
});

test("a write root inside a read root is writable, and a missing one is made only if it is used", confined, () => {
  const p = scene(
    'read "."\nwrite "./new/dist"\nwrite "./log.txt"\nwrite "./unused/deep"\nwrite "./unused.txt"',
    probe(": > new/dist/a", "echo a > log.txt", ": > new/b"),
  );
  assert.equal(p.run(["--confine", "go"]).stdout, "yes yes no ");
  assert.deepEqual(["new/dist/a", "log.txt", "unused", "unused.txt"].map(p.exists), [true, true, false, false]);
});

test("a root that was made for a program misleads no later op", confined, () => {
  const body = [
    probe(":"),
    'x = exists "./packages"\nprint x',
    'write_file "./VERSION" "1"',
    'shell "echo 2 > STAMP"',
    probe("mkdir -p dist", ": > v1.2/a"),
    'cd "dist"',
  ];
  const roots = ["packages", "VERSION", "STAMP", "dist", "v1.2"].map((name) => `write "./${name}"`);
  const p = scene(`${roots.join("\n")}\nwrite "/proc/absent/root"`, body.join("\n"));
  const { stdout, stderr } = p.run(["--confine", "go"]);
  assert.deepEqual([stdout, stderr, p.read("VERSION"), p.read("STAMP")], ["yes false\nyes yes ", "", "1", "2\n"]);
});

test("Ctrl-C on a terminal reaches a confined program", needs("bwrap", "tmux"), async (t) => {
  const p = scene(
    'bin "sh"',
    `sh -c 'trap "echo caught; exit" INT; echo ready; for n in $(seq 300); do sleep 0.1; done'`,
  );
  const terminal = openTerminal(p, "perch --confine go");
  t.after(terminal.close);
  await terminal.waitFor(/ready/);
  terminal.press("C-c");
  await terminal.waitFor(/status=130/);
  assert.match(terminal.screen(), /caught$/m);
});

const SERVED_ATTEMPTS = probe(": > out/b", "cat private", ": > stray");
const SERVED_TEST = `test "it"\ntest_allow_subprocess\nx = ${probe("cat ${script_dir}/private")}\nassert_eq x "no "\nend\n`;

function servedScene() {
  const p = scene('write "./out"', SERVED_ATTEMPTS);
  p.write("commands.perch", p.read("commands.perch") + SERVED_TEST);
  return p;
}

test("perch-mcp confines its runs and its tests", confined, async (t) => {
  const { dir: cwd, env } = servedScene();
  const client = new Client({ name: "test", version: "1" });
  await client.connect(
    new StdioClientTransport({ command: process.execPath, args: [PERCH_MCP, "--confine"], cwd, env }),
  );
  t.after(() => client.close());
  assert.match((await client.callTool({ name: "go", arguments: {} })).content[0].text, /^yes no no \s*$/);
  assert.equal((await client.callTool({ name: "perch_test", arguments: {} })).structuredContent.passed, 1);
});

test("--server confines its runs and its tests, also where a request narrows the policy", confined, async (t) => {
  const server = servedScene().start(["--server", "--port=0", "--token=sesame", "--confine"]);
  t.after(() => (server.child.kill(), server.done));
  const [origin] = await server.waitFor(/http:\/\/127\.0\.0\.1:\d+(?=\/)/);
  const post = (route, body) =>
    fetch(`${origin}/api/${route}`, {
      method: "POST",
      headers: { authorization: "Bearer sesame" },
      body: JSON.stringify(body),
    });
  assert.match(await (await post("exec", { command: "go", allow_bin: ["probe"] })).text(), /"yes no no "/);
  assert.match(await (await post("test", {})).text(), /"passed": ?1/);
});

test("a link, in a root or in the place of one, opens nothing", confined, () => {
  const swap = 'rm "lib"\nsymlink home "lib"';
  const attempts = probe("ln -s $HOME out/door", "cat out/door/key", ": > out/door/new", "cat lib/key", ": > lib/new");
  const p = scene('write "./out"\nwrite "./lib"', `${swap}\n${attempts}`);
  assert.equal(p.run(["--confine", "go"]).stdout, "yes no no no no ");
});

test("a file without a manifest has declared nothing", confined, () => {
  const p = project({
    ...FILES,
    "commands.perch": command("go", probe("cat /etc/passwd", "cat private", ": > stray")),
  });
  assert.equal(p.run(["--confine", "go"]).stdout, "yes no no ");
});

test("a program sees its own installation and its interpreter, but not the folders beside them", confined, () => {
  const p = scene('bin "tool"', "tool", {
    "../home/sdk/bin/tool":
      '#!/usr/bin/env node\nconst fs = require("fs");\nconsole.log(["/../lib/data", "/../../key"].map((path) => fs.existsSync(__dirname + path)).join());',
    "../home/sdk/lib/data": "",
  });
  const folder = join(p.env.HOME, "sdk/bin");
  chmodSync(join(folder, "tool"), 0o755);
  assert.equal(p.run(["--confine", "go"], { env: { PATH: `${folder}:${p.env.PATH}` } }).stdout, "true,false\n");
});

test("there is a network only with a host entry, and not under --no-network", confined, async () => {
  const server = createServer((_, response) => response.end()).listen(0, "127.0.0.1");
  await once(server, "listening");
  const attempt = probe(`curl -fsS http://127.0.0.1:${server.address().port}/`);
  const answer = async (entries, ...flags) =>
    (await scene(entries, attempt).start(["--confine", ...flags, "go"]).done).stdout;
  const answers = [
    await answer('host "127.0.0.1"'),
    await answer(""),
    await answer('host "127.0.0.1"', "--no-network"),
  ];
  server.close();
  assert.deepEqual(answers, ["yes ", "no ", "no "]);
});

test("variables, input and the exit status pass through, and a timeout sends its signal first", confined, () => {
  const p = scene('bin "sh"', `A="a b" sh -c 'read line; echo "$A $line"; exit 7'`);
  const { status, stdout } = p.run(["--confine", "go"], { input: "typed\n" });
  assert.deepEqual([status, stdout], [7, "a b typed\n"]);
  const slow = scene(
    'bin "sh"\nwrite "./out"',
    `timeout 2s\nsh -c 'trap "sleep 0.1; : > out/got; exit" TERM; sleep 60 & wait'\nend`,
  );
  assert.deepEqual([slow.run(["--confine", "go"]).status, slow.exists("out/got")], [1, true]);
});

test("in a test a program may write the test's directories, and not the project", confined, () => {
  const attempts = probe(": > a", ": > $TMPDIR/a", ": > ${script_dir}/stray");
  const p = project({
    ...FILES,
    "commands.perch": `test "it"\ntest_allow_subprocess\nx = ${attempts}\nassert_eq x "yes yes no "\nassert_exists "a"\nend\n`,
  });
  assert.match(p.run(["--confine", "test"]).stdout, /1 passed, 0 failed/);
});

for (const form of [[], ["--script"]]) {
  test(`a built ${form.length > 0 ? "script" : "executable"} confines with nothing installed`, confined, () => {
    const p = project({
      ...FILES,
      "bin/bwrap": "#!/bin/sh\nexit 1",
      "commands.perch": command("go", probe("cat private", ": > stray")),
    });
    assert.equal(p.run(["--build", ...form, "-o", "tool"]).status, 0);
    assert.equal(p.exec("./tool", ["--no-write", "go"]).stdout, "yes no ");
  });
}

test("the installed package confines with no bubblewrap", confined, () => {
  const p = project({
    ...FILES,
    "bin/bwrap": "#!/bin/sh\nexit 1",
    "commands.perch": command("go", probe("cat private", ": > stray")),
  });
  assert.equal(p.run(["--no-write", "go"]).stdout, "yes no ");
});
