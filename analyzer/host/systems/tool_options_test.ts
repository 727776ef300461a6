import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { test } from "node:test";
import { commandsOf, known, readScript } from "../../../language/mod.ts";
import { needs, project } from "../../../test/support/mod.ts";
import { refusedOption, toolOptions } from "./tool_options.ts";

const onLinux = (...programs) =>
  process.platform === "linux" ? needs(...programs) : { skip: "GNU's tools are Linux's" };

function refusal(tools, line) {
  const [program, ...args] = commandsOf(readScript(line).body)[0].words.map(({ text }) => known(text));
  return refusedOption(tools, program, args)?.option;
}

for (const [tools, prefix, wanted] of [
  ["gnu", "", onLinux("sh")],
  ["busybox", "busybox ", onLinux("busybox")],
]) {
  test(`refusedOption() refuses exactly the examples that the real ${tools} tools refuse`, wanted, () => {
    const { dir } = project({ "d/keep": "" });
    const works = (example) =>
      spawnSync("sh", ["-c", `rm -f g; echo a > f; ${prefix}${example}`], { cwd: dir }).status === 0;
    // Debian builds BusyBox without `install`.
    const examples = toolOptions().flatMap(({ program, example }) => (prefix && program === "install" ? [] : example));
    assert.deepEqual(
      examples.filter((example) => refusal(tools, example) !== undefined),
      examples.filter((example) => !works(example)),
    );
  });
}

test("each example shows its option to the tools that refuse it", () => {
  for (const { example, option, refusedBy } of toolOptions())
    for (const tools of refusedBy) assert.equal(refusal(tools, example), option, example);
});

test("refusedOption() lets BSD's own spellings pass", () => {
  const lines = [
    "sed -i '' s/a/b/ f",
    "sed -i.bak s/a/b/ f",
    "sed -i .bak s/a/b/ f",
    "date -u +%d",
    "stat -f %z f",
    "grep -- -P f",
    "xargs ls -d",
    "head -n 1 f",
  ];
  for (const line of lines) assert.equal(refusal("bsd", line), undefined, line);
});
