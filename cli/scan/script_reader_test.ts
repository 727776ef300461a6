import assert from "node:assert/strict";
import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { needs, project } from "../../test/support/mod.ts";
import { createScriptReader } from "./script_reader.ts";

function setUp() {
  const p = project({
    "app/run.sh": "\ufeffecho in",
    "app/sub/x": "",
    "app-old/x.sh": "echo out",
    "outside.sh": "echo out",
    "app/binary": "a\0b",
    "app/huge.sh": "#".repeat(2 ** 20 + 1),
  });
  const inputs = new Map();
  return { p, inputs, read: createScriptReader(join(p.dir, "app"), inputs) };
}

test("the script reader gives a regular file beneath its directory, and records it", () => {
  const { p, inputs, read } = setUp();
  symlinkSync("run.sh", join(p.dir, "app/alias.sh"));
  assert.deepEqual([read("run.sh"), read("alias.sh")], ["\ufeffecho in", "\ufeffecho in"]);
  assert.ok(inputs.has(join(p.dir, "app/run.sh")));
});

test("the script reader gives nothing else", needs("mkfifo"), () => {
  const { p, inputs, read } = setUp();
  symlinkSync("../outside.sh", join(p.dir, "app/link.sh"));
  symlinkSync("..", join(p.dir, "app/up"));
  symlinkSync("loop", join(p.dir, "app/loop"));
  p.exec("mkfifo", ["app/pipe"]);
  const outside = ["../outside.sh", "../app-old/x.sh", join(p.dir, "outside.sh"), "link.sh", "up/outside.sh"];
  for (const path of [...outside, "loop", "pipe", "sub", "missing", "binary", "huge.sh", "a\0"]) {
    assert.equal(read(path), undefined, path);
  }
  assert.equal(inputs.size, 0);
});
