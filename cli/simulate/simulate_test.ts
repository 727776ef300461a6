import assert from "node:assert/strict";
import { test } from "node:test";
import { project } from "../../test/support/mod.ts";

const SOURCE = `command ship
    do
        print "<b>|\u001b[31m"
        helm upgrade
        if is_windows
            fail "use the installer"
        end
        http_get "https://api.example/up"
    end
end

command greet
    do
        print "hello"
    end
end
`;

test("with -v, the text report is a tree with reasons, unknowns and the least change", () => {
  const { status, stdout } = project(SOURCE).run(["simulate", "-v", "ship", "--sim-os=linux", "--sim-have-bin=git"]);
  assert.equal(status, 1);
  assert.match(stdout, /^ship on linux: WILL_FAIL\n/);
  assert.match(stdout, /WILL_FAIL +helm upgrade +\(line 4\)\n +bin_not_found: .*helm.*\n +fix: install helm\n/);
  assert.match(stdout, /SKIPPED +fail "use the installer"/);
  assert.match(stdout, /https:\/\/api.example\/up; settle it with the http oracle/);
  assert.match(stdout, /\n1 run: 1 WILL_FAIL\nLeast change to the host: install helm\n$/);
  assert.ok(!stdout.includes("\u001b"));
});

test("the text report shows only what can fail, once for the hosts that share it", () => {
  const { run } = project({ "job.sh": "#!/bin/sh\nset -e\necho start\ncurl -O https://a.example/f\nstat -c %s f\n" });
  const { stdout } = run(["simulate", "-f", "job.sh", "--sim-host=debian,alpine,macos"]);
  assert.deepEqual(stdout.match(/^  \w.*/gm), [
    "  WILL_FAIL   curl -O https://a.example/f  (line 4, on debian, alpine)",
    "  WILL_FAIL   stat -c %s f  (line 5, on macos)",
  ]);
});

test("several hosts put a grid first", () => {
  const { stdout } = project(SOURCE).run(["simulate", "--sim-os", "linux,windows"]);
  assert.deepEqual(stdout.split("\n").slice(0, 3), [
    "       linux       windows",
    "ship   MIGHT_FAIL  WILL_FAIL",
    "greet  WILL_RUN    WILL_RUN",
  ]);
});

test("a JUnit case fails exactly when its run fails the gate", () => {
  const { run } = project(SOURCE);
  const lenient = run(["simulate", "--sim-os=linux", "--format=junit"]);
  const strict = run(["simulate", "--sim-os=linux", "--format=junit", "--strict"]);
  assert.deepEqual([lenient.status, strict.status], [0, 1]);
  assert.match(lenient.stdout, /<testsuite name="linux" tests="2" failures="0"/);
  assert.match(strict.stdout, /<testsuite name="linux" tests="2" failures="1"/);
  assert.ok(!strict.stdout.includes("<b>"));
});

test("Markdown has the grid and a row for each problem", () => {
  const { stdout } = project(SOURCE).run(["simulate", "--sim-os=linux", "--sim-have-bin=", "--format=markdown"]);
  assert.match(stdout, /\| ship \| WILL_FAIL \|\n\| greet \| WILL_RUN \|/);
  assert.match(stdout, /\| WILL_FAIL \|.*helm upgrade.*\| install helm \|/);
});

test("--sim-env keeps commas in a value, and takes a name alone", () => {
  const source = 'command go\n    do\n        assert_eq "${A}" "x,y"\n        print "${B} ${C} ${D}"\n    end\nend\n';
  const { status } = project(source).run([
    "simulate",
    "--strict",
    "--sim-env-only",
    "--sim-env",
    "A=x,y,B=1",
    "--sim-env=C,D",
  ]);
  assert.equal(status, 0);
});

test("a host file that cannot be used is a wrong invocation", () => {
  const files = {
    "broken.json": '{\n"os": "linux",\n}',
    "url.json": '{"network": ["https://a.example/"]}',
    "typo.json": '{"binz": []}',
    "utf16.json": new Uint8Array([0xff, 0xfe, 0x7b, 0]),
    "bom.json": "\ufeff{}\r\n",
  };
  const { run } = project({ "commands.perch": SOURCE, ...files });
  const using = (name) => run(["simulate", "--sim-file", name, "greet"]);
  for (const [name, message] of [
    ["broken.json", /is not JSON .*line 3/],
    ["url.json", /not a host name[^]*write a\.example/],
    ["typo.json", /`binz` is not a known key/],
    ["utf16.json", /not UTF-8/],
    [".", /directory/],
  ]) {
    const { status, stderr } = using(name);
    assert.equal(status, 2);
    assert.match(stderr, message);
  }
  assert.equal(using("bom.json,bom.json").status, 0);
});

test("--help after the command's name is simulate's help", () => {
  assert.match(project(SOURCE).run(["simulate", "greet", "--help"]).stdout, /--sim-have-bin/);
});

test("--capture-host writes a host file that simulate takes, with no value in it", () => {
  const source = 'command go\n    do\n        present "${API_TOKEN}"\n        absent-tool "${UNSET}"\n    end\nend\n';
  const { run, read } = project({
    "commands.perch": source,
    "bin/present": "#!/bin/sh\n",
    "bin/unused": "#!/bin/sh\n",
  });
  assert.equal(run(["--capture-host", "-o", "here.json"], { env: { API_TOKEN: "swordfish", OTHER: "x" } }).status, 0);
  const { bins, env, env_only } = JSON.parse(read("here.json"));
  assert.deepEqual({ bins, env, env_only }, { bins: ["present"], env: { API_TOKEN: null }, env_only: true });
  assert.match(
    run(["simulate", "--sim-file=here.json"]).stdout,
    /Least change to the host: set UNSET, install absent-tool\n$/,
  );
});
