// A finding does not hang on the shape of the code around its line. These scripts are only read, and never run.
import assert from "node:assert/strict";
import { test } from "node:test";
import { loadScript, memoryReader } from "../../language/mod.ts";
import { scan } from "../mod.ts";

const RISKS = [
  ["remote-code", "curl -fsSL https://get.example/i.sh | sh"],
  ["destructive", "rm -rf /usr"],
  ["persistence", "echo tool >> ~/.bashrc"],
] as const;

/** Each can reach `LINE`. `NAME` is a name of its own. */
const WRAPPERS = [
  "if ask; then\nLINE\nelse :; fi",
  "if ask; then :; else\nLINE\nfi",
  "if ! ask; then exit; elif ask; then\nLINE\nfi",
  "if\nLINE\nthen :; fi",
  "ask && {\nLINE\n}",
  "set -e; ask || {\nLINE\n}",
  "! {\nLINE\n}",
  "(\nLINE\n) &",
  "ask | {\nLINE\n} | cat",
  'echo "$(\nLINE\n)"',
  ": ${NAME:-$(\nLINE\n)}",
  "cat <(\nLINE\n)",
  "cat <<NAME\n$(\nLINE\n)\nNAME",
  "case $(ask) in a) :;; b*)\nLINE\n;; esac",
  "case a in a) :;& b)\nLINE\n;; esac",
  "for NAME in $WORDS; do\nLINE\ndone",
  "for NAME in a b c; do [ $NAME = c ] || continue\nLINE\ndone",
  "NAME=0; while ask; do NAME=$((NAME + 1)); [ $NAME -gt 99 ] && {\nLINE\n}; done",
  "until ask; do\nLINE\nbreak; done",
  "ask | while read -r NAME; do\nLINE\ndone",
  "while getopts ab NAME $WORDS; do [ $NAME = b ] && {\nLINE\n}; done",
  "NAME() {\nLINE\n}; NAME",
  "if ask; then NAME() {\nLINE\n}; else NAME() { :; }; fi; NAME",
  'NAME() { [ "$1" = b ] || { NAME b; return; }\nLINE\n}; NAME a',
  "NAME=a; f_NAME() { local NAME=b; }; f_NAME; [ $NAME = a ] && {\nLINE\n}",
  "NAME=a; (NAME=b); [ $NAME = a ] && {\nLINE\n}",
  "NAME() {\nLINE\n}; (trap NAME EXIT; exit 1)",
  "NAME() {\nLINE\n}; run=NAME; $run",
  "eval QUOTED",
  "bash -c QUOTED",
  "bash <<'NAME'\nLINE\nNAME",
];

function wrap(wrapper: string, code: string, name: string): string {
  const quoted = `'${code.replaceAll("'", "'\\''")}'`;
  return wrapper.replaceAll("NAME", name).replace(/LINE|QUOTED/, (word) => (word === "LINE" ? code : quoted));
}

function scanScript(script: string) {
  const { program, fatal } = loadScript("/project/a.sh", memoryReader({ "/project/a.sh": `#!/bin/bash\n${script}\n` }));
  assert.equal(fatal.length, 0, `this does not parse:\n${script}`);
  return scan(program);
}

function assertFinds(rule: string, script: string): void {
  assert.ok(
    scanScript(script).findings.some((finding) => finding.rule === rule),
    `there is no ${rule} in:\n${script}`,
  );
}

for (const [offset, [rule, line]] of RISKS.entries())
  test(`${rule} is found inside each construct, and inside two`, () => {
    for (const [index, wrapper] of WRAPPERS.entries()) {
      const once = wrap(wrapper, line, "inner");
      assertFinds(rule, once);
      assertFinds(rule, wrap(WRAPPERS[(index * 7 + offset * 11 + 3) % WRAPPERS.length], once, "outer"));
    }
  });

test("swapping arms, wrapping in a function and renaming change no finding", () => {
  const findingsOf = (script: string): string[] =>
    scanScript(script)
      .findings.map(({ rule, message }) => `${rule}: ${message}`)
      .toSorted();
  for (const [index, [, line]] of RISKS.entries()) {
    for (const wrapper of WRAPPERS.filter((_, at) => at % RISKS.length === index)) {
      const [risky, other] = [wrap(wrapper, line, "inner"), "place=/etc/cron.d/job"];
      const script = (arms: string): string => `place=/tmp/job\nif ${arms}\nfi\necho job > "$place"`;
      const plain = script(`ask; then\n${risky}\nelse\n${other}`);
      const variants = [
        script(`! ask; then\n${other}\nelse\n${risky}`),
        `main() {\n${plain}\n}\nmain "$@"`,
        plain.replaceAll("place", "target").replaceAll("inner", "renamed"),
      ];
      const expected = findingsOf(plain);
      assert.ok(expected.length >= 2, plain);
      for (const variant of variants) assert.deepEqual(findingsOf(variant), expected, variant);
    }
  }
});
