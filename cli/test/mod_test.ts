import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { test } from "node:test";
import { isAlive, until } from "../../interpreter/_test_run.ts";
import { needs, PERCH, project } from "../../test/support/mod.ts";

const MIXED = `test "works # TODO never"
    print "chatter"
end
test "breaks <&>"
    print "clue \x1b[2J"
    assert_eq "a\\nb" "a\\nc"
end
test "later"
    test_skip "no server"
end
test "known"
    test_xfail "rounding"
    fail
end
`;

const BRANCHY = `command grade
    arg n int
    do
        if n > 5
            print "high"
        else
            print "low"
            print "try again"
        end
    end
end
command unused
    do
        if is_ci
            print "never"
        end
    end
end
`;
const COVERED = { "lib.perch": BRANCHY, "test_a.perch": 'import "lib.perch"\ntest "high"\ngrade -n=9\nend\n' };

test("the grouped report shows a failure's diff, place and escaped output", () => {
  const { status, stdout } = project(MIXED).run(["test", "commands.perch"]);
  assert.equal(status, 1);
  assert.equal(
    stdout,
    `commands.perch
  PASS  works # TODO never
  FAIL  breaks <&>
        assert_eq failed: expected "a\\nc", got "a\\nb"
        first difference on line 2 (- expected, + got):
          a
        - c
        + b
        assert_failed at commands.perch:6:5: assert_eq "a\\nb" "a\\nc"
        │ clue \\x1b[2J
  SKIP  later (skipped: no server)
  SKIP  known (expected failure: rounding)

1 file, 4 tests: 1 passed, 1 failed, 2 skipped
`,
  );
});

test("a stray break is an error of the file, and no test of it runs", () => {
  const { status, stdout } = project('test "a"\nend\ntest "b"\nbreak\nend\n').run(["test", "."]);
  assert.equal(status, 1);
  assert.match(stdout, /ERROR commands.perch does not load[^]*0 tests: 0 passed, 0 failed, 1 error\n$/);
});

test("an imported test runs once", () => {
  const importer = (name) => `import "commands.perch"\nimport "shared.perch"\ntest "${name}"\nend\n`;
  const p = project({
    "commands.perch": 'test "own"\nend\n',
    "shared.perch": 'test "shared"\nend\n',
    "test_a.perch": importer("a"),
    "test_b.perch": importer("b"),
  });
  const { files } = JSON.parse(p.run(["test", ".", "--json"]).stdout);
  assert.deepEqual(
    files.map(({ tests }) => tests.map(({ name }) => name).sort()),
    [["own"], ["a", "shared"], ["b"]],
  );
});

test("prove reads the TAP report as perch means it", needs("prove"), () => {
  const p = project({ "commands.perch": MIXED, "test_broken.perch": "test" });
  p.run(["test", ".", "--format", "tap", "-o", "report.tap"]);
  const { stdout } = p.exec("prove", ["--exec", "cat", "report.tap"]);
  assert.match(stdout, /Tests: 5 Failed: 2\)\n +Failed tests: +2, 5\n/);
  assert.match(stdout, /1 skipped/);
  assert.doesNotMatch(stdout, /Parse errors|TODO passed/);
});

test("--bail says how many tests did not run", () => {
  const p = project(MIXED);
  assert.match(p.run(["test", "--bail"]).stdout, /1 passed, 1 failed, 2 not run in/);
  assert.match(p.run(["test", "--bail", "--format", "tap"]).stdout, /^1\.\.4\n[^]*^Bail out! 2 not run\n$/m);
});

test("an XML parser reads the JUnit report, and -o leaves the text on the screen", needs("python3"), () => {
  const p = project({ "commands.perch": MIXED, "test_broken.perch": "test" });
  assert.match(p.run(["test", ".", "--format", "junit", "-o", "out/junit.xml"]).stdout, /FAIL {2}breaks/);
  const read =
    "import xml.etree.ElementTree as E; r=E.parse('out/junit.xml').getroot(); print(*(r.get(k) for k in ['tests','failures','errors','skipped']), r.find('.//failure/..').get('name'))";
  assert.equal(p.exec("python3", ["-c", read], { env: process.env }).stdout, "5 1 1 2 breaks <&>\n");
});

test("--coverage shows each command's share and missed lines, and writes lcov", () => {
  const p = project(COVERED);
  const { status, stdout } = p.run(["test", ".", "--coverage=lcov.info"]);
  assert.equal(status, 0);
  assert.match(
    stdout,
    /^grade +1\/3 33.3% +1\/2 50% +40% +lib.perch:4, 7-8\nunused +0\/1 0% +0\/2 0% +0% +lib.perch:14-15\ntotal +1\/4 25% +1\/4 25% +25%$/m,
  );
  const records = [
    "TN: SF:lib.perch FN:1,grade FN:12,unused FNDA:1,grade FNDA:0,unused FNF:2 FNH:1",
    "BRDA:4,0,0,1 BRDA:4,0,1,0 BRDA:14,0,0,- BRDA:14,0,1,- BRF:4 BRH:1",
    "DA:1,1 DA:4,1 DA:5,1 DA:7,0 DA:8,0 DA:12,0 DA:14,0 DA:15,0 LF:8 LH:3 end_of_record ",
  ];
  assert.equal(p.read("lcov.info"), records.join(" ").replaceAll(" ", "\n"));
});

test("--min-coverage gates on what all the files reach together", () => {
  const p = project(COVERED);
  assert.equal(p.run(["test", ".", "--min-coverage", "25"]).status, 0);
  const { status, stderr } = p.run(["test", ".", "--min-coverage", "60"]);
  assert.deepEqual([status, stderr], [1, "coverage is 25%, below the 60% that --min-coverage asks for\n"]);
  p.write("test_b.perch", 'import "lib.perch"\ntest "low"\ngrade -n=1\nend\n');
  assert.equal(JSON.parse(p.run(["test", ".", "--min-coverage", "60", "--json"]).stdout).coverage.percent, 62.5);
  assert.equal(p.run(["test", ".", "--min-coverage", "101"]).status, 2);
});

test("Ctrl-C stops the suite, and leaves no directory or process", async () => {
  const p = project(
    `test "hangs"\ntest_allow_shell\ntest_allow_write\nshell_detached 'echo $$ > "\${script_dir}/pid"; exec sleep 600'\nsleep 600\nend\ntest "next"\nend\n`,
  );
  const { child, done } = p.start(["test"]);
  await until(() => p.exists("pid") && p.read("pid") !== "");
  child.kill("SIGINT");
  const { status, stdout } = await done;
  assert.deepEqual([status, readdirSync(p.env.TMPDIR), isAlive(p.read("pid"))], [130, [], false]);
  assert.match(stdout, /interrupted by SIGINT[^]*1 not run/);
});

test("a closed pipe leaves no directory", () => {
  const p = project('test "a"\nsleep 0.2\nend\ntest "b"\nsleep 0.2\nend\n');
  p.exec("sh", ["-c", '"$0" "$1" test | head -n 1', process.execPath, PERCH]);
  assert.deepEqual(readdirSync(p.env.TMPDIR), []);
});

test(
  "--watch follows an import that is missing, then changed, and finds a new test file",
  { timeout: 60_000 },
  async () => {
    const p = project('import "lib/values.perch"\ntest "value"\nassert N == 2\nend\n');
    const { child, done, waitFor } = p.start(["test", ".", "--watch"]);
    try {
      await waitFor(/ERROR/);
      p.write("lib/values.perch", "N = 1\n");
      await waitFor(/FAIL {2}value/);
      p.write("lib/values.perch", "N = 2\n");
      await waitFor(/PASS {2}value/);
      p.write("test_new.perch", 'test "new"\nend\n');
      await waitFor(/PASS {2}new/);
    } finally {
      child.kill("SIGINT");
    }
    assert.equal((await done).status, 130);
  },
);
