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

const verdictOf = (source, file = { os: "linux" }) => simulated(source, file).verdict;

test("an unmet requirement leaves the manifest's roots in force", () => {
  const source = `requires\nbin "helm"\nwrite "./dist"\nhost "a.example"\nend\n${command("main", 'rm "dist"\nup = port_check "a.example" 80')}`;
  const run = simulated(source, { bins: [] });
  assert.deepEqual(outline(run), ["rm WILL_RUN always", "port_check WILL_RUN always"]);
  assert.deepEqual(leastChanges([run]), { host: ["install helm"], other: [] });
});

test("a script with an unknown value still needs its programs, and no looser manifest", () => {
  const source = `requires\nbin "helm" optional\nenv "TAG"\nend\n${command("main", 'shell "helm upgrade ${TAG}"')}`;
  const run = simulated(source, { os: "linux", bins: [] });
  assert.deepEqual([run.verdict, failsGate(run)], ["MIGHT_FAIL", true]);
  assert.deepEqual(
    run.ops[0].reasons.flatMap(({ fix }) => fix ?? []),
    ["install helm"],
  );
  assert.deepEqual(
    run.unknowns.map(({ name }) => name),
    ["TAG"],
  );
});

test("a program that a script lacks is named, whatever becomes of the script", () => {
  const opOf = (source) => simulated(source, { os: "linux", bins: ["wc"] }).ops[0];
  assert.deepEqual(opOf('n = shell_output "helm list | wc -l"').lacks, ["helm"]);
  assert.deepEqual(opOf('shell "command -v helm || true"').lacks, []);
  assert.equal(opOf('shell "source env.sh; helm list"').reasons.at(-1).fix, "install helm");
});

test("everyday loops, cases and jobs in a script get a verdict", () => {
  const scripts = [
    "for f in *.txt; do gzip $f; done",
    "git ls-files | while IFS= read -r f; do git add $f; done",
    "until curl x; do sleep 1; done",
    "case $1 in a) make a;; *) make;; esac",
    "if [[ -f a ]]; then make; fi",
    "make a & make b & wait",
  ];
  for (const script of scripts) assert.equal(verdictOf(`shell "${script}"`), "WILL_RUN", script);
  assert.equal(verdictOf('shell "for f in *; do false; done"'), "WILL_FAIL");
  assert.equal(verdictOf('shell "for f in $(ls); do false; done"'), "MIGHT_FAIL");
  assert.equal(verdictOf('shell "while true; do make; done"'), "MIGHT_FAIL");
});

test("Windows has cmd's own commands, and refuses some names", () => {
  const windows = { os: "windows", bins: ["git"] };
  assert.equal(verdictOf('shell "git status > NUL && del a.txt"', windows), "WILL_RUN");
  assert.equal(verdictOf('shell "make || dir"', windows), "WILL_RUN");
  assert.equal(verdictOf('shell "ls"', windows), "WILL_FAIL");
  assert.equal(verdictOf('write_file "what?.txt" "x"', windows), "WILL_FAIL");
  assert.equal(verdictOf('write_file "12:30.log" "x"', windows), "MIGHT_FAIL");
  assert.equal(verdictOf('write_file "C:/a.log" "x"', windows), "WILL_RUN");
});

test("a host's paths may start at the home directory, which exists without HOME", () => {
  const file = {
    os: "linux",
    env_only: true,
    fs_write: ["~/.config"],
    oracles: { file_exists: { "~/.config/a": true } },
  };
  for (const env of [{}, { HOME: "/home/u" }])
    assert.equal(verdictOf('cp "${config_dir}/a" "${home}/.config/b"', { ...file, env }), "WILL_RUN");
  assert.equal(verdictOf('mkdir "${config_dir}/a"', { ...file, fs_write: ["."] }), "MIGHT_FAIL");
});

test("a path is of the kind that its use needs, or that an oracle implies", () => {
  assert.equal(verdictOf('ensure_line_in_file ".gitignore" "dist"'), "WILL_RUN");
  assert.equal(verdictOf('assert is_dir "conf"', { oracles: { file_exists: { "conf/a": true } } }), "WILL_RUN");
});

test("a host refuses no script for what it computes, as a policy does", () => {
  const run = simulated('shell "make > $LOG"', { os: "linux", fs_write: ["/srv"], network: ["a.example"] });
  assert.deepEqual([run.verdict, failsGate(run)], ["MIGHT_FAIL", false]);
});

test("a longer PATH loses no program, but may find one", () => {
  const after = (path, bins) => verdictOf(`export PATH "${path}"\nmake`, { os: "linux", bins });
  assert.equal(after("/opt/bin:${PATH}", ["make"]), "WILL_RUN");
  assert.equal(after("/opt/bin:${PATH}", []), "MIGHT_FAIL");
  assert.equal(after("/opt/bin", ["make"]), "MIGHT_FAIL");
});

test("an oracle answers for a program inside a script", () => {
  const file = { os: "linux", oracles: { shell_output: { "git describe": "v1" } } };
  assert.equal(verdictOf('v = shell_output "git describe 2>/dev/null"\nassert v == "v1"', file), "WILL_RUN");
});

test("a copy of the host's program can be started", () => {
  const file = { os: "linux", oracles: { file_exists: { tool: true } } };
  assert.equal(verdictOf('cp "tool" "bin/tool"\n./bin/tool', file), "WILL_RUN");
});

test("the home and temporary directories exist", () => {
  assert.equal(verdictOf('cd "/tmp"\ntouch "${home}/a"', { os: "linux", env: { HOME: "/home/u" } }), "WILL_RUN");
});

test("the deepest calls that a run allows give a shallow tree that misses no obstacle", () => {
  const chain = Array.from({ length: 990 }, (_, n) => command(`c${n}`, `if os == "linux"\nc${n + 1}\nend`, "private"));
  const run = simulated([command("main", "c0"), ...chain, command("c990", "helm up")].join(""), {
    os: "linux",
    bins: [],
  });
  const depthOf = (ops) => Math.max(0, ...ops.map(({ children }) => 1 + depthOf(children)));
  assert.deepEqual([run.verdict, leastChanges([run]).host], ["WILL_FAIL", ["install helm"]]);
  assert.ok(depthOf(run.ops) < 110);
});
