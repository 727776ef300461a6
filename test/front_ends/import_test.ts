import assert from "node:assert/strict";
import { test } from "node:test";
import { needs, project } from "../support/mod.ts";

const FILES = { "names.txt": "cleo\nana\nbo\nana\n", "data/a.txt": "one\n", "data/b c.txt": "two\n" };

/** Imports the script, and holds the draft to `--check` and to the script's own output and status. */
function imported(script, runs = [[]], env = {}) {
  const drafted = project({ ...FILES, "job.sh": script });
  const result = drafted.run(["--import", "job.sh"]);
  assert.equal(result.status, 0, result.stderr);
  const draft = drafted.read("job.perch");
  const checked = drafted.run(["--check", "job.perch"]);
  assert.equal(checked.status, 0, `${checked.stdout}\n${draft}`);
  for (const args of runs) {
    const expected = project({ ...FILES, "job.sh": script }).exec("bash", ["job.sh", ...args], { env });
    const actual = project({ ...FILES, "job.perch": draft }).run(["-f", "job.perch", "main", ...args], { env });
    assert.deepEqual([actual.stdout, actual.status], [expected.stdout, expected.status], `${actual.stderr}\n${draft}`);
  }
  return draft;
}

const BUILD = `#!/usr/bin/env bash
set -euo pipefail
OUT=dist

# Copy the names into the output folder.
build() {
  mkdir -p "$OUT"
  cp names.txt "$OUT/names.txt"
  echo "built $1"
}

report() {
  sort "$OUT/names.txt" | uniq | head -n 2
}

build "\${1:-nightly}"
report
`;

test("--import turns functions into commands, pipelines into pipes, and infers the manifest", needs("bash"), () => {
  const draft = imported(BUILD, [[], ["v1"]]);
  assert.match(draft, /^# Copy the names into the output folder\.\ncommand build$/m);
  assert.match(draft, /^command report = sort "\$\{OUT\}\/names.txt" \| uniq \| exec head -n 2$/m);
  assert.match(draft, /^requires\n(?: +bin "(?:cp|head|mkdir|sort|uniq)".*\n){5} +env "LC_\*" optional\nend$/m);
  assert.doesNotMatch(draft, /shell/);
  const alone = project({ ...FILES, "commands.perch": draft });
  assert.equal(alone.run(["build", "v2"]).stdout, "built v2\n");
});

const SCRIPTS = {
  defaults: [
    'a=${1:-x} b=${a:-y}\ncase "${2:-none}" in none) echo "$b ${3:-c}${3:-d}";; *) echo "${2:-}";; esac\n',
    [[], ["p", "q"]],
  ],
  "failures without set -e": ["ls missing\necho after\ncat missing | wc -l\necho end\nfalse\n"],
  "a failure under set -e": ["set -e\necho before\nsh -c 'exit 3'\necho never\n"],
  "a && b under set -e": ["set -e\ngrep -q zed names.txt && echo found\necho on\ngrep zed names.txt | wc -l\n"],
  "quotes and dollars": [
    `x='a  "b" \\ $HOME \${y}'\necho "$x"\necho $x\nprintf '%s|\\n' "$x" "it's" '' '#' ';'\necho -n no newline\n`,
  ],
  "redirections and globs": [
    'n=3\necho "n is $n" > out.txt\ncat out.txt >> log.txt\nwc -l data/*.txt\ncat < log.txt\n',
  ],
  "here-documents": [
    "who=you\ncat <<EOF\n  hi $who  \n\t'tab' \"q\"\nEOF\ncat <<'END' | sort\nb $x\na\nEND\necho done\n",
  ],
  "substitutions and arithmetic": [
    'set -e\nfirst=$(head -n 1 names.txt)\nn=$(wc -l < names.txt)\nm=$((n * 2))\necho "$first $n $m"\n',
  ],
  conditions: [
    'if [ -f names.txt ]; then echo file; elif [ "$1" = x ]; then echo x; else echo none; fi\nif [ -z "$1" ]; then mode=none; else mode=$1; fi\necho "$mode"\nif grep -q bo names.txt; then echo bo; fi\n',
    [[], ["a b", "surplus"]],
  ],
  loops: [
    'for x in a b; do echo "$x"; done\nfor f in data/*; do cat "$f"; done\ni=0\nwhile [ $i -lt 2 ]; do i=$((i+1)); done\necho $i\n',
  ],
  "a dispatch on the first argument": [
    'set -e\nup() { echo up; }\ndown() { echo "down $1"; }\ncase "$1" in\n up|start) up;;\n down) down "$2";;\n *) echo "usage" >&2; exit 2;;\nesac\n',
    [["start"], ["down", "now"], ["other"]],
  ],
  'main "$@"': [
    'log() { printf "[%s]\\n" "$@"; }\nmain() { log -x "$@"; echo "$# words"; }\nmain "$@"\n',
    [[], ["a b", "--c"]],
  ],
  "locals, globals and recursion": [
    'v=outer\nf() { local v=inner; echo $v; g=set; }\nfact() { if [ $1 -le 1 ]; then echo 1; else echo $(( $1 * $(fact $(($1-1))) )); fi; }\nf\necho "$v $g"\nfact 4\n',
  ],
  "cd, export and the status": [
    "export GREETING=hi low=lo\ncd data\nsh -c 'echo $GREETING $low'\nls\nls missing\necho \"status $?\"\n",
  ],
  "a trap and an early exit": ["trap 'echo bye' EXIT\necho hi\n[ -d data ] && exit 0\necho never\n"],
  "host variables": [
    'LEVEL=${LEVEL:-info}\necho "$LEVEL $REGION [$UNSET_ONE]"\necho "$REGION" > r.txt\ncat r.txt\n',
    [[]],
    { REGION: "eu" },
  ],
  "functions named like ops": [
    'print() { echo "<$1>"; }\ntest() { print tested; }\ndb:up() { echo db; }\ntest\ndb:up\n',
  ],
  "a path and a program that are known only at run time": [
    'tool=$(echo cat)\nf=$(mktemp)\necho kept > "$f"\n$tool "$f"\nrm "$f"\n',
  ],
  "the script's own folder": ['cd "$(dirname "$0")/data"\ncat a.txt\n'],
  "an unset variable under set -u": [
    'set -eu\necho "${LEVEL:-info} $BLANK"\necho "$REGION"\necho never\n',
    [[]],
    { BLANK: "" },
  ],
  "variables that are unset rather than empty": [
    'echo "[${A:-}]"\necho "[${A-default}] [${A+set}] [$low]" | cat\n: "${A:?is needed}"\necho never\n',
    [[]],
    { low: "host" },
  ],
  "failures that a declaration or a missing set -e hides": [
    'set -e\nf() { local x=$(false); echo "after $x"; }\nf\nexport Z=$(ls missing)\necho z\n',
  ],
  "a demand for a variable that is never reached": [
    'set -e\nA=a\ntrue || echo "${X:?}"\nif [ -d data ]; then echo "${A:-${X:?}}"; elif [ "${X:?}" = 1 ]; then echo b; fi\n',
  ],
  "a cd that fails": ["cd missing\nx=$(cat missing)\necho still here $x\n"],
  "a local that a called function sees": ['inner() { echo "$x"; }\nouter() { local x=5; inner; }\nx=1\nouter\ninner\n'],
  "a program that the script builds": [
    "set -e\nprintf '#!/bin/sh\\necho built\\n' > data/tool\nchmod +x data/tool\n./data/tool\n",
  ],
  "a changed PATH": [
    "set -e\nprintf '#!/bin/sh\\necho found\\n' > data/tool\nchmod +x data/tool\nexport PATH=\"$PWD/data:$PATH\"\ntool\n",
  ],
  "a pipeline whose first stage fails": ["set -e\ncat missing | wc -l\necho on\n"],
  "several lines of shell code without set -e": ["trap 'echo bye' EXIT\nls missing\necho on\n"],
  "an empty script": ["#!/bin/sh\n# nothing yet\n"],
};

for (const [name, [script, runs, env]] of Object.entries(SCRIPTS)) {
  test(`--import keeps the output of ${name}`, needs("bash"), () => void imported(script, runs, env));
}

/** Each is run with the first argument, with an empty one, with none, and with the variable from the host. */
const GUARDED = {
  "a variable that one branch sets": 'set -eu\nif [ -n "${1:-}" ]; then D="$1"; fi\necho "build/$D"\n',
  "a lower-case one": 'set -eu\nif [ -n "${1:-}" ]; then d="$1"; fi\necho "[${d:-none}]"\necho "build/$d"\n',
  "one that shell code reads":
    'set -eu\nif [ -n "${1:-}" ]; then d="$1"; D=x; fi\necho "$d" > o\necho "$D" >> o\ncat o\n',
  "one that a function reads":
    'set -u\nshow() { basename "b/$D"; }\nif [ -n "${1:-}" ]; then D=$1; fi\nshow\necho on\n',
  "a call whose failure is overlooked": 'set -u\nbasename "b/$D"\nbasename "b/$1" || true\necho on\n',
  "an argument that is read late": 'set -eu\nif [ -d data ]; then echo start; fi\necho "build/$1"\n',
  "an argument in shell code": 'set -eu\nif [ -d data ]; then echo start; fi\necho "build/$1" > o\ncat o\n',
  "the subject of a case": 'set -eu\ncase "$1" in a) echo first;; *) echo other;; esac\n',
  "a local with no value":
    'set -eu\nf() { local x; if [ -n "${1:-}" ]; then x=$1; fi; echo "b/$x"; }\nf a\nf "${1:-}"\n',
  "a late set -u": 'if [ -n "$1" ]; then d=$1; fi\nset -u\necho "build/$d"\n',
  "the first line": '#!/bin/bash -eu\nset -u\nwhile [ -n "${1:-}" ]; do D=$1; shift; done\necho "build/$D"\n',
  "no set -u at all": 'if [ -n "$1" ]; then export D=$1; fi\necho "build/$D"\nprintenv D\necho end\n',
};

for (const [name, script] of Object.entries(GUARDED)) {
  test(`--import stops at an unset variable just where bash does: ${name}`, needs("bash"), () => {
    const original = project({ ...FILES, "job.sh": script });
    assert.equal(original.run(["--import", "job.sh"]).status, 0);
    for (const [args, env] of [[["a"]], [[""]], [[]], [[], { D: "host" }]]) {
      const expected = original.exec("bash", ["job.sh", ...args], { env });
      const actual = original.run(["-f", "job.perch", "main", ...args], { env });
      const context = `${JSON.stringify([args, env])}\n${actual.stderr}\n${original.read("job.perch")}`;
      assert.deepEqual([actual.stdout, actual.status === 0], [expected.stdout, expected.status === 0], context);
    }
  });
}

test("a function that runs as a command does not take an unset variable for empty text", () => {
  const p = project({ "job.sh": 'set -eux\nout=$(pwd)/dist\nclean() { rm -rf "./data/$out"; }\nclean\n', ...FILES });
  assert.equal(p.run(["--import", "job.sh"]).status, 0);
  assert.notEqual(p.run(["-f", "job.perch", "clean"]).status, 0);
  assert.equal(p.exists("data/a.txt"), true);
});

test("programs get from a draft what they get from its script", needs("bash"), () => {
  imported("export stage=test\nstage=live\nprintenv stage\n");
  imported("TIME_STYLE=+unexported\nif ls -l names.txt | grep -q unexported; then echo seen; else echo hidden; fi\n");
});

test("a draft that lies elsewhere still finds its script's directory", needs("bash"), () => {
  const p = project({ "tools/clean.sh": 'set -e\ncd "$(dirname "$0")"\nrm -rf data\n', "tools/data/x": "", ...FILES });
  assert.equal(p.run(["--import", "tools/clean.sh", "-o", "commands.perch"]).status, 0);
  assert.equal(p.run(["main"]).status, 0);
  assert.deepEqual([p.exists("tools/data"), p.exists("data")], [false, true]);
});

test("--import keeps set -u for arguments and in shell code", needs("bash"), () => {
  const draft = imported('set -u\nname=$1\necho "$name ${2:-b} $REGION" > out.txt\ncat out.txt\n', [["a"]], {
    REGION: "eu",
  });
  const p = project(draft);
  assert.match(p.run(["main"]).stderr, /error\[bad_argument\]/);
  assert.match(p.run(["main", "a"]).stderr, /REGION: unbound variable\nerror/);
});

test("--import reads CRLF and a BOM like plain text", () => {
  const plain = project({ "job.sh": BUILD }).run(["--import", "job.sh", "-o", "-"]);
  const windows = project({ "job.sh": `\ufeff${BUILD.replaceAll("\n", "\r\n")}` }).run([
    "--import",
    "job.sh",
    "-o",
    "-",
  ]);
  assert.match(plain.stdout, /command report/);
  assert.equal(windows.stdout, plain.stdout);
});

test("--import runs nothing and overwrites nothing", () => {
  const p = project({ "job.sh": "touch ran.txt\n", "job.perch": "# mine\n" });
  const refused = p.run(["--import", "job.sh"]);
  assert.equal(refused.status, 1);
  assert.match(refused.stderr, /job\.perch already exists/);
  assert.equal(p.read("job.perch"), "# mine\n");
  assert.equal(p.run(["--import", "job.sh", "-o", "new/other.perch"]).status, 0);
  assert.deepEqual([p.exists("new/other.perch"), p.exists("ran.txt")], [true, false]);
});

test("--import says what is wrong with its input", () => {
  const p = project({
    "bad.sh": "echo ok\nif true; then\n",
    "tool.py": "#!/usr/bin/env python3\n",
    "raw.sh": Buffer.from([0xff, 0xfe]),
  });
  for (const [file, status, message] of [
    ["bad.sh", 1, /error\[syntax\][^]*bad\.sh:2/],
    ["tool.py", 1, /not a bash or sh script/],
    ["raw.sh", 1, /not UTF-8/],
    ["absent.sh", 2, /absent\.sh is not a file/],
  ]) {
    const result = p.run(["--import", file]);
    assert.equal(result.status, status);
    assert.match(result.stderr, message);
  }
  assert.equal(p.exists("bad.perch"), false);
});
