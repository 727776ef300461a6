import assert from "node:assert/strict";
import { test } from "node:test";
import { escapeText, jsonText, PLAIN, renderFrame } from "./mod.ts";

function spanOf(file, text) {
  const start = file.text.indexOf(text);
  return { file, start, end: start + text.length };
}

test("renderFrame() shows notes in line order, then those of other files", () => {
  const file = { path: "a.perch", text: `arg branch\n${"\n".repeat(8)}\tshell "git \${branch}"\n` };
  const other = { path: "b.perch", text: "call\n" };
  const notes = [
    { span: spanOf(other, "call"), text: "called here" },
    { span: spanOf(file, "branch"), text: "from outside" },
  ];
  const frame = {
    severity: "high",
    code: "rule",
    message: "bad",
    span: spanOf(file, "${branch}"),
    label: "here",
    notes,
    help: "quote it",
  };
  assert.equal(
    renderFrame(frame, PLAIN),
    `high[rule]: bad
  --> a.perch:10:13
   |
 1 | arg branch
   |     ------ from outside
...
10 |     shell "git \${branch}"
   |                ^^^^^^^^^ here
  ::: b.perch:1:1
   |
 1 | call
   | ---- called here
   = help: quote it
`,
  );
});

test("renderFrame() keeps carets in place after escapes and wide characters, and cuts a long line", () => {
  const lines = (text) =>
    renderFrame({ severity: "error", code: "c", message: "m", span: spanOf({ path: "a", text }, "it") }, PLAIN).split(
      "\n",
    );
  assert.deepEqual(lines("\x1b日 it").slice(3, 5), ["1 | \\x1b日 it", "  |        ^^"]);
  const [source, carets] = lines(`${"x".repeat(9000)}it${"x".repeat(9000)}`).slice(3);
  assert.ok(source.length < 200);
  assert.equal(source.indexOf("it"), carets.indexOf("^^"));
});

test("escapeText() and jsonText() spell out what steers or hides, and keep ordinary text", () => {
  const text = "é👩‍💻\t\x1b\n\u202e\u009b\u{e0041}";
  assert.equal(escapeText(text), "é👩‍💻\t\\x1b\\n\\u202e\\x9b\\u{e0041}");
  assert.equal(JSON.parse(jsonText(text)), text);
  assert.doesNotMatch(jsonText(text), /[\u202e\u009b\u{e0041}]/u);
});
