// Nothing runs less confined than asked.
import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { command } from "../../interpreter/_test_run.ts";
import { PERCH, project, ROOT } from "../support/mod.ts";
import { compiled, HERE, machine, NO_LANDLOCK, NO_LISTENER, onLinux, runProgram } from "./machines.ts";

const linux = onLinux("bwrap");
const BARE = machine("without Landlock and namespaces", { lacks: "landlock namespaces" });
const scene = (body = "exec touch marked", modifiers = "") => project(command("go", body, modifiers));

function assertRefused(p, { status, stderr }, cause) {
  assert.match(stderr, /error\[confinement_unavailable\].*--trust-programs/);
  assert.match(stderr, cause);
  assert.deepEqual([status, p.exists("marked")], [1, false]);
}

for (const body of ["exec touch marked", 'x = try_shell "touch marked"', 'shell_detached "touch marked"']) {
  test(`\`${body}\` is refused where no mechanism works`, linux, async () => {
    const p = scene(body);
    assertRefused(
      p,
      await BARE.run(p, ["--no-network", "go"]),
      /Landlock: the kernel lacks it.*bwrap is not on the PATH/,
    );
  });
}

test("there, a run with no restriction works, and so does one whose operator trusts programs", linux, async () => {
  for (const [flags, env] of [
    [[]],
    [["--no-write", "--trust-programs"]],
    [["--no-write"], { PERCH_TRUST_PROGRAMS: "1" }],
  ]) {
    const p = scene();
    assert.deepEqual([(await BARE.run(p, [...flags, "go"], env)).status, p.exists("marked")], [0, true]);
  }
  const own = await BARE.run(scene('touch "marked"'), ["--no-write", "--trust-programs", "go"]);
  assert.match(own.stderr, /cap_write_denied/);
});

test("a file cannot swallow --trust-programs", () => {
  assert.match(scene("print hi", "arg trust-programs bool").run(["go"]).stderr, /would swallow/);
  assert.equal(scene("print hi", "proxy_args").run(["go", "--trust-programs"]).status, 2);
});

test("some hosts are refused where they cannot be told from others", linux, async () => {
  for (const lacking of [NO_LANDLOCK, NO_LISTENER]) {
    const p = scene();
    assertRefused(p, await lacking.run(p, ["--allow-host=127.0.0.1:1", "go"]), /Landlock: /);
  }
});

test("a mechanism that starts and holds nothing is found out by its probe", linux, async () => {
  const hollow = machine("with a Landlock that does nothing", { lacks: "enforcement namespaces" });
  const p = scene();
  p.write("bin/bwrap", '#!/bin/sh\nwhile [ "$1" != -- ]; do shift; done\nshift\nexec "$@"');
  assertRefused(
    p,
    await hollow.run(p, ["--no-write", "go"]),
    /Landlock: a probe's write was not refused; bubblewrap: a probe's write/,
  );
});

test("a built program confines where the kernel can, and refuses where it cannot", linux, async () => {
  const p = scene();
  assert.equal(p.run(["--build", "-o", "tool"]).status, 0);
  const runBuilt = (lacks, ...flags) =>
    runProgram(p, compiled("lacking"), [lacks, join(p.dir, "tool"), "--no-write", ...flags, "go"]);
  assert.match((await runBuilt("namespaces")).stderr, /denied writes by --no-write/);
  assertRefused(p, await runBuilt("landlock namespaces"), /Landlock: the kernel lacks it.*bubblewrap: /);
  const trusted = await runBuilt("landlock namespaces", "--trust-programs");
  assert.deepEqual([trusted.status, p.exists("marked")], [0, true]);
});

test("a perch inside a confined perch confines too", linux, async () => {
  const inner = command("inner", `sh -c 'cat commands.perch >/dev/null && echo read; touch marked'`);
  const p = project(inner + command("go", `exec "${process.execPath}" "${PERCH}" --no-write inner`));
  const { stdout, stderr } = await HERE.run(p, ["--allow-host=127.0.0.1:1", "go"]);
  assert.match(stderr, /denied writes by --no-write/);
  assert.deepEqual([stdout, p.exists("marked")], ["read\n", false]);
});

test("under Deno a program is confined by bubblewrap, or refused", linux, async () => {
  const deno = join(ROOT, "node_modules/.bin/deno");
  const p = scene();
  const args = ["run", "-A", PERCH, "--no-write", "go"];
  assert.match((await runProgram(p, deno, args)).stderr, /denied writes by --no-write/);
  p.write("bin/bwrap", "#!/bin/sh\necho 'no namespaces' >&2; exit 1");
  assertRefused(p, await runProgram(p, deno, args), /Deno.*no namespaces/);
});
