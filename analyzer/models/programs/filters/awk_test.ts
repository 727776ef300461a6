import { test } from "node:test";
import fc from "fast-check";
import { assertNoAnswer, assertPrints, linesFrom, regexes, testAgainstPrograms } from "./_test_tools.ts";

test("awk prints the fields of the lines it picks", () => {
  assertPrints("awk", ["{print $2}"], "  go version\n", "version\n");
  assertPrints("awk", ["-F/", '{ print $(NF-1) "-" $NF, NF }'], "a/b/c", "b-c 3\n");
  assertPrints("awk", ["-F", "=", '$1 == "ID" { print tolower($2); exit }'], "A=1\nID=Arch\nID=x\n", "arch\n");
  assertPrints("awk", ["NR > 1 && !/^#/"], "a\n#b\nc\n", "c\n");
  assertPrints("awk", ["{$1=$1};1"], " a   b \n", "a b\n");
  assertPrints("awk", ["-F= ", "{ print substr($2, 2, 3) }"], "a b= cdefg\n", "def\n");
  assertPrints("awk", ["END { print NR }"], "a\nb\n", "2\n");
});

test("awk edits fields, and prints with a format or another line end", () => {
  assertPrints("awk", ['{ printf "x:%s", $2 }'], "a b\n", "x:b");
  assertPrints("awk", ["{ printf($1) }"], "a b\n", "a");
  assertPrints("awk", ["-v", "ORS=", "{ print $1 }"], "a b\nc\n", "ac");
  assertPrints("awk", ['BEGIN { FS = ":"; ORS = "," } { print $2 }'], "a:b\n", "b,");
  assertPrints("awk", ['{ gsub(/\\\\/, ""); print $1 }'], "\\a\\ b\n", "a\n");
  assertPrints("awk", ['{ sub(/^v/, "", $2); print }'], "go  v1\n", "go 1\n");
  assertNoAnswer(
    "awk",
    "a%d\n",
    ["{ printf $1 }"],
    ['{ printf "%d", 1 }'],
    ["-v", "x=1", "1"],
    ['{ gsub(/b*/, "-") }'],
  );
});

test("awk has no answer when it would write, read or run something", () => {
  const programs = ['{print > "out"}', '{print $1 > "out"}', '{print $1 | "sh"}', '{system("id")}', "{getline}"];
  assertNoAnswer("awk", "a\n", ...programs.map((program) => [program]), ["-f", "program.awk"]);
});

test("awk has no answer for what is not modelled or differs", () => {
  assertNoAnswer("awk", "0x10\n", ["$1 == 16"], ["{print x}"], ["{print $1 + 1}"], ["-F", "ab", "1"], ["{exit 1}"]);
  assertNoAnswer("awk", " \n", ["$0"]);
  assertNoAnswer("awk", "0\n", ["{$1=$1}; $0"]);
});

const term = fc.constantFrom(
  ..."$0 $1 $2 $3 $NF $(NF-1) NF NR 0 1 2 toupper($1) substr($0,2,3) substr($1,2)".split(" "),
  ...['"a"', '"1"', '""', '"\\t"', '$1 "-" $2', "$1$2"],
);
const comparison = fc.oneof(
  term,
  fc.tuple(term, fc.constantFrom("==", "!=", "<", "<=", ">", ">="), term).map((parts) => parts.join(" ")),
  fc.tuple(fc.constantFrom("", "!", "$1 ~ ", "$2 !~ "), regexes(true)).map(([start, regex]) => `${start}/${regex}/`),
);
const condition = fc.oneof(
  fc.constantFrom("", "", "END"),
  comparison,
  fc.tuple(comparison, fc.constantFrom("&&", "||"), comparison).map((parts) => parts.join(" ")),
);
const print = fc.array(term, { maxLength: 2 }).map((items) => `print ${items.join(", ")}`);
const edit = fc.oneof(
  fc.tuple(fc.constantFrom('"%s"', '"<%s>\\n"'), term).map((items) => `printf ${items.join(", ")}`),
  fc.constant("printf $1"),
  fc
    .tuple(
      fc.constantFrom("sub", "gsub"),
      regexes(true),
      fc.constantFrom("", "1", ": "),
      fc.constantFrom("", ", $0", ", $2"),
    )
    .map(([name, regex, text, target]) => `${name}(/${regex}/, "${text}"${target}); print; print NF`),
);
const action = fc
  .array(fc.oneof(print, print, edit, fc.constantFrom("exit", "next", "$1=$1")), { maxLength: 2 })
  .map((statements) => (statements.length === 0 ? "" : `{${statements.join("; ")}}`));
const start = fc.constantFrom("", "", "", 'BEGIN { FS = ":" } ', 'BEGIN{ORS="-";FS="\\t"};');
const program = fc
  .tuple(start, fc.array(fc.tuple(condition, action), { minLength: 1, maxLength: 2 }))
  .map(([begin, rules]) => begin + rules.map((rule) => rule.join(" ")).join("\n"));
const separator = fc.constantFrom(
  [],
  [],
  ...[":", ".", "|", "\\t", " ", ": ", "[ :]", "[ :]+"].map((each) => ["-F", each]),
  ["-F:"],
  ["-v", "ORS="],
);
testAgainstPrograms(
  "awk",
  fc.tuple(
    fc.tuple(separator, program).map((parts) => parts.flat()),
    linesFrom([..."aab0112  :.|\t"]),
  ),
  // The second is the awk of macOS and the BSDs.
  ["mawk", "original-awk"],
);
