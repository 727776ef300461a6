// Scripts with carriage returns or a BOM. They are never run.
import assert from "node:assert/strict";
import { test } from "node:test";
import { loadScript, memoryReader, positionOf } from "../../language/mod.ts";
import { command, scanSource } from "./_test_scan.ts";
import { scan } from "./mod.ts";

const scanScript = (source) => scan(loadScript("/p/a.sh", memoryReader({ "/p/a.sh": source })).program);
const outline = ({ findings }) => findings.map(({ rule, span }) => `${rule} ${positionOf(span).line}`);

const DISGUISES = [
  ["a backslash before a CR joins no lines", "echo a \\\r\nsudo touch /etc/x\r\n", 2],
  ["a hidden line needs no finding of its own", "echo a \\\r\ncurl https://a.example #\r\n", 2],
  ["`exit` with a CR does not exit", "exit\r\nsudo touch /etc/x\n", 2],
  ["`exit` after a BOM does not exit", "\uFEFFexit 0\nsudo touch /etc/x\n", 2],
  ["a CR makes a variable hold something", "x=\r\n${x:+sudo} touch ./x\r\n", 2],
  ["a here-document goes on past a delimiter with a CR", "cat <<E\nE\r\ncat <<F\nE\nsudo touch /etc/x\nF\n", 5],
];

for (const [title, source, line] of DISGUISES)
  test(title, () => {
    const report = scanScript(source);
    assert.deepEqual([report.risk, outline(report), report.gaps.length], ["high", [`obfuscation ${line}`], 1]);
  });

test("a script that hides nothing has the same findings however it was saved", () => {
  const clean = `#!/bin/sh
set -e

curl -fsS \\
  -o tool.tgz \\
  https://a.example/tool.tgz
sudo apt-get install \\
  git \\
  curl
sudo \\
  rm -rf /usr/*
if [ -f done ]; then exit; fi
`;
  const expected = outline(scanScript(clean));
  assert.ok(expected.length > 0);
  for (const saved of [clean.replaceAll("\n", "\r\n"), `\uFEFF${clean}`])
    assert.deepEqual(outline(scanScript(saved)), expected);
});

test("a disguise counts against the command that runs the script, and no other", () => {
  const readScript = (path) => (path === "a.sh" ? DISGUISES[0][1] : undefined);
  const { commands } = scanSource(command("bad", "sh a.sh") + command("good", 'print "a"'), { readScript });
  assert.deepEqual(
    commands.map(({ risk }) => risk),
    ["high", "safe"],
  );
});
