// Records how each command of a simulated script ends.
import { known, type ShellCommand } from "../../../language/mod.ts";
import type { State } from "../../domain/state.ts";
import type { CommandVisit, ScriptVisits } from "../../facts.ts";
import { load } from "../../solver/joins.ts";
import type { Command, Outcome } from "../command.ts";
import { optionAt } from "../locations.ts";
import type { Result } from "../results.ts";
import { type Shell, spanOf } from "../shell.ts";
import { failureAt, type Pass, passOf, suspectIn } from "./pass.ts";
import { withShellsLimits } from "./shell_kinds.ts";
import { afterCommand, beforeCommand, nameOf } from "./suspects.ts";
import { hidesErrors, isLeftUnhandled } from "./tested_commands.ts";

/** The analysis leaves the status of these open, though they fail only on a wrong use. */
const DEPENDABLE = /^(?:umask|ulimit|wait|shopt|alias|unalias|mapfile|readarray|printf|times|jobs|disown|dirs|export)$/;

function bodyOf(pass: Pass, activation: Pass["activation"]): ScriptVisits {
  const body = pass.bodies.get(activation) ?? { commands: new Map() };
  pass.bodies.set(activation, body);
  return body;
}

function visitOf(parent: ScriptVisits, { code }: Shell, node: ShellCommand): CommandVisit {
  const visit = parent.commands.get(node) ?? {
    node,
    code,
    succeeds: false,
    fails: false,
    aborts: false,
    exits: false,
    own: [],
    unknowns: [],
    commands: new Map(),
    calls: new Set(),
  };
  parent.commands.set(node, visit);
  return visit;
}

/** A command ends its shell if one inside it does. A subshell, a substitution or another script gives only a status. */
function inheritEnds(visit: CommandVisit): void {
  const { node } = visit;
  const inherit = ({ aborts, exits }: CommandVisit): void => {
    visit.aborts ||= aborts;
    visit.exits ||= exits;
  };
  visit.calls.forEach(({ commands }) => commands.forEach(inherit));
  if (visit.commands.size === 0) return;
  const sharesShell = node.kind === "simple" ? /^(?:\.|source|eval)$/.test(nameOf(node)) : node.kind !== "subshell";
  if (sharesShell) visit.commands.forEach(inherit);
}

function noteEnd(
  shell: Shell,
  pass: Pass,
  visit: CommandVisit,
  { ok, failed, jumps = [] }: Result,
  isSubstituted: boolean,
): void {
  const { node } = visit;
  inheritEnds(visit);
  const isAnswer = (shell.tested || pass.isHandled) && visit.own.length === 0;
  const returnsFailure = jumps.some(({ kind }) => kind === "failure");
  visit.succeeds ||= ok !== undefined || visit.exits || jumps.some(({ kind }) => kind !== "failure");
  visit.succeeds ||= isAnswer && (failed !== undefined || returnsFailure);
  if (isAnswer || (!failed && !returnsFailure)) return;
  const isLeaf = node.kind === "simple" || node.kind === "test";
  const stops = failed && !shell.tested && load(shell.analysis, failed, optionAt(shell, "errexit")) !== undefined;
  visit.aborts ||= stops === true && (isLeaf || node.kind === "subshell");
  visit.fails = true;
  if (!isLeaf || visit.own.length > 0) return;
  const span = spanOf(shell.code, node);
  const cause = stops ? suspectIn(shell.analysis, failed) : undefined;
  if (cause) return pass.record({ ...cause, span, handled: false });
  const inner = [visit, ...visit.calls].flatMap(({ commands }) => [...commands.values()]);
  const isExplained = inner.some(
    ({ fails, aborts, own }) => (fails || aborts) && (own.length === 0 || own.some(({ handled }) => !handled)),
  );
  if (isExplained) return;
  // The status of a substitution is often meant to be dropped.
  const handled = !stops && (isSubstituted || nameOf(node) === "" || hidesErrors(node));
  const message = `it ${ok ? "may end" : "ends"} with a status other than 0`;
  pass.record(failureAt(span, message, { definite: !ok, handled, unknowns: visit.unknowns }));
}

/** Evaluates a command as one visit of it. */
export function visitCommand(
  pass: Pass,
  shell: Shell,
  node: ShellCommand,
  state: State,
  evaluate: (shell: Shell, state: State) => Result,
): Result {
  const { parent, activation: outer, visit: enclosing, isHandled } = pass;
  const { activation } = shell.analysis.frame;
  const visit = visitOf(activation === outer ? parent : bodyOf(pass, activation), shell, node);
  const isOutermost = activation === outer && enclosing?.code !== shell.code;
  const isTested = shell.tested && !isLeftUnhandled(shell.code.script, node) && activation === outer;
  const earlierCalls = activation.calls.length;
  Object.assign(pass, { parent: visit, activation, visit, isHandled: isHandled || isTested });
  const start = beforeCommand(pass, shell, node, state);
  const result = afterCommand(pass, shell, node, start, withShellsLimits(shell, node, start, isOutermost, evaluate));
  for (const call of activation.calls.slice(earlierCalls))
    if (pass.claimed.size < pass.claimed.add(call).size) visit.calls.add(bodyOf(pass, call.activation));
  noteEnd(
    shell,
    pass,
    visit,
    result,
    enclosing?.code === shell.code && enclosing.node.kind === "simple" && activation === outer,
  );
  Object.assign(pass, { parent, activation: outer, visit: enclosing, isHandled });
  return result;
}

/** What a simple command comes to in a simulation. */
export function simulatedOutcome({ analysis, current }: Command, name: string, outcome: Outcome): Outcome {
  const pass = passOf(analysis);
  if (!pass?.visit || !("status" in outcome)) return outcome;
  const { kind, status } = outcome;
  const { node } = pass.visit;
  const inner = name === "command" && node.kind === "simple" ? (known(node.words[1]?.text ?? "") ?? "") : name;
  // `wait PID` ends as that job did.
  const isDependable =
    DEPENDABLE.test(inner) && (name !== "wait" || (node.kind === "simple" && node.words.length === 1));
  if (kind === "status") return status === "either" && isDependable ? { kind, status: 0 } : outcome;
  if (kind !== "exit") return outcome;
  pass.visit.exits ||= status === 0 || status === "either";
  if (status === 0) return outcome;
  pass.visit.aborts = true;
  const cause = suspectIn(analysis, current.state);
  const how = typeof status === "number" ? `status ${status}` : "a status other than 0";
  const message = `the script ${status === "either" ? "may exit" : "exits"} with ${how}${cause ? `, because ${cause.message}` : ""}`;
  const definite = status !== "either" && cause?.definite !== false;
  pass.record(failureAt(current.site.span, message, { definite, obstacle: cause?.obstacle }));
  return outcome;
}
