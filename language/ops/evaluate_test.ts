import assert from "node:assert/strict";
import { posix } from "node:path";
import { test } from "node:test";
import fc from "fast-check";
import { Forwarded, Numeral, toText } from "../value.ts";
import { evaluate, fakeHost, on } from "./_test_host.ts";
import { compareValues, decodeBytes, encodeText, parseDuration } from "./mod.ts";

function table(title, rows, run = evaluate) {
  test(title, () => {
    for (const row of rows) {
      const [call, expected] = [row.slice(0, -1), row.at(-1)];
      if (expected instanceof RegExp) assert.throws(() => run(...call), { message: expected }, JSON.stringify(call));
      else assert.deepEqual(run(...call), expected, JSON.stringify(call));
    }
  });
}

table("path ops work on text alone", [
  ["path_clean", "a//b/./c/../", "a/b"],
  ["path_clean", "", "."],
  ["path_clean", "../x/..", ".."],
  ["path_clean", "/../a", "/a"],
  ["path_join", "a", "/b", "../c/", "a/c"],
  ["path_join", "", "", ""],
  ["path_join", "/", "a", "/a"],
  ["path_dir", "a/b/", "a/b"],
  ["path_dir", "a", "."],
  ["path_dir", "/a", "/"],
  ["path_dir", "/", "/"],
  ["path_dir", "", "."],
  ["path_base", "a/b/", "b"],
  ["path_base", "/", "/"],
  ["path_base", "", "."],
  ["path_ext", "x.tar.gz", ".gz"],
  ["path_ext", ".env", ".env"],
  ["path_ext", "v1.2/notes", ""],
  ["path_with_ext", "a/b.md", "html", "a/b.html"],
  ["path_with_ext", "x.tar.gz", "", "x.tar"],
  ["path_rel", "/a/b", "/a/c/d", "../c/d"],
  ["path_rel", "a", "a/", "."],
  ["path_rel", "/work/a", "b", "../b"],
  ["path_rel", "..", "a", "work/a"],
  ["path_abs", "x/../y", "/work/y"],
  ["path_abs", "", "/work"],
  ["is_abs", "~/y", false],
  ["to_slash", "a\\b", "a\\b"],
]);

table(
  "path ops know drives and shares on Windows",
  [
    ["path_clean", "C:/a//b/../c", "C:\\a\\c"],
    ["path_clean", "C:\\..", "C:\\"],
    ["path_clean", "//server/share/a/..", "\\\\server\\share\\"],
    ["path_join", "C:\\", "a", "b", "C:\\a\\b"],
    ["path_join", "\\", "\\a", "b", "\\a\\b"],
    ["path_dir", "C:\\a", "C:\\"],
    ["path_base", "C:\\a\\b.txt", "b.txt"],
    ["path_ext", "a.d\\b", ""],
    ["is_abs", "C:a", false],
    ["is_abs", "\\a", false],
    ["is_abs", "c:/a", true],
    ["is_abs", "\\\\server\\share", true],
    ["path_abs", "\\a", "C:\\a"],
    ["path_abs", "a", "C:\\work\\a"],
    ["path_abs", "D:a", "D:\\a"],
    ["path_rel", "C:\\A\\b", "c:\\a\\c", "..\\c"],
    ["path_rel", "C:\\a", "D:\\a", /not on the drive/],
    ["to_slash", "a\\b", "a/b"],
    ["from_slash", "a/b", "a\\b"],
    ["exe_ext", ".exe"],
    ["shell_rc_path", ""],
  ],
  on(fakeHost({ os: "windows" })),
);

test("path_abs and path_rel agree with node:path", () => {
  const path = fc.array(fc.constantFrom("a", "b.c", ".", "..", ""), { maxLength: 6 }).map((names) => names.join("/"));
  const agrees = (from, to) => {
    assert.equal(evaluate("path_abs", from), posix.resolve("/work", from));
    assert.equal(evaluate("path_rel", `/${from}`, `/${to}`), posix.relative(`/${from}`, `/${to}`) || ".");
  };
  fc.assert(fc.property(path, path, agrees), { seed: 1, numRuns: 500 });
});

table("text ops go by Unicode, one character for one", [
  ["trim", "\u0085\t a  b\u00a0\r\n", "a  b"],
  ["trim", "\ufeffa", "\ufeffa"],
  ["upper", "straße ж", "STRAßE Ж"],
  ["lower", "ΟΔΟΣ İ", "οδοσ i"],
  ["capitalize", "élan vITAL", "Élan vITAL"],
  ["length", "é☃", 5],
  ["length", ["a", "b"], 2],
  ["length", "\udcff", 1],
  ["replace", "a b", " ,, ", "a, b"],
  ["replace", "a-b", "-", "a-b"],
  ["replace", "cost", "cost", "$& $1", "$& $1"],
  ["replace", "abc", "", "-", "abc"],
  ["split", "a,,b", ",", ["a", "", "b"]],
  ["split", "é😀", "", ["é", "😀"]],
  ["split", "", ",", []],
  ["join", "x\ny\n", "+", "x+y"],
  ["join", [1, null, ["a"]], " ", '1 null ["a"]'],
  ["repeat", "x", -1, /repeat: "-1"/],
  ["repeat", "x", 1e12, /256 MiB/],
  ["shell_quote", "it's", `'it'\\''s'`],
  ["shell_quote", new Forwarded(["a b", ""]), "'a b' ''"],
]);

table("format follows printf", [
  ["format", "%5s|%-5s|%03d", "é😀", "cd", "7", "   é😀|cd   |007"],
  ["format", "%.2f %f %x 100%%", 3.14159, 2, 255, "3.14 2.000000 ff 100%"],
  ["format", "%+d %05d %.0f %.2f", 1, -42, 2.5, 0.125, "+1 -0042 2 0.12"],
  ["format", "%q %.2s %v", 'a"', "héllo", true, '"a\\"" hé true'],
  ["format", "50% off", "50% off"],
  ["format", "%d", 1.5, /whole number/],
  ["format", "%s %s", "a", /takes 2 values, not 1/],
  ["format", "%z", 1, /"%z"/],
]);

table("regex ops have RE2's syntax and Go's replacements", [
  ["regex_match", "(?i)^HÉ\\pL+$", "héllo", true],
  ["regex_match", "^a$", "a\n", false],
  ["regex_match", "a(?=b)", "ab", /not a valid regex/],
  ["regex_match", "(a)\\1", "aa", /not a valid regex/],
  ["regex_replace", "x*", "axb", "-", "-a-b-"],
  ["regex_replace", "", "é😀", "-", "-é-😀-"],
  ["regex_replace", "(a)", "a", "$1x ${1}x $$ $", " ax $ $"],
  ["regex_replace", "(?P<who>\\w+)@", "ann@", "$who$constructor", "ann"],
  ["regex_replace", "b", "\udcffb", "c", "\udcffc"],
  ["regex_find_all", "(?P<k>\\w)=(\\d)?", "a=1 b=", 2, ["1", ""]],
  ["regex_find_all", "(?P<k>\\w)=", "a= b=", "k", ["a", "b"]],
  ["regex_find_all", "a", "a", 1, /no group/],
]);

table("line ops drop trailing newlines and keep blank lines inside", [
  ["count_lines", "a\n\nb\n\n", 3],
  ["count_lines", "\n", 0],
  ["head", -1, "a", ""],
  ["tail", 9, "a\nb", "a\nb"],
  ["cut", 2, " a\tb\n\nc", "b\n\n"],
  ["sort_lines", "😀\nＡ\n9\n10", "10\n9\nＡ\n😀"],
  ["uniq_lines", "a\na\nb\na", "a\nb\na"],
  ["reject", "^a", "a\n\nb", "\nb"],
]);

table("arithmetic takes numbers and numeric text", [
  ["add", "1.5", new Numeral("2.50"), 4],
  ["div", 7, 2, 3.5],
  ["mod", -7, 2, -1],
  ["mul", -1, 0, 0],
  ["div", 1, "0.0", /div: "0.0"/],
  ["add", "", 1, /not a number/],
  ["mul", 1e308, 10, /too large/],
]);

table("hashes and encodings match the standard tools", [
  ["md5", "héllo ☃", "ef3e44ec264a71ab40ccc920b794ebae"],
  ["crc32", "héllo ☃", "facd9f8c"],
  ["crc32", "", "00000000"],
  ["base64_decode", "aGVs\r\nbG8=\n", "hello"],
  ["base64_decode", "aGVsbG8", /base64/],
  ["base64_decode", "a=b=", /base64/],
  ["hex_decode", "abc", /hex/],
  ["url_encode", "a b&é/*~(!)", "a+b%26%C3%A9%2F%2A~%28%21%29"],
  ["url_decode", "é+%c3%a9%2B%ff", "é é+\udcff"],
  ["url_decode", "%4", /broken/],
]);

test("any bytes survive as text, and through each encoding", () => {
  const bytes = fc
    .array(fc.constantFrom(0, 0x41, 0x80, 0x9f, 0xa0, 0xbb, 0xbf, 0xc3, 0xe2, 0xed, 0xef, 0xf0, 0xff))
    .map((list) => Buffer.from(list));
  const survives = (given) => {
    const text = decodeBytes(given);
    assert.deepEqual(encodeText(text), given);
    for (const name of ["base64", "hex", "url"])
      assert.equal(evaluate(`${name}_decode`, evaluate(`${name}_encode`, text)), text);
  };
  fc.assert(fc.property(bytes, survives), { seed: 1, numRuns: 1000 });
});

const DOCUMENT =
  '{"b": 1.50, "10": null, "id": 12345678901234567890, "a.b": "]\\"", "items": [{"id": 7}, [1]], "__proto__": 2}';

table(
  "JSON keeps key order and long integers",
  [
    ["json_keys", DOCUMENT, "b\n10\nid\na.b\nitems\n__proto__"],
    ["json_get", DOCUMENT, "id", "12345678901234567890"],
    ["json_get", DOCUMENT, ".b", "1.5"],
    ["json_get", DOCUMENT, "10", ""],
    ["json_get", DOCUMENT, '["a.b"]', ']"'],
    ["json_get", DOCUMENT, ".items[0].id", "7"],
    ["json_get", DOCUMENT, "items.0.id", "7"],
    ["json_get", DOCUMENT, "items", '{"id":7}\n[1]'],
    ["json_get", DOCUMENT, "items.length", ""],
    ["json_get", DOCUMENT, "items[", ""],
    ["json_get", "\ufeff[1]", ".", "1"],
    ["json_parse", "{a}", /is not JSON/],
    ["json_parse", "[".repeat(2000) + "]".repeat(2000), /1000 deep/],
    ["json_keys", "[]", /not a JSON object/],
    ["json_stringify", "{}", '"{}"'],
  ],
  (...call) => toText(evaluate(...call)),
);

test("json_parse reads what JSON.stringify writes", () => {
  const reads = (value) =>
    assert.deepEqual(
      JSON.parse(evaluate("json_stringify", evaluate("json_parse", JSON.stringify([value], null, 1)))),
      JSON.parse(JSON.stringify([value])),
    );
  fc.assert(fc.property(fc.jsonValue(), reads), { seed: 1, numRuns: 300 });
});

test("versions are ordered as in SemVer", () => {
  const ascending = [
    "0.9",
    "1.0.0-1",
    "1.0.0-alpha",
    "1.0.0-alpha.2",
    "1.0.0-alpha.10",
    "1.0.0-alpha.beta",
    "1.0.0-rc.1",
    "v1",
    "1.0.1+b",
    "1.10",
  ];
  for (const [i, a] of ascending.entries())
    for (const [j, b] of ascending.entries()) assert.equal(evaluate("version_lt", a, b), i < j, `${a} ${b}`);
});

table("versions are found in text", [
  ["version_extract", "tool 7, v2.0.0-rc.1+b5.", "2.0.0-rc.1+b5"],
  ["version_extract", "engine 24", "engine (\\d+)", "24"],
  ["version_extract", "rev 12", "\\d+", "12"],
  ["version_extract", "rev 12", ""],
  ["version_lt", "git version 2.9.5", "2.10", true],
  ["version_compat", "go version go1.22.3", "1.2", true],
  ["version_compat", "v1", "tool v2", false],
]);

table(
  "compareValues() takes numbers, then versions",
  [
    [new Numeral("1.10"), "<", "1.9", true],
    ["1.10", ">", "1.9", true],
    ["v1.10.0", ">", 1.9, true],
    ["-2", "<", "-1", true],
    ["1.0", "==", 1, false],
    [2, "<=", 2, true],
    ["a", "<", "b", /numbers or versions/],
  ],
  compareValues,
);

table("assertions name both values", [
  ["assert_eq", "linux", "darwin", /^assert_eq failed: expected "darwin", got "linux"$/],
  ["assert_eq", "a\nx\nc\nd", "a\nb\nc", /line 2 .*\n {2}a\n- b\n\+ x\n {2}c\n\+ d$/],
  ["assert_neq", 1, "1", /anything but "1"/],
  ["assert_contains", "abc", "x", /"abc" does not contain "x"/],
  ["assert_match", "v1", "^\\d", /"v1" does not match \/\^\\d\//],
  ["assert_version", "1.9", ">=", "1.10", /version >= "1.10", got "1.9"/],
  ["assert_version", "1", "=>", "1", /is none of/],
  ["assert_version", "1.9", "~", "1.2", ""],
]);

table(
  "now follows named formats and layouts",
  [
    ["now", "2031-03-09T14:05:00+01:00"],
    ["now", "rfc822", "09 Mar 31 14:05 CET"],
    ["now", "unix", "1930827900"],
    ["now", "Monday Jan _2 3:4:5.000 PM -0700", "Sunday Mar  9 2:5:0.042 PM +0100"],
    ["now", "Month Janet x_2006", "Month Janet x_2031"],
    ["unix_to_iso", "1709210096.9", "2024-02-29T12:34:56Z"],
    ["unix_to_iso", 1e15, /years/],
  ],
  on(fakeHost({ now: Date.UTC(2031, 2, 9, 13, 5, 0, 42), timeZone: "Europe/Paris" })),
);

table(
  "parseDuration() gives seconds",
  [
    ["1m30s", 90],
    ["250ms", 0.25],
    ["0.5", 0.5],
    ["", undefined],
    ["5d", undefined],
    ["-1", undefined],
    ["1m30", undefined],
  ],
  parseDuration,
);
