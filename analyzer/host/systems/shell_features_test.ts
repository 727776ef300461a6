import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { test } from "node:test";
import { commandsOf, readScript } from "../../../language/mod.ts";
import { needs } from "../../../test/support/mod.ts";
import { lackedFeature, SHELL_FEATURES } from "./shell_features.ts";

const lackIn = (shell, script) =>
  commandsOf(readScript(script).body)
    .map((node) => lackedFeature(shell, node, script))
    .find(Boolean);

/** What a real shell does with the example between two other commands of one statement. */
function conduct([program, ...args], example) {
  const script = `{ echo before\n${example}\necho "after $?"; }`;
  const { stdout } = spawnSync(program, [...args, "-c", script], { encoding: "utf8" });
  if (!stdout.includes("before")) return "rejects";
  return stdout.includes("after 0") ? undefined : stdout.includes("after") ? "fails" : "exits";
}

const onLinux = (program) => (process.platform === "linux" ? needs(program) : { skip: "these are Linux's shells" });

for (const argv of [["dash"], ["busybox", "sh"], ["bash"]]) {
  const [shell] = argv;
  test(`lackedFeature() says what the real ${shell} does with each example`, onLinux(shell), () => {
    assert.deepEqual(
      SHELL_FEATURES.map(({ example }) => `${example}: ${lackIn(shell, example)?.without}`),
      SHELL_FEATURES.map(({ example }) => `${example}: ${conduct(argv, example)}`),
    );
  });
}

test("lackedFeature() finds nothing in POSIX's own forms", () => {
  const script =
    'echo "${a:-b}" "${a#b}" "${#a}" $((1 + 1)); [ "$a" = == ]; read -r a; set -eu; f() { :; }; ( (a) ); . ./f';
  assert.equal(lackIn("dash", script)?.name, undefined);
});
