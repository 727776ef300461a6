// What Wine cannot show. The rest of Windows is in test/windows/.
import assert from "node:assert/strict";
import { once } from "node:events";
import { mkdtempSync, rmSync, symlinkSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { batchOf } from "./batch_files.ts";
import { isExecutable } from "./find_program.ts";
import { spawnOnWindows, stillRunning } from "./windows.ts";

test("stillRunning() names neither a child that has ended nor a process that perch did not start", async () => {
  const launch = { file: process.execPath, argv: ["node", "-e", "process.stdin.resume()"], env: {}, cwd: "/" };
  const child = spawnOnWindows(launch, ["pipe", "ignore", "ignore"], {});
  assert.deepEqual(stillRunning([child.pid, process.pid]), [child.pid]);
  child.stdin.end();
  await once(child, "exit");
  assert.deepEqual(stillRunning([child.pid]), []);
});

test("isExecutable() takes an entry that cannot be followed, as a Store alias cannot, on Windows only", (t) => {
  const directory = mkdtempSync(join(tmpdir(), "perch-test-"));
  t.after(() => rmSync(directory, { recursive: true }));
  const [alias, dangling] = [join(directory, "winget.exe"), join(directory, "gone.exe")];
  symlinkSync(alias, alias);
  symlinkSync("nowhere", dangling);
  assert.deepEqual(
    [isExecutable(alias, true), isExecutable(alias, false), isExecutable(dangling, true)],
    [true, false, false],
  );
});

test("batchOf() clears the status of a failure that `||` has handled", () => {
  const { files } = batchOf('tool || echo absent\necho "a || b"');
  const firstLines = ["line0.cmd", "line1.cmd"].map((name) => files.get(name).split("\r\n")[0]);
  assert.deepEqual(firstLines, ["tool || echo absent&&(call )", 'echo "a || b"']);
});
