import { reads } from "../../effect.ts";
import type { Comparison } from "../../ir.ts";
import { show, type Text } from "../../text.ts";
import { holds } from "../../value.ts";
import { assertionError, existenceFailure, inequality } from "../assert_messages.ts";
import { quoteValue } from "../bad_value.ts";
import { compareVersions, type Version } from "../compare.ts";
import { opFamily } from "../define_op.ts";
import type { ModelContext } from "../model_context.ts";
import { matchModel } from "../regex_alphabet.ts";
import { containsText } from "../text_models.ts";

const defineOp = opFamily("Assertions");

/** An assertion on two texts: how a run tests it, how an analysis does, and what both say when it fails. */
interface Check {
  readonly holds: (left: string, right: string) => boolean;
  readonly model: (left: Text, right: Text, context: ModelContext) => boolean;
  readonly problem: (left: string, right: string) => string;
}

function run(op: string, check: Check, left: string, right: string): string {
  if (!check.holds(left, right)) throw assertionError(op, check.problem(left, right));
  return "";
}

function predict(op: string, check: Omit<Check, "holds">, left: Text, right: Text, context: ModelContext): void {
  if (!check.model(left, right, context))
    context.fail("assert_failed", assertionError(op, check.problem(show(left), show(right))).message);
}

export const assert = defineOp("assert", () => ({
  summary: "Fail unless a condition holds. It takes any condition that `if` does, and has that condition's effects.",
  example: `assert cpu_count >= 1 "no processor"`,
  params: { condition: "value", message: "text?" },
  raises: ["assert_failed"],
  evaluate({ condition, message }) {
    if (!holds(condition)) throw assertionError("assert", message ?? `${quoteValue(condition)} does not hold`);
    return "";
  },
}));

function equality(name: string, summary: string, sample: string, isWanted: boolean, problem: Check["problem"]) {
  const check: Check = {
    holds: (a, b) => (a === b) === isWanted,
    model: (a, b, context) => context.equals(a, b) === isWanted,
    problem,
  };
  return defineOp(name, () => ({
    summary,
    example: `${name} "1.0" "${sample}"`,
    needsBoundSubject: !isWanted,
    params: { actual: "text", expected: "text" },
    raises: ["assert_failed"],
    evaluate: ({ actual, expected }) => run(name, check, actual, expected),
    model: ({ actual, expected }, context) => predict(name, check, actual, expected, context),
  }));
}

export const assertEq = equality(
  "assert_eq",
  "Fail unless the text forms are equal. Text of several lines gets a diff.",
  "1.0",
  true,
  inequality,
);
export const assertNeq = equality(
  "assert_neq",
  "Fail if the text forms are equal.",
  "1",
  false,
  (actual) => `expected anything but ${quoteValue(actual)}`,
);

function inclusion(name: string, sample: string, isWanted: boolean) {
  const check: Check = {
    holds: (text, part) => text.includes(part) === isWanted,
    model: (text, part, context) => containsText(text, part, context) === isWanted,
    problem: (text, part) => `${quoteValue(text)} ${isWanted ? "does not contain" : "contains"} ${quoteValue(part)}`,
  };
  return defineOp(name, () => ({
    summary: `Fail ${isWanted ? "unless" : "if"} TEXT holds PART.`,
    example: `${name} "build ok" "${sample}"`,
    needsBoundSubject: !isWanted,
    params: { text: "text", part: "text" },
    raises: ["assert_failed"],
    evaluate: ({ text, part }) => run(name, check, text, part),
    model: ({ text, part }, context) => predict(name, check, text, part, context),
  }));
}

export const assertContains = inclusion("assert_contains", "ok", true);
export const assertNotContains = inclusion("assert_not_contains", "error", false);

const MATCH: Omit<Check, "holds"> = {
  model: (text, pattern, context) => matchModel("assert_match", pattern, text, context),
  problem: (text, pattern) => `${quoteValue(text)} does not match /${pattern}/`,
};

export const assertMatch = defineOp("assert_match", () => ({
  summary: "Fail unless the regex matches. The pattern comes last, unlike in `regex_match`.",
  example: `assert_match "v12" "^v[0-9]+$"`,
  params: { text: "text", pattern: "regex" },
  raises: ["assert_failed"],
  evaluate: ({ text, pattern }) =>
    run("assert_match", { ...MATCH, holds: () => pattern.test(text) }, text, pattern.pattern()),
  model: ({ text, pattern }, context) => predict("assert_match", MATCH, text, pattern, context),
}));

function existence(name: string, sample: string, isWanted: boolean) {
  return defineOp(name, () => ({
    summary: `Fail ${isWanted ? "unless" : "if"} the path exists.`,
    example: `${name} "${sample}"`,
    params: { path: "path" },
    raises: ["assert_failed"],
    effects: ({ path }) => (path === "" ? [] : [reads(path)]),
    model({ path }, context) {
      if ((path !== "" && context.exists(path)) !== isWanted)
        context.fail("assert_failed", existenceFailure(name, show(path)).message);
    },
  }));
}

export const assertExists = existence("assert_exists", "notes.txt", true);
export const assertNotExists = existence("assert_not_exists", "core.dump", false);

function expectVersion(op: string, a: Version, operator: Comparison | "~", b: Version): string {
  if (compareVersions(a, operator, b)) return "";
  throw assertionError(op, `expected a version ${operator} ${quoteValue(b.spelling)}, got ${quoteValue(a.spelling)}`);
}

export const assertVersion = defineOp("assert_version", () => ({
  summary:
    "Fail unless two versions compare so. OPERATOR is `==`, `!=`, `<`, `<=`, `>`, `>=`, or `~` for the same first number.",
  example: `assert_version "1.10" >= "1.9"`,
  params: { a: "version", operator: "operator", b: "version" },
  raises: ["assert_failed"],
  evaluate: ({ a, operator, b }) => expectVersion("assert_version", a, operator, b),
}));

export const assertVersionGe = defineOp("assert_version_ge", () => ({
  summary: "Fail unless version A follows or equals B.",
  example: `assert_version_ge "v2.0" "2"`,
  params: { a: "version", b: "version" },
  raises: ["assert_failed"],
  evaluate: ({ a, b }) => expectVersion("assert_version_ge", a, ">=", b),
}));

export const testOutput = defineOp("test_output", () => ({
  summary: "In a test, give what the command that it called last has printed on `stdout`, the default, or on `stderr`.",
  example: `printed = test_output`,
  params: { stream: "stream?" },
  result: "text",
  raises: ["bad_value"],
  model(_, context) {
    context.mayFail("bad_value", "no test may have called a command");
    return context.derive([]);
  },
}));
