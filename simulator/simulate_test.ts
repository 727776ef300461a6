import assert from "node:assert/strict";
import { test } from "node:test";
import { loadSource } from "../language/mod.ts";
import { allOps, command, simulated } from "./_test_simulate.ts";
import { failsGate, hostNeeds, leastChanges } from "./mod.ts";

const outline = (run) => allOps(run.ops).map(({ op, verdict, reached }) => `${op} ${verdict} ${reached}`);

test("simulate() says what happens if an op is reached, and whether it is", () => {
  const run = simulated('print "a"\nif exists "x"\nfail "no"\nend\nif os == "windows"\nprint "b"\nend\nprint "c"', {
    os: "linux",
  });
  assert.deepEqual(outline(run), [
    "print WILL_RUN always",
    "if MIGHT_FAIL always",
    "fail WILL_FAIL maybe",
    "if WILL_RUN maybe",
    "print SKIPPED never",
    "print WILL_RUN maybe",
  ]);
  assert.deepEqual([run.verdict, failsGate(run), failsGate(run, { strict: true })], ["MIGHT_FAIL", false, true]);
});

test("a MIGHT_FAIL names its unknown and what settles it", () => {
  const settles = (source, file) => simulated(source, file).unknowns.map(({ name, settle }) => `${name}: ${settle}`);
  assert.deepEqual(settles('read_file "/etc/a"', { os: "linux" }), ["/etc/a: the file_exists oracle for that path"]);
  assert.deepEqual(settles('http_get "https://a.example/x"'), ["https://a.example/x: the http oracle for that URL"]);
  assert.deepEqual(settles('assert_eq "${STAGE}" "dev"'), ["STAGE: --sim-env STAGE=VALUE"]);
  assert.deepEqual(settles('if is_windows\nfail "no"\nend'), ["os: --sim-os"]);
  assert.deepEqual(settles('x = git status\nif x == ""\nreturn\nend\nfail "dirty"'), [
    "git status: the shell_output or exit_code oracle for that line",
  ]);
  assert.deepEqual(settles(command("main", "assert_eq n 1", "arg n int")), ["n: -n=VALUE after the command's name"]);
});

test("leastChanges() lists each change once, and leaves out what is handled or implied", () => {
  const body = [
    "helm upgrade",
    "helm status",
    'http_get "https://api.example/"',
    'print "${TOKEN}"',
    'mkdir "/out"',
    'write_file "/out/a" "x"',
    'read_file "/out/a"',
    "try\nkubectl version\nrescue\nprint 1\nend",
    'sandbox "no_shell"\nshell "true"\nend',
  ];
  const run = simulated(body.join("\n"), {
    os: "linux",
    bins: [],
    network: [],
    env_only: true,
    fs_read: [],
    fs_write: [],
  });
  const { host, other } = leastChanges([run]);
  assert.deepEqual(host, ["install helm", "allow api.example", "set TOKEN", "allow writing /out"]);
  assert.match(other.join(), /sandbox/);
});

test("a call that repeats is shown in full once", () => {
  const levels = Array.from({ length: 40 }, (_, level) => command(`c${level}`, `c${level + 1}\nc${level + 1}`));
  const run = simulated([command("main", "c0"), ...levels, command("c40", 'print "leaf"')].join(""));
  const ops = allOps(run.ops);
  assert.equal(ops.length, 82);
  assert.equal(ops.filter(({ repeats }) => repeats).length, 40);
});

test("each different call of a loop has its own verdict", () => {
  const source =
    command("main", 'for_each "git\\nhelm" name\nuse -tool=${name}\nend') +
    command("use", "exec ${tool}", "arg tool string");
  const verdicts = allOps(simulated(source, { os: "linux", bins: ["git"] }).ops).filter(({ op }) => op === "exec");
  assert.deepEqual(
    verdicts.map(({ verdict }) => verdict),
    ["WILL_RUN", "WILL_FAIL"],
  );
});

test("Windows finds a program and a variable in any case", () => {
  const host = { bins: ["Git.exe"], env: { Token: "x" }, env_only: true, fs_write: ["C:\\Build"] };
  const body = 'git status\nprint "${TOKEN}"\nwrite_file "c:/build/a" "x"';
  assert.equal(simulated(body, { ...host, os: "windows" }).verdict, "WILL_RUN");
  assert.deepEqual(
    simulated(body, { ...host, os: "linux", cwd: "/w" }).ops.map(({ verdict }) => verdict),
    ["WILL_FAIL", "WILL_FAIL", "WILL_FAIL"],
  );
});

test("a secret of the host stays out of the reasons", () => {
  const [{ message }] = simulated('fail "bad ${API_TOKEN}"', { env: { API_TOKEN: "swordfish" } }).reasons;
  assert.equal(message, "bad ***");
});

test("so do the secrets of the file and of the command line", () => {
  const source = `DB_PASSWORD = "hunter22"\n${command("main", 'secret = "letmein"\nfail "${DB_PASSWORD} ${secret} ${token}"', "arg token string")}`;
  assert.equal(simulated(source, {}, { args: ["-token=swordfish"] }).reasons[0].message, "*** *** ***");
});

test("simulate() refuses a command line that a run would refuse", () => {
  const source = command("main", "print n", "arg n int");
  assert.throws(() => simulated(source, {}, { command: "mian" }), {
    kind: "command_not_found",
    help: "did you mean `main`?",
  });
  assert.throws(() => simulated(source, {}, { args: ["-m=1"] }), { kind: "bad_argument" });
  assert.throws(() => simulated(source, {}, { args: ["-n=x"] }), { kind: "bad_argument" });
});

test("hostNeeds() lists what any branch starts, reads or asks about", () => {
  const body = 'if has_bin "podman"\nshell "git log | jq ."\nend\nx = which "helm"\nif is_ci\nprint "${TOKEN}"\nend';
  const { programs, variables } = hostNeeds(loadSource(command("main", body)).program);
  assert.deepEqual(programs, ["git", "helm", "jq", "podman"]);
  assert.ok(variables.includes("TOKEN") && variables.includes("CI"));
});
