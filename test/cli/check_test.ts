import assert from "node:assert/strict";
import { chmodSync, lstatSync, readdirSync, statSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { project } from "../support/mod.ts";

const command = (name, ...lines) =>
  `command ${name}\n    do\n${lines.map((line) => `        ${line}\n`).join("")}    end\nend\n`;

test("--check shows the place, the source and the next step", () => {
  const { status, stdout } = project(command("a", 'write_fiel "notes.txt" "hi"')).run(["--check"]);
  assert.equal(status, 1);
  assert.equal(
    stdout,
    `error[unknown-op]: \`write_fiel\` is no op, command or template
 --> commands.perch:3:9
  |
3 |         write_fiel "notes.txt" "hi"
  |         ^^^^^^^^^^
  = help: did you mean \`write_file\`? If it is a program, write \`exec write_fiel\`

✗ commands.perch: 1 error, 0 warnings
`,
  );
});

test("--check goes on past a broken file, and reports a shared import once", () => {
  const folder = project({
    "a.perch": 'import "lib.perch"\n',
    "broken.perch": new Uint8Array([0xff, 0xfe]),
    "fine.perch": command("a", "print 1"),
    "lib.perch": command("b", "cp x"),
  });
  const { diagnostics } = JSON.parse(folder.run(["--check", "--json", "."]).stdout);
  assert.deepEqual(
    diagnostics.map(({ file, code }) => `${file} ${code}`),
    ["lib.perch arity", "broken.perch syntax"],
  );
  assert.match(folder.run(["--check", "."]).stdout, /4 files: 2 errors, 0 warnings\n$/);
});

test("--check writes SARIF and workflow annotations, and --strict fails on a warning", () => {
  const folder = project(command("a", "spare = 1"));
  assert.equal(folder.run(["--check", "--format", "sarif", "-o", "out/check.sarif"]).status, 0);
  assert.equal(JSON.parse(folder.read("out/check.sarif")).runs[0].results[0].ruleId, "unused-binding");
  assert.match(folder.run(["--check", "-o", "commands.perch"]).stderr, /would overwrite/);
  const { status, stdout } = folder.run(["--check", "--strict", "--format=github"]);
  assert.equal(status, 1);
  assert.match(stdout, /^::warning file=commands.perch,line=3/);
});

test("--check accepts a file in another directory that is meant to run from either", () => {
  const folder = project({
    "ci/own.perch": `requires\n    bin "./tool.sh"\nend\n${command("a", "./tool.sh")}`,
    "ci/root.perch": `requires\n    bin "./tool.sh"\nend\n${command("a", "./ci/tool.sh")}`,
  });
  assert.equal(folder.run(["--check", "ci"]).stdout, "✓ 2 files: no problems found\n");
});

test("--fix writes through a link, keeps the mode and leaves nothing behind", () => {
  const folder = project({ "real.perch": command("a", "git status") });
  const [real, link] = ["real.perch", "commands.perch"].map((name) => join(folder.dir, name));
  chmodSync(real, 0o750);
  symlinkSync("real.perch", link);
  const { status, stdout } = folder.run(["--check", "--fix"]);
  assert.equal(status, 0);
  assert.match(stdout, /wrote a `requires` block with \d+ entries\n {2}\+ bin "git"\n/);
  assert.deepEqual([statSync(real).mode & 0o777, lstatSync(link).isSymbolicLink()], [0o750, true]);
  assert.deepEqual(
    readdirSync(folder.dir).filter((name) => name.includes("partial")),
    [],
  );
  assert.equal(folder.run(["--check", "--fix", "-f", "-"], { input: "" }).status, 2);
});

const ORDINARY = {
  "a site build": command(
    "main",
    'rm "public"',
    'pages = glob "pages/*.md"',
    "for_each pages page",
    "name = path_base page",
    'out = path_with_ext "public/${name}" html',
    "text = read_file page",
    "write_file out text",
    "end",
    'tar_create "public" "dist/site.tar.gz"',
    'names = list_dir "public"',
    "print names",
  ),
  "a release": `OUT = "./dist"\n${command("pack", "version = git describe", 'write_file "${OUT}/app-${version}.txt" "${REGION}"', 'sum = sha256_file "${OUT}/app-${version}.txt"', "print sum")}${command("main", "if has_bin no-such-linter", "no-such-linter", "end", "pack", 'shell "git describe | sort > ${OUT}/tags"')}`,
  "work in other directories": `command main\n    dir "pages"\n    do\n        scratch = mktemp_dir\n        cp "home.md" "\${scratch}/home.md"\n        cd ".."\n        mv "\${scratch}/home.md" "copies/home.md"\n        append_line "\${cache_dir}/app/log" "copied"\n        ./bin/git\n    end\nend\n`,
};

for (const [title, source] of Object.entries(ORDINARY)) {
  test(`${title} does the same under the manifest that --fix writes`, () => {
    const files = { "commands.perch": source, "pages/home.md": "# Home\n", "bin/git": "#!/bin/sh\necho v1.2\n" };
    const [plain, fixed] = [project(files), project(files)];
    const report = fixed.run(["--check", "--fix"]);
    assert.equal(report.status, 0, report.stdout);
    assert.doesNotMatch(report.stdout, /warning\[(fix|unused-requirement)/);
    assert.match(fixed.read("commands.perch"), /^requires$/m);
    const [before, after] = [plain, fixed].map((folder) => folder.run(["main"], { env: { REGION: "eu" } }));
    assert.deepEqual([after.status, after.stderr, after.stdout], [0, "", before.stdout]);
  });
}
