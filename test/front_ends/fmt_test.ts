import assert from "node:assert/strict";
import { chmodSync, lstatSync, readdirSync, statSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { project } from "../support/mod.ts";

const MESSY = 'command hi\ndo\nprint   "hi" # greet\nend\nend';
const TIDY = 'command hi\n    do\n        print "hi"  # greet\n    end\nend\n';

test("--fmt --check shows a diff and writes nothing; --fmt then settles it", () => {
  const p = project(MESSY);
  const stdout = `would format commands.perch
--- commands.perch
+++ commands.perch
@@ -1,5 +1,5 @@
 command hi
-do
-print   "hi" # greet
+    do
+        print "hi"  # greet
+    end
 end
-end
\\ No newline at end of file
`;
  assert.deepEqual(p.run(["--fmt", "--check"]), { status: 1, stdout, stderr: "" });
  assert.equal(p.read("commands.perch"), MESSY);
  assert.deepEqual(p.run(["--fmt"]), { status: 0, stdout: "formatted commands.perch\n", stderr: "" });
  assert.equal(p.read("commands.perch"), TIDY);
  assert.deepEqual(p.run(["--fmt", "--check"]), { status: 0, stdout: "", stderr: "" });
});

test("--fmt --check shows no secret and no control character", () => {
  const { stdout } = project('API_TOKEN   = "k7-long-and-private"\r\n# \u001b[2J\r\n').run(["--fmt", "--check"]);
  assert.match(stdout, /^\+API_TOKEN = "\*+"\n # \\x1b\[2J$/m);
  assert.ok(!stdout.includes("private"));
});

test("--fmt leaves a file with a syntax error alone, and formats the others", () => {
  const p = project({ "a.perch": "command   broken\n", "sub/b.perch": MESSY, "notes.txt": MESSY });
  const { status, stderr } = p.run(["--fmt", "."]);
  assert.equal(status, 1);
  assert.match(stderr, /error\[syntax\][^]*a\.perch:1:1/);
  assert.deepEqual(["a.perch", "sub/b.perch", "notes.txt"].map(p.read), ["command   broken\n", TIDY, MESSY]);
});

test("--fmt keeps a file's mode, its line ends and a link to it", () => {
  const p = project({ "real.perch": MESSY.replaceAll("\n", "\r\n") });
  chmodSync(join(p.dir, "real.perch"), 0o750);
  symlinkSync("real.perch", join(p.dir, "link.perch"));
  assert.equal(p.run(["--fmt", "link.perch"]).status, 0);
  assert.equal(p.read("real.perch"), TIDY.replaceAll("\n", "\r\n"));
  assert.equal(statSync(join(p.dir, "real.perch")).mode & 0o777, 0o750);
  assert.ok(lstatSync(join(p.dir, "link.perch")).isSymbolicLink());
  assert.deepEqual(readdirSync(p.dir).sort(), ["link.perch", "real.perch"]);
});

test("--fmt -f - is a filter", () => {
  assert.deepEqual(project().run(["--fmt", "-f", "-"], { input: MESSY }), { status: 0, stdout: TIDY, stderr: "" });
});
