import { test } from "node:test";
import fc from "fast-check";
import { assertNoAnswer, assertPrints, testAgainstPrograms, textFrom } from "./_test_tools.ts";

test("basename and dirname split a path", () => {
  assertPrints("basename", ["https://example.com/tool.tar.gz", ".tar.gz"], "", "tool\n");
  assertPrints("basename", ["--", "/usr/lib/"], "", "lib\n");
  assertPrints("dirname", ["/usr//lib/"], "", "/usr\n");
  assertPrints("dirname", ["install.sh"], "", ".\n");
});

test("basename and dirname have no answer for options or further operands", () => {
  assertNoAnswer("basename", "", [], ["-a", "b"], ["a", "b", "c"]);
  assertNoAnswer("dirname", "", ["a", "b"], ["//host"]);
});

const args = fc.array(textFrom([..."aab.//é -"], 6), { minLength: 1, maxLength: 2 });
for (const name of ["basename", "dirname"]) testAgainstPrograms(name, fc.tuple(args, fc.constant("")));
