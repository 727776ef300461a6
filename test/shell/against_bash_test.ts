// The gate is held to bash itself: generated scripts really run, with stub programs, in a temporary folder.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import { join, resolve } from "node:path";
import { test } from "node:test";
import fc from "fast-check";
import { scriptEffects } from "../../analyzer/mod.ts";
import { holesOf } from "../../language/mod.ts";
import { anyOf, line, pick, weighted } from "../proof/words.ts";
import { findProgram, needs, project } from "../support/mod.ts";

const RUNS = Number(process.env.SHELL_RUNS ?? 300);
const STATUSES = { good: 0, bad: 3 };

const simple = anyOf(
  pick(
    "good",
    "bad",
    "absent",
    "true",
    "false",
    ":",
    "exit",
    "exit 4",
    "f",
    "f() { bad; }",
    "good() { :; }",
    "unset -f good",
  ),
  pick(
    "echo one",
    "echo -n $x",
    'echo "$x" $?',
    "x=two",
    "x=$(bad)",
    "x=$(echo good)",
    "export x=$(bad)",
    "printf '%s\\n' a",
  ),
  pick(
    "set -e",
    "set +e",
    "set -o pipefail",
    "set -u",
    "cd sub",
    "cd nowhere",
    "command -v good",
    "exec bad",
    "$x",
    "y=1 bad",
  ),
  pick(
    "test -e made",
    '[ -n "$x" ]',
    "[ a != b ]",
    "[ 1 -lt 2 ]",
    "[ ! -e kept ]",
    ": $((1/0))",
    "trap 'good > made' EXIT",
    "[[ $x == good ]]",
    "echo ${y:-a}",
    "umask 022",
    "{ bad & wait; }",
  ),
  pick(
    "echo > made",
    "good >> sub/made",
    "echo a > nowhere/made",
    "true < kept",
    "echo a > nowhere/../made",
    "true < made",
    "echo a >&2",
    "echo b > /dev/null",
  ),
);

const { script } = fc.letrec((tie) => ({
  command: fc.oneof(
    { maxDepth: 3, depthSize: "small" },
    { weight: 5, arbitrary: simple },
    {
      weight: 1,
      arbitrary: anyOf(
        line`( ${tie("script")} )`,
        line`{ ${tie("script")}; }`,
        line`{ ${tie("script")}; } > made`,
        line`echo "$( ${tie("script")} )"`,
      ),
    },
    {
      weight: 1,
      arbitrary: anyOf(
        line`if ${tie("script")}; then ${tie("command")}; fi`,
        line`for x in a good; do ${tie("script")}; done`,
        line`for y in ${pick("*", "$(echo)", "$(echo a b c)")}; do ${tie("script")}; done`,
        line`printf 'a\nb\nc\n' | while read -r y; do ${tie("script")}; done`,
        line`${pick("while bad", "until good", "while test -e nowhere")}; do ${tie("script")}; done`,
        line`case ${pick("$x", "a")} in ${pick("a", "g*", "good|b")}) ${tie("script")};; ${pick("*", "two")}) ${pick("", "bad")};; esac`,
        line`f() { ${tie("script")}; }`,
        line`eval 'bad || cd sub'`,
      ),
    },
  ),
  pipeline: weighted(
    [8, tie("command")],
    [1, line`! ${tie("command")}`],
    [1, line`good | ${tie("command")}`],
    [1, line`bad | ${tie("command")}`],
  ),
  script: fc
    .array(fc.tuple(tie("pipeline"), fc.constantFrom("; ", "\n", " && ", " || ")), { minLength: 1, maxLength: 4 })
    .map((parts) => parts.flat().slice(0, -1).join("")),
}));

function openFolder() {
  const { dir, write } = project();
  for (const [name, status] of Object.entries(STATUSES))
    write(`bin/${name}`, `#!/bin/sh\necho ${name} >> '${dir}/log'\nexit ${status}\n`);
  const work = join(dir, "work");
  return (text) => {
    fs.rmSync(work, { recursive: true, force: true });
    for (const path of ["work/kept", "work/sub/kept", "log"]) write(path, "");
    spawnSync(findProgram("bash"), ["-c", text], {
      cwd: work,
      env: { PATH: join(dir, "bin"), x: "good" },
      stdio: ["ignore", "pipe", "ignore"],
    });
    const made = ["made", "sub/made"].filter((path) => fs.existsSync(join(work, path)));
    return { made, programs: fs.readFileSync(join(dir, "log"), "utf8").split("\n").filter(Boolean) };
  };
}

test("scriptEffects() agrees with bash", needs("bash"), () => {
  const run = openFolder();
  const agrees = (text) => {
    const real = run(text);
    const effects = scriptEffects(text, { windows: false });
    const covers = (kind, matches) =>
      effects.some(
        (effect) => effect.kind === kind && (holesOf(effect.program ?? effect.path).length > 0 || matches(effect)),
      );
    for (const name of real.programs)
      assert.ok(
        covers("spawn", ({ program }) => program === name),
        `${name} ran unseen`,
      );
    for (const made of real.made)
      assert.ok(
        covers("write", ({ path }) => resolve("/", path) === `/${made}`),
        `${made} was written unseen`,
      );
  };
  fc.assert(fc.property(script, agrees), { seed: 1, numRuns: RUNS });
});

const FRAGMENTS = [
  ..."'\"`\\#(){}[]|&;=!$<\n\n  ".split(""),
  ..."$( ${x:- ${x# $(( )) (( $' $\" <( @( x=( [[ ]] <<E\n <<'E'\n <<-E\n \nE\n <<< \\\n ;; $x x".split(" "),
  ...[
    "echo ",
    "echo ",
    ": ",
    "case x in ",
    " esac",
    "x) ",
    "mark",
    " mark ",
    "$(mark)",
    "`mark`",
    ";mark;",
    "\nmark\n",
  ],
];
const SURROUNDINGS = [
  "echo @",
  'echo "@"',
  "echo $(echo @)",
  'echo "${x:-@}"',
  "echo ${x:-@}",
  ": <<E\n@\nE",
  "echo `echo @`",
  "[[ a =~ @ ]]",
  "x=@",
  "@",
  "echo $((@))",
  "case @ in a) ;; esac",
];

const TRICKY = [
  `echo "\${x:-'}"; mark; echo "'}"`,
  `echo "\${x:-'$(mark)'}"`,
  `set -o posix\necho "\${x:-'}"; mark; echo "'}"`,
  `POSIXLY_CORRECT=1\necho "\${x:-'}"; mark; echo "'}"`,
  `echo "\${x:-$'\\x24(mark)'}"`,
  `echo "\${x:-"'$(mark)'"}"`,
  `echo "\${x:-"\\\\$(mark)"}"`,
  `echo "\${x:-"$\\(mark)"}"`,
  "echo $\\\n(mark)",
  'echo "$\\\n(mark)"',
  ": <<E\n$\\\n(mark)\nE",
  ": <<E\nE\\\n\nmark\nE",
  ": <<-E\n\tE\\\n\nmark\nE",
  ": <<E\\\nF\n$(mark)\nEF",
  ": <<$'\\x45'\nE\nmark\n$'\\x45'",
  ': <<$"E"\nE\nmark\n$E',
  ": <<${x:-'E'}\n$(mark)\n${x:-E}",
  ": <<$(:  'a')\n$(mark)\n$(: a)",
  ": <<`'E'`\n$(mark)\n`E`",
  "echo $(: <<E\nE)\nmark\nE\n)",
  ": <<E $(\nmark\nE\n)",
  ": <<E\n${x:-'$(mark)'}\nE",
  "echo $(echo # )\nmark)",
  "echo $(case x in x) mark;; esac)",
  "echo $((mark) )",
  "((mark) )",
  "echo $(( '$(mark)' ))",
  "echo $(( 1 # $(mark)\n))",
  "echo ${x['$(mark)']}",
  "x['$(mark)']=1",
  "x=(['$(mark)']=1)",
  "echo {x['$(mark)']}<&0",
  "echo ${x:-<(mark)}; wait",
  "[[ a == @(a|$(mark)) ]]",
  "[[ a =~ ('$(a'|$(mark)) ]]",
  "echo \\\r\nmark",
  "echo a\r#;mark",
  "echo \u00a0#;mark",
  "echo a\\\n#;mark",
  "echo $(:)#;mark",
  "x=(a)#;mark",
  "# \\\nmark",
  "echo `echo '`; mark; echo `'`",
  'echo "`echo \\"; mark\\"`" `echo \\"; mark; \\"`',
  "echo $'\\c'; mark #'",
  "echo $$'\\'; mark #'",
  "echo {$,a}'(mark)' {a,$}{x:-a}",
  "x='a[$(mark)]'; echo {$,}[x]",
  "x='a[$(mark)]'; echo {$,}{!x}",
  "echo {Z..a}mark{Z..a}",
  `echo "\${x:-"$"(mark)}"`,
  `: <<E\n\${x:-"$"(mark)}\nE`,
  "x='a[$(mark)]'; echo {a,$}[x] {,}$\\\n[x]",
  "time mark",
  "!(mark)",
  "echo ${x/'$(a)'/$(mark)} ${x^$(mark)}",
  "for x in 'a[$(mark)]'; do : $((x)); done",
  "printf '%n' 'a[$(mark)]'",
  "f() { local 'a[$(mark)]=1'; }; f",
  "OPTIND='a[$(mark)]'",
  "x=0; eval 'x=a[\\$\\(mark\\)]'; : $((x))",
];

test("no jumble of quotes and brackets hides a program from scriptEffects()", needs("bash"), () => {
  const jumbles = fc
    .tuple(
      fc.constantFrom(...SURROUNDINGS),
      fc.array(fc.constantFrom(...FRAGMENTS), { minLength: 2, maxLength: 8, size: "max" }),
    )
    .map(([around, parts]) => around.replace("@", () => parts.join("")));
  const isAdmitted = (text) =>
    text.includes("mark") && scriptEffects(text, { windows: false }).every(({ kind }) => kind !== "spawn");
  const CONTROL = "echo `mark`";
  const admitted = [...TRICKY, ...fc.sample(jumbles, { seed: 1, numRuns: RUNS * 50 })]
    .filter(isAdmitted)
    .concat(CONTROL);
  assert.ok(admitted.length > RUNS / 2);

  const { write, exec, read } = project({ log: "", scripts: admitted.map((text) => `${text}\0`).join("") });
  write(
    "harness",
    `mark() { echo $number >> log; }\nPATH=\nnumber=0\nwhile IFS= read -rd '' text; do (eval "$text") </dev/null >/dev/null 2>&1; number=$((number + 1)); done < scripts\n`,
  );
  exec("bash", ["harness"]);
  assert.deepEqual(
    [...new Set(read("log").split("\n").filter(Boolean))].map((number) => admitted[number]),
    [CONTROL],
  );
});
