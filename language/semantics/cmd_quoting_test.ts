import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import { shellQuote } from "../value.ts";
import { CMD_PERCENT, cmdQuote, withCmdQuotes } from "./cmd_quoting.ts";

test("withCmdQuotes() respells POSIX words, and leaves other text as it is", () => {
  assert.equal(
    withCmdQuotes(String.raw`git commit --message='it'\''s' '' 'a\'`),
    String.raw`git commit --message="it's" "" "a\\"`,
  );
  for (const text of ["it's Bo's", `node -e "f('a')"`, "a & b"]) assert.equal(withCmdQuotes(text), text);
  assert.throws(() => withCmdQuotes("'a\nb'"), { kind: "bad_value" });
});

test("withCmdQuotes() leaves no character of a quoted value open to cmd", () => {
  const values = fc.string({ unit: fc.constantFrom(...`a &|<>^%"'\\()`.split("")) });
  const isInert = (text) =>
    !/%/.test(text.replaceAll(CMD_PERCENT, "")) && !/[&|<>^()"]/.test(text.replace(/"[^"]*"/g, ""));
  fc.assert(
    fc.property(values, values, (first, second) => {
      const [one, other] = [shellQuote(first), shellQuote(second)];
      assert.equal(withCmdQuotes(`tool ${one} ${other}`), `tool ${cmdQuote(first)} ${cmdQuote(second)}`);
      assert.ok(isInert(withCmdQuotes(`tool -m${one} ${other}`)));
    }),
    { seed: 1, numRuns: 2000 },
  );
});
