import assert from "node:assert/strict";
import { test } from "node:test";
import { spanText } from "../source.ts";
import { cleanProgram, command, faultsOf, sketch, template } from "./_test_ir.ts";
import { loadSource } from "./load.ts";

const HASH = `sha256:${"ab".repeat(32)}`;

/** Each diagnostic as `LINE code`, with `!` after one that stops the load. */
function verdicts(text) {
  const loaded = loadSource(text);
  const marks = loaded.diagnostics.map((each) => (loaded.fatal.includes(each) ? "!" : ""));
  return faultsOf(loaded).map((fault, index) => fault.replace(/:\d+ (\S+).*/s, " $1") + marks[index]);
}

test("the three forms of an argument mean the same", () => {
  const forms = [
    ['arg n int "How many"'],
    ['arg n type int description "How many" end'],
    ["arg n", "    type int", '    description "How many"', "end"],
  ];
  for (const form of forms) {
    const { args } = cleanProgram(command("go", "", form)).commands.get("go");
    assert.equal(sketch(args), '[(name="n" type="int" description="How many")]');
  }
});

test("choices on one line stop at the next field", () => {
  const { args } = cleanProgram(
    command("go", "", ["arg s type string choices a b default b index 0 end"]),
  ).commands.get("go");
  assert.equal(sketch(args), '[(name="s" type="string" description="" choices=["a" "b"] default="b" index=0)]');
});

test("modifiers are read, and a command's finally becomes a try", () => {
  const modifiers = [
    "private",
    "env MODE run-${x}",
    "dir site",
    "require_os linux darwin",
    "require_os windows",
    "on_signal tidy",
  ];
  const source =
    command("go", "print", modifiers).replace("    end", "    finally\n        print\n    end") + command("tidy");
  assert.equal(
    sketch(cleanProgram(source).commands.get("go")),
    '(command name="go" description="" private env=[(name=MODE <run-{x}>)] dir="site" requireOs=[linux darwin windows] onSignal=tidy [(try [(op print)] finally=[(op print)])] onSignalSpan="tidy")',
  );
});

test("both forms of a test take test modifiers", () => {
  const block = 'test "adds up"\n    test_allow_shell\n    test_timeout 1m\n    test_skip why\n    print\nend\n';
  const program = cleanProgram(
    block + command("t", "", ["test_allow_shell", "test", "test_timeout 60", "test_skip why"]),
  );
  const expected = '(allow=["shell"] timeoutSeconds=60 skip="why")';
  assert.deepEqual(
    program.allCommands.map((each) => sketch(each.test)),
    [expected, expected],
  );
  assert.deepEqual([...program.commands.keys()], ["t"]);
});

test("an end after pins is the bin's own only if requires goes on", () => {
  const pinned = `requires\n    bin a\n        hash "${HASH}"\n`;
  for (const rest of ["    end\nend\n", "end\n", "    end\n    env X\nend\n", "    env X\nend\n", "end\nenv = 1\n"]) {
    assert.equal(cleanProgram(pinned + rest + command("go")).manifest.bin[0].hash.text, HASH);
  }
});

test("manifest entries take aliases, bindings and constants", () => {
  const entries = [
    "bin ${script_dir}/${TOOL} optional as t",
    "write OUT",
    "read src",
    "host *.a.example optional",
    "os linux",
  ];
  const { manifest } = cleanProgram(
    `OUT = dist\nTOOL = pack\nrequires\n${entries.map((entry) => `    ${entry}\n`).join("")}end`,
  );
  assert.equal(
    sketch({ ...manifest, holds: undefined }),
    '(bin=[(name="/project/pack" alias="t" optional)] host=[("*.a.example" optional)] read=[("src")] write=[(?OUT)] os=[linux])',
  );
});

test("a bin's name follows top-level bindings, and stays as written where a run would be needed", () => {
  const doubling = Array.from({ length: 60 }, (_, n) => `D${n + 1} = \${D${n}}\${D${n}}\n`).join("");
  const bins = ["${TOOLS}/a", "${HOME}/b", "${D60}"].map((name) => `    bin ${name}\n`).join("");
  const { manifest } = cleanProgram(`BASE = script_dir\nTOOLS = \${BASE}/bin\nD0 = x\n${doubling}requires\n${bins}end`);
  assert.deepEqual(
    manifest.bin.map(({ name }) => name),
    ["/project/bin/a", "${HOME}/b", "${D60}"],
  );
});

test("a top-level value sees earlier bindings only", () => {
  const { globals } = cleanProgram('A = "${B}"\nB = upper A\nC = B');
  assert.deepEqual(
    [...globals.values()].map(({ uses }) => [...uses.keys()]),
    [[], ["A"], ["B"]],
  );
});

test("of two commands with one name the later counts, and the file still loads", () => {
  const source = command("go", "print 1") + command("go", "print 2");
  assert.deepEqual(verdicts(source), ["6 duplicate-name"]);
  assert.equal(sketch(loadSource(source).program.allCommands.map(({ body }) => body)), "[[(op print [2])]]");
});

test("each fault of a declaration has its code, and only some stop the load", () => {
  const rows = [
    [command("go", "", ["arg n type int default many end"]), ["2 type"]],
    [command("go", "", ["arg n type string default c choices a b end"]), ["2 type"]],
    [command("go", "", ["arg n type int choices 1 two end"]), ["2 type"]],
    [command("go", "", ["arg a type string index 0 rest end", "arg b type string index 1 end"]), ["2 type"]],
    [command("go", "", ["arg a string", "arg a int"]), ["3 duplicate-name"]],
    [command("go", "", ["arg no-shell bool"]), ["2 duplicate-name!"]],
    [command("go", "", ["arg no-cache bool"]), []],
    [command("go", "", ["arg n strng"]), ["2 syntax!"]],
    [command("go", "", ["arg n optional end"]), ["2 syntax!"]],
    [command("go", "", ["descripton x"]), ["2 syntax!"]],
    [command("go", "", ["on_signal nobody"]), ["2 unknown-op"]],
    [command("go", "", ["test", "test_timeout soon"]), ["3 bad-literal"]],
    [command("9lives"), ["1 syntax!"]],
    ['requires\n    bin a\n        hash "abc"\nend', ["3 bad-literal"]],
    ["requires\n    bin a b\nend", ["2 syntax!"]],
    [`requires\n    env A\n    hash ${HASH}\nend`, ["3 syntax!"]],
    ["hooks\n    before write nobody\nend", ["2 unknown-op!"]],
    [`hooks\n    before wrte go\nend\n${command("go")}`, ["2 unknown-op"]],
    ["X = read_file a", []],
    ["X ?=", ["1 syntax!"]],
    ['env_file ".env" ".env.local"', ["1 syntax!"]],
    ['requires\n    path "${NOWHERE}/bin"\nend', ["2 syntax!"]],
    ["X = 1\nX = 2", ["2 duplicate-name"]],
    ["globals\n    X = 1\nend\nY = 2", ["1 syntax!"]],
    [template("a", "x = b") + template("b", "if a 1\nend"), ["8 recursion!"]],
  ];
  for (const [source, expected] of rows) assert.deepEqual(verdicts(source), expected, source);
});

test("perch-ignore comments list their codes, and text that looks like one does not count", () => {
  const body = 'print "# perch-ignore a"\nprint # perch-ignore arity, unknown-op -- for now\nprint # perch-ignored x';
  const { ignores } = cleanProgram(command("go", body));
  assert.deepEqual(
    ignores.map(({ codes }) => codes),
    [["arity", "unknown-op"]],
  );
  assert.match(spanText(ignores[0].span), /^# perch-ignore arity/);
});
