import assert from "node:assert/strict";
import { test } from "node:test";
import { cleanProgram, command, faultsOf, sketch, template } from "./_test_ir.ts";
import { loadProgram, loadSource } from "./load.ts";
import { memoryReader } from "./reader.ts";

function within(files) {
  return { files: Object.fromEntries(Object.entries(files).map(([name, text]) => [`/project/${name}`, text])) };
}

const bodyOf = (program, name) => sketch(program.allCommands.find((each) => each.name === name).body);

test("a flat import adds public commands, and an alias adds all under its name", () => {
  const lib = command("up", "helper") + command("helper", "", ["private"]);
  const program = cleanProgram(
    `import a.perch\nimport b.perch as db\n${command("go", "helper\ndb.helper")}`,
    within({ "a.perch": lib, "b.perch": lib }),
  );
  assert.deepEqual([...program.commands.keys()], ["go", "up", "db.up", "db.helper"]);
  assert.equal(bodyOf(program, "go"), '[(program "helper") (command db.helper)]');
  assert.equal(bodyOf(program, "db.up"), "[(command db.helper)]");
});

test("an imported file may call its importer's command, which never replaces an op there", () => {
  const program = cleanProgram(
    `import a.perch\n${command("setup")}${command("print")}`,
    within({ "a.perch": command("go", "setup\nprint") }),
  );
  assert.equal(bodyOf(program, "go"), "[(command setup) (op print)]");
});

test("the importer's templates and bindings win inside the import, and a neighbour's template does not", () => {
  const lib = (name) =>
    `ZONE = ${name}\nURL_${name} = "\${ZONE}"\n${template("mine")}${template("shared")}${command(name, "mine\nshared")}`;
  const program = cleanProgram(
    `import a.perch\nimport b.perch\nZONE = top\n${template("shared")}`,
    within({ "a.perch": lib("a"), "b.perch": lib("b") }),
  );
  const sources = program.commands.get("b").body.map((call) => call.template.span.file.path);
  assert.deepEqual(sources, ["/project/b.perch", "/project/commands.perch"]);
  assert.equal(program.globals.get("URL_b").uses.get("ZONE").span.file, program.root);
});

test("bindings of different files never form a cycle, and one may extend the import's", () => {
  const { globals } = cleanProgram(
    'import a.perch\nA = "${B}"\nP = "${P}/more"',
    within({ "a.perch": 'B = "${A}"\nP = base' }),
  );
  assert.equal(globals.get("A").uses.size + globals.get("B").uses.size, 1);
  assert.equal(sketch(globals.get("P").uses.get("P").value), "?base");
});

test("a manifest holds its own file and all that it imports", () => {
  const files = { "a.perch": "requires\nend\nimport c.perch", "b.perch": "import c.perch", "c.perch": "" };
  const { manifest } = cleanProgram("import b.perch\nimport a.perch", within(files));
  assert.deepEqual(
    [...manifest.holds].map(({ path }) => path),
    ["/project/a.perch", "/project/c.perch"],
  );
});

test("an imported catch or hooks block is ignored", () => {
  const program = cleanProgram(
    "import a.perch",
    within({ "a.perch": `catch word\nend\nhooks\n    before any h\nend\n${command("h")}` }),
  );
  assert.deepEqual([program.catch, program.hooks, program.allCommands.length], [undefined, [], 1]);
});

test("stacked diamonds are read once, with or without aliases", () => {
  for (const [left, right] of [
    ["", ""],
    [" as l", " as r"],
  ]) {
    const files = { "/f40.perch": command("bottom") };
    for (let level = 0; level < 40; level++)
      files[`/f${level}.perch`] = `import f${level + 1}.perch${left}\nimport ./f${level + 1}.perch${right}`;
    const path = left === "" ? "" : "l.r.".repeat(20);
    files["/f0.perch"] += `\n${command("go", `${path}bottom`)}`;
    const reader = memoryReader(files);
    let reads = 0;
    const { program, fatal } = loadProgram("/f0.perch", { ...reader, read: (file) => (reads++, reader.read(file)) });
    assert.deepEqual([fatal, reads, program.allCommands.length], [[], 41, 2]);
    assert.equal(program.commands.get("go").body[0].command, program.allCommands[1]);
  }
});

test("a chain of 5,000 imports loads", () => {
  const files = Object.fromEntries(
    Array.from({ length: 5000 }, (_, n) => [`f${n}.perch`, `import f${n + 1}.perch\n${command(`c${n}`, `c${n + 1}`)}`]),
  );
  assert.equal(cleanProgram("import f0.perch", within({ ...files, "f5000.perch": "" })).commands.size, 5000);
});

test("a missing file, a cycle and a clash each stop the load", () => {
  const fatal = (files) =>
    faultsOf({ diagnostics: loadSource(`import a.perch\n${command("go")}`, within(files)).fatal });
  assert.deepEqual(fatal({}), ["1:8 import cannot import `a.perch`: there is no such file"]);
  assert.match(fatal({ "a.perch": "import commands.perch" }).join(), /^1:1 import .* cycle$/);
  assert.deepEqual(fatal({ "a.perch": command("go") }), ["2:1 duplicate-name the command `go` is defined twice"]);
  assert.deepEqual(fatal({ "a.perch": command("go", "", ["private"]) }), []);
});

test("a path's placeholders are filled, and its host variables are recorded", () => {
  const options = {
    files: { "/home/a.perch": "", "/project/lib/b.perch": "" },
    variables: { home: "/home", LIB: "lib" },
  };
  const { imports } = cleanProgram('import "${home}/a.perch"\nimport "${file_dir}/${LIB}/b.perch"', options);
  assert.equal(sketch(imports), '[(file=/home/a.perch) (file=/project/lib/b.perch variables=[(name="LIB")])]');
  assert.match(faultsOf(loadSource('import "${LIB}/b.perch"')).join(), /`LIB` is not set/);
});

test("an import that is refused, or is no .perch file, is never read", () => {
  const reader = memoryReader({
    "/a.perch": "import .env\nimport link.perch\nimport /out/b.perch",
    "/.env": "KEY=hunter2",
    "/out/b.perch": "",
  });
  const read = [];
  const { fatal } = loadProgram("/a.perch", {
    ...reader,
    canonical: (path) => (path === "/link.perch" ? "/.env" : path),
    read: (path) => (read.push(path), reader.read(path)),
    admit: (path) => assert.ok(!path.startsWith("/out/"), "outside the roots"),
  });
  assert.deepEqual(read, ["/a.perch"]);
  assert.deepEqual(
    fatal.map(({ message }) => message.split(": ")[1]),
    ["only a file named *.perch can be imported", "only a file named *.perch can be imported", "outside the roots"],
  );
});

test("a host variable in an import's path belongs in the manifest", () => {
  const options = { files: { "/lib/a.perch": "" }, variables: { LIB: "/lib" } };
  const source = (entry) => `import "\${LIB}/a.perch"\nrequires\n    env ${entry}\nend`;
  cleanProgram(source("LIB"), options);
  assert.match(faultsOf(loadSource(source("OTHER"), options)).join(), /^1:9 env_not_declared /);
});
