// One script for each kind of wrong verdict that the generated scripts have found. Each is really run.
import assert from "node:assert/strict";
import { after, test } from "node:test";
import { needs } from "../../support/mod.ts";
import { judge } from "./judge.ts";
import { Stage } from "./stage.ts";

let stage: Stage | undefined;
after(() => stage?.close());

function holds(title: string, shell: "bash" | "dash", script: string): void {
  const machines = [{ shell, args: [], env: {}, files: {}, answers: 0 }];
  const trial = { isBash: shell === "bash", body: [[script.replaceAll("%{", "${")]], machines };
  test(title, needs("bash", "dash"), async () => {
    const { violations, counts } = await judge(trial, (stage ??= new Stage()));
    assert.deepEqual([violations, counts.scripts], [[], 1]);
  });
}

holds("printf fails on a word that is no number", "dash", "printf %d a");
holds("a negative index may lie before an array's start", "bash", "list[-1]=a");
holds("reading before an array's start ends a shell under `set -e`", "bash", 'set -e\necho "%{list[-1]}"');
holds("an operand may not be missing from an arm that is not taken", "dash", "n=$((0 ? ($1) : 0))");
holds("dash stays where it is if there is no earlier directory", "dash", "cd - >/dev/null");
holds("a comparison without a number fails the whole test", "dash", '[ a -o "" -ge 2 ]');
holds("`!` does not turn the error of a test into success", "bash", "[ ! a -eq 1 ]");
holds("`set -e` ends dash if a loop's input is missing", "dash", "set -e\nwhile read x; do :; done < in.txt\n:");
holds("`set -e` ends bash if a group's input is missing", "bash", "set -e\n{ :; } < in.txt\n:");
holds("a bare `return` in a trap gives the earlier status", "bash", "f() { false || return; }\ntrap f EXIT\nset -e");
holds("a failure on a described host leaves a message", "dash", 'x=$(rm f1 2>&1)\n[ -n "$x" ]');
holds("`command -v` finds the built-ins of dash", "dash", "command -v cd");
holds("`wait` gives the status of its job", "dash", "(exit 2) &\nwait $! && exit\nprobe t1");
holds("`set -u` refuses the length of an array that was never set", "bash", "set -u\nn=%{#list[@]}");
holds("dash refuses an empty arithmetic expression", "dash", "x=\nn=$(($x))");
holds("printf fails on a file's name that is no number", "dash", "printf %d *");
holds("an error in a trap leaves the status as it was", "bash", "trap ': %{x:?}' EXIT");
holds("bash does not run a trap that its last trap sets", "bash", `trap "trap 'exit 2' EXIT" EXIT`);
holds("dash gives status 2 for a missing input", "dash", "read x < in.txt\n[ $? = 2 ] && probe t1");
holds("a program that replaces the shell leaves its trap unrun", "bash", "trap 'exit 2' EXIT\nexec probe t1");
holds("dash refuses a negative status", "dash", "f() { return -1; }\nf\n:");
holds(
  "a subshell ends although its trap sets itself again and fails",
  "bash",
  'f() { trap f EXIT; : "$x"; set -u; }\ny=$(f)\nprobe t1',
);
holds("an expansion assigns a variable that stands in front", "bash", 'x=\nx=b probe t1 "%{x:=a}"\nprobe t2 "$x"');
