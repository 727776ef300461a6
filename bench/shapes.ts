// Inputs that tempt perch into more than linear time or memory.
import { block, command, type Files, type Lines, only, text, times } from "./generate.ts";

export interface Shape {
  /** `#` stands for the size. */
  readonly name: string;
  readonly size: number;
  readonly files: (size: number) => Files;
  /** The command lines to measure. */
  readonly works: readonly (readonly string[])[];
  /** What perch prints if it has done the work. Without one, it exits with 0. */
  readonly outcome?: RegExp;
}

const all = (...body: Lines): Files => only(text(command("all", body)));
const shellOp = (lines: readonly string[]): string => `shell '${lines.join("\n")}'`;

function callChain(depth: number, calls: number): Files {
  const step = (at: number) => (at + 1 < depth ? times(calls, () => `c${at + 1}`) : ["git status"]);
  const chain = times(depth, (at) => command(`c${at}`, `print "level ${at}"`, step(at)));
  return { "commands.perch": text(chain, command("all", "c0")) };
}

function unknownIfs(count: number): Files {
  const branch = (at: number) => [
    `v${at} = git config key${at}`,
    block(`if v${at} == "on"`, `flags = "\${flags} -f${at}"`),
  ];
  return { "commands.perch": text(command("all", 'flags = ""', times(count, branch), 'print "${flags}"')) };
}

function importDiamonds(depth: number): Files {
  const imports = (level: number) =>
    level < depth ? [`import "left${level}.perch"`, `import "right${level}.perch"`] : [];
  const file = (name: string, level: number) =>
    [`${name}.perch`, text(imports(level + 1), command(name, `print "${name}"`))] as const;
  const files = times(depth, (level) => [file(`left${level}`, level), file(`right${level}`, level)]).flat();
  return { ...Object.fromEntries(files), "commands.perch": text(imports(0), command("all", "left0")) };
}

function conditionalLines(count: number): Files {
  return all(shellOp(times(count, (at) => `if [ -f f${at} ]; then grep a f${at} > o${at}; fi`)));
}

function nestedLoops(depth: number, list: (level: number) => string): Lines {
  const innermost = [`print "${times(depth, (level) => `\${item${level}}`).join("/")}"`];
  return times(depth, (level) => level).reduceRight<Lines>(
    (inner, level) => block(`for_each ${list(level)} item${level}`, inner),
    innermost,
  );
}

function knownLoops(items: number): Files {
  const list = `items = split "${times(items, (at) => `i${at}`).join(",")}" ","`;
  return all(
    list,
    nestedLoops(5, () => "items"),
  );
}

function unknownLoops(depth: number): Files {
  return all(
    times(depth, (level) => `list${level} = glob "d${level}/*"`),
    nestedLoops(depth, (level) => `list${level}`),
  );
}

/** A script of assignments, conditions, loops and programs, ten lines to a round. It is never run. */
function longScript(lines: number): Files {
  const round = (at: number) => [
    `name${at}="part${at}"`,
    `mkdir -p "out/$name${at}"`,
    `if [ -f "src/$name${at}.c" ]; then`,
    `  cc -c "src/$name${at}.c" -o "out/$name${at}/a.o"`,
    "fi",
    `for file in "src/$name${at}"/*.h; do`,
    `  cp "$file" "out/$name${at}"`,
    "done",
    `grep -c main "src/$name${at}.c" | tee "out/count${at}"`,
    `echo "built $name${at}"`,
  ];
  return { "build.sh": text("#!/bin/bash", "set -e", times(lines / 10, round)) };
}

function manyFiles(count: number): Files {
  const files = times(count, (at) => [`in/d${at % 100}/f${at}`, `file ${at}\n`] as const);
  return { ...Object.fromEntries(files), ...all('zip_create "in" "all.zip"') };
}

function manyTurns(count: number): Files {
  const lists = ['inner = repeat "a\\n" 1000', `outer = repeat "a\\n" ${count / 1000}`];
  return all(lists, block("for_each outer a", block("for_each inner b", "x = upper b")));
}

function longReplacement(megabytes: number): Files {
  const replace = block("timeout 1s", 'x = regex_replace "[a-c]+" large "x"');
  return all(`large = repeat "abcdefghi " ${megabytes * 100_000}`, replace);
}

function longShellOp(lines: number): Files {
  return all(shellOp(times(lines, (at) => `echo "this is line ${at} of the script" > /dev/null`)));
}

/** A shell script to analyse, of one line for each number. It is never run. */
function scriptOf(line: (at: number) => string): Shape["files"] {
  return (count) => ({ "script.sh": text("#!/bin/bash", "set -eu", times(count, line)) });
}

function nestedScriptLoops(depth: number): Files {
  const loops = times(depth, (at) => `for v${at} in a b c d e f g h; do`);
  const path = times(depth, (at) => `\${v${at}}`).join("/");
  return { "script.sh": text("#!/bin/bash", loops, `touch "${path}"`, Array<string>(depth).fill("done")) };
}

function optionParser(count: number): Files {
  const arms = times(count, (at) => `--o${at}) v${at}=$2; shift;;`);
  return { "script.sh": text("#!/bin/bash", "while [ $# -gt 0 ]; do case $1 in", arms, "esac; shift; done") };
}

function doublingMakefile(count: number): Files {
  const variables = times(count, (at) => `V${at + 1} = $(V${at}) $(V${at})`);
  return { Makefile: text("V0 = a", variables, "all:", `\techo $(V${count})`) };
}

function ownManifests(count: number): Files {
  const own = (at: number) => block(`command c${at}`, block("requires", `write "./o${at}"`), `mkdir "o${at}"`);
  return only(text(times(count, own), command("all", "c0")));
}

function neededDiamonds(depth: number): Files {
  const body = (level: number) => (level + 1 < depth ? `needs left${level + 1} right${level + 1}` : 'print "done"');
  const pair = (level: number) => [`command left${level} = ${body(level)}`, `command right${level} = ${body(level)}`];
  return only(text(times(depth, pair), "command all = needs left0 right0"));
}

const SCRIPT_ANALYSES = [
  ["--check", "script.sh"],
  ["--scan", "script.sh"],
  ["simulate", "-f", "script.sh"],
];
const SIMULATE = ["simulate", "all"];
const ANALYSES = [["--check"], ["--scan"], SIMULATE];

export const SHAPES: readonly Shape[] = [
  { name: "a chain of # unknown `if`s", size: 1000, files: unknownIfs, works: ANALYSES },
  { name: "a call graph # deep", size: 90, files: (size) => callChain(size, 1), works: ANALYSES },
  { name: "# stacked import diamonds", size: 50, files: importDiamonds, works: ANALYSES },
  { name: "# commands that each call the next twice", size: 90, files: (size) => callChain(size, 2), works: ANALYSES },
  { name: "a `shell` op of # conditional lines", size: 200, files: conditionalLines, works: ANALYSES },
  { name: "five nested loops over # known items", size: 10, files: knownLoops, works: ANALYSES },
  { name: "# nested loops over unknown lists", size: 16, files: unknownLoops, works: ANALYSES },
  { name: "# stacked diamonds of `needs`", size: 50, files: neededDiamonds, works: [...ANALYSES, ["all"]] },
  { name: "# commands with a manifest each", size: 300, files: ownManifests, works: ANALYSES },
  {
    name: "a script of # functions",
    size: 300,
    files: scriptOf((at) => `f${at}() { local name="$1"; mkdir -p "out/$name"; }; f${at} d${at}`),
    works: SCRIPT_ANALYSES,
  },
  {
    name: "a script of # options from variables",
    size: 300,
    files: scriptOf((at) => `if [ -n "\${V${at}:-}" ]; then v${at}=1; flags="\${flags:-} -f${at}"; fi`),
    works: SCRIPT_ANALYSES,
  },
  { name: "a script of # nested loops that make files", size: 6, files: nestedScriptLoops, works: SCRIPT_ANALYSES },
  {
    name: "a script of # choices of a directory",
    size: 200,
    files: scriptOf(
      (at) => `case $(cat k${at}) in a) p="\${p:-}/a${at}";; b) cd d${at} || :;; *) rm -f "\${p:-}";; esac`,
    ),
    works: SCRIPT_ANALYSES,
  },
  {
    name: "a script of # conditional redirections",
    size: 100,
    files: scriptOf((at) => `if ask${at}; then exec 3>log${at}; fi; echo x >&3`),
    works: SCRIPT_ANALYSES,
  },
  {
    name: "a script that prints # variables",
    size: 500,
    files: scriptOf((at) => `key${at}=k; echo "$key${at}=$V${at}" >> settings`),
    works: SCRIPT_ANALYSES,
  },
  {
    name: "a script of # conditional items of an array",
    size: 200,
    files: scriptOf((at) => `[ -n "$V${at}" ] && words+=(--o${at} "$V${at}")`),
    works: SCRIPT_ANALYSES,
  },
  { name: "a script that parses # options", size: 200, files: optionParser, works: SCRIPT_ANALYSES },
  {
    name: "a script that unpacks # downloads",
    size: 500,
    files: scriptOf((at) => `curl -fsSLo f${at}.tgz https://h.example/f${at}; tar -xf f${at}.tgz`),
    works: SCRIPT_ANALYSES,
  },
  {
    name: "a Makefile of # variables that each double the last",
    size: 30,
    files: doublingMakefile,
    works: [["--import", "Makefile", "-o", "-"]],
  },
  {
    name: "a script of # lines to import",
    size: 10_000,
    files: longScript,
    works: [["--import", "build.sh", "-o", "-"]],
  },
  { name: "`zip_create` of # files", size: 10_000, files: manyFiles, works: [["all"]] },
  { name: "a report of # turns", size: 1_000_000, files: manyTurns, works: [["--report=report.txt", "all"]] },
  {
    name: "`regex_replace` on # MB, with a `timeout` of 1 s",
    size: 100,
    files: longReplacement,
    works: [["all"]],
    outcome: /timeout_exceeded/,
  },
  {
    name: "a host file that never ends",
    size: 1,
    files: () => all('print "a"'),
    works: [[...SIMULATE, "--sim-file", "/dev/zero"]],
  },
  { name: "a `shell` op of # lines", size: 5000, files: longShellOp, works: [["--check"], ["all"]] },
];
