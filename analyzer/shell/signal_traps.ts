// A signal's trap may run between any two commands, and the script then goes on. The handler is evaluated once, at the
// shell's end, on all those states. What it may change for the script is read from its text.
import type { State } from "../domain/state.ts";
import { load } from "../solver/joins.ts";
import type { Command } from "./command.ts";
import { trapAt } from "./locations.ts";
import { withStatus } from "./results.ts";
import type { Definition, Shell, ShellTables } from "./shell.ts";

/** Each captures the names that are assigned. */
const ASSIGNMENTS = [
  /(?<!\blocal )\b([A-Za-z_]\w*)(?:\[[^\]]*\])?(?:[-+*/%:]?=|\+\+|--)/g,
  /\(\(([^)]*(?:=|\+\+|--)[^)]*)/g,
  /\b(?:read|unset|mapfile|readarray|getopts) ([^;&|<\n]*)/g,
  /\b(?:for|printf -v) (\w+)/g,
];
const STEERS_SCRIPT = /(?:^|[\n;&|{]|\b(?:then|else|do))\s*(?:break|continue|return|shift|set --)(?:[\s;]|$)/;

function noteAssignments(tables: ShellTables, text: string): void {
  for (const [, names = ""] of ASSIGNMENTS.flatMap((pattern) => [...text.matchAll(pattern)]))
    for (const name of names.match(/\b[A-Za-z_]\w*/g) ?? []) tables.assignedByTraps.add(name);
  const words = new Set(text.split(/[\s;&|()]+/).filter((word) => !tables.namedByTraps.has(word)));
  for (const word of words) tables.namedByTraps.add(word);
  for (const definition of tables.definitions.items)
    if (words.has(definition.node.name)) noteDefinition(tables, definition);
}

/** A trap may name a function that is defined only later. */
export function noteDefinition(tables: ShellTables, { node, code }: Definition): void {
  if (tables.namedByTraps.has(node.name)) noteAssignments(tables, code.script.source.slice(node.start, node.end));
}

export function noteHandler({ current, shell }: Command, handler: string): void {
  if (STEERS_SCRIPT.test(handler)) current.emit({ kind: "gap", why: "a trap changes how the script goes on" });
  noteAssignments(shell.tables, handler);
}

/** Keeps a state for the trap to run in, if a step has changed a variable. */
export function noteInterruption(shell: Shell, before: State, after: State | undefined): void {
  if (!after || (after.shellVariables === before.shellVariables && after.environment === before.environment)) return;
  if (load(shell.analysis, after, trapAt(shell, "signal"))) shell.exits.addTrapped(withStatus(shell, after, "failed"));
}
