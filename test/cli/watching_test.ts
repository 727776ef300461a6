import assert from "node:assert/strict";
import { test } from "node:test";
import { needs, project } from "../support/mod.ts";
import { openTerminal } from "../support/terminal.ts";

const FILE = `command go
    do
        x = upper "a b"
        with_env "A=1"
            write_file "out.txt" "\${API_TOKEN}"
        end
        fail "stop"
    end
end
command three
    do
        print "one"
        print "two"
        print "three"
    end
end
`;
const env = { API_TOKEN: "not-a-real-value" };
const untimed = (text) => text.replace(/ \([\d.]+[µm]?s\)/g, "");

test("--dry-run prints each op, and runs none", () => {
  const place = project(FILE);
  const { status, stdout } = place.run(["--dry-run", "go"], { env });
  assert.equal(stdout, 'go\n  x = upper "a b"\n  with_env A=1\n    write_file out.txt ***\n  fail stop\n');
  assert.deepEqual([status, place.exists("out.txt")], [0, false]);
});

test("--report shows a tree with the error where it arose", () => {
  const place = project(FILE);
  place.run(["--report=report.txt", "go"], { env });
  assert.deepEqual(untimed(place.read("report.txt")).split("\n").slice(1), [
    "└─ ✗ go",
    '   ├─ ✓ x = upper "a b"',
    "   ├─ ✓ with_env A=1",
    "   │  └─ ✓ write_file out.txt ***",
    "   └─ ✗ fail stop user_fail: stop",
    "",
  ]);
});

test("--trace goes to standard error, and leaves the output alone", () => {
  const { stdout, stderr } = project(FILE).run(["--trace", "three"]);
  assert.equal(stdout, "one\ntwo\nthree\n");
  assert.match(untimed(stderr), /^▸ three\n {2}▸ print one\n {2}✓ print\n[^]*\n✓ three\n$/);
});

test("--audit appends whole events, also from runs at once", async () => {
  const place = project(FILE);
  await Promise.all([1, 2, 3].map(() => place.start(["--audit", "log", "go"], { env }).done));
  const events = place
    .read("log")
    .trimEnd()
    .split("\n")
    .map((line) => JSON.parse(line));
  assert.equal(events.length, 15);
  assert.deepEqual(
    events.filter(({ pid }) => pid === events[0].pid).map(({ event, cmd, kind, ok }) => [event, cmd, kind, ok]),
    [
      ["session_start", "go", undefined, undefined],
      ["op", "go", "upper", true],
      ["op", "go", "write_file", true],
      ["op", "go", "fail", false],
      ["session_end", "go", undefined, false],
    ],
  );
  assert.doesNotMatch(place.read("log"), /not-a-real-value/);
});

test("--ask follows each answer, and stops at the end of input", () => {
  const place = project(FILE);
  const output = (input) => place.run(["--ask", "three"], { input }).stdout;
  assert.equal(output("\nwhat\nn\ny\n"), "one\nthree\n");
  assert.equal(output("n\na\n"), "two\nthree\n");
  assert.equal(output("y\nq\ny\n"), "one\n");
  assert.equal(output(""), "");
});

test("--ask reads from a terminal, where Ctrl-C ends the run", needs("tmux"), async (t) => {
  const terminal = openTerminal(project(FILE), "perch --ask three");
  t.after(terminal.close);
  await terminal.waitFor(/print one\n.*uit$/);
  terminal.type("y\r");
  await terminal.waitFor(/\none\nprint two\n.*uit$/);
  terminal.press("C-c");
  await terminal.waitFor(/status=130/);
});
