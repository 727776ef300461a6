import {
  type Assert,
  type Block,
  type Condition,
  type If,
  type Match,
  matchesOs,
  known,
  type Platform,
  show,
} from "../../language/mod.ts";
import { attempt, stateAfter } from "./attempt.ts";
import type { Context } from "./context.ts";
import { step, walkExpression } from "./expressions.ts";
import { isPlatform, platformText } from "./host_facts.ts";
import { compare, equals, isTrue } from "./narrowing.ts";
import { addExits, goOn, type Outcome } from "./outcome.ts";
import { joinBranches, joinMaybe, type State } from "./state.ts";
import { walkBlock } from "./statements.ts";
import type { Site, Trial } from "./trial.ts";
import { nameValue, wordText, wordValue } from "./words.ts";

/** The states in which a condition holds and does not, and the errors on the way. */
export interface Split {
  readonly yes: State | undefined;
  readonly no: State | undefined;
  readonly outcome: Outcome;
}

function split(site: Site, state: State, context: Context, test: (trial: Trial) => boolean): Split {
  const result = attempt<boolean | undefined>(site, state, context, test, () => undefined);
  const where = (answer: boolean): State | undefined =>
    stateAfter(
      result,
      result.survivors.filter(({ value }) => value !== !answer),
    );
  return { yes: where(true), no: where(false), outcome: result.outcome };
}

function splitOn(condition: Condition, op: string, state: State, context: Context): Split {
  const site = { span: condition.span, op };
  if (condition.kind === "not") {
    const { yes, no, outcome } = splitOn(condition.condition, op, state, context);
    return { yes: no, no: yes, outcome };
  }
  if (condition.kind === "compare") {
    const { left, operator, right } = condition;
    return split(site, state, context, (trial) =>
      compare(trial, wordValue(trial, left), operator, wordValue(trial, right)),
    );
  }
  const { value } = condition;
  if (value.kind === "word") return split(site, state, context, (trial) => isTrue(trial, wordValue(trial, value.word)));
  if (value.kind === "lookup") return splitOnName(value, site, state, context);
  return splitOnResult(walkExpression(value, state, context, { capture: true, always: false }), site, context);
}

function splitOnResult(outcome: Outcome, site: Site, context: Context): Split {
  const { next, value } = outcome;
  if (!next || !value) return { yes: undefined, no: undefined, outcome };
  return { ...split(site, next, context, (trial) => isTrue(trial, trial.valueOf(value))), outcome };
}

function splitOnName(
  lookup: Extract<Condition, { kind: "holds" }>["value"] & { kind: "lookup" },
  site: Site,
  state: State,
  context: Context,
): Split {
  const { name, span, otherwise } = lookup;
  const bound = otherwise
    ? split(site, state, context, (trial) => nameValue(trial, name, span) !== undefined)
    : { yes: state, no: undefined };
  const tested =
    bound.yes && split(site, bound.yes, context, (trial) => isTrue(trial, nameValue(trial, name, span) ?? false));
  const called =
    bound.no &&
    otherwise &&
    splitOnResult(walkExpression(otherwise, bound.no, context, { capture: true, always: false }), site, context);
  if (!tested || !called) return tested ?? called ?? { yes: undefined, no: undefined, outcome: goOn(undefined) };
  addExits(context, tested.outcome, called.outcome);
  return {
    yes: joinMaybe(context.walk, tested.yes, called.yes),
    no: joinMaybe(context.walk, tested.no, called.no),
    outcome: tested.outcome,
  };
}

interface Arm {
  readonly test: (state: State) => Split;
  readonly body: Block;
}

function walkArms(
  arms: readonly Arm[],
  otherwise: Block | undefined,
  state: State,
  context: Context,
  always: boolean,
): Outcome {
  const result = goOn(undefined);
  const addArm = (outcome: Outcome): void => {
    addExits(context, result, outcome);
    result.next = joinBranches(context.walk, result.next, outcome.next);
  };
  let rest: State | undefined = state;
  let isSure = always;
  for (const { test, body } of arms) {
    if (!rest) return result;
    const { yes, no, outcome }: Split = test(rest);
    if (addExits(context, result, outcome)) isSure = false;
    if (yes) addArm(walkBlock(body, yes, context, isSure && !no));
    isSure &&= !yes;
    rest = no;
  }
  if (rest) addArm(walkBlock(otherwise ?? [], rest, context, isSure));
  return result;
}

export function walkIf({ arms, otherwise }: If, state: State, context: Context, always: boolean): Outcome {
  const tests = arms.map(({ condition, body }) => ({
    test: (before: State) => splitOn(condition, "if", before, context),
    body,
  }));
  return walkArms(tests, otherwise, state, context, always);
}

export function walkMatch(
  { subject, arms, otherwise, span }: Match,
  state: State,
  context: Context,
  always: boolean,
): Outcome {
  const tests = (arms.length > 0 ? arms : [{ words: [], body: [] }]).map(({ words, body }) => {
    const matches = (trial: Trial): boolean => {
      wordText(trial, subject);
      // Read again for each word, so that each comparison starts from what the one before ruled out.
      return words.some((word) => equals(trial, wordText(trial, subject), wordText(trial, word)));
    };
    return { test: (before: State) => split({ span, op: "match" }, before, context, matches), body };
  });
  return walkArms(tests, otherwise, state, context, always);
}

/** Whether the machine is one that an `os` or `arch` name covers. */
export function isOnPlatform(trial: Trial, fact: "os" | "arch", name: string): boolean {
  if (fact === "os" && matchesOs(name, "") && !matchesOs(name, "windows")) return !isPlatform(trial, "os", "windows");
  return isPlatform(trial, fact, name);
}

export function walkPlatform(
  { kind, name, body, span }: Platform,
  state: State,
  context: Context,
  always: boolean,
): Outcome {
  const isHere = (trial: Trial): boolean => {
    const text = wordText(trial, name);
    const whole = known(text);
    return whole === undefined ? equals(trial, platformText(trial, kind), text) : isOnPlatform(trial, kind, whole);
  };
  return walkArms(
    [{ test: (before) => split({ span, op: kind }, before, context, isHere), body }],
    undefined,
    state,
    context,
    always,
  );
}

export function walkAssert({ condition, message, span }: Assert, state: State, context: Context): Outcome {
  const { yes, no, outcome } = splitOn(condition, "assert", state, context);
  const unknowns = context.walk.frame.visit.unknowns;
  const fail = (trial: Trial): void =>
    trial.fail("assert_failed", message ? show(wordText(trial, message)) : "the condition does not hold", { unknowns });
  if (no) addExits(context, outcome, step({ span, op: "assert" }, no, context, fail));
  return { ...outcome, next: yes, value: undefined };
}
