// A signal's trap may run between any two commands, and the script then goes on. The handler is evaluated once, at the
// shell's end, on all those states. What it may change for the script is read from its text.
import { commandsIn, commandsOf, type ShellCommand, show, type Text } from "../../language/mod.ts";
import { CWD } from "../domain/locations.ts";
import { forEachChange, type State, valueAt } from "../domain/state.ts";
import { isAmong } from "../models/programs/words.ts";
import { Case } from "../solver/case.ts";
import { load } from "../solver/joins.ts";
import type { Command } from "./command.ts";
import { endsInExit, listEndsInExit } from "./ends_in_exit.ts";
import { hadTrapAt, optionAt, trapAt } from "./locations.ts";
import { withStatus } from "./results.ts";
import type { Code, Definition, Shell, ShellTables } from "./shell.ts";
import { namesSignalSender } from "./signal_senders.ts";

const TRAP_STEERS = "a trap changes how the script goes on";

/** Each captures the names that are assigned. */
const ASSIGNMENTS = [
  /(?<!\blocal )\b([A-Za-z_]\w*)(?:\[[^\]]*\])?(?:[-+*/%:]?=|\+\+|--)/g,
  /\(\(([^)]*(?:=|\+\+|--)[^)]*)/g,
  /\b(?:read|unset|mapfile|readarray|getopts) ([^;&|<\n]*)/g,
  /\b(?:for|printf -v) (\w+)/g,
];
/** The signals by which a person or the system interrupts a script. */
const FROM_OUTSIDE = /^(?:(?:SIG)?(?:HUP|INT|QUIT|ABRT|PIPE|TERM|TRAP|KILL)|[1-69]|13|15)$/i;

/** Whether a handler's command acts on the script's own loops, function or arguments. */
function steersScript(command: ShellCommand, isInLoop = false): boolean {
  if (command.kind === "function") return false;
  const [name = "", first] = command.kind === "simple" ? command.words.map(({ text }) => show(text)) : [];
  const leavesLoop = isAmong(name, "break continue") && (!isInLoop || first !== undefined);
  if (leavesLoop || isAmong(name, "return shift") || (name === "set" && first === "--")) return true;
  const isLoop = isInLoop || command.kind === "for" || command.kind === "while";
  return commandsIn(command).some((inner) => steersScript(inner, isLoop));
}

function noteAssignments(tables: ShellTables, text: string): void {
  for (const [, names = ""] of ASSIGNMENTS.flatMap((pattern) => [...text.matchAll(pattern)]))
    for (const name of names.match(/\b[A-Za-z_]\w*/g) ?? []) tables.assignedByTraps.add(name);
  const words = new Set(text.split(/[\s;&|()]+/).filter((word) => !tables.namedByTraps.has(word)));
  for (const word of words) tables.namedByTraps.add(word);
  for (const definition of tables.definitions.items)
    if (words.has(definition.node.name)) noteDefinition(tables, definition);
}

/** A trap may name a function that is defined only later. */
export function noteDefinition(tables: ShellTables, definition: Definition): void {
  const { node, code } = definition;
  if (tables.namedByTraps.has(node.name) && !endsInExit(definition))
    noteAssignments(tables, code.script.source.slice(node.start, node.end));
}

export function noteHandler({ current, shell }: Command, handler: Code, events: readonly Text[]): void {
  const { source, body } = handler.script;
  if (commandsOf(body).some((command) => steersScript(command))) current.emit({ kind: "gap", why: TRAP_STEERS });
  if (!listEndsInExit(body, source)) noteAssignments(shell.tables, source);
  const maySignalItself = shell.tables.codes.items.some(({ script }) => namesSignalSender(script.source));
  const own = events
    .map(show)
    .filter((event) => !/^(?:EXIT|0)$/i.test(event) && (maySignalItself || !FROM_OUTSIDE.test(event)));
  if (own.length > 0) shell.tables.ownHandlers.set(handler, own.every((event) => event === "ERR") ? "error" : "signal");
}

export const mayResumeAfterTrap = (command: Command): boolean =>
  command.shell.tables.ownHandlers.size > 0 && command.current.isMarked(hadTrapAt(command));

/**
 * Records a gap if the script may go on with the options, functions, aliases or directory that a handler has left, or with
 * a variable whose assignment the handler's text does not show.
 */
export function checkResumption(shell: Shell, handler: Code, before: State, after: State | undefined): void {
  const { analysis, tables, context } = shell;
  const cause = tables.ownHandlers.get(handler);
  const endsAnyway = cause === "error" && after && valueAt(after, optionAt(shell, "errexit"))?.absent === false;
  if (!after || endsAnyway) return;
  let hasChanged = false;
  forEachChange(analysis.locations, before, after, (location, was, is) => {
    const steers =
      cause !== undefined && (location === CWD || /^(?:option|function|alias|descriptor) /.test(location.name));
    const isOverlooked =
      location.part === "shellVariables" &&
      /^[A-Za-z_]\w*$/.test(location.name) &&
      location.name !== "OLDPWD" &&
      !tables.assignedByTraps.has(location.name) &&
      is?.alternatives.some((value) => typeof value === "string" && value !== "" && !is.compared?.includes(value));
    hasChanged ||= (steers || isOverlooked === true) && was?.version !== is?.version;
  });
  if (hasChanged) new Case(handler.startedAt, after, context, []).emit({ kind: "gap", why: TRAP_STEERS });
}

/** Keeps a state for the trap to run in, if a step has changed a variable. */
export function noteInterruption(shell: Shell, before: State, after: State | undefined): void {
  if (!after || (after.shellVariables === before.shellVariables && after.environment === before.environment)) return;
  if (load(shell.analysis, after, trapAt(shell, "signal"))) shell.exits.addTrapped(withStatus(shell, after, "failed"));
}
