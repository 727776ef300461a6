// Real commits in a real repository.
import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { findProgram, needs, PERCH, project, ROOT } from "../../test/support/mod.ts";

const passing = 'test "sum"\nassert 2 == 2\nend\n';
const failing = 'test "sum"\nassert 2 == 3\nend\n';

function repository(files) {
  const p = project(files);
  p.env.GIT_CONFIG_GLOBAL = join(p.env.HOME, "gitconfig");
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

test(
  "the hook judges the index, however the commit fills it, and changes neither it nor the work tree",
  needs("git"),
  () => {
    const repo = repository({ "commands.perch": passing, "notes.txt": "one" });
    repo.run(["--install-hook"]);
    assert.equal(repo.commit().status, 0);
    repo.write("commands.perch", failing);
    repo.write("notes.txt", "two");
    assert.equal(repo.git("commit -qam all").status, 1);
    assert.equal(repo.git("commit -qm only commands.perch").status, 1);
    repo.git("add commands.perch");
    assert.equal(repo.git("commit -qm other notes.txt").status, 0);

    repo.write("commands.perch", passing);
    const index = () => readFileSync(join(repo.dir, ".git/index"));
    const before = index();
    assert.equal(repo.exec(".git/hooks/pre-commit", []).status, 1);
    assert.deepEqual([index(), repo.read("commands.perch"), readdirSync(repo.env.TMPDIR)], [before, passing, []]);
  },
);

test("an import that was never added blocks the commit; one outside the repository is found", needs("git"), () => {
  const repo = repository({
    "commands.perch": `import "lib.perch"\nimport "../shared.perch"\n${passing}`,
    "lib.perch": "",
    "../shared.perch": "",
  });
  repo.run(["--install-hook"]);
  repo.git("add commands.perch");
  assert.match(repo.git("commit -qm first").stderr, /ERROR commands.perch does not load/);
  assert.equal(repo.commit().status, 0);
});

test("ignored files are in reach, small and large, and a test's writes do not come back", needs("git"), () => {
  const body = [
    "test_keep_cwd",
    "test_allow_shell",
    'shell "test -f node_modules/p2000/index.js && test -f app/.env && git ls-files | grep -q .gitignore"',
    'text = read_file "dist/app"',
    'write_file "dist/app" "${text} rebuilt"',
    'shell "echo more >> dist/app; touch stray; git add stray"',
  ];
  const packages = Array.from({ length: 2001 }, (_, at) => [`node_modules/p${at}/index.js`, ""]);
  const repo = repository({
    ...Object.fromEntries(packages),
    ".gitignore": "node_modules/\ndist/\n.env\nscratch_test.perch\n",
    "app/.env": "",
    "dist/app": "built",
    "scratch_test.perch": failing,
    "commands.perch": `test "builds"\n${body.join("\n")}\nend\n`,
  });
  repo.run(["--install-hook", "."]);
  const { status, stderr } = repo.commit();
  assert.equal(status, 0, stderr);
  assert.deepEqual([repo.read("dist/app"), repo.git("status --short").stdout], ["built", ""]);
  assert.equal(repo.exists("node_modules/p0/index.js"), true);
});

test("a commit without tests passes, and a command named test is not run", needs("git"), () => {
  const repo = repository("command test\ndo\nexit 4\nend\nend\n");
  repo.run(["--install-hook"]);
  assert.equal(repo.git("commit -q --allow-empty -m empty").status, 0);
  assert.equal(repo.commit().status, 0);
  repo.git("rm -q commands.perch");
  assert.equal(repo.commit().status, 0);
});

test("a hooks directory that other repositories may share is left alone", needs("git"), () => {
  const routes = {
    global: (repo) => repo.git(`config --global core.hooksPath ${repo.dir}/../shared`),
    "global, inside the repository": (repo) => repo.git(`config --global core.hooksPath ${repo.dir}/shared`),
    local: (repo) => repo.git("config core.hooksPath ../shared"),
    link: (repo) => repo.exec("sh", ["-c", "rm -rf .git/hooks; mkdir ../shared; ln -s ../../shared .git/hooks"]),
  };
  for (const [name, share] of Object.entries(routes)) {
    const repo = repository(passing);
    share(repo);
    const { status, stderr } = repo.run(["--install-hook"]);
    assert.deepEqual([status, repo.exists("../shared/pre-commit"), repo.exists("shared")], [1, false, false], name);
    assert.match(stderr, /add this line to it: perch test --staged \. \|\| exit 1/);
  }
});

test("outside a repository there is nowhere to install", needs("git"), () => {
  const p = project(passing);
  assert.equal(p.run(["--install-hook"], { env: { GIT_CEILING_DIRECTORIES: join(p.dir, "..") } }).status, 2);
});

test("pre-commit runs the three hooks of .pre-commit-hooks.yaml, once for a commit", needs("git", "pre-commit"), () => {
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
  assert.equal(
    repo.exec(findProgram("pre-commit"), ["install", "-t", "pre-commit", "-t", "commit-msg", "-t", "post-commit"])
      .status,
    0,
  );
  const verdicts = () =>
    [...repo.commit().stderr.matchAll(/^perch.*\.(Passed|Failed)$/gm)].map(([, verdict]) => verdict);
  assert.deepEqual(verdicts(), ["Passed", "Passed", "Passed"]);
  repo.write(
    "commands.perch",
    `${failing}command risky\narg text string\ndo\nshell "echo \${text}"\nprint "\${nobody}"\nend\nend\n`,
  );
  assert.deepEqual(verdicts(), ["Failed", "Failed", "Failed"]);
});
