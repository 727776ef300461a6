// The gate's transfer function. No value decides a branch here: every command may succeed or fail, every arm may match,
// and every loop may run any number of times. So the script's author cannot steer the analysis away from any code.
import type { ShellCommand, ShellList } from "../../language/mod.ts";
import { type State, withParts } from "../domain/state.ts";
import { evaluateCommand, evaluateCompound } from "../shell/compounds.ts";
import { evaluateList } from "../shell/lists.ts";
import { Loop } from "../shell/loops.ts";
import { joinResults, type Result } from "../shell/results.ts";
import { type Shell, shellWith } from "../shell/shell.ts";
import { inSubshell } from "../shell/subshells.ts";
import { havocForBudget } from "../shell/unseen_code.ts";
import { isOverBudget } from "../solver/analysis.ts";
import { define } from "./functions.ts";
import { inspectRedirection } from "./redirections.ts";
import { evaluateSimple } from "./simple_command.ts";
import { bothWays, isAbort, Step } from "./step.ts";
import { assignName, classOf } from "./variables.ts";
import { inspectArithmetic, inspectWords } from "./words.ts";

type Of<Kind> = ShellCommand & { readonly kind: Kind };

/** A loop may be left, or begun again, in any state that a round passes through. */
function evaluateLoop(step: Step, node: ShellCommand, round: (inside: Shell, head: State) => Result): void {
  const loop = new Loop(step.shell, node);
  step.gate.repetitions += 1;
  const result = loop.toFixedPoint(step.state, (head) => {
    const again = step.throughout(head, (inside) => round(inside, head));
    loop.leave({ ok: again });
    return { again, isCertain: false };
  });
  step.gate.repetitions -= 1;
  step.state = step.join(step.state, result.ok, result.failed);
}

function evaluateWhile(step: Step, node: Of<"while">): void {
  evaluateLoop(step, node, (shell, head) => {
    const condition = evaluateList(shellWith(shell, { tested: true }), node.condition, head);
    const start = step.after(condition);
    return start ? joinResults(shell, condition, evaluateList(shell, node.body, start)) : condition;
  });
}

function evaluateFor(step: Step, node: Of<"for">): void {
  inspectWords(step, node.items ?? []);
  evaluateLoop(step, node, (shell, head) => {
    const item = new Step(shell, head);
    assignName(item, node.name, node.items ? classOf(node.items) : "any", true);
    return joinResults(shell, { ok: item.state }, evaluateList(shell, node.body, item.state));
  });
}

function evaluateCase(step: Step, { subject, arms }: Of<"case">): Result {
  inspectWords(step, [subject]);
  const evaluateArm = (body: ShellList): Result => step.absorb(evaluateList(step.shell, body, step.state));
  let result: Result = {};
  for (const { patterns, body, fallsThrough } of arms) {
    inspectWords(step, patterns);
    const arm = evaluateArm(body);
    result = joinResults(step, result, arm);
    if (fallsThrough) step.state = step.join(step.state, arm.ok, arm.failed);
  }
  return joinResults(step, result, bothWays(step.state));
}

function evaluateTest(step: Step, { words, arithmetic }: Of<"test">): void {
  inspectWords(step, words);
  for (const part of arithmetic) inspectArithmetic(step, part);
  const [only, more] = arithmetic;
  for (const name of more ? [] : (only?.initialises ?? [])) assignName(step, name, "number", true);
}

/** If this returns no result, the command may succeed or fail, in the state that it has left. */
function evaluateKind(step: Step, node: Exclude<ShellCommand, { kind: "simple" }>): Result | void {
  const { shell, state } = step;
  switch (node.kind) {
    case "group":
    case "if":
      return step.absorb(evaluateCompound(shell, node, state));
    case "subshell":
      // Versions of bash differ on whether `set -e` holds in here.
      return void evaluateCompound(shellWith(shell, { tested: true }), node, state);
    case "coproc":
      inSubshell(shellWith(shell, { tested: true }), state, (inside, start) =>
        evaluateCommand(inside, node.body, start),
      );
      step.gate.arrays.add(node.name);
      return assignName(step, node.name, "number");
    case "while":
      return evaluateWhile(step, node);
    case "for":
      return evaluateFor(step, node);
    case "case":
      return evaluateCase(step, node);
    case "function":
      return define(step, node);
    case "test":
      return evaluateTest(step, node);
  }
}

function evaluateRedirected(step: Step, node: Exclude<ShellCommand, { kind: "simple" }>): Result {
  for (const redirection of node.redirections) inspectRedirection(step, redirection);
  const { state } = step;
  const result = evaluateKind(step, node) ?? bothWays(step.state);
  if (node.redirections.length === 0) return result;
  // Not every version of bash exits under `set -e` when the file cannot be opened.
  return joinResults(step, result, node.kind === "test" ? bothWays(state) : { failed: state });
}

export function evaluateForGate(outer: Shell, node: ShellCommand, input: State): Result {
  const { analysis } = outer;
  analysis.steps += 1;
  if (isOverBudget(analysis)) return havocForBudget(outer, node, input);
  // With no record of the arms taken, no alternative is ever ruled out.
  const state = input.branches ? withParts(input, { branches: undefined }) : input;
  const step = new Step(shellWith(outer, { depth: outer.depth + 1 }), state);
  step.gate.inputs.set(node, state);
  const { ok, failed } = node.kind === "simple" ? evaluateSimple(step, node) : evaluateRedirected(step, node);
  const result = step.end({ ok: ok ?? failed, failed: failed ?? ok });
  if (result.jumps?.some(isAbort)) step.gate.aborting.add(node);
  return result;
}
