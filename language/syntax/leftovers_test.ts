import assert from "node:assert/strict";
import { test } from "node:test";
import { loadSource } from "./mod.ts";

const reported = (body) =>
  loadSource(`command go\ndo\n${body}\nend\nend`)
    .diagnostics.filter(({ code }) => code !== "indentation")
    .map(({ code, message }) => `${code}: ${message}`)
    .join("\n");

test("what another language or a word processor left behind is named", () => {
  for (const [body, cause] of [
    ["if a == “prod”\nend", /^syntax: .*curly quote/],
    ["git commit --message=‘a b’", /^syntax: .*curly quote/],
    ["ls –l", /^syntax: .*dash/],
    ["git push —force", /^syntax: .*dash/],
    ["if a ==\u00a0b\nend", /^syntax: .*no-break/],
    ['match a\ncase "x", "y"\nend', /^syntax: .*comma/],
    ["match a\ncase x,y\nend", /^syntax: .*comma/],
    ["match a\ncase x|y\nend", /^syntax: .*`\|`/],
    ['match a\ncase "x":\nend', /^syntax: .*colon/],
    ["match a:\ncase x\nend", /^syntax: .*colon/],
    ['if a == "x":\nend', /^syntax: .*colon/],
    ['if (a == "x")\nend', /^syntax: .*`\(`/],
    ['if $a == "x"\nend', /^syntax: .*`\$`/],
    ['a = "x";', /^syntax: .*semicolon/],
    ['cp "a", "b"', /^syntax: .*comma/],
    ['rm "a";', /^syntax: .*semicolon/],
    [String.raw`print "C:\new"`, /^bad-literal: .*`\\n`/],
    [String.raw`print "see D:\Data\tools"`, /^bad-literal: .*`\\t`/],
  ])
    assert.match(reported(body), cause, body);
});

test("the same characters are text in quotes, in prose and in a program's arguments", () => {
  for (const body of [
    'print "“a” –l"',
    "echo don’t — 1–2 # “a”",
    'match a\ncase "x,y" "C:" a:b\nend',
    'if a == "x:"\nend',
    'scp "a", "${host}":',
    "case = 1,2",
    String.raw`print 'C:\new'`,
    String.raw`print "C:\\new"`,
    String.raw`print "Usage:\nperch done.\nnext"`,
  ])
    assert.equal(reported(body), "", body);
});
