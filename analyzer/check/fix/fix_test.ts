import assert from "node:assert/strict";
import { test } from "node:test";
import { loadSource, spanText } from "../../../language/mod.ts";
import { fixManifest } from "./mod.ts";

const command = (name, body, ...modifiers) =>
  `command ${name}\n${modifiers.map((line) => `  ${line}\n`).join("")}  do\n${body}\n  end\nend\n`.replaceAll(
    "%{",
    "${",
  );

function fix(source, files) {
  const reload = (text) => loadSource(text, { files });
  const result = fixManifest(source, reload);
  assert.deepEqual(reload(result.source).fatal, []);
  assert.equal(fixManifest(result.source, reload).source, result.source, "a second fix changes nothing");
  return result;
}

/** Without the variables that programs inherit, which have tests of their own. */
const ownEntries = ({ added }) => added.filter((entry) => !entry.startsWith("env ") || entry.includes("REGION"));
const entriesFor = (body, ...modifiers) => ownEntries(fix(command("a", body, ...modifiers)));
const variablesFor = (body) => fix(command("a", body)).added.flatMap((entry) => /^env "(.*?)"/.exec(entry)?.[1] ?? []);

test("fixManifest() declares what programs and scripts inherit", () => {
  assert.deepEqual(variablesFor("cat notes.txt"), []);
  assert.deepEqual(variablesFor("psql -l"), ["PG*", "PSQL*"]);
  assert.deepEqual(variablesFor("./psql -l"), ["*"]);
  assert.deepEqual(variablesFor("find . -name x"), ["LC_*"]);
  assert.deepEqual(variablesFor("find . -exec x {} +"), ["*", "LC_*"]);
  assert.deepEqual(variablesFor(`shell 'OWN=1; for f in a; do echo "$OWN $f $HOME $RANDOM $STAGE"; done'`), ["STAGE"]);
  assert.deepEqual(variablesFor(`shell 'eval "echo hi"'`), ["*"]);
});

test("fixManifest() declares the hosts that GitHub redirects to", () => {
  assert.deepEqual(entriesFor('http_get "https://github.com/a/b/releases/download/v1/c"'), [
    'host "*.githubusercontent.com"',
    'host "codeload.github.com"',
    'host "github.com"',
  ]);
});

test("fixManifest() writes one least entry for each need", () => {
  const body = `git status
shell "git log | sort > logs/history.txt"
text = read_file "src/a.txt"
mkdir "dist"
write_file "dist/%{name}.txt" "%{text} %{REGION} %{HOME}"
read_file "dist/b"
http_get "https://API.example.com/v1/%{name}"
http_get "https://%{name}.cdn.example.com/"
http_get "https://eu.cdn.example.com/"
touch "%{home_dir}/.cache/app"
find_free_port`;
  assert.deepEqual(entriesFor(body, "arg name string"), [
    'bin "git"',
    'bin "sort" optional',
    'env "REGION" optional',
    'host "*.cdn.example.com"',
    'host "api.example.com"',
    'read "./src/a.txt"',
    'write "./dist"',
    'write "./logs/history.txt"',
    'write "${home_dir}/.cache/app"',
  ]);
});

test("fixManifest() never widens for what it cannot bound, and points at the line", () => {
  const lines = [
    'touch "%{x}"',
    'touch "/%{x}"',
    'touch "%{home_dir}/%{x}"',
    'read_file "../%{x}"',
    'http_get "https://%{x}/"',
    'http_get "https://%{x}.com/"',
    "exec %{x}",
    "get_env x",
  ];
  const source = command("a", `cat notes.txt\n${lines.join("\n")}`, "arg x string");
  const [first, completed] = [fix(source), fix(`requires\nend\n${source}`)];
  assert.deepEqual([first.source, first.isWithheld, completed.added], [source, true, ['bin "cat"']]);
  for (const { left } of [first, completed]) {
    assert.deepEqual(
      left.map(({ span }) => spanText(span)),
      lines.map((line) => line.replaceAll("%{", "${")),
    );
  }
});

test("fixManifest() gives roots from where the command starts, and programs from the file", () => {
  assert.deepEqual(entriesFor('touch "a"\ntouch "../b"\n./tool.sh', 'dir "site"'), [
    'bin "./site/tool.sh" optional',
    'write "../b"',
    'write "./a"',
  ]);
  assert.deepEqual(entriesFor('touch "%{script_dir}/a"'), ['write "${script_dir}/a"']);
  assert.deepEqual(entriesFor('scratch = mktemp_dir\ntouch "%{scratch}/a"'), []);
  assert.deepEqual(entriesFor('scratch = mktemp_dir\ntouch "%{scratch}/../a"'), ['write "${temp_dir}/a"']);
});

test("fixManifest() leaves preflight out for a program that some command does without", () => {
  assert.deepEqual(
    ownEntries(fix(command("a", "git status\nif is_macos\nbrew update\nend") + command("b", "git log\nmake"))),
    ['bin "brew" optional', 'bin "git"', 'bin "make" optional'],
  );
});

test("fixManifest() declares no typo, no refusal that is meant, and no program that would replace an op", () => {
  const body =
    'mkdri out\ntry\ntouch "/etc/x"\nrescue\nprint "refused"\nend\nsandbox no_write\ntouch "y"\nend\nshell "head -1"\n_first = head 1 "a"';
  const { added, left } = fix(`requires\nend\n${command("a", body)}`);
  assert.deepEqual(added, []);
  assert.deepEqual(
    left.map(({ text }) => /misspelling|handles|place of this op/.exec(text)[0]),
    ["misspelling", "handles", "place of this op"],
  );
});

test("fixManifest() keeps comments, layout, CRLF and a BOM", () => {
  const crlf = (text) => `\ufeff${text.replaceAll("\n", "\r\n")}`;
  const rest = `end # of the list\n\n${command("a", 'git status\ntouch "é \\"q\\""')}`;
  assert.equal(
    fix(crlf(`requires\n\tbin git # ours\n${rest}`)).source,
    crlf(`requires\n\tbin git # ours\n\twrite "./é \\"q\\""\n${rest}`),
  );
  const documented = `# Builds it.\n${command("a", "cat a")}`;
  assert.equal(
    fix(`#!/usr/bin/env perch\n${documented}`).source,
    `#!/usr/bin/env perch\n\nrequires\n  bin "cat"\nend\n\n${documented}`,
  );
  assert.equal(fix(crlf(documented)).source, crlf(`requires\n  bin "cat"\nend\n\n${documented}`));
});

test("fixManifest() adds after a pinned program, with or without its own end", () => {
  for (const end of ["", "  end\n"]) {
    const { source } = fix(
      `requires\n  bin "git"\n    hash "${"a".repeat(64)}"\n${end}end\n${command("a", "git log\nmake")}`,
    );
    assert.deepEqual(
      loadSource(source).program.manifest.bin.map(({ name, hash }) => [name, hash !== undefined]),
      [
        ["git", true],
        ["make", false],
      ],
    );
  }
});

test("fixManifest() covers imports and what tests call, but not a test's own files", () => {
  const files = { "/project/lib.perch": command("pack", "tar -cf x.tar src") };
  const source = `import "lib.perch"\n${command("stamp", 'touch "stamp"', "private")}test "it"\n  touch "fixture"\n  stamp\nend\n`;
  assert.deepEqual(ownEntries(fix(source, files)), ['bin "tar"', 'write "./stamp"']);
});

test("fixManifest() leaves a file that does not load as it is", () => {
  assert.equal(fixManifest("command a\n", (text) => loadSource(text)).source, "command a\n");
});

test("fixManifest() can be held to one line", () => {
  const source = `requires\nend\n${command("a", "git status\nmake")}`;
  const { span } = loadSource(source).program.allCommands[0].body[1];
  assert.deepEqual(fixManifest(source, (text) => loadSource(text), { only: span }).added, [
    'bin "make"',
    'env "*" optional # narrow this to the variables needed by make',
  ]);
});
