import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { project, ROOT } from "../support/mod.ts";

/** A checkout with the real scripts, where npm is a stub that fails for `failing`. */
function checkout(directory, failing = "nothing") {
  const copy = (name) => [`${directory}/${name}`, readFileSync(join(ROOT, name))];
  const npm = `#!/bin/sh\ncase "$*" in *${failing}*) exit 7 ;; ci*) mkdir node_modules ;; esac\n`;
  const place = project({
    ...Object.fromEntries(["Test", "package.json", "package-lock.json"].map(copy)),
    "bin/npm": npm,
  });
  const run = (words, env) => place.exec("bash", [`${directory}/Test`, ...words], { env });
  return { place, run, entries: () => readdirSync(join(place.dir, directory)).sort() };
}

test("./Test -t runs one phase, and -C starts afresh", () => {
  const { place, run } = checkout("app");
  place.write("app/.build/stale", "");
  const { status, stdout } = run(["-C", "-t", "lint"]);
  assert.equal(status, 0);
  assert.match(stdout, /^RUNTIME_ENV=test\n[^]*\nOK \(\d+s\)\n$/);
  assert.deepEqual(stdout.match(/^=====.*/gm), ["===== Bootstrap", "===== Install", "===== Lint"]);
  assert.equal(place.exists("app/.build/stale"), false);
});

test("./Test lists a soft failure at the end, and stops at a hard one", () => {
  const soft = checkout("app", "lint").run(["-t", "lint"]);
  assert.match(soft.stdout, /===== Errors\nlint failed\n$/);
  assert.match(soft.stderr, /FAILED \(exitcode=1\)\n$/);
  assert.match(checkout("app", "generate").run([]).stderr, /FAILED \(exitcode=7\)\n$/);
  assert.match(checkout("app").run(["-t", "lnit"]).stderr, /no phase "lnit"[^]*FAILED \(exitcode=2\)\n$/);
});

test("./Test -t windows fetches a Windows Node, and fails if its cases do", () => {
  const { place, run } = checkout("app");
  place.write("bin/wine", "#!/bin/sh\n");
  place.write("bin/micromamba", '#!/bin/sh\necho "micromamba $*"\n');
  place.write("bin/node", '#!/bin/sh\ncase "$*" in *test/windows/run.ts) exit 1 ;; esac\n');
  const { status, stdout } = run(["-t", "windows"]);
  assert.match(stdout, /micromamba create .*conda-forge .*win-64 .*nodejs[^]*Errors\ncases failed under Wine\n$/);
  assert.equal(status, 1);
  assert.doesNotMatch(run([]).stdout, /===== (Windows|Newest)/);
});

test("./Test in prod mode, by ENV or by path, changes nothing", () => {
  for (const [directory, env] of [
    ["app", { ENV: "prod" }],
    ["prod/app", {}],
  ]) {
    const { run, entries } = checkout(directory);
    const before = entries();
    const { stdout, stderr } = run(["-C"], env);
    assert.match(stdout, /^RUNTIME_ENV=prod\n===== Smoke\n/);
    assert.match(stderr, /SKIPPED: the checks of perch itself/);
    assert.deepEqual(entries(), before);
  }
});
