import assert from "node:assert/strict";
import { mkdtempSync, readdirSync, readFileSync, rmSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { streamAtomic, writeAtomic } from "./atomic.ts";

function oldFile(t) {
  const directory = mkdtempSync(join(tmpdir(), "perch-test-"));
  t.after(() => rmSync(directory, { recursive: true }));
  const path = join(directory, "n".repeat(255));
  writeAtomic(path, "old", { mode: 0o640 });
  return { directory, path };
}

test("streamAtomic() shows the old content until the new is whole", async (t) => {
  const { path } = oldFile(t);
  await streamAtomic(
    path,
    (async function* () {
      yield Buffer.from("ne");
      assert.equal(readFileSync(path, "utf8"), "old");
      yield Buffer.from("w");
    })(),
  );
  assert.deepEqual([readFileSync(path, "utf8"), statSync(path).mode & 0o777], ["new", 0o640]);
});

test("streamAtomic() leaves no trace of a source that fails, however early", async (t) => {
  const { directory, path } = oldFile(t);
  for (const chunks of [[], [Buffer.alloc(1 << 20)]]) {
    const source = (async function* () {
      yield* chunks;
      throw new Error("broken");
    })();
    await assert.rejects(streamAtomic(path, source), /broken/);
    assert.deepEqual([readFileSync(path, "utf8"), readdirSync(directory).length], ["old", 1]);
  }
});
