import { test } from "node:test";
import fc from "fast-check";
import { assertNoAnswer, assertPrints, regexes, testAgainstPrograms, textFrom } from "./_test_tools.ts";

test("expr computes, compares and matches", () => {
  assertPrints("expr", ["1", "+", "2", "*", "(", "7", "-", "4", ")"], "", "7\n");
  assertPrints("expr", ["10", "<", "9"], "", "0\n", 1);
  assertPrints("expr", ["x--prefix=/opt", ":", "x[^=]*=\\(.*\\)"], "", "/opt\n");
  assertPrints("expr", ["MINGW64", ":", "MINGW"], "", "5\n");
  assertPrints("expr", ["ab", ":", "\\(b\\)"], "", "\n", 1);
});

test("expr has no answer for errors, extensions and the order of words", () => {
  assertNoAnswer("expr", "", [], ["1", "/", "0"], ["a", "+", "1"], ["1", "+"], ["length", "ab"], ["a", "<", "B"]);
  assertNoAnswer("expr", "", ["999999999999", "*", "999999999999"]);
});

const operand = fc.constantFrom("0", "1", "2", "7", "10", "-3", "08", "00", "", "a", "+1", "-0");
const operator = fc.constantFrom(..."|&=<>+-*/%:", "!=", "<=", ">=");
const sum = fc.tuple(operand, fc.array(fc.tuple(operator, operand), { maxLength: 3 })).map((parts) => parts.flat(2));
const match = fc.tuple(textFrom([..."aabc1"], 5), fc.constant(":"), regexes(false));
testAgainstPrograms("expr", fc.tuple(fc.oneof(sum, match), fc.constant("")));
