import assert from "node:assert/strict";
import { chmodSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { project } from "../support/mod.ts";
import { installPerch } from "../support/terminal.ts";

const FILE = `command save
    arg text
        type string
        default "x"
    end
    do
        write_file "saved.txt" text
    end
end
command show
    arg env string
    arg f string
    do
        print "\${env} \${f}"
    end
end
command forward
    proxy_args
    do
        print "\${proxy_args}"
    end
end
command test
    do
        print "own test in \${cwd}"
    end
end
`;
const OTHER = 'command save\ndo\nprint "other"\nend\nend\n';

test("a wrong invocation exits 2, says why and runs nothing", () => {
  const place = project(FILE);
  for (const [line, reason] of [
    ["--no-wirte save", /unknown flag --no-wirte[^]*`--no-write`/],
    ["-conf=x save", /unknown flag -conf/],
    ["--no-write=false save", /takes no value/],
    ["--max-runtime soon save", /takes a number, not "soon"/],
    ["--max-redirects 1.5 save", /whole number/],
    ["--allow-bin --no-write save", /--allow-bin needs a value/],
    ["-f absent.perch save", /cannot find absent.perch/],
    ["-f . save", /is a directory/],
    ["-f commands.perch save -f commands.perch", /give -f once/],
    ["-f /dev/null save", /not a regular file/],
    ["--chekc", /did you mean `perch --check`/],
    ["scan", /did you mean `perch --scan`/],
    ["commands.perch/x", /no such file either/],
    ["svae", /command_not_found[^]*save/],
    ["save --dry-run", /bad_argument/],
    ["--init now", /takes no other words/],
    ["--audit absent/log save", /cannot write the file of --audit/],
  ]) {
    const { status, stdout, stderr } = place.run(line.split(" "));
    assert.deepEqual([status, stdout, place.exists("saved.txt")], [2, "", false], line);
    assert.match(stderr, reason);
  }
});

test("policy flags hold after the name, even where a value could stand", () => {
  const place = project(FILE);
  assert.match(place.run(["save", "--no-write"]).stderr, /cap_write_denied/);
  assert.match(place.run(["save", "-text=a", "--untrusted"]).stderr, /cap_write_denied/);
  assert.notEqual(place.run(["save", "-text", "--no-write"]).status, 0);
  assert.equal(place.exists("saved.txt"), false);
});

test("a command keeps the names that it declares, and its values keep their spelling", () => {
  assert.equal(project(FILE).run(["show", "--env", "007", "-f", "--check"]).stdout, "007 --check\n");
});

test("-f is taken after the name, with or without a default file", () => {
  for (const files of [{ "commands.perch": FILE }, {}]) {
    assert.equal(project({ ...files, "other.perch": OTHER }).run(["save", "-f", "other.perch"]).stdout, "other\n");
  }
});

test("proxy_args gets every word but a restriction", () => {
  const place = project(FILE);
  assert.equal(place.run(["forward", "--help", "-f", "x", "--env", "A"]).stdout, "--help -f x --env A\n");
  assert.equal(place.run(["forward", "--", "--no-network"]).stdout, "-- --no-network\n");
  const { status, stderr } = place.run(["forward", "--no-network"]);
  assert.equal(status, 2);
  assert.match(stderr, /before the command's name/);
});

test("a file found in a parent runs from its own directory, and -- reaches its own test", () => {
  const place = project({ "commands.perch": FILE, "a/b/keep": "" });
  assert.equal(place.run(["--", "test"], { cwd: "a/b" }).stdout, `own test in ${place.dir}\n`);
});

test("a file from standard input is untrusted, wherever -f stands", () => {
  const place = project();
  assert.match(place.run(["-f", "-", "save"], { input: FILE }).stderr, /cap_write_denied/);
  assert.match(place.run(["save", "-f", "-"], { input: FILE }).stderr, /cap_write_denied/);
  assert.equal(place.run(["-f", "-", "--trust-stdin", "save"], { input: FILE }).status, 0);
  assert.equal(place.read("saved.txt"), "x");
});

test("--untrusted holds imports to the read roots, through links and after the name", () => {
  const place = project({ "in/commands.perch": 'import "link.perch"\n', "out.perch": OTHER });
  symlinkSync(join(place.dir, "out.perch"), join(place.dir, "in/link.perch"));
  assert.equal(place.run(["save"], { cwd: "in" }).stdout, "other\n");
  for (const words of [
    ["--untrusted", "save"],
    ["save", "--untrusted"],
  ]) {
    assert.match(place.run(words, { cwd: "in" }).stderr, /error\[import\]/);
  }
});

test("--env withholds a variable from an import's path, before or after the name", () => {
  const place = project({ "commands.perch": 'import "${LIB}.perch"\n', "other.perch": OTHER });
  const env = { LIB: "other" };
  assert.equal(place.run(["--env", "LIB", "save"], { env }).stdout, "other\n");
  for (const words of [
    ["--env=", "save"],
    ["save", "--env="],
  ])
    assert.match(place.run(words, { env }).stderr, /error\[import\]/);
});

test("a shebang file runs main, with its flags, or a named command", () => {
  const place = project({
    tool: `#!/usr/bin/env perch\n${OTHER}command main\narg n\ntype int\ndefault 1\nend\ndo\nprint n\nend\nend\n`,
  });
  installPerch(place);
  chmodSync(join(place.dir, "tool"), 0o755);
  const output = (...words) => place.exec("./tool", words).stdout;
  assert.deepEqual([output(), output("-n=2"), output("save")], ["1\n", "2\n", "other\n"]);
  assert.match(output("--help"), /Commands:/);
});

test("a closed output pipe ends perch quietly", () => {
  const place = project('command talk\ndo\nfor_each "a\\nb" x\nprint x\nsleep 0.2\nend\nend\nend\n');
  installPerch(place);
  for (const line of [
    "perch talk | head -1",
    "perch --export | head -1",
    "perch help | true",
    "perch test --help | true",
  ]) {
    assert.equal(place.exec("sh", ["-c", line]).stderr, "", line);
  }
});

for (const [signal, status] of [
  ["SIGINT", 130],
  ["SIGTERM", 143],
  ["SIGHUP", 129],
]) {
  test(`${signal} runs finally, and exits ${status}`, async () => {
    const run = project('command wait\ndo\nprint "ready"\nsleep 600\nfinally\nprint "tidied"\nend\nend\n').start([
      "wait",
    ]);
    await run.waitFor(/ready/);
    run.child.kill(signal);
    const result = await run.done;
    assert.deepEqual([result.status, result.stdout], [status, "ready\ntidied\n"]);
  });
}

test("-o makes the file's directory, and names a file that it cannot write", () => {
  const place = project({ taken: "" });
  assert.equal(place.run(["--export", "-o", "new/catalog.json"]).stdout, "");
  assert.ok(JSON.parse(place.read("new/catalog.json")).ops);
  const { status, stderr } = place.run(["--export", "-o", "taken/catalog.json"]);
  assert.equal(status, 1);
  assert.match(stderr, /cannot write taken\/catalog.json: .*taken": a file is there\n$/);
});
