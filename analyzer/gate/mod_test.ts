import assert from "node:assert/strict";
import { test } from "node:test";
import { anyText, concat, holesOf, mapHoles, show } from "../../language/mod.ts";
import { scriptEffects } from "./mod.ts";

/** `?` is what the shell computes, and `*` what a run will know. */
const shown = (text) => show(mapHoles(text, (hole) => (hole.computed ? "?" : hole)));

function effects(script, { windows = false, variables = false } = {}) {
  return scriptEffects(script, { windows })
    .filter((effect) => (effect.kind === "passenv") === variables)
    .map((effect) => {
      const subject = shown(effect.program ?? effect.path ?? effect.host ?? effect.name);
      if (effect.kind === "passenv") return subject;
      if (effect.kind !== "spawn") return `${effect.kind}:${subject}`;
      return `${subject}${effect.displaced ? "(displaced)" : ""}${effect.rebinds ? "(rebinds)" : ""}`;
    })
    .join(" ");
}

function assertTable(table, options) {
  for (const [script, expected] of table) assert.equal(effects(script, options), expected, show(script));
}

const ANYTHING = "? write:? read:? connect:?";

test("scriptEffects() finds a program wherever it stands", () => {
  assertTable([
    ["a && b || c; d | e & f\ng", "a b c d e f g"],
    ['echo "$(a)" `b` <(c) ${x:-$(d)}', "a b c d"],
    ["if a; then b; elif c; then d; else e; fi", "a b c d e"],
    ["while a; do b; done; for x in $(c); do d; done; case $(e) in $(f)) g;; esac", "a b c d e f g"],
    ["cat <<E\n$(a)\nE", "a cat"],
    ["cat <<'E'\n$(a)\nE", "cat"],
    ["x=$(a) y=(`b`) c", "a b c"],
    ["[[ -n $(a) ]]; time ! b; coproc c", "a b c"],
    ["exit 0; a", "a"],
    ["'m'a\\rk; $'\\x6dark'", "mark"],
    ["echo `echo \\`a\\``", "a"],
    ["cd . && test 1 = 1 && echo 'a; b | c' # ; d", ""],
  ]);
});

test("scriptEffects() judges eval and its kin by what they run", () => {
  assertTable([
    ["eval a '&&' b", "a b"],
    ["command a; builtin eval b; exec -a name c", "a b c"],
    ["command -v a", ""],
    ["trap 'a > f' EXIT; trap - INT", "write:f a"],
    ['eval "$x"', `? ${ANYTHING}`],
    [". ./env.sh", `${ANYTHING} read:./env.sh`],
    ["alias a=b; hash -p /x a; enable -n echo", "alias(rebinds) hash(rebinds) enable(rebinds)"],
    ["BASH_CMDS[1]=/x", "BASH_CMDS(rebinds)"],
  ]);
});

test("scriptEffects() excuses a function only where it is certainly defined", () => {
  assertTable([
    ["f() { a; }; f", "a"],
    ["f() { g; }; g() { a; }; f", "a"],
    ["f() { a; }", "a"],
    ["f() { f; a; }; f", "a"],
    ["f; f() { :; }", "f"],
    ["false && f() { :; }; f", "f"],
    ["(f() { :; }); f", "f"],
    ["f() { :; } | :; f", "f"],
    ["{ f() { :; }; } < missing; f", "read:missing f"],
    ["f() { :; }; unset -f f; f", "f"],
    ["f() { :; }; command f", "f"],
    ["echo $((1/0)); f() { :; }\nf", "f"],
    ["eval() { :; }; eval a", "a"],
  ]);
});

test("scriptEffects() reads redirections as reads, writes and connections", () => {
  assertTable([
    ["echo > a >> b < c &> d <> e >& f >| g", "write:a write:b read:c write:d write:e read:e write:f write:g"],
    ["echo > /dev/null 2>&1 >&2 > /dev/stderr <<< x 3>&-", ""],
    ["exec 3<>/dev/tcp/a.example/80", "connect:a.example"],
    ["echo > $OUT", "write:? connect:?"],
    ["echo > ~/.profile > out/*", "write:?/.profile write:out/?"],
    ["echo > >(a)", "a"],
    ["echo < kept > /dev/stdin", "read:kept write:kept"],
    ["exec 3< kept; echo > /dev/fd/3", "read:kept write:kept"],
  ]);
});

test("scriptEffects() follows cd", () => {
  assertTable([
    ["cd out && echo > a && ./tool", "write:out/a out/./tool"],
    ["cd out; echo > a", "write:out/a write:a"],
    ["cd out || exit 1\necho > a", "write:out/a"],
    ["set -e; cd out; echo > a", "write:out/a"],
    ["set -e; { cd out; echo > a; } || :", "write:out/a write:a"],
    ["(cd out); echo > a", "write:a"],
    ["cd /etc && echo > a > /b", "write:/etc/a write:/b"],
    ["cd $x && echo > a", "write:?/a"],
    ["for x in 1 2; do echo > a; cd ..; done", "write:a write:../a write:?/a"],
    ["f() { cd /etc; }; f; echo > a", "write:a write:/etc/a"],
    ["trap 'echo > a' EXIT; cd /etc", "write:a write:/etc/a"],
    ["CDPATH=/etc; cd out && echo > a", "write:?/a"],
  ]);
});

test("scriptEffects() lets a trap change the shell at any later time", () => {
  assertTable([
    ["trap 'PATH=/x' DEBUG; a; PATH=/x", "a a(displaced)"],
    ["trap 'cd /etc' DEBUG; echo > a; cd /etc", "write:a write:?/a"],
    ["trap 'CDPATH=/etc' DEBUG; cd out && echo > a", "write:out/a write:?/a"],
    ["trap 'a() { cd /etc; }' DEBUG; a; echo > b", "a write:b write:/etc/b"],
    ["echo > a; leave() { cd /; }; trap leave INT; b; leave", "write:a b"],
    ["g() { trap h EXIT; }; if a; then h() { :; }; g; else g; fi", "a h"],
    ["f() { trap f INT; a; }; f", "a"],
  ]);
});

test("scriptEffects() counts dead code, and lets it change nothing", () => {
  assertTable([
    ["exit || a; b", "a b"],
    ["if exit; then a; else b; fi; c", "c a b"],
    ["f() { exit; a $(b); }; f", "b a"],
    ["eval 'exit; a'; exit; trap b EXIT", "a b"],
    ["exit; f() { exit; g() { a; }; }", "a"],
    ["a || { exit; cd /etc; }; echo > b", "a write:b"],
    ["a | exit; cd out && echo > b", "a write:out/b"],
  ]);
});

test("scriptEffects() follows a recursion to its fixed point", () => {
  assertTable([
    ["f() { a; PATH=/x; f; }; f", "a a(displaced)"],
    ["f() { a || { f; echo > b; }; cd /etc; }; f", "a write:b write:/etc/b"],
    ["f() { echo > a; cd ..; g; }; g() { f; }; f", "write:a write:../a write:../../a write:?/a"],
  ]);
});

test("scriptEffects() refuses what the engine gives up on", () => {
  assert.equal(effects(`${"{ ".repeat(200)}a${"; }".repeat(200)}`), `a ${ANYTHING}`);
});

test("scriptEffects() notices a changed PATH", () => {
  assertTable([
    ["a; PATH=/x; b", "a b(displaced)"],
    ["PATH=/x a", "a(displaced)"],
    ["(export PATH=/x); a", "a"],
    ["unset PATH; a", "a(displaced)"],
    ["for PATH in /x; do a; done", "a(displaced)"],
    ["while :; do a; read PATH; done", "a a(displaced)"],
  ]);
});

test("scriptEffects() lists variables that are set by any route", () => {
  const script =
    "A=1; B=1 x; export C=1 'D=1'; read -r E; printf -v F x; for G in 1; do :; done; declare H=1; : ${I:=1} $((J=1))";
  assert.equal(effects(script, { variables: true }), "A B C D E F G H I J");
});

test("scriptEffects() calls a name that the shell works out computed", () => {
  for (const script of ["$P", "ma{r,}k", "mar?", "$(echo a)", '"$@"', "~/a"])
    assert.match(effects(script), /\?/, script);
});

test("scriptEffects() sees code that hides in a value", () => {
  const hiding = [
    "x='a[$(m)]'; echo $((x))",
    "echo $((FROM_ENV))",
    "x=1; f() { x=$1; }; echo $((x))",
    "[[ $x -eq 1 ]]",
    "echo ${a[x]}",
    "echo ${a:x}",
    "echo ${!x}",
    "echo ${x@P}",
    "let x",
    "test -v 'a[$(m)]'",
    "[ $x ]",
    "printf -v 'a[$(m)]' x",
    'printf "$x" y',
    "read 'a[$(m)]'",
    "unset 'a[$(m)]'",
    "declare -i x",
    "declare -n x=PATH",
    "declare -a x='($(m))'",
    "x=([y]=1)",
    "RANDOM=$x",
    "PS4='$(m)'; set -x; :",
    "set -k",
    "set -o history -H",
    "mapfile -C m",
    "jobs -x m",
    "echo >& '$(m)'",
    "trap 'cd /' DEBUG",
    "echo 'unclosed",
    "echo $(if)",
    `${"$(".repeat(5000)}m${")".repeat(5000)}`,
  ];
  for (const script of hiding) assert.match(effects(script), /(^| )\?( |$)/, script.slice(0, 60));
});

test("scriptEffects() leaves everyday arithmetic and tests alone", () => {
  assertTable([
    ["echo $((6 * 7)) $(($# + RANDOM))", ""],
    ["i=0; while [ $i -lt 3 ]; do i=$((i + 1)); done", ""],
    ["for ((i = 0; i < 3; i++)); do echo $((i * 2)); done", ""],
    ['for f in a b; do [ -f $f ] && [ "$x" = "$y" ] && [ -n "${z:-}" ]; done', ""],
    ['set -euo pipefail; printf "%s\\n" "$x"; a & wait $!', "a"],
    ['f() { local x="$1"; echo ${#x} ${x%.*} ${x:0:2}; }; f', ""],
  ]);
});

test("scriptEffects() leaves a hole undecided, and only one that may hold syntax", () => {
  const open = anyText();
  const quoted = anyText({ quotes: open });
  const UNDECIDED = "* write:* read:* connect:*";
  assertTable([
    [concat("a ", open), `a ${UNDECIDED}`],
    [concat("a '", open, "'"), `a ${UNDECIDED}`],
    [concat("a # ", open), `a ${UNDECIDED}`],
    [concat("a ", anyText({ alphabet: "word" })), "a"],
    [concat("a ", quoted, " > out/", quoted), "write:out/* a"],
    [concat('a "', quoted, '"'), `a ${UNDECIDED}`],
    [concat("echo `a ", quoted, "`"), `a ${UNDECIDED}`],
    [concat("a \\", quoted), `a ${UNDECIDED}`],
    [concat(anyText({ quotes: "my tool" }), " x"), "my tool"],
  ]);
  const [{ program }] = scriptEffects(concat("eval a ", quoted), { windows: false }).slice(1);
  assert.equal(holesOf(program)[0].computed, undefined);
});

test("scriptEffects() reads only the plain forms of cmd.exe", () => {
  assertTable(
    [
      ['@echo off & git log > "my log.txt" 2>&1 && tool < in | more > NUL', "write:my log.txt git read:in tool more"],
      ["cd sub && echo x > a", "write:?/a"],
      ["set PATH=C:\\x & tool", "tool(displaced)"],
      ["echo %X%", ANYTHING],
      ["if exist a tool", `if ${ANYTHING}`],
      ["echo 'a & tool'", "tool'"],
    ],
    { windows: true },
  );
});
