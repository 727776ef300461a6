import assert from "node:assert/strict";
import { test } from "node:test";
import { CONCEPTS } from "../../cli/help/concepts.ts";
import { project } from "../support/mod.ts";

const FILE = `name "orchard"
version "2"
about "Trees\u202e"
command pick
    description "Pick fruit"
    arg row
        type int
        index 0
    end
    arg fruit
        type string
        default "pear"
        choices "pear" "plum"
        description "Which"
    end
    do
        print "picking"
    end
end
command hidden
    private
    do
    end
end
`;

test("perch alone lists the public commands, with the file's text escaped", () => {
  assert.equal(
    project(FILE).run([]).stdout,
    `orchard 2
Trees\\u202e

Commands:
  pick      Pick fruit
    -fruit  Which (string, one of pear, plum, default "pear")
    <row>   (int, required)

\`perch COMMAND --help\` describes a command, and \`perch help\` perch itself.
`,
  );
});

test("COMMAND --help describes it, and runs nothing", () => {
  const place = project(FILE);
  const { stdout } = place.run(["pick", "3", "--help"]);
  assert.match(stdout, /^Pick fruit\n\nUsage: perch pick \[-fruit=pear\|plum\] ROW\n/);
  assert.doesNotMatch(stdout, /picking/);
  assert.equal(place.run(["hidden", "--help"]).status, 2);
});

test("without a file, --help explains perch and a bare perch says what is missing", () => {
  assert.match(project().run(["--help"]).stdout, /perch --scan/);
  const { status, stderr } = project().run([]);
  assert.equal(status, 2);
  assert.match(stderr, /no commands.perch[^]*--init/);
});

test("help knows every kind of topic, and suggests near ones", () => {
  const place = project();
  const topics = {
    "--no-shell": "flag",
    untrusted: "flag",
    "--scan": "tool",
    requires: "concept",
    cp: "op",
    http_4xx: "error",
    "remote-code": "rule",
    "unknown-op": "check",
    ops: "list",
  };
  for (const [word, kind] of Object.entries(topics)) {
    assert.equal(JSON.parse(place.run(["help", word, "--json"]).stdout).topics[0].kind, kind, word);
  }
  const { status, stderr } = place.run(["help", "requirs"]);
  assert.equal(status, 2);
  assert.match(stderr, /did you mean `requires`/);
});

test("the examples of the help topics pass --check", () => {
  const files = CONCEPTS.filter(({ example }) => example).map(({ name, example }) => [`${name}.perch`, example]);
  const { status, stdout } = project(Object.fromEntries(files)).run(["--check", "."]);
  assert.equal(status, 0, stdout);
});

test("--export and --restrictions follow the ops' effects", () => {
  const place = project();
  place.run(["--export=catalog.json"]);
  const { schema, ops, vars } = JSON.parse(place.read("catalog.json"));
  assert.equal(schema, "perch.catalog.v1");
  assert.deepEqual(ops.find(({ name }) => name === "download").refused_by, ["--no-network", "--no-write"]);
  assert.deepEqual(
    ops.filter(({ kind, effects }) => kind === "effect" && effects.length === 0),
    [],
  );
  assert.ok(vars.some(({ name }) => name === "os"));
  const { restrictions } = JSON.parse(place.run(["--restrictions", "--json"]).stdout);
  const refusing = (op) => restrictions.filter((one) => one.ops.includes(op)).map(({ flag }) => flag);
  assert.deepEqual(["shell", "exec", "rm", "upper"].map(refusing), [
    ["--no-shell"],
    ["--no-subprocess"],
    ["--no-write"],
    [],
  ]);
});

test("--init offers to import the task files that it finds", () => {
  const { stdout } = project({ justfile: "a:\n", Makefile: "a:\n", "package.json": "{}" }).run(["--init"]);
  assert.deepEqual(stdout.match(/perch --import .*/g), ["perch --import Makefile", "perch --import justfile"]);
  const scripted = project({ "package.json": '{"scripts":{"a":"b"}}' }).run(["--init", "-f", "tasks.perch"]);
  assert.match(scripted.stdout, /perch --import package.json -o tasks.perch/);
});

test("--init writes a file that runs, passes and is safe, and never overwrites one", () => {
  const place = project();
  assert.equal(place.run(["--init"]).status, 0);
  assert.equal(place.run(["hello"]).stdout, "Hello, world!\n");
  assert.equal(place.run(["test"]).status, 0);
  assert.equal(place.run(["--check", "--strict"]).status, 0);
  assert.equal(JSON.parse(place.run(["--scan", "--json"]).stdout).risk, "safe");
  place.write("commands.perch", "# mine\n");
  assert.equal(place.run(["--init"]).status, 1);
  assert.equal(place.read("commands.perch"), "# mine\n");
});

test("colour is off in a pipe, and NO_COLOR outranks FORCE_COLOR", () => {
  const coloured = (env) => project(FILE).run([], { env }).stdout.includes("\x1b[");
  assert.deepEqual([{}, { FORCE_COLOR: "1" }, { FORCE_COLOR: "1", NO_COLOR: "1" }].map(coloured), [false, true, false]);
});
