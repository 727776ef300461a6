// Tries the package as `./Test` has installed it under PERCH_PREFIX, far from the checkout's node_modules.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { PERCH, project, ROOT } from "../support/mod.ts";

const PREFIX = process.env.PERCH_PREFIX ?? assert.fail("run these with ./Test -t package");
const PACKAGE = join(PREFIX, "lib/node_modules/perch");
const INSTALLER = join(PACKAGE, "examples/installer.perch");
const VERSION = JSON.parse(readFileSync(join(ROOT, "package.json"), "utf8")).version;

function consumer(files) {
  const place = project(files);
  mkdirSync(join(place.dir, "node_modules"));
  symlinkSync(PACKAGE, join(place.dir, "node_modules/perch"));
  return place;
}

test("the installed bins start by themselves", () => {
  const place = project();
  assert.equal(place.exec(join(PREFIX, "bin/perch"), ["--version"]).stdout, `perch ${VERSION}\n`);
  assert.equal(JSON.parse(place.exec(join(PREFIX, "bin/perch"), ["--scan", "--json", INSTALLER]).stdout).risk, "high");
  assert.match(place.exec(join(PREFIX, "bin/perch-mcp"), ["--help"]).stdout, /MCP/);
});

test("the package needs only koffi's native module, and carries the licences of those inside it", () => {
  const beside = join(PACKAGE, "node_modules");
  assert.deepEqual(existsSync(beside) ? readdirSync(beside) : [], process.platform === "linux" ? ["@koromix"] : []);
  assert.match(readFileSync(join(PACKAGE, "LICENSE"), "utf8"), /^MIT License/);
  const notices = readFileSync(join(PACKAGE, ".build/dist/THIRD_PARTY_LICENSES.txt"), "utf8");
  for (const name of ["cac", "@lezer/lr", "undici", "minipass", "@bjorn3/browser_wasi_shim"]) {
    assert.match(notices, new RegExp(`^${name} \\S+ \\(.+\\)\\n\\n.+`, "m"));
  }
});

test("the library's documented example runs, and its types hold", () => {
  const [, source, shown] = /```js\n([^]*?)```[^]*?```text\n([^]*?)```/.exec(
    readFileSync(join(ROOT, "docs/library.md"), "utf8"),
  );
  const wrong = '// @ts-expect-error A rating is not a number.\nconst rating: number = scan("a").risk;\n';
  const place = consumer({ "main.mjs": source, "main.mts": source + wrong });
  cpSync(join(PACKAGE, "examples"), join(place.dir, "examples"), { recursive: true });
  assert.deepEqual(place.exec(process.execPath, ["main.mjs"]), { status: 0, stdout: shown, stderr: "" });
  const types = ["--types", "node", "--typeRoots", join(ROOT, "node_modules/@types")];
  const checked = place.exec(join(ROOT, "node_modules/.bin/tsc"), [
    "--noEmit",
    "--strict",
    "--skipLibCheck",
    "--module",
    "nodenext",
    ...types,
    "main.mts",
  ]);
  assert.equal(checked.status, 0, checked.stdout);
});

test("the command line runs under Deno", () => {
  const source =
    'command go\ndo\nx = regex_match "^a+$" "aa"\nwrite_file "out.txt" x\ny = pipe\ncat out.txt\ncat\nend\nprint y\nexit 3\nend\nend\n';
  const place = project(source);
  const env = { DENO_NO_UPDATE_CHECK: "1" };
  const deno = (...words) =>
    place.exec(join(ROOT, "node_modules/.bin/deno"), ["run", "--allow-all", PERCH, ...words], { env });
  assert.deepEqual(deno("go"), { status: 3, stdout: "true\n", stderr: "" });
  assert.equal(JSON.parse(deno("--scan", "--json", INSTALLER).stdout).risk, "high");
  assert.equal(deno("test", join(PACKAGE, "examples/release.perch")).status, 0);
});

test("the README's command installs a perch from a git URL, and that one confines programs", () => {
  // A repository of the working tree, so that uncommitted changes count and a checkout without history works.
  const {
    dir,
    env: { TMPDIR },
  } = project();
  const repository = join(dir, "perch");
  cpSync(ROOT, repository, {
    recursive: true,
    filter: (path) => !/^(\.git|\.build|node_modules)$/.test(path.slice(ROOT.length)),
  });
  const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => !/^(GIT_|NODE_TEST)/.test(name)));
  const sh = (script, cwd) =>
    execFileSync("sh", ["-ec", script], { cwd, env: { ...env, npm_config_prefix: TMPDIR }, stdio: "pipe" });
  sh(
    "git init -q; git add -A; git -c user.name=test -c user.email=test@example.invalid -c commit.gpgsign=false commit -qm test",
    repository,
  );
  const [command] = /^npm install .*git\+file:.*$/m.exec(readFileSync(join(ROOT, "README.md"), "utf8"));
  sh(command.replace("file:///path/to/perch", pathToFileURL(repository).href), dir);
  assert.equal(execFileSync(join(TMPDIR, "bin/perch"), ["--version"], { encoding: "utf8" }), `perch ${VERSION}\n`);
  if (process.platform !== "linux") return;
  // With a bubblewrap that fails, only the native module that came with the package can confine.
  const place = project({
    "bin/bwrap": "#!/bin/sh\nexit 1",
    "commands.perch": "command go\ndo\nexec touch marked\nend\nend\n",
  });
  assert.match(place.exec(join(TMPDIR, "bin/perch"), ["--no-write", "go"]).stderr, /denied writes by --no-write/);
  assert.equal(place.exists("marked"), false);
});
