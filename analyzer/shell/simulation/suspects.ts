// A script that finds a program missing often exits a little later. This follows that finding to the `exit`, also through a
// variable, so that the report can name the program.
import { commandsOf, known, type ShellCommand } from "../../../language/mod.ts";
import type { Location } from "../../domain/locations.ts";
import { type State, withValue } from "../../domain/state.ts";
import type { AbstractValue } from "../../domain/store.ts";
import type { Failure } from "../../facts.ts";
import { isAmong } from "../../models/programs/words.ts";
import { load } from "../../solver/joins.ts";
import { variableAt } from "../locations.ts";
import { namesReadBy, namesSetBy, positionsOf, withInner } from "../observations/syntax.ts";
import { mapResult, type Result } from "../results.ts";
import type { Shell } from "../shell.ts";
import { type Pass, SUSPECT, suspectIn } from "./pass.ts";

/** A function of such a name only reports what has already gone wrong. */
const REPORTER = /err|die|abort|fail|fatal|panic|warn|usage|say|log|print/i;
/** Scripts take any one of these, and ask for the one that they prefer first. */
const STAND_INS = ["curl wget fetch", "sudo doas su", "unzip 7z", "sha256sum shasum openssl"];

export const nameOf = (node: ShellCommand): string =>
  node.kind === "simple" ? (known(node.words[0]?.text ?? "") ?? "") : "";

const suspectOf = ({ analysis }: Shell, variable: string): Location =>
  analysis.locations.named("history", `suspected obstacle in ${variable}`);

/** Whether the program was only asked for in place of the one that is already missing. */
export function standsIn(program: string, earlier: Failure | undefined): boolean {
  const missing = earlier?.obstacle?.need.name ?? "";
  return STAND_INS.some((names) => isAmong(program, names) && isAmong(missing, names));
}

/** The script has turned to another matter, so an `exit` from here on is not due to what it last found missing. */
export function withoutSuspect({ analysis }: Pick<Shell, "analysis">, state: State): State {
  const { callee } = analysis.frame.activation;
  const isReporting = callee.kind === "template" && REPORTER.test(callee.name);
  return isReporting || !load(analysis, state, SUSPECT) ? state : withValue(state, SUSPECT, undefined);
}

function decidesAnew({ code }: Shell, node: ShellCommand): boolean {
  const isTest = node.kind === "test" || node.kind === "case" || isAmong(nameOf(node), "[ test");
  return isTest && !code.script.source.slice(node.start, node.end).includes("$?");
}

const sure = (held: AbstractValue | undefined): AbstractValue | undefined => (held?.absent ? undefined : held);

/** The state in which a command starts. A test or an `echo` of a variable takes over what that was set for. */
export function beforeCommand(pass: Pass, shell: Shell, node: ShellCommand, state: State): State {
  const { analysis } = shell;
  const isTest = decidesAnew(shell, node);
  // A colour in a message is no cause of the `exit` after it.
  const isHandedOn = nameOf(node) === "echo" && new Set(namesReadBy(node)).size === 1;
  if (!isTest && !isHandedOn) return state;
  const isEmpty = (name: string): boolean =>
    load(analysis, state, variableAt(shell, name))?.alternatives.every((value) => !value) ?? true;
  const names = namesReadBy(node).filter(
    (name) => pass.blamedVariables.has(name) && (!pass.skippedVariables.has(name) || (isTest && isEmpty(name))),
  );
  const held = names.map((name) => sure(load(analysis, state, suspectOf(shell, name)))).find(Boolean);
  if (!held) return isTest ? withoutSuspect(shell, state) : state;
  const blamed = withValue(state, SUSPECT, held);
  return standsIn(suspectIn(analysis, blamed)?.obstacle?.need.name ?? "", suspectIn(analysis, state)) ? state : blamed;
}

/** The variables that are assigned only if the command succeeds. */
function namesGuardedBy({ code }: Shell, node: ShellCommand): string[] {
  const { parent, list, statement } = positionsOf(code.script).get(node) ?? {};
  const arm = parent?.kind === "if" ? parent.arms.find(({ condition }) => condition === list) : undefined;
  const next = statement?.rest.flatMap(({ operator, pipeline }) => (operator === "&&" ? pipeline.stages : [])) ?? [];
  return [...next, ...commandsOf(arm?.body ?? [])].flatMap(withInner).flatMap(namesSetBy);
}

/** A probe that fails leaves the variables of its branch as they were, which a later test may find. */
function afterProbe(pass: Pass, shell: Shell, node: ShellCommand, start: State, result: Result): Result {
  const { analysis } = shell;
  const held = result.failed && sure(load(analysis, result.failed, SUSPECT));
  if (!result.failed || !held || held.version === load(analysis, start, SUSPECT)?.version) return result;
  const names = namesGuardedBy(shell, node);
  for (const name of names) for (const all of [pass.blamedVariables, pass.skippedVariables]) all.add(name);
  return {
    ...result,
    failed: names.reduce((state, name) => withValue(state, suspectOf(shell, name), held), result.failed),
  };
}

/** An assignment that holds a probe, or that a probe has led to, keeps what was missing. */
export function afterCommand(pass: Pass, shell: Shell, node: ShellCommand, start: State, result: Result): Result {
  const names = node.kind === "simple" ? namesSetBy(node) : [];
  if (names.length === 0) return node.kind === "simple" ? afterProbe(pass, shell, node, start, result) : result;
  const { analysis } = shell;
  const { parent, statement } = positionsOf(shell.code.script).get(node) ?? {};
  const isGuarded = parent?.kind === "if" || (statement?.rest.length ?? 0) > 0;
  const earlier = load(analysis, start, SUSPECT);
  return mapResult(result, (after) => {
    const held = sure(load(analysis, after, SUSPECT));
    const isOwn = withInner(node).length > 1 ? held?.version !== earlier?.version : isGuarded;
    const cause = isOwn ? held : undefined;
    for (const name of cause ? names : []) {
      pass.blamedVariables.add(name);
      pass.skippedVariables.delete(name);
    }
    // A list of what is missing grows, and stays due to its first item.
    const replaced = names.filter(
      (name) =>
        pass.blamedVariables.has(name) &&
        !(namesReadBy(node).includes(name) && load(analysis, after, suspectOf(shell, name))),
    );
    return replaced.reduce((state, name) => withValue(state, suspectOf(shell, name), cause), after);
  });
}
