import assert from "node:assert/strict";
import { test } from "node:test";
import { command, ratingsOf, scanSource } from "./_test_scan.ts";
import { RULES, SCORING, toDocument } from "./mod.ts";

const STRING_ARG = "arg x string";

test("scan() proves safe only what stays inside the working directory and the baseline", () => {
  for (const body of ['print "${x} ${HOME}"', 'read_file "./a/../b"', 'if false\nmkdir "out"\nend']) {
    const { risk, score, reasons } = scanSource(command("c", body, STRING_ARG));
    assert.deepEqual({ risk, score, reasons }, { risk: "safe", score: 0, reasons: [] }, body);
  }
});

for (const body of ['rm -rf "/etc"', 'mkdir -p "/etc/x"', 'chmod "/etc/x" "u+s"'])
  test(`scan() lists a line that cannot work, and does not call it safe: ${body}`, () => {
    const report = scanSource(command("c", body) + command("d", 'print "fine"'));
    assert.deepEqual([report.risk, ratingsOf(report)], ["low", { c: "low", d: "safe" }]);
    assert.deepEqual([report.findings, report.reach().inferred.write], [[], false]);
    assert.match(report.gaps[0].text, /^a run fails here/);
  });

test("scan() does not list a line whose failure is rescued", () => {
  const { risk, gaps } = scanSource(command("c", 'try\nx = add "abc" 1\nrescue err\nprint "no number"\nend'));
  assert.deepEqual([risk, gaps], ["safe", []]);
});

test("scan() follows a test of many lengths", () => {
  const lengths = [..."ABCDEFGHIJ"].map((name) => `\${#${name}}`).join(" + ");
  const readScript = () => `#!/bin/bash\nif (( ${lengths} > 80 )); then echo long; fi\n`;
  assert.deepEqual(scanSource(command("c", "bash job.sh"), { readScript }).gaps, []);
});

test("scan() does not list a line that it follows although a name in it is unbound", () => {
  assert.deepEqual(scanSource(command("c", 'print "${nobody}"')).gaps, []);
});

for (const body of [
  'read_file "${x}"',
  'read_file "./docs/${x}"',
  'read_file "../a"',
  'assert regex_match "^[a-z]*$" x\nread_file "${x}/etc/hosts"',
  'assert regex_match "^[a-z]*$" x\nlist_dir "./${x}/.."',
  'assert regex_match "^[a-z]*$" x\nlist_dir ".${x}."',
  'all = glob "*"\nfor_each all one\nd = path_dir one\nlist_dir "${d}/.."\nend',
  'cd "/etc"\nread_file "hosts"',
  'print "${REGION}"',
  'get_env "${x}"',
  'y = 0\ntry\ntimeout "1ms"\ny = 1\ny = 0\nend\nrescue\nif y == 1\nrm "a"\nend\nend',
  'y = 0\ntry\nfor_each x each\ny = 1\ny = 0\nend\nfinally\nif y == 1\nrm "a"\nend\nend',
  'timeout "1ms"\ny = 0\ntry\ny = 1\ny = 0\nfinally\nif y == 1\nrm "a"\nend\nend\nend',
  "mktemp_dir",
  'cache "k"\ny = 1\nend',
  "find_free_port",
  'shell "echo hi"',
  'os "windows"\nwhere git\nend',
]) {
  test(`scan() does not call this safe: ${JSON.stringify(body)}`, () => {
    const report = scanSource(command("c", body, STRING_ARG));
    assert.equal(report.risk, "low");
    assert.deepEqual(ratingsOf(report), { c: "low" });
  });
}

test("scan() does not call safe what a value can reach by passing for a flag or a setting", () => {
  const helper = (name) =>
    command(
      "h",
      'if force\nrm "a"\nend',
      `private\narg name type string index 0 ${name} end\narg force type bool default false end`,
    );
  const riskOf = (body, name = "optional") => scanSource(command("c", body, STRING_ARG) + helper(name)).risk;
  assert.equal(riskOf("h ${x}"), "low");
  assert.equal(riskOf('h "-force${x}"'), "low");
  assert.equal(riskOf('export LANG C\nwith_env "A=${x}"\nh "-force=${LANG}"\nend\nh'), "low");
  assert.equal(riskOf("h ${x}", ""), "safe");
  assert.equal(riskOf("h -- ${x}"), "safe");
  assert.equal(riskOf("h -name=${x}"), "safe");
});

test("a file that only writes or requests is not said to start programs", () => {
  const powersOf = (body) => scanSource(command("c", body)).powers;
  assert.deepEqual(powersOf('write_file "a" "b"\nchmod "a" 600'), ["writes files"]);
  assert.deepEqual(powersOf('http_post "https://a.invalid" "b"'), ["uses the network"]);
});

test("a command that reads a host variable through a top-level binding is not safe", () => {
  const report = scanSource(
    'where = "${REGION}"\n' + command("uses", 'print "${where}"') + command("other", "print hi"),
  );
  assert.deepEqual(ratingsOf(report), { uses: "low", other: "safe" });
  assert.deepEqual(report.commands[0].inferred().env, ["REGION"]);
});

test("a rating includes callees, hooks and signal handlers, and private commands have their own", () => {
  const report = scanSource(
    "hooks\nbefore write watch\nend\n" +
      command("watch", "sudo id", "private") +
      command("unused", "git status", "private") +
      command("never", "sudo id", "private") +
      command("build", 'mkdir "out"') +
      command("outer", "build") +
      command("dead", "if false\nnever\nend") +
      command("patient", "sleep 1", "on_signal watch") +
      'test "a test"\nassert_eq 1 1\nend\ncatch word\ndo\nprint hi\nend\nend\n',
  );
  assert.deepEqual(ratingsOf(report), {
    watch: "high",
    unused: "low",
    never: "high",
    build: "high",
    outer: "high",
    dead: "safe",
    patient: "high",
    "a test": "safe",
    "catch word": "safe",
  });
});

test("a finding in a command's text counts for it and its callers only", () => {
  const report = scanSource(command("a", 'print "x\u202ey"') + command("b", "a") + command("c", "print hi"));
  assert.deepEqual(ratingsOf(report), { a: "high", b: "high", c: "safe" });
});

test("the score is the band's bottom plus each distinct rule and power", () => {
  const manifest = 'requires\nbin "sudo"\nbin "id"\nend\n';
  const expected = SCORING.bands.high[0] + SCORING.rule.high + SCORING.power.program;
  assert.equal(scanSource(manifest + command("c", "sudo id\nid")).score, expected);
  assert.equal(scanSource(manifest + command("c", "sudo id\nsudo id\nid")).score, expected);
});

test("every rule's own example gets that rule's band, and no command outranks its file", () => {
  for (const { id, flagged, severity } of RULES) {
    const { risk, score, commands } = scanSource(flagged);
    assert.ok(score >= SCORING.bands[severity][0] && score <= SCORING.bands[risk][1], id);
    assert.ok(
      commands.every((each) => each.score <= score),
      id,
    );
  }
});

test("an ignore comment counts only when trusted, and then for the command too", () => {
  const source = command("c", "sudo id # perch-ignore privilege-escalation");
  assert.deepEqual(ratingsOf(scanSource(source)), { c: "high" });
  const trusted = scanSource(source, { trustIgnores: true });
  assert.deepEqual([trusted.risk, ratingsOf(trusted), trusted.ignored.length], ["low", { c: "low" }, 1]);
});

test("a template's finding is given once however often it is called", () => {
  const template = 'template t\narg n string\ndo\nsudo id\nprint "${n}"\nend\nend\n';
  const { findings } = scanSource(template + command("a", "t 1\nt 2") + command("b", "t 3"));
  assert.equal(findings.filter(({ rule }) => rule === "privilege-escalation").length, 1);
});

test("inferred shows places and unknown parts", () => {
  const body = 'read_file "${HOME}/notes"\nmktemp_file\nwrite_file "out/${x}" a\nhttp_get "${x}.json"';
  const { inferred } = scanSource(command("c", body, STRING_ARG)).reach();
  assert.deepEqual(inferred.read_roots, ["~/notes"]);
  assert.deepEqual(inferred.write_roots, ["${temp_dir}/*", "./out/*"]);
  assert.deepEqual(inferred.hosts, ["*"]);
  assert.deepEqual(scanSource(command("c", "exec ${x}", STRING_ARG)).reach().inferred.exec_bins, ["*"]);
});

test("declared fills entries that name a binding, and undeclared holds what the manifest refuses", () => {
  const manifest = 'OUT = "./dist"\nrequires\nbin "git" as g optional\nwrite OUT\nread "src"\nend\n';
  const { declared, reach } = scanSource(manifest + command("c", "g status\nmake"));
  assert.deepEqual(declared.bin, [{ name: "git", alias: "g", hash: "", hash_file: "", optional: true }]);
  assert.deepEqual([declared.write, declared.read, reach().undeclared.programs], [["./dist"], ["src"], ["make"]]);
});

test("calls that double at each level are rated without being expanded", () => {
  const levels = Array.from({ length: 60 }, (_, n) => command(`c${n + 1}`, `c${n}\nc${n}`));
  const report = scanSource(command("c0", "git status") + levels.join(""));
  assert.deepEqual(report.commands.at(-1).inferred().exec_bins, ["git"]);
});

test("toDocument() keeps a command whose name is special to JavaScript", () => {
  const document = toDocument(scanSource(command("__proto__", "print hi")), () => "f");
  assert.deepEqual(Object.keys(JSON.parse(JSON.stringify(document)).commands), ["__proto__"]);
});

test("a glob that may climb out after its first wildcard is not safe", () => {
  const riskOf = (pattern) => scanSource(command("go", `glob "${pattern}"`, "arg a string")).risk;
  assert.deepEqual(["*/../../*", "**/..", "docs/*/${a}"].map(riskOf), ["low", "low", "low"]);
  assert.deepEqual(["*/../*", "docs/**/../*.md"].map(riskOf), ["safe", "safe"]);
});

test("a transfer to a configured address is a use of the network, and a compiler's output is a write", () => {
  const inferred = (line) => scanSource(command("main", line)).reach().inferred;
  for (const line of ["git push", "npm ci", "docker pull alpine"]) assert.equal(inferred(line).network, true, line);
  assert.equal(inferred("git status").network, false);
  assert.deepEqual(inferred('go build -ldflags "-s -w" -o bin/app ./cmd').write_roots, ["*", "./bin/app"]);
});

test("a program beneath a directory of the host is named as other paths are", () => {
  const { inferred } = scanSource(
    command("main", 'exec "${cache_dir}/tools/lint"\nexec "${script_dir}/bin/x"'),
  ).reach();
  assert.deepEqual(inferred.exec_bins, ["${cache_dir}/tools/lint", "./bin/x"]);
});

test("a script of the project may have been replaced by what the run has fetched", () => {
  const readScript = (path) => (path === "setup.sh" ? "echo a\n" : undefined);
  const rulesAfter = (update, start = "sh ./setup.sh") =>
    scanSource(command("main", `shell "${update}; ${start}"`), { readScript })
      .findings.map(({ rule }) => rule)
      .filter((rule) => rule.endsWith("-code"));
  for (const start of ["sh ./setup.sh", ". ./setup.sh", "./setup.sh"])
    assert.ok(rulesAfter("curl -s https://a.example/u.tgz | tar xz", start).includes("remote-code"), start);
  assert.deepEqual(rulesAfter("git pull"), ["opaque-code"]);
  assert.deepEqual(rulesAfter("curl -s https://a.example/u.tgz | tar xz -C vendor"), []);
});
