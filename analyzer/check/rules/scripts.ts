// The rules that only shell code can break.
import { type CheckRule, inCommand } from "../rule.ts";
import { emptyOutputs, undefinedFunctions, valuesAsCommands } from "../scripts/commands.ts";
import { constantConditions } from "../scripts/conditions.ts";
import { endlessLoops, singleRounds } from "../scripts/loops.ts";
import { misusedPaths } from "../scripts/paths.ts";
import { bashFeatures } from "../scripts/portability.ts";
import { inScripts } from "../scripts/script_evidence.ts";

const inShell = (script: string): string => inCommand(`shell '${script}'`);

export const pathState: CheckRule = {
  code: "path-state",
  severity: "error",
  summary: "A script uses a path that it has removed, or uses a file as a directory or the reverse.",
  explanation:
    "It follows redirections, file tests, `mktemp` and the well-known programs, such as `rm`, `mv`, `tar` and `gzip`. After any other program, a missing path may be there, but a file is still no directory. It is a warning if it rests on a test, or holds for only some branches, calls or rounds.",
  help: "use the path before it is removed, or make it first",
  example: inShell("rm -f report.txt; cat report.txt"),
  check: inScripts(misusedPaths),
};

export const undefinedFunction: CheckRule = {
  code: "undefined-function",
  severity: "error",
  summary: "A script calls a function before its definition has run.",
  explanation:
    "A shell knows a function only from the line that defines it. A name that is one slip away from a function's is a warning.",
  help: "move the definition before the call",
  example: inShell("greet; greet() { echo hello; }"),
  check: inScripts(undefinedFunctions),
};

export const valueAsCommand: CheckRule = {
  code: "value-as-command",
  severity: "warning",
  summary: "A script runs a value where it means to assign, test or print it.",
  explanation:
    "This covers `$name=value`, `name = value` and `name=two words`, a comparison without brackets, a number, a message or the output of a program such as `grep` in a command's place, and text that is piped without `echo`.",
  help: "print a value with `echo`, and test it with `[ … ]`",
  example: inShell("count = 3"),
  check: inScripts(valuesAsCommands),
};

export const emptyOutput: CheckRule = {
  code: "empty-output",
  severity: "warning",
  summary: "A script captures or pipes the output of a command that prints none.",
  explanation:
    "The command is silent, as `mv`, `grep -q` and a function that only returns are, or its output is redirected. A substitution whose value is never read is left alone.",
  help: "test the command's status, or make it print what you need",
  example: inShell('found=$(grep -q TODO notes.txt); echo "$found"'),
  check: inScripts(emptyOutputs),
};

export const constantCondition: CheckRule = {
  code: "constant-condition",
  severity: "warning",
  summary: "A test in a script has the same answer whatever its values are.",
  explanation:
    "This covers an operator without blanks, a name without its `$`, a command in brackets, `-n` without quotes or of a count, `>` in `[ … ]`, two tests that rule each other out, and `$?` after a command that cannot have failed.",
  help: "correct the test",
  example: inShell('if [ "$MODE"=fast ]; then echo fast; fi'),
  check: inScripts(constantConditions),
};

export const endlessLoop: CheckRule = {
  code: "endless-loop",
  severity: "warning",
  summary: "A loop in a script cannot be left.",
  explanation:
    "Nothing in it changes what its condition tests, no value that it reaches ends it, its counter moves the wrong way, or each round reads the same first line. `while true` and a loop that waits for a file or a program are left alone.",
  help: "change the tested variable in the loop's body, outside any pipeline or subshell",
  example: inShell('n=0; while [ "$n" -lt 3 ]; do echo "$n"; done'),
  check: inScripts(endlessLoops),
};

export const singleRound: CheckRule = {
  code: "single-round",
  severity: "warning",
  summary: "A loop in a script runs only once.",
  explanation:
    "Its list is one word, as a quoted variable or substitution is; or every way through its body leaves it; or `ssh` reads the input that its `read` was to get.",
  help: "give the loop a list of several words",
  example: inShell('for n in 1 2 3; do echo "$n"; exit; done'),
  check: inScripts(singleRounds),
};

export const notPortable: CheckRule = {
  code: "not-portable",
  severity: "warning",
  summary: "A script for `sh` uses what only bash has.",
  explanation:
    "`sh` is dash on Debian and Ubuntu, where `[[`, arrays, `source` and bash's other extensions fail. The shell is the one that starts the script, or else the one in its `#!` line. A script that looks at `$BASH_VERSION` is left alone. So are CRLF line ends and a BOM, which depend on how the file was checked out; `simulate` reports those.",
  help: "start the script with `#!/usr/bin/env bash` and run it with bash, or use the POSIX form",
  example: inCommand("sh -c 'source ./settings'"),
  check: inScripts(bashFeatures),
};
