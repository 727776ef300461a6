import { test } from "node:test";
import fc from "fast-check";
import { assertNoAnswer, assertPrints, testAgainstPrograms } from "./_test_tools.ts";

test("seq counts", () => {
  assertPrints("seq", ["3"], "", "1\n2\n3\n");
  assertPrints("seq", ["5", "-2", "0"], "", "5\n3\n1\n");
});

test("seq has no answer for a row that is empty, endless, long or formatted", () => {
  assertNoAnswer("seq", "", ["0"], ["3", "1"], ["1", "0", "2"], ["1", "0", "1"], ["999999"], ["-w", "9"], ["1.5"], []);
});

const args = fc.array(fc.integer({ min: -4, max: 12 }).map(String), { minLength: 1, maxLength: 3 });
testAgainstPrograms("seq", fc.tuple(args, fc.constant("")));
