import {
  type Assert,
  type Block,
  type Condition,
  globalsAt,
  type If,
  known,
  type Match,
  matchesOs,
  type Platform,
  show,
} from "../../language/mod.ts";
import type { State } from "../domain/state.ts";
import { isPlatform, platformText } from "../host/host_facts.ts";
import type { Case, CaseSite } from "../solver/case.ts";
import { splitCases, stateAfter } from "../solver/case_splitting.ts";
import { addExits, type Completion, goOn } from "../solver/completion.ts";
import type { Context } from "../solver/context.ts";
import { joinBranches, joinMaybe } from "../solver/joins.ts";
import { compare, equals, isTrue } from "../solver/refinement.ts";
import { handling, tryClause } from "./chains.ts";
import { withValuesIn } from "./computed_values.ts";
import { evaluateExpression, step } from "./expressions.ts";
import { evaluateBlock } from "./statements.ts";
import { nameValue, wordText, wordValue } from "./words.ts";

/** The states in which a condition holds and does not, and the errors on the way. */
interface Split {
  readonly yes: State | undefined;
  readonly no: State | undefined;
  readonly completion: Completion;
}

function split(site: CaseSite, state: State, context: Context, test: (current: Case) => boolean): Split {
  const result = splitCases<boolean | undefined>(site, state, context, test, () => undefined);
  const where = (answer: boolean): State | undefined =>
    stateAfter(
      result,
      result.feasible.filter(({ value }) => value !== !answer),
    );
  return { yes: where(true), no: where(false), completion: result.completion };
}

function splitOn(condition: Condition, op: string, state: State, context: Context): Split {
  if (context.analysis.program.computed.length === 0) return splitOnReady(condition, op, state, context);
  const needed = withValuesIn([condition], state, context, goOn);
  if (!needed.next) return { yes: undefined, no: undefined, completion: needed };
  const result = splitOnReady(condition, op, needed.next, context);
  addExits(context, result.completion, needed);
  return result;
}

function splitOnReady(condition: Condition, op: string, state: State, context: Context): Split {
  const site = { span: condition.span, op };
  if (condition.kind === "not") {
    const { yes, no, completion } = splitOnReady(condition.condition, op, state, context);
    return { yes: no, no: yes, completion };
  }
  if (condition.kind === "compare") {
    const { left, operator, right } = condition;
    return split(site, state, context, (current) =>
      compare(current, wordValue(current, left), operator, wordValue(current, right)),
    );
  }
  if (condition.kind === "succeeds") {
    const { completion, handled } = tryClause(condition.value, state, handling(context), { always: false });
    const others = goOn(undefined);
    addExits(context, others, completion);
    return { yes: completion.next, no: handled.length > 0 ? completion.error : undefined, completion: others };
  }
  const { value } = condition;
  if (value.kind === "word")
    return split(site, state, context, (current) => isTrue(current, wordValue(current, value.word)));
  if (value.kind === "lookup") return splitOnName(value, site, state, context);
  return splitOnResult(evaluateExpression(value, state, context, { capture: true, always: false }), site, context);
}

function splitOnResult(completion: Completion, site: CaseSite, context: Context): Split {
  const { next, value } = completion;
  if (!next || !value) return { yes: undefined, no: undefined, completion };
  return { ...split(site, next, context, (current) => isTrue(current, current.valueOf(value))), completion };
}

function splitOnName(
  lookup: Extract<Condition, { kind: "holds" }>["value"] & { kind: "lookup" },
  site: CaseSite,
  state: State,
  context: Context,
): Split {
  const { name, span, otherwise } = lookup;
  // A top-level name is bound on every path, so there is no need to ask.
  const isTopLevel = globalsAt(context.analysis.program, span).has(name);
  const bound =
    otherwise && !isTopLevel
      ? split(site, state, context, (current) => nameValue(current, name, span) !== undefined)
      : { yes: state, no: undefined };
  const tested =
    bound.yes && split(site, bound.yes, context, (current) => isTrue(current, nameValue(current, name, span) ?? false));
  const called =
    bound.no &&
    otherwise &&
    splitOnResult(evaluateExpression(otherwise, bound.no, context, { capture: true, always: false }), site, context);
  if (!tested || !called) return tested ?? called ?? { yes: undefined, no: undefined, completion: goOn(undefined) };
  addExits(context, tested.completion, called.completion);
  return {
    yes: joinMaybe(context.analysis, tested.yes, called.yes),
    no: joinMaybe(context.analysis, tested.no, called.no),
    completion: tested.completion,
  };
}

interface Arm {
  readonly test: (state: State) => Split;
  readonly body: Block;
}

function evaluateArms(
  arms: readonly Arm[],
  otherwise: Block | undefined,
  state: State,
  context: Context,
  always: boolean,
): Completion {
  const result = goOn(undefined);
  const addArm = (completion: Completion): void => {
    addExits(context, result, completion);
    result.next = joinBranches(context.analysis, result.next, completion.next);
  };
  let rest: State | undefined = state;
  let isSure = always;
  for (const { test, body } of arms) {
    if (!rest) return result;
    const { yes, no, completion }: Split = test(rest);
    if (addExits(context, result, completion)) isSure = false;
    if (yes) addArm(evaluateBlock(body, yes, context, isSure && !no));
    isSure &&= !yes;
    rest = no;
  }
  if (rest) addArm(otherwise ? evaluateBlock(otherwise, rest, context, isSure) : goOn(rest));
  return result;
}

export function evaluateIf({ arms, otherwise }: If, state: State, context: Context, always: boolean): Completion {
  const tests = arms.map(({ condition, body }) => ({
    test: (before: State) => splitOn(condition, "if", before, context),
    body,
  }));
  return evaluateArms(tests, otherwise, state, context, always);
}

export function evaluateMatch(
  { subject, arms, otherwise, span }: Match,
  state: State,
  context: Context,
  always: boolean,
): Completion {
  const tests = (arms.length > 0 ? arms : [{ words: [], body: [] }]).map(({ words, body }) => {
    const matches = (current: Case): boolean => {
      wordText(current, subject);
      // Read again for each word, so that each comparison starts from what the one before ruled out.
      return words.some((word) => equals(current, wordText(current, subject), wordText(current, word)));
    };
    return { test: (before: State) => split({ span, op: "match" }, before, context, matches), body };
  });
  return evaluateArms(tests, otherwise, state, context, always);
}

/** Whether the machine is one that an `os` or `arch` name covers. */
export function isOnPlatform(current: Case, fact: "os" | "arch", name: string): boolean {
  if (fact === "os" && matchesOs(name, "") && !matchesOs(name, "windows")) return !isPlatform(current, "os", "windows");
  return isPlatform(current, fact, name);
}

export function evaluatePlatform(
  { kind, name, body, span }: Platform,
  state: State,
  context: Context,
  always: boolean,
): Completion {
  const isHere = (current: Case): boolean => {
    const text = wordText(current, name);
    const whole = known(text);
    return whole === undefined
      ? equals(current, platformText(current, kind), text)
      : isOnPlatform(current, kind, whole);
  };
  return evaluateArms(
    [{ test: (before) => split({ span, op: kind }, before, context, isHere), body }],
    undefined,
    state,
    context,
    always,
  );
}

export function evaluateAssert({ condition, message, span }: Assert, state: State, context: Context): Completion {
  const { yes, no, completion } = splitOn(condition, "assert", state, context);
  const unknowns = context.analysis.frame.visit.unknowns;
  const fail = (current: Case): void =>
    current.fail("assert_failed", message ? show(wordText(current, message)) : "the condition does not hold", {
      unknowns,
    });
  const failed = (ready: State): Completion => step({ span, op: "assert" }, ready, context, fail);
  if (no) addExits(context, completion, withValuesIn([message], no, context, failed));
  return { ...completion, next: yes, value: undefined };
}
