// Every kind of command but the simple one and the loops.
import { known, type ShellCommand, type ShellList } from "../../language/mod.ts";
import { type State, withValue } from "../domain/state.ts";
import { abstractValue } from "../domain/store.ts";
import { isOutOfBudget } from "../solver/analysis.ts";
import { joinMaybe, load } from "../solver/joins.ts";
import { MAX_SHELL_NESTING } from "../solver/limits.ts";
import { calculate } from "./arithmetic.ts";
import { chooseArm, expandSubject } from "./case_arms.ts";
import { type Command, OK, splitByTest, splitCommand } from "./command.ts";
import { Subject } from "./comparisons.ts";
import { evaluateAsDash } from "./dash_reading.ts";
import { expandPattern, expandText } from "./expansion.ts";
import { applyErrexit, evaluateList } from "./lists.ts";
import { attributesAt, functionAt, optionAt } from "./locations.ts";
import { evaluateFor, evaluateWhile } from "./loops.ts";
import { noteOverwrite } from "./observations/overwrites.ts";
import { followPaths, followPathTest } from "./observations/path_states.ts";
import { applyRedirections } from "./redirections.ts";
import { eitherWay, ending, inArm, joinResults, newBranching, type Result } from "./results.ts";
import { type Shell, shellWith } from "./shell.ts";
import { noteDefinition } from "./signal_traps.ts";
import { evaluateSimple } from "./simple_command.ts";
import { passOf } from "./simulation/pass.ts";
import { visitCommand } from "./simulation/visits.ts";
import { IfArms } from "./skipped_cases.ts";
import { inSubshell } from "./subshells.ts";
import { keepSubstitutionStatus } from "./substitutions.ts";
import { evaluateTest } from "./tests.ts";
import { havocCommand, havocForBudget } from "./unseen_code.ts";

declare module "../solver/preset.ts" {
  interface Preset {
    /** The transfer function for shell commands, in place of the one that computes with values. */
    readonly evaluateShellCommand?: (shell: Shell, node: ShellCommand, state: State) => Result;
  }
}

type Of<Kind> = ShellCommand & { readonly kind: Kind };

function evaluateIf(shell: Shell, { arms, otherwise = [] }: Of<"if">, state: State): Result {
  const branching = newBranching(shell);
  const ways = new IfArms(shell);
  const enter = (body: ShellList, start: State, arm: number): void =>
    ways.add(() => evaluateList(shell, body, inArm(start, branching, arm)));
  let untaken: State | undefined = state;
  for (const [index, { condition, body }] of arms.entries()) {
    if (!untaken) break;
    const { ok, failed, jumps }: Result = evaluateList(shellWith(shell, { tested: true }), condition, untaken);
    if (jumps) ways.add(() => ({ jumps }));
    if (ok) enter(body, ok, index);
    untaken = failed;
  }
  if (untaken) enter(otherwise, untaken, arms.length);
  return ways.result;
}

/** An arm after `;;&`. It may also be fallen into, without its patterns being expanded. */
function mayMatch(shell: Shell, { patterns, body }: Of<"case">["arms"][number], state: State): Result {
  const expanded = patterns.reduce<State>((before, pattern) => {
    const after = splitCommand<unknown>(shell, pattern, before, {
      run: (command) => expandPattern(command, pattern.parts),
      keyOf: () => "",
      goOn: (ok) => ({ ok }),
      unknown: undefined,
    });
    return joinMaybe(shell.analysis, before, after.ok) ?? before;
  }, state);
  return joinResults(
    shell,
    expanded === state ? {} : ending(shell, expanded, "either"),
    evaluateList(shell, body, expanded),
  );
}

/** Evaluates the `case` arm that has matched, and those that it falls through to. */
function evaluateArms(shell: Shell, arms: Of<"case">["arms"], index: number, state: State): Result {
  const arm = arms[index];
  const result = evaluateList(shell, arm?.body ?? [], state);
  const after = arm?.fallsThrough && index + 1 < arms.length ? eitherWay(shell, result) : undefined;
  if (!after) return result;
  if (!arm?.testsOn) return joinResults(shell, { jumps: result.jumps }, evaluateArms(shell, arms, index + 1, after));
  // Any of the later arms may match too.
  return arms.slice(index + 1).reduce((all, later) => {
    const start = eitherWay(shell, all);
    return start ? joinResults(shell, all, mayMatch(shell, later, start)) : all;
  }, result);
}

function evaluateCase(shell: Shell, node: Of<"case">, state: State): Result {
  const { subject, arms } = node;
  const NO_MATCH = -1;
  return splitCommand<number | undefined>(shell, subject, state, {
    run(command) {
      const { current } = command;
      current.isTest = true;
      const text = new Subject(current, expandSubject(command, subject));
      keepSubstitutionStatus(command);
      return chooseArm(command, node, text);
    },
    keyOf: String,
    goOn(start, [index]) {
      // Joining each arm to all the earlier ones would be quadratic, so halves are joined.
      const anyOf = (from: number, to: number): Result => {
        const middle = (from + to) >> 1;
        return from === to
          ? evaluateArms(shell, arms, from, start)
          : joinResults(shell, anyOf(from, middle), anyOf(middle + 1, to));
      };
      return anyOf(index ?? NO_MATCH, index ?? arms.length - 1);
    },
    unknown: undefined,
  });
}

/** `(( … ))`. Without an expression it holds, as in `for ((;;))`. */
function isNonZero(command: Command, { arithmetic: [expression] }: Of<"test">): boolean {
  const value = expression?.parts.length ? known(calculate(command, expandText(command, expression.parts), true)) : "1";
  return value === undefined ? command.current.either() : value !== "0";
}

function evaluateCondition(shell: Shell, node: Of<"test">, state: State): Result {
  return splitByTest(shell, node, state, (command) => {
    // dash has neither form.
    command.mayFail = shell.dialect !== "bash";
    if (!node.expression) return isNonZero(command, node);
    const holds = evaluateTest(command, node.expression);
    followPathTest(command, node, holds);
    return holds;
  });
}

function define(shell: Shell, node: Of<"function">, state: State): Result {
  const { code, tables } = shell;
  const id = tables.definitions.idOf(`${code.id}:${node.start}:${node.name}`, (next) => ({
    id: next,
    node,
    code,
    callees: new Map(),
  }));
  noteDefinition(tables, tables.definitions.at(id));
  const location = functionAt(shell, node.name);
  const defined = withValue(state, location, abstractValue(id));
  const allexport = load(shell.analysis, state, optionAt(shell, "allexport"));
  if (!allexport) return ending(shell, defined, 0);
  // Under `set -a`, bash exports a function as it is defined. Other shells export none.
  const exported = { ...abstractValue("x"), absent: allexport.absent || shell.dialect !== "bash" };
  return ending(shell, withValue(defined, attributesAt(shell, location.name), exported), 0);
}

export function evaluateCompound(shell: Shell, node: Exclude<ShellCommand, { kind: "simple" }>, state: State): Result {
  switch (node.kind) {
    case "group":
      return evaluateList(shell, node.body, state);
    case "subshell":
      return inSubshell(shell, state, (inside, start) => evaluateList(inside, node.body, start));
    case "if":
      return evaluateIf(shell, node, state);
    case "case":
      return evaluateCase(shell, node, state);
    case "while":
      return evaluateWhile(shell, node, state);
    case "for":
      return evaluateFor(shell, node, state);
    case "test":
      return joinResults(shell, evaluateCondition(shell, node, state), evaluateAsDash(shell, node, state));
    case "function":
      return define(shell, node, state);
    case "coproc": {
      const ran = inSubshell(shell, state, (inside, start) => evaluateCommand(inside, node.body, start));
      return havocCommand(shell, node, eitherWay(shell, ran) ?? state, "what a coprocess is sent is not followed");
    }
  }
}

export function evaluateCommand(shell: Shell, node: ShellCommand, state: State): Result {
  const pass = shell.analysis.host.isDescribed ? passOf(shell.analysis) : undefined;
  if (!pass) return evaluateAnyCommand(shell, node, state);
  // A scan goes on through each remaining line. A simulation cannot, since each may search all the files made so far.
  const evaluate = isOutOfBudget(shell.analysis) ? havocForBudget : evaluateAnyCommand;
  return visitCommand(pass, shell, node, state, (inside, start) => evaluate(inside, node, start));
}

function evaluateAnyCommand(outer: Shell, node: ShellCommand, state: State): Result {
  if (outer.depth > MAX_SHELL_NESTING) return havocCommand(outer, node, state, "the script nests too deeply");
  outer.tables.reached.add(node);
  const { evaluateShellCommand } = outer.analysis.preset;
  if (evaluateShellCommand) return evaluateShellCommand(outer, node, state);
  if (node.kind === "simple") return evaluateSimple(outer, node, state);
  const shell = shellWith(outer, { depth: outer.depth + 1 });
  const [first] = node.redirections;
  if (!first) return evaluateCompound(shell, node, state);
  return splitCommand<void>(shell, first, state, {
    run(command) {
      const before = command.current.state;
      applyRedirections(command, node.redirections);
      followPaths(command, node, before, OK);
      if (shell.analysis.preset.tracksDataFlow) noteOverwrite(command, node);
    },
    keyOf: () => "",
    goOn: (start) => evaluateCompound(shell, node, start),
    // `set -e` applies to a file that cannot be opened, though older versions of bash go on.
    onFailure: (result) =>
      applyErrexit(shellWith(shell, { mayBeTested: shell.mayBeTested || !shell.analysis.host.isDescribed }), result),
    unknown: undefined,
  });
}
