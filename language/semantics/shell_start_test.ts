import assert from "node:assert/strict";
import { test } from "node:test";
import { startsWithErrexit } from "./shell_start.ts";

test("startsWithErrexit() holds for a script of several lines", () => {
  for (const script of ["a\nb", "a\r\nb", "# it's first\na; b 'c'", "a # don't\nb 'c'", "echo \\'\nb 'c'"])
    assert.ok(startsWithErrexit(script), script);
});

test("startsWithErrexit() does not count blank ends, continued lines or quoted line ends", () => {
  for (const script of ["a; b", "\n  a; b\n", "a \\\n b; c", "a 'x\ny'; b", 'a "x\\"\ny"; b'])
    assert.ok(!startsWithErrexit(script), script);
});
