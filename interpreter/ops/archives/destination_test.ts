import assert from "node:assert/strict";
import { test } from "node:test";
import { entrySegments } from "./destination.ts";

test("entrySegments() cleans a name, and refuses one that climbs out", () => {
  assert.deepEqual(entrySegments("/./a//x/../a..b", "posix"), ["a", "a..b"]);
  assert.deepEqual(entrySegments("..\\c:aux", "posix"), ["..\\c:aux"]);
  for (const name of ["..", "a/../../b", "/../b", "a\0b"]) assert.equal(entrySegments(name, "posix"), undefined, name);
});

test("entrySegments() knows the separators, drives and devices of Windows", () => {
  assert.deepEqual(entrySegments("\\a\\console.txt", "windows"), ["a", "console.txt"]);
  for (const name of ["..\\a", "C:\\a", "C:a", "a:stream", "sub/NUL", "com1.txt"]) {
    assert.equal(entrySegments(name, "windows"), undefined, name);
  }
});
