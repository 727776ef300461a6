import { test } from "node:test";
import fc from "fast-check";
import {
  assertNoAnswer,
  assertPrints,
  linesFrom,
  REGEX_SUBJECT,
  regexes,
  someOf,
  testAgainstPrograms,
  textFrom,
} from "./_test_tools.ts";

test("sed substitutes", () => {
  assertPrints("sed", ["s/^v//"], "v1.2", "1.2");
  assertPrints("sed", ["s/\\/.*//;s/-/&&/g"], "a-b-c/d\n", "a--b--c\n");
  assertPrints("sed", ["-E", 's#.*"([^"]+)".*#\\1#'], '"tag": "v2",\n', "v2\n");
  assertPrints("sed", ["s/[^/]*$//"], "/usr/bin\n", "/usr/\n");
  assertPrints("sed", ["-e", "s/a/b/", "-e", "s/ *//g"], "a a a\n", "baa\n");
});

test("sed picks lines by address", () => {
  assertPrints("sed", ["-n", "s/^ID=//p"], "NAME=Debian\nID=debian\n", "debian\n");
  assertPrints("sed", ["-ne", "1!p"], "a\nb\n", "b\n");
  assertPrints("sed", ["/b/,/c/d;$d"], "a\nb\nc\nd\ne\n", "a\nd\n");
  assertPrints("sed", ["-n", "/b/{p;q;}"], "a\nb1\nb2\n", "b1\n");
});

test("sed has no answer when it would write, read or run something", () => {
  assertNoAnswer("sed", "a\n", ["-i", "p"], ["w out"], ["s/a/b/w out"], ["s/a/id/e"], ["e id"], ["r in"], ["-f", "x"]);
});

test("sed translates characters with `y`", () => {
  assertPrints("sed", ["y/ab/ba/"], "abc\n", "bac\n");
  assertNoAnswer("sed", "a\n", ["y/aa/bc/"], ["y/a/bc/"], ["y/\\n/b/"]);
});

test("sed has no answer for `p` on a line without a newline", () => {
  assertNoAnswer("sed", "a", ["-n", "p"]);
});

test("sed has no answer for extensions and faulty scripts", () => {
  const scripts = [
    "s/a\\+/b/",
    "s/a*\\+/b/",
    "s/^\\?//",
    "s/\\s//",
    "s/a/\\n/",
    "s/a/b/I",
    "s/a/\\1/",
    "s/a/b",
    "s//b/",
    "s/a/b/2",
    "{p}",
    "0,/a/d",
    "p}",
  ];
  assertNoAnswer("sed", "a\n", ...scripts.map((script) => [script]));
});

function scripts(extended: boolean): fc.Arbitrary<string[]> {
  const pattern = fc.oneof(regexes(extended), fc.constantFrom("a", "b", "^", "$", "b*", "^a"));
  const replacement = textFrom([..."x-&", "\\1", "<\\1,\\2>", "\\&", "\\\\", "\\/", "\\|", "\\.", "\\\n"], 2);
  const substitution = fc
    .tuple(fc.constantFrom(..."///|#,"), pattern, replacement, fc.constantFrom("", "", "g", "g", "p", "gp", "pg"))
    .map(([delimiter, ...parts]) => ["s", ...parts].join(delimiter));
  const address = fc.constantFrom("1", "2", "3", "$", "/a/", "/b/", "/^$/");
  const selection = fc
    .tuple(fc.array(address, { maxLength: 2 }), fc.constantFrom("", "", "", "!"))
    .map(([addresses, negation]) => addresses.join(",") + negation);
  const action = fc.oneof(substitution, fc.constantFrom("p", "d", "q", "{p;d;}", "{/a/,2p;s/a/b/;}"));
  const command = fc.oneof(
    substitution,
    fc.tuple(selection, action).map((parts) => parts.join("")),
  );
  return fc
    .tuple(someOf("-n"), fc.array(command, { minLength: 1, maxLength: 3 }), fc.constantFrom(";", "\n", "; "))
    .map(([flags, commands, separator]) => [...flags, extended ? "-Ee" : "-e", commands.join(separator)]);
}

testAgainstPrograms(
  "sed",
  fc.tuple(
    fc.oneof(scripts(false), scripts(true)),
    fc.oneof(linesFrom(REGEX_SUBJECT), linesFrom([..."aabc"]), linesFrom([..."abé"])),
  ),
);
