// A long input makes perch tune V8, whose flags differ from one release of Node to the next.
import assert from "node:assert/strict";
import { test } from "node:test";
import { project } from "../support/mod.ts";

test("the analyses of a long file write nothing to the error output", () => {
  const padding = `# ${"a comment ".repeat(100)}\n`;
  for (const lines of [100, 1100]) {
    const { run } = project(`${padding.repeat(lines)}\ncommand a\n    print "hi"\nend\n`);
    for (const words of [["--check"], ["--scan"], ["simulate", "a"]]) {
      const { status, stderr } = run(words);
      assert.deepEqual({ status, stderr }, { status: 0, stderr: "" }, words[0]);
    }
  }
});
