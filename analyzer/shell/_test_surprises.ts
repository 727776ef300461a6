// Scripts that do what a simpler reading of the shell would rule out. `test/proof/scripts/` runs each in its real shell.

export interface Surprise {
  readonly title: string;
  readonly shell: "bash" | "dash";
  readonly source: string;
  /** The value of `$ONE`, which the analysis is not told. */
  readonly one: string;
  /** What `probe` is started with. */
  readonly word: string;
}

const inShell =
  (shell: Surprise["shell"]) =>
  (title: string, script: string, word = "reached", one = ""): Surprise => ({
    title,
    shell,
    source: `#!/bin/${shell === "bash" ? "bash" : "sh"}\n${script.replaceAll("HERE", "probe reached").replaceAll("%{", "${")}\n`,
    one,
    word,
  });
const [bash, dash] = [inShell("bash"), inShell("dash")];

export const SURPRISES: readonly Surprise[] = [
  dash("`$@` is joined by IFS in an assignment", 'set -- a b\nIFS=:\nx=$@\nprobe "$x"', "a:b"),
  bash("a subshell sees what a trap has assigned", `x=a\ntrap 'x=b' ERR\nfalse\n( [ "$x" = b ] && HERE )`),
  bash("a declaration expands its braces", 'declare x={a,b}\nprobe "$x"', "b"),
  dash("single quotes stay in a quoted operand", `x=a\nprobe "%{x:+'b'}"`, "'b'"),
  bash("an error in arithmetic skips the rest of its command", "set -e\n{ : $((1 / 0)); exit; }\nHERE"),
  bash("unknown text in arithmetic may be an error", "{ : $((ONE)); exit; }\nHERE", "reached", "a b"),
  bash("an error leaves a function, and its locals", "x=a\nf() { local x=b; : $((1 / 0)); exit; }\nf\nprobe $x", "a"),
  bash("an error gives the caller its arguments back", "set -- a\nf() { : $((1 / 0)); exit; }\nf b\nprobe $1", "a"),
  bash("assigning a read-only variable skips the rest of its line", "readonly x=a\nx=b; exit\nHERE"),
  bash("a substring may end before it starts", "x=a\n: %{x:1:-1}; exit\nHERE"),
  bash("`exit` refuses two words", "exit 0 1\nHERE"),
  bash("`exit --help` does not exit", "exit --help\nHERE"),
  bash("`exec` comes back if it cannot open a file", "exec ask t1 > none/f\nHERE"),
  bash("`exec` comes back under `execfail`", "shopt -s execfail\nexec absent\nHERE"),
  bash("`set -e` does not apply in a substitution that is tested", "x=$(set -e; false; HERE) || :"),
  bash("`set` with a wrong letter sets nothing", "set -eZ || :\nfalse\nHERE"),
  bash("an unknown word may be an option of `set`", 'set -e\nset "$ONE"\nfalse\nHERE', "reached", "+e"),
  bash("`continue 0` leaves the loop", "while :; do continue 0; done\nHERE"),
  bash("`shift` refuses a negative count", "set -- a b\nshift -1\nprobe $1", "a"),
  bash("`RANDOM` goes on changing after an assignment", 'RANDOM=1\n[ "$RANDOM" = 1 ] || HERE'),
  bash("a trap changes a variable that is assigned later", "trap 'x=b' ERR\nx=a\nfalse\n[ $x = a ] || HERE"),
  bash("a trap's function changes a variable", "f() { x=b; }\nx=a\ntrap f ERR\nfalse\n[ $x = a ] || HERE"),
  bash("a plain assignment keeps the rest of an array", "list=(a b)\nlist=c\nprobe %{list[1]}", "b"),
  bash("an array may lose its only element", "list=(a)\nunset 'list[0]'\n[ %{#list[@]} = 0 ] && HERE"),
  bash("a read-only variable cannot be made local", "readonly x=a\nf() { local x=b; probe $x; }\nf", "a"),
  bash("`read` fails on a read-only variable", "readonly x=a\nread x <<< b || HERE"),
  bash("`export -n` hides a variable", "export x=a\nexport -n x\nsh -c '[ \"$x\" = a ] || HERE'"),
  bash("a replacement reaches the known start of a text", 'x="ab$ONE"\nprobe "%{x/a/c}"', "cb"),
  bash("a `case` has the status of its substitution", "case $(false) in *) probe $?;; esac", "1"),
  bash("`wait` may assign a variable", 'x=a\n: &\nwait -p x -n\n[ "$x" = a ] || HERE'),
  bash("`printf` may assign a variable", "x=a\nprintf %n x\n[ $x = a ] || HERE"),
  bash("a filter may not be on the PATH", 'old=$PATH\nPATH=\nx=$(echo a | tr a b)\nPATH=$old\n[ "$x" = b ] || HERE'),
  bash("an unknown index may lie before an array's start", "{ list[%{#ONE} - 1]=a; exit; }\nHERE"),
  bash(
    "the body of `for ((…))` has the status from before it",
    "false\nfor ((n = 0; n < 1; n++)); do probe $?; done",
    "1",
  ),
  bash("a loop cannot assign a read-only variable", "readonly x=a\nfor x in b; do exit; done\nHERE"),
  dash("`dirname` prints nothing for an option that it lacks", '[ "$(dirname -x)" = . ] || HERE'),
  dash("unknown text in `eval` may be several words", 'eval set -- "$ONE"\n[ $# = 2 ] && HERE', "reached", "a b"),
  dash(
    "unknown text in `eval` may quote an empty word",
    'eval "set -- $ONE"\nfor x; do [ -n "$x" ] || HERE; done',
    "reached",
    "a ''",
  ),
  dash(
    "unknown text in `eval` may give a function more words",
    'f() { [ $# = 2 ] && HERE; }\neval "f $ONE"',
    "reached",
    "a b",
  ),
  bash("an edit of an unset variable expands no operand", "unset x y\n: %{x/a/%{y:?}}\nHERE"),
  dash(
    "`eval` may assign a variable whose name is partly unknown",
    'has_a=0\neval "has_$ONE=1"\n[ $has_a = 0 ] || HERE',
    "reached",
    "a",
  ),
  dash("a program that prints nothing may print an error", '[ -z "$(mkdir a/b/c 2>&1)" ] || HERE'),
  dash("an error may be captured by itself", '[ -z "$(cat none 2>&1 >/dev/null)" ] || HERE'),
  dash("`cd` says why it fails", '[ -z "$(cd none 2>&1)" ] || HERE'),
  dash("a function's status may exceed one byte", "f() { return 256; }\nf || HERE"),
  dash("the home directory's last name is no path", '[ "$(basename "$HOME")" = home ] && HERE'),
  bash("in POSIX mode, a variable in front of `:` stays", "set -o posix\nx=a\nx=b :\nprobe $x", "b"),
  bash("under `nullglob` a pattern may be no word", "shopt -s nullglob\nf() { [ $# = 0 ] && HERE; }\nf none*"),
  dash("`dirname` prints a line for each word", '[ "$(dirname a/b c/d)" = a ] || HERE'),
  dash("`dirname` of a name with a known end is a dot", '[ "$(dirname "$ONE.c")" = . ] && HERE', "reached", "a"),
  dash("an escaped blank in an operand does not split", "x=a\nprobe %{x:+a\\ b}", "a b"),
  dash("the parent of the home directory ends in a name", 'case $(dirname "$HOME") in *trial) HERE;; esac'),
  dash(
    "text joins the first word that a list really has",
    'set -- $ONE b\nf() { [ $# = 1 ] && [ "$1" = ab ] && HERE; }\nf "a$@"',
  ),
  dash("`dirname` prints a line for each match", '[ "$(dirname *.sh)" = . ] || HERE'),
  dash("`cd -` succeeds without an earlier directory", "unset OLDPWD\ncd - && HERE"),
  dash("a line break before empty output is cut off", '[ "$(echo a; printf %s "$ONE")" = a ] && HERE'),
  dash(
    "text after a list joins only its last word",
    'set -- $ONE\nf() { [ "$2" = xb ] && HERE; }\nf "a$@b"',
    "reached",
    "w x",
  ),
  dash("text round an empty list is a word", 'set -- $ONE\nf() { [ $# = 1 ] && probe "$1"; }\nf "a$@b"', "ab"),
  dash("`getopts` starts again in each call", "f() { getopts ab x; }\nf -a -b\nf -a -b\nprobe $x", "a"),
  dash("`unset` ends an export", "export x=a\nunset x\nx=a\nsh -c '[ \"$x\" = a ] || HERE'"),
  dash("`local` keeps a value from the environment", 'f() { local ONE; [ -z "$ONE" ] || HERE; }\nf', "reached", "a"),
  dash("a command whose file cannot be opened changes nothing", "set -- a b\ncommand shift > none/f\nprobe $1", "a"),
  dash("a command whose file cannot be opened prints nothing", 'x=$(echo a 2> none/f)\n[ "$x" = a ] || HERE'),
  dash("a variable in front of a command is not in its redirection", 'x=1\n[ "$(x=2 echo a >&$x)" = a ] && HERE'),
  dash("a later stage has the status from before the pipeline", "false\ntrue | probe $?", "1"),
  dash("a loop's first round has the status from before it", "false\nfor x in a; do probe $?; done", "1"),
  dash("a bracket is no test of emptiness", 'case $ONE in [!b]* | "") ;; *) HERE;; esac', "reached", "b"),
  dash("a word that splits may make any test", 'if [ $ONE = a ]; then [ "$ONE" = a ] || HERE; fi', "reached", " a"),
  dash("`!` negates all of a test of four words", "[ ! a -a '' ] && HERE"),
  dash("a number may be too large to compare", "[ 99999999999999999999 -gt 1 ] || HERE"),
  dash("a word that splits displaces the next", 'f() { x=$2; [ "$x" = b ] || HERE; }\nf $ONE b', "reached", "a a"),
  dash("a further word is a word like any other", 'f() { x=$2; }\nf $ONE\nset -- $x\nprobe "$@"', "b", "a b"),
  dash("`echo` drops the blank of a word that is none", '[ "$(echo a $ONE)" = a ] && HERE'),
  dash("`echo` trims a word", '[ "$(echo $ONE)" = a ] && [ "$ONE" != a ] && HERE', "reached", " a"),
  dash("one word may fill two conversions", '[ "$(printf %s:%s. $ONE)" = a:b. ] && HERE', "reached", "a b"),
  dash("separators make empty words", 'IFS=:\nfor x in $ONE; do [ -n "$x" ] || HERE; done', "reached", ":a"),
  dash("`$*` is joined by IFS in an assignment", 'set -- a b\nIFS=:\nx=$*\nprobe "$x"', "a:b"),
  dash("`dirname` fails without a word", "dirname $ONE || HERE"),
  dash("`dirname` of a bare name is a dot", '[ "$(dirname "$ONE")" = . ] && HERE', "reached", "a"),
  dash("a write through a descriptor changes a file", "{ [ -s f1 ] || { echo a; [ -s f1 ] && HERE; }; } > f1"),
  dash(
    "two items of one loop may differ",
    'g() { [ "$1" = a ] && [ "$2" != a ] && HERE; }\nfor x in $ONE; do g "$y" "$x"; y=$x; done',
    "reached",
    "a b",
  ),
  dash(
    "an option's value may be joined to it",
    'f() { getopts y: x; [ "$OPTARG" = "$ONE" ] || [ $x != y ] || HERE; }\nf "$ONE"',
    "reached",
    "-yb",
  ),
];
