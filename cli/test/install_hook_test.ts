// Real commits in a real repository.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { findProgram, needs, PERCH, project, ROOT } from "../../test/support/mod.ts";

const passing = 'test "sum"\nassert 2 == 2\nend\n';
const failing = 'test "sum"\nassert 2 == 3\nend\n';

function repository(files) {
  const p = project(files);
  const git = (line, options) => p.exec("git", line.split(" "), options);
  for (const line of ["init -q", "config user.name tester", "config user.email tester@example.com"]) git(line);
  function commit(options) {
    git("add -A", options);
    return git("commit -q --allow-empty -m change", options);
  }
  return { ...p, git, commit };
}

test("a failing test blocks the commit, and a passing one lets it through", needs("git"), () => {
  const repo = repository(failing);
  assert.equal(repo.run(["--install-hook"]).status, 0);
  const blocked = repo.commit();
  assert.deepEqual([blocked.status, repo.git("rev-list --all").stdout], [1, ""]);
  assert.match(blocked.stderr, /FAIL {2}sum/);
  repo.write("commands.perch", passing);
  assert.equal(repo.commit().status, 0);
  assert.match(repo.run(["--install-hook"]).stdout, /already runs/);
});

test("someone's hook is never overwritten", needs("git"), () => {
  const repo = repository(passing);
  repo.write(".git/hooks/pre-commit", "mine");
  const { status, stderr } = repo.run(["--install-hook"]);
  assert.deepEqual([status, repo.read(".git/hooks/pre-commit")], [1, "mine"]);
  assert.match(stderr, /add this line to it: perch test/);
});

test("core.hooksPath is respected, also from a folder with an awkward name", needs("git"), () => {
  const repo = repository({ "it's $here/commands.perch": failing });
  repo.git("config core.hooksPath tools/hooks");
  repo.run(["--install-hook"], { cwd: "it's $here" });
  assert.equal(repo.exists("tools/hooks/pre-commit"), true);
  assert.match(repo.commit().stderr, /FAIL {2}sum/);
});

test("in a worktree the hook tests that worktree, and a test's git leaves the repository alone", needs("git"), () => {
  const repo = repository(failing);
  repo.commit();
  repo.git("worktree add -q ../tree");
  const inTree = { cwd: "../tree" };
  repo.write(
    "../tree/commands.perch",
    'test "own repository"\ntest_allow_subprocess\ngit init -q\ntouch "scratch"\ngit add scratch\nassert_exists ".git/index"\nend\n',
  );
  repo.run(["--install-hook"], inTree);
  assert.equal(repo.commit(inTree).status, 0);
  assert.equal(repo.git("ls-files", inTree).stdout, "commands.perch\n");
  assert.equal(repo.commit().status, 1);
});

test("outside a repository there is nowhere to install", needs("git"), () => {
  const p = project(passing);
  assert.equal(p.run(["--install-hook"], { env: { GIT_CEILING_DIRECTORIES: join(p.dir, "..") } }).status, 2);
});

test("pre-commit runs the three hooks of .pre-commit-hooks.yaml", needs("git", "pre-commit"), () => {
  const hooks = repository({ ".pre-commit-hooks.yaml": readFileSync(join(ROOT, ".pre-commit-hooks.yaml")) });
  hooks.commit();
  // `language: system` takes the perch that is under test, where `node` would build one from the repository.
  const uses = ["perch-test", "perch-check", "perch-scan"].map((id) => ({ id, language: "system" }));
  const repo = repository({
    "bin/perch": `#!/bin/sh\nexec '${process.execPath}' '${PERCH}' "$@"\n`,
    ".pre-commit-config.yaml": JSON.stringify({
      repos: [{ repo: hooks.dir, rev: hooks.git("rev-parse HEAD").stdout.trim(), hooks: uses }],
    }),
    "commands.perch": passing,
  });
  assert.equal(repo.exec(findProgram("pre-commit"), ["install"]).status, 0);
  const verdicts = () =>
    [...repo.commit().stderr.matchAll(/^perch.*\.(Passed|Failed)$/gm)].map(([, verdict]) => verdict);
  assert.deepEqual(verdicts(), ["Passed", "Passed", "Passed"]);
  repo.write(
    "commands.perch",
    `${failing}command risky\narg text string\ndo\nshell "echo \${text}"\nprint "\${nobody}"\nend\nend\n`,
  );
  assert.deepEqual(verdicts(), ["Failed", "Failed", "Failed"]);
});
