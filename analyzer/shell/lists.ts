// Lists, `&&` and `||`, pipelines and `set -e`.
import {
  copyWith,
  type ShellCommand,
  type ShellList,
  type ShellPipeline,
  type ShellStatement,
} from "../../language/mod.ts";
import { assumeArms } from "../domain/branches.ts";
import type { Arm } from "../domain/lattice.ts";
import { restore, type State, withParts, withValue } from "../domain/state.ts";
import { abstractValue, feasiblePart } from "../domain/store.ts";
import { lostText } from "../domain/values.ts";
import { isOutOfBudget } from "../solver/analysis.ts";
import { goOn } from "../solver/completion.ts";
import { joinMaybe, load } from "../solver/joins.ts";
import { MAX_LATE_STEPS } from "../solver/limits.ts";
import { traceStates } from "../solver/trace.ts";
import { evaluateCommand } from "./compounds.ts";
import { withChannel } from "./descriptors.ts";
import { descriptorAt, optionAt, statusAt, streamAt } from "./locations.ts";
import { observeEnding } from "./observations/record.ts";
import { withoutOversizedParts } from "./oversized_states.ts";
import { asArms, eitherWay, ending, joinResults, mapResult, negate, newBranching, type Result } from "./results.ts";
import { type Shell, shellWith, spanOf } from "./shell.ts";
import { noteInterruption } from "./signal_traps.ts";
import { inSubshell, mayLoseTrap } from "./subshells.ts";
import { survivingSuddenEnd } from "./sudden_ends.ts";

function optionIn(shell: Shell, state: State, name: string): "on" | "off" | "either" {
  const whole = load(shell.analysis, state, optionAt(shell, name));
  shell.analysis.frame.readsBranches ||= whole?.arms !== undefined;
  const held = feasiblePart(whole, state.branches);
  return !held ? "off" : held.absent ? "either" : "on";
}

export function applyErrexit(shell: Shell, result: Result): Result {
  const errexit = result.failed && !shell.tested ? optionIn(shell, result.failed, "errexit") : "off";
  if (errexit !== "off") shell.exits.add({ failed: result.failed });
  return errexit === "on" && !shell.mayBeTested ? { ...result, failed: undefined } : result;
}

const stopsReading = (stage: ShellCommand): boolean => stage.kind === "simple" && stage.words[0]?.text === "head";

/** Each stage runs to its end, on all that the one before it has printed. */
function evaluateStages(shell: Shell, stages: readonly ShellCommand[], state: State): Result {
  const nameOf = (index: number): string => `${shell.code.id}:${stages[index]?.start}|`;
  const streams = stages.map((_, index) => streamAt(shell, nameOf(index)));
  const own = [descriptorAt(shell, 0), descriptorAt(shell, 1)];
  for (const location of [...own, ...streams]) load(shell.analysis, state, location);
  const allWell: Arm[] = [];
  let [reached, canAllSucceed, mayAnyFail] = [state, true, false];
  let last: Result = {};
  for (const [index, stage] of stages.entries()) {
    const isLast = index === stages.length - 1;
    const stream = streamAt(shell, nameOf(index));
    let start = restore(reached, state, [statusAt(shell)]);
    if (index > 0) start = withChannel(shell, start, 0, { kind: "stream", name: nameOf(index - 1) });
    if (!isLast)
      start = withChannel(shell, withValue(start, stream, abstractValue("")), 1, {
        kind: "stream",
        name: nameOf(index),
      });
    last = inSubshell(shell, start, (inside, begun) =>
      mayLoseTrap(inside, stage, evaluateCommand(copyWith(inside, { forkedFor: stage }), stage, begun)),
    );
    if (isLast && optionIn(shell, state, "lastpipe") !== "off")
      last = joinResults(shell, last, evaluateCommand(shell, stage, start));
    last = mapResult(last, (after) => restore(after, state, [...own, ...streams.slice(Math.max(index - 1, 0), index)]));
    if (isLast) break;
    const branching = newBranching(shell);
    const { ok, failed } = asArms(shell, last, branching);
    if (ok && failed) allWell.push({ branching, mask: 1 });
    canAllSucceed &&= ok !== undefined;
    mayAnyFail ||= failed !== undefined;
    // A stage that never ends is stopped once the next one has read enough.
    const endless = abstractValue(lostText({ id: "endless", span: spanOf(shell.code, stage) }));
    reached = joinMaybe(shell.analysis, ok, failed) ?? withValue(reached, stream, endless);
  }
  const pipefail = optionIn(shell, state, "pipefail");
  if (pipefail === "off" || !last.ok) return last;
  const ok =
    pipefail === "either"
      ? last.ok
      : canAllSucceed
        ? withParts(last.ok, { branches: assumeArms(last.ok.branches, allWell) })
        : undefined;
  if (shell.analysis.host.isDescribed && !stages.slice(1).some(stopsReading))
    return joinResults(shell, { ...last, ok }, ending(shell, mayAnyFail ? last.ok : undefined, "failed"));
  // Any earlier stage may also die of writing to a closed pipe.
  return joinResults(shell, { ...last, ok }, ending(shell, last.ok, "failed"));
}

function evaluatePipeline(outer: Shell, pipeline: ShellPipeline, before: State): Result {
  const state = survivingSuddenEnd(outer, before);
  const { stages, negated } = pipeline;
  const shell = negated ? shellWith(outer, { tested: true }) : outer;
  const only = stages[0];
  if (!only) return ending(shell, state, negated ? 1 : 0);
  const result = stages.length === 1 ? evaluateCommand(shell, only, state) : evaluateStages(shell, stages, state);
  observeEnding(shell, pipeline, result);
  noteInterruption(shell, state, result.ok);
  noteInterruption(shell, result.ok ?? state, result.failed);
  if (negated) return negate(shell, result);
  // A group, a loop or an `if` that fails has done so where `set -e` did not apply.
  const exits = stages.length > 1 || only.kind === "simple" || only.kind === "subshell" || only.kind === "test";
  return exits ? applyErrexit(shell, result) : result;
}

function evaluateAndOr(shell: Shell, { first, rest }: ShellStatement, state: State): Result {
  if (rest.length === 0) return evaluatePipeline(shell, first, state);
  const testing = shellWith(shell, { tested: true });
  let result = evaluatePipeline(testing, first, state);
  for (const [index, { operator, pipeline }] of rest.entries()) {
    const way = operator === "&&" ? "ok" : "failed";
    const arms = asArms(shell, result);
    const start = arms[way];
    const next = start ? evaluatePipeline(index === rest.length - 1 ? shell : testing, pipeline, start) : {};
    result = joinResults(shell, { ...arms, [way]: undefined }, next);
  }
  return result;
}

function evaluateStatement(shell: Shell, statement: ShellStatement, state: State): Result {
  if (!statement.background) return evaluateAndOr(shell, statement, state);
  const [forkedFor] = statement.first.stages;
  const ran = eitherWay(
    shell,
    inSubshell(shell, state, (inside, start) =>
      mayLoseTrap(inside, forkedFor, evaluateAndOr(copyWith(inside, { forkedFor }), statement, start)),
    ),
  );
  // A background command may not have done anything yet.
  return ending(shell, joinMaybe(shell.analysis, state, ran), 0);
}

/** Out of budget, a statement that has taken long may have met a state that is too large to carry further. */
function evaluateWithinBudget(shell: Shell, statement: ShellStatement, state: State): Result {
  const { analysis } = shell;
  const { steps } = analysis;
  const result = evaluateStatement(shell, statement, state);
  if (analysis.steps - steps <= MAX_LATE_STEPS || !isOutOfBudget(analysis)) return result;
  return mapResult(result, (after) => withoutOversizedParts(shell, statement, after));
}

/** Code that is built as text has no place of its own, so only the statement that runs it is traced. */
function trace({ analysis, code }: Shell, statement: ShellStatement, before: State, { ok, failed }: Result): void {
  if (analysis.settings.onState && code.file)
    traceStates(analysis, spanOf(code, statement), before, { ...goOn(ok), failed });
}

/** The lines of a script, or of the text of an `eval`. */
export function evaluateTopLevel(shell: Shell, state: State): Result {
  const { exits } = shell;
  const { body, source } = shell.code.script;
  const outer = exits.takeAborted();
  let result: Result = body.length === 0 ? ending(shell, state, 0) : { ok: state };
  body.forEach((statement, index) => {
    const start = eitherWay(shell, result);
    if (start) result = joinResults(shell, { jumps: result.jumps }, evaluateList(shell, [statement], start));
    const endsLine = exits.aborted && source.slice(statement.end - 1, body[index + 1]?.start).includes("\n");
    if (endsLine || index === body.length - 1) result = joinResults(shell, result, { failed: exits.takeAborted() });
  });
  exits.aborted = outer;
  return result;
}

export function evaluateList(shell: Shell, list: ShellList, state: State): Result {
  let result: Result = list.length === 0 ? ending(shell, state, 0) : { ok: state };
  for (const statement of list) {
    const start = eitherWay(shell, result);
    if (!start) break;
    const next = evaluateWithinBudget(shell, statement, start);
    trace(shell, statement, start, next);
    result = result.jumps ? joinResults(shell, { jumps: result.jumps }, next) : next;
  }
  return result;
}
