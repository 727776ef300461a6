// Calls of shell functions. They share the solver's summaries with perch's own calls.
import { mayBe, memoisedWeakly, prefixOf, type ShellRange, type Template, type Text } from "../../language/mod.ts";
import { type State, valueAt, withParts } from "../domain/state.ts";
import { textOf } from "../domain/values.ts";
import { isOutOfBudget, isOverBudget } from "../solver/analysis.ts";
import { type Completion, goOn } from "../solver/completion.ts";
import { emptyVisit } from "../solver/havoc.ts";
import { load } from "../solver/joins.ts";
import { MAX_STEPS_TO_EXIT } from "../solver/limits.ts";
import { summarise } from "../solver/summaries.ts";
import type { Command } from "./command.ts";
import { evaluateCommand } from "./compounds.ts";
import { Exits } from "./exits.ts";
import { postponeFatalCall } from "./fatal_calls.ts";
import { restoreLocals } from "./locals.ts";
import { functionAt, statusAt, variableAt } from "./locations.ts";
import { afterReturn, mapResult, type Result, withAnyStatus } from "./results.ts";
import { type Code, type Definition, isInTrap, type Shell, shellWith, spanOf } from "./shell.ts";
import { havocCommand } from "./unseen_code.ts";

export function definitionOf(command: Command, name: string): Definition | undefined {
  const id = command.current.read(functionAt(command, name));
  return typeof id === "number" ? command.shell.tables.definitions.at(id) : undefined;
}

const wordCountsOf = memoisedWeakly(({ script }: Code) => {
  const counts = new Map<string, number>();
  for (const word of script.source.replaceAll(/^\s*#.*/gm, "").split(/[\s;&|()`"']+/))
    counts.set(word, (counts.get(word) ?? 0) + 1);
  return counts;
});

function isNeverNamed({ node, code }: Definition): boolean {
  return (wordCountsOf(code).get(node.name) ?? 0) <= 1;
}

/** A command whose name is unknown may be a function that the script has no other use for. */
export function definitionMatching(command: Command, name: Text): Definition | undefined {
  if (command.shell.isTryingEveryFunction) return undefined;
  const candidates = command.shell.tables.definitions.items.filter(
    (each) => mayBe(name, each.node.name) && isNeverNamed(each),
  );
  const chosen = command.current.choose([undefined, ...new Set(candidates.map(({ node }) => node.name))]);
  return chosen === undefined ? undefined : definitionOf(command, chosen);
}

/** Whether its first command may look at the status of the caller's last. Other calls can then share a summary. */
function readsStatus({ node: { body }, code }: Definition): boolean {
  const first = body.kind === "group" ? body.body.find(({ first: { stages } }) => stages.length > 0) : undefined;
  return /\$\{?\?|\b(?:return|exit|eval)\b/.test(code.script.source.slice(body.start, (first ?? body).end));
}

function calleeOf(shell: Shell, { node, code, callees }: Definition): Template {
  const { tested, dialect, realm, isOutermost, exits, statement } = shell;
  const key = [
    tested,
    shell.mayBeTested,
    isInTrap(shell),
    shell.isTryingEveryFunction,
    shell.forkedFor !== undefined,
    dialect,
    realm,
    isOutermost,
    exits.wanted,
    statement.span.start,
    statement.span.file.path,
  ].join();
  let callee = callees.get(key);
  if (!callee) {
    const span = spanOf(code, { start: node.start, end: node.body.start });
    callee = {
      kind: "template",
      name: node.name,
      span,
      extent: spanOf(code, node),
      description: "",
      args: [],
      body: [],
    };
    callees.set(key, callee);
  }
  return callee;
}

function evaluateBody(caller: Shell, { node, code }: Definition, input: State): Completion {
  const { analysis } = caller;
  // Setting a status that is already there changes nothing that a summary could replay, so the summary must depend on
  // its value.
  load(analysis, input, statusAt(caller));
  analysis.frame.repeated.add(caller.statement.span);
  const exits = new Exits(analysis, input, caller.exits.wanted);
  const shell: Shell = shellWith(caller, {
    code,
    exits,
    loops: 0,
    returnsFrom: "function",
    inFunction: true,
    aliases: [],
    forkedFor: undefined,
    depth: caller.depth + 2,
  });
  const ended = evaluateCommand(shell, node.body, input);
  // A subshell that bash has made for this call ends inside it, so its trap still sees the locals and the arguments.
  const inside = caller.forkedFor ? afterReturn(shell, ended) : {};
  for (const state of [inside.ok, inside.failed]) if (state && exits.hasTrap(state)) exits.addTrapped(state);
  const { ok, failed } = afterReturn(
    shell,
    mapResult(ended, (state) => restoreLocals(shell, state, input)),
  );
  exits.unwindTrapped((state) => restoreLocals(shell, state, input));
  const aborted = exits.aborted && restoreLocals(shell, exits.aborted, input);
  return {
    ...goOn(ok),
    break: aborted,
    failed,
    exit: exits.ok.total(),
    error: exits.failed.total(),
    trapped: exits.takeTrapped(),
  };
}

/** For a function that may run its arguments, their first words. Joined with other calls', any word could be the program. */
function programsGiven(shell: Shell, { node, code }: Definition, state: State): string {
  if (!/"\$\{?@\}?"/.test(code.script.source.slice(node.body.start, node.body.end))) return "";
  const lists = valueAt(state, variableAt(shell, "@"))?.alternatives ?? [];
  const names = lists.map((list) => /^[\w/.-]+(?=\0)/.exec(prefixOf(textOf(list)))?.[0] ?? "");
  return [...new Set(names)].toSorted().join(" ");
}

/** `state` has the arguments as its positional parameters. */
export function callFunction(shell: Shell, definition: Definition, range: ShellRange, state: State): Result {
  const caller = shell.forkedFor && shell.forkedFor !== range ? shellWith(shell, { forkedFor: undefined }) : shell;
  return postponeFatalCall(caller, definition, state) ? {} : evaluateCall(caller, definition, range, state);
}

export function evaluateCall(shell: Shell, definition: Definition, range: ShellRange, state: State): Result {
  const { analysis, tables, exits } = shell;
  if (isOutOfBudget(analysis) && tables.evaluatedLate.size === tables.evaluatedLate.add(definition).size)
    return havocCommand(shell, range, state, `\`${definition.node.name}\` is called in too many ways`);
  const span = spanOf(shell.code, range);
  const { frame } = analysis;
  const { visit } = frame;
  frame.visit = emptyVisit({ kind: "return", span });
  const { steps } = analysis;
  const spent = tables.stepsToExit.get(definition) ?? 0;
  const completion = summarise(
    {
      callee: calleeOf(shell, definition),
      span,
      generalises: spent > MAX_STEPS_TO_EXIT,
      purpose: isOverBudget(analysis) ? programsGiven(shell, definition, state) : "",
      argumentLocations: [variableAt(shell, "@")],
      evaluateCallee: (input) =>
        evaluateBody(shellWith(shell, { calls: [...shell.calls, definition] }), definition, input),
    },
    withParts(readsStatus(definition) ? state : withAnyStatus(shell, state), { shadowed: undefined }),
    shell.context,
  );
  frame.visit = visit;
  if (completion.break) tables.aborting.add(definition);
  tables.stepsToExit.set(
    definition,
    (completion.next ?? completion.failed) ? -Infinity : spent + analysis.steps - steps,
  );
  const back = (after: State): State => withParts(after, { shadowed: state.shadowed });
  exits.add(mapResult({ ok: completion.exit, failed: completion.error }, back));
  exits.addAborted(completion.break && back(completion.break));
  exits.addTrapped(completion.trapped && back(completion.trapped));
  return mapResult({ ok: completion.next, failed: completion.failed }, back);
}
