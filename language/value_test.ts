import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { test } from "node:test";
import { Forwarded, holds, itemsOf, numeral, scriptText, toText } from "./value.ts";

test("toText() writes numbers without an exponent, and keeps a numeral's spelling", () => {
  assert.deepEqual([1e21, 1.5e-7, -2.5, numeral("1.10"), numeral("007")].map(toText), [
    "1000000000000000000000",
    "0.00000015",
    "-2.5",
    "1.10",
    "007",
  ]);
});

test("toText() puts a list's items on lines, and what they hold as JSON", () => {
  assert.equal(toText(["a", [1, "b"], null, new Map([["k", true]])]), 'a\n[1,"b"]\nnull\n{"k":true}');
});

test("holds() is false only for empty text, false, zero and an empty list", () => {
  assert.deepEqual(["", "false", "0", 0, numeral("0.0"), false, []].filter(holds), []);
  assert.ok(["no", " ", [""], new Map(), -1].every(holds));
});

test("itemsOf() takes the non-empty lines of text, with either line end", () => {
  assert.deepEqual(itemsOf("a\r\n\r\nb c\n"), ["a", "b c"]);
});

test("itemsOf() keeps every line of a long text whole, and a list inside a list", () => {
  const lines = Array.from({ length: 3000 }, (_, at) => "é".repeat(at === 7 ? 20_000 : at % 13));
  assert.deepEqual(itemsOf(lines.join("\r\n")), lines.filter(Boolean));
  assert.deepEqual(itemsOf([["a", "b"], "c"]), [["a", "b"], "c"]);
});

test("scriptText() gives a real shell each forwarded word unchanged", () => {
  const script = `printf '<%s>' ${scriptText(new Forwarded(["it's", "", "$HOME; *"]))}`;
  assert.equal(execFileSync("sh", ["-c", script], { encoding: "utf8" }), "<it's><><$HOME; *>");
});
