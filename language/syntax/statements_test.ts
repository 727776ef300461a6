import assert from "node:assert/strict";
import { test } from "node:test";
import { cleanProgram, command, faultsOf, sketch, template } from "./_test_ir.ts";
import { loadSource, loadStatements } from "./load.ts";
import { statementName, walkStatements } from "./walk.ts";

const SURROUNDINGS = [
  "requires\n    bin rm\n    bin which\n    bin cache\n    bin ./tools/pack.sh as packit\nend\n",
  "bundle\n    include plugin.wasm as plugin\nend\n",
  command("build", "", ["arg target string"]),
  command("gzip"),
  template("banner", "", ["arg text string"]),
].join("");

function lowered(body) {
  const { program, diagnostics } = loadSource(command("go", body) + SURROUNDINGS);
  assert.deepEqual(faultsOf({ diagnostics }), []);
  return sketch(program.commands.get("go").body).slice(1, -1);
}

function table(title, rows) {
  test(title, () => {
    for (const [source, expected] of rows) assert.equal(lowered(source), expected, source);
  });
}

table("words keep their text and lose their quotes", [
  [String.raw`show a\ b \# \; c\d $HOME \${x}`, String.raw`(program "show" ["a b" "#" ";" "c\\d" $HOME "${"${x}"}"])`],
  [String.raw`print "\t\"\\\$\d"`, String.raw`(op print ["\t\"\\$\\d"])`],
  ["print 'a\\n\\${x}${ y }'", "(op print [<a\\n${x}{y}>])"],
  ['show ${a} "${a}" p${a} ""', '(program "show" [$a <{a}> <p{a}> ""])'],
  ['show one \\\n    two"x"# gone', '(program "show" ["one" "twox"])'],
  ["format x 1.10 -7 true '7' a/b", '(op format [?x 1.10 -7 true "7" "a/b"])'],
  ["echo === done", '(program "echo" ["===" "done"])'],
]);

table("an assignment's lone word is a value, a binding or a call", [
  ['x = "a"', '(assign name=x (word "a"))'],
  ["let x=007", "(assign name=x (word 007))"],
  ["end = ${y}", "(assign name=end (word $y))"],
  ["x = is_ci", '(assign name=x (lookup name="is_ci" otherwise=(op is_ci)))'],
  ["now = now", "(assign name=now (op now))"],
  ["x = ./probe", '(assign name=x (program "./probe" forced))'],
  ["x = pipe\n    head -n 1\nend", '(assign name=x (pipe stages=[(program "head" ["-n" "1"] forced)]))'],
]);

table("NAME=WORD before a program sets a variable, and otherwise assigns", [
  ['A=1 B="x y" make', '(program env=[(name=A "1") (name=B "x y")] "make" forced)'],
  ["MODE=build make", '(program env=[(name=MODE "build")] "make" forced)'],
  ["http_proxy=none exec curl", '(program env=[(name=http_proxy "none")] "curl" forced)'],
  ["x=upper y", "(assign name=x (op upper [?y]))"],
  ['X=upper "a"', '(assign name=X (op upper ["a"]))'],
  ["x = A=1 make", '(assign name=x (program env=[(name=A "1")] "make" forced))'],
]);

table("a leading name is a command or template, then an op, then a program", [
  ["gzip a b", '(command gzip ["a" "b"])'],
  ["banner x", '(template banner ["x"])'],
  ["exec upper x", '(program "upper" ["x"] forced)'],
  ['"print" x', '(program "print" ["x"] forced)'],
  ["packit -v", '(program "packit" ["-v"] alias=./tools/pack.sh)'],
  ["test -f x", '(program "test" ["-f" "x"])'],
  ["cache clear all now", '(program "cache" ["clear" "all" "now"])'],
]);

table("a declared program wins over an op, unless the op fits and does something", [
  ["rm old", "(op rm [?old])"],
  ["rm -rf", '(program "rm" ["-rf"])'],
  ["rm a b", '(program "rm" ["a" "b"])'],
  ["x = rm a", '(assign name=x (program "rm" ["a"]))'],
  ["which git", '(program "which" ["git"])'],
  ["assert which git", "(assert (holds (op which [?git])))"],
]);

table("a chain's clauses are commands or programs, never ops", [
  [
    'mkdir a && build || show ";" a;b',
    '(chain first=(program "mkdir" ["a"]) rest=[(operator="&&" clause=(command build)) (operator="||" clause=(program "show" [";" "a;b"]))])',
  ],
]);

table("conditions and the message of an assertion", [
  ["assert n>=3", '(assert (compare left=?n operator=">=" right=3))'],
  ['assert not a == b "why"', '(assert (not (compare left=?a operator="==" right=?b)) message="why")'],
  ["assert not not exists", '(assert (holds (lookup name="exists")))'],
  ["assert exit", '(assert (holds (lookup name="exit")))'],
  ['assert exists "a"', '(assert (holds (op exists ["a"])))'],
  ['assert exists "a" "why"', '(assert (holds (op exists ["a"])) message="why")'],
  ['assert ok "why"', '(assert (holds (lookup name="ok")) message="why")'],
  ['assert build -target "x"', '(assert (holds (command build ["-target" "x"])))'],
  ['assert build -target=x "why"', '(assert (holds (command build ["-target=x"])) message="why")'],
  ["assert nobody a b", '(assert (holds (unknown name="nobody" ["a" "b"])))'],
  ["assert_version v>=1.2", '(op assert_version [?v ">=" 1.2])'],
]);

table("blocks take their settings in each spelling", [
  ["for_each files f\nend", "(for_each items=?files name=f)"],
  ["for_each f in files\n    break\nend", "(for_each items=?files name=f [(break)])"],
  ["retry 5\nend", "(retry attempts=5)"],
  ["retry delay=1s max=${n}\nend", '(retry attempts=$n delay="1s")'],
  ["timeout secs=5\nend", "(timeout limit=5)"],
  ['cache key:"k" ttl:1h\nend', '(cache key="k" ttl="1h")'],
  ['sandbox flags="no_shell" no_write\nend', '(sandbox flags=["no_shell" "no_write"])'],
  ["parallel max=2\nend", "(parallel max=2)"],
  ["os linux\nend", "(os name=?linux)"],
  [
    "wasm_run plugin\n    wasm_arg x\nend",
    '(wasm_run module="plugin" bundled=(path="plugin.wasm" alias="plugin") grants=[(wasm_arg ?x)])',
  ],
]);

table("arms divide their block", [
  ["if 1\nelse if 2\nelse\n    return\nend", "(if arms=[((holds (word 1))) ((holds (word 2)))] otherwise=[(return)])"],
  [
    "match x\ncase a 1\n    return\nelse\n    return x\nend",
    '(match subject=?x arms=[(words=["a" "1"] [(return)])] otherwise=[(return ?x)])',
  ],
  ["try\nrescue e\n    return\nend", '(try rescue=(name="e" [(return)]))'],
  ["try\nrescue\nfinally\n    print\nend", "(try finally=[(op print)])"],
]);

test("in its own body a command's name means the op", () => {
  assert.equal(sketch(cleanProgram(command("upper", "upper a")).commands.get("upper").body), "[(op upper [?a])]");
});

test("a faulty statement is reported at the word at fault", () => {
  const rows = [
    ["x =", "3:9 syntax expected a value after `=`"],
    ["1x = 2", "3:9 syntax `1x` is not a valid name"],
    ["print ${x", "3:15 syntax this placeholder is never closed"],
    ["a &&", "3:11 syntax `&&` needs a program on each side"],
    ["A=1 B=2", "3:9 syntax expected a program to run"],
    ["if x = 1\nend", "3:14 syntax `=` cannot stand in a condition"],
    ["if a == 1 && b\nend", "3:19 syntax `&&` cannot stand in a condition"],
    ["if a == b c\nend", "3:19 syntax expected the comparison to end here"],
    ["if a <\nend", "3:12 syntax expected a value after `<`"],
    ["if\n    print\nend", "3:9 syntax expected `if CONDITION`"],
    ["if a\nelif b\nend", "4:9 syntax `elif` is no keyword here"],
    ["else", "3:9 syntax `else` cannot stand here"],
    ["if a\nelse\nelse\nend", "5:9 syntax `else` cannot follow `else`"],
    ["try\nfinally\nrescue\nend", "5:9 syntax `rescue` cannot follow `finally`"],
    ["match x\n    print\nend", "4:13 syntax expected `case` after `match`"],
    ["timeout 5 curl x", "3:19 syntax expected `timeout DURATION`, without `curl x`"],
    ["retry tries=3\nend", "3:9 syntax expected `retry [max=N] [delay=DURATION]`"],
    ["for_each a of b\nend", "3:9 syntax expected `for_each VALUE NAME`"],
    ["pipe\n    a && b\nend", "4:15 syntax `&&` cannot stand in a `pipe`"],
    ["wasm_run m\n    print\nend", "4:13 syntax `print` cannot stand in `wasm_run`"],
    ["wasm_arg x", "3:9 syntax `wasm_arg` cannot stand here"],
    ["continue", "3:9 syntax this `continue` is outside any `for_each`"],
  ];
  for (const [source, expected] of rows) {
    const loaded = loadSource(command("go", source));
    assert.deepEqual(faultsOf({ diagnostics: loaded.fatal }), [expected], source);
  }
});

test("a template's break needs a loop around each call", () => {
  const templates = template("stop", "break") + template("outer", "stop");
  cleanProgram(command("go", "for_each a x\n    outer\nend") + templates);
  assert.deepEqual(faultsOf(loadSource(command("go", "outer") + templates)), [
    "3:9 syntax this template's `break` is outside any `for_each`",
  ]);
});

test("walkStatements() visits every arm in order, and statementName() names each", () => {
  const body =
    "try\n    x = upper a\nrescue\n    if x\n        make\n    else\n        y = x\n    end\nfinally\n    go\nend";
  const names = [];
  walkStatements(cleanProgram(command("go", body)).commands.get("go").body, (each) => names.push(statementName(each)));
  assert.deepEqual(names, ["try", "upper", "if", "exec", "assign", "go"]);
});

test("loadStatements() sees the program's names, and is held to its manifest", () => {
  const { body, program } = loadStatements("build\nrm -rf x", cleanProgram(SURROUNDINGS));
  assert.equal(sketch(body), '[(command build) (program "rm" ["-rf" "x"])]');
  assert.ok(program.manifest.holds.has(body[0].span.file));
});

test("loadStatements() tells unfinished input from faulty input", () => {
  const incomplete = (text) => loadStatements(text, cleanProgram("")).incomplete;
  assert.deepEqual(["if x", 'print "a', "show \\", "x = pipe"].map(incomplete), [true, true, true, true]);
  assert.deepEqual(["if x\nend", "end", "x =", "print # \\"].map(incomplete), [false, false, false, false]);
});
