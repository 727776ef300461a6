import {
  type Assert,
  compareValues,
  type Condition,
  holds,
  PerchError,
  quoteValue,
  spanText,
  type Value,
} from "../../language/mod.ts";
import { andThen, type Scope, type Soon } from "../scope.ts";
import { needValuesIn } from "./computed_values.ts";
import { hasHooks, withHooks } from "./hooks.ts";
import { evaluate } from "./nested.ts";
import { failureOfRun } from "./program_calls.ts";
import { bindingOf, wordText, wordValue } from "./words.ts";

export function isMet(condition: Condition, scope: Scope): Soon<boolean> {
  const values = scope.run.program.computed.length > 0 ? needValuesIn([condition], scope) : undefined;
  return values ? values.then(() => decide(condition, scope)) : decide(condition, scope);
}

function decide(condition: Condition, scope: Scope): Soon<boolean> {
  switch (condition.kind) {
    case "compare":
      return compareValues(wordValue(condition.left, scope), condition.operator, wordValue(condition.right, scope));
    case "not":
      return andThen(isMet(condition.condition, scope), (met) => !met);
    case "holds":
      return andThen(evaluate(condition.value, scope), holds);
    case "succeeds":
      return failureOfRun(condition.value, scope).then((failure) => failure === undefined);
  }
}

/** The values that a condition looked at, apart from those that it spells out. */
function valuesIn(condition: Condition, scope: Scope): { source: string; value: Value }[] {
  if (condition.kind === "not") return valuesIn(condition.condition, scope);
  const subject = condition.kind === "holds" ? condition.value : undefined;
  if (subject?.kind === "lookup") {
    const value = bindingOf(subject.name, subject.span, scope);
    return value === undefined ? [] : [{ source: subject.name, value }];
  }
  const operands = condition.kind === "compare" ? [condition.left, condition.right] : [];
  const words = subject?.kind === "word" ? [subject.word] : subject && "args" in subject ? subject.args : operands;
  return words
    .filter((word) => word.kind !== "literal")
    .map((word) => ({ source: spanText(word.span), value: wordValue(word, scope) }))
    .filter(({ source, value }) => source !== value);
}

function check({ condition, message }: Assert, scope: Scope): Soon<void> {
  const fail = (): never => {
    const values = valuesIn(condition, scope).map(({ source, value }) => `${source} is ${quoteValue(value)}`);
    const detail = spanText(condition.span) + (values.length > 0 ? `, where ${values.join(" and ")}` : "");
    throw new PerchError(
      "assert_failed",
      `assert failed: ${message ? `${wordText(message, scope)} (${detail})` : detail}`,
      { detail },
    );
  };
  return andThen(isMet(condition, scope), (met) => (met ? undefined : andThen(needValuesIn([message], scope), fail)));
}

export function runAssert(statement: Assert, scope: Scope): Soon<void> {
  if (!hasHooks(scope)) return check(statement, scope);
  const subject = { names: ["assert"], args: [spanText(statement.condition.span)], effects: [] };
  return withHooks(scope, [subject], () => check(statement, scope));
}
