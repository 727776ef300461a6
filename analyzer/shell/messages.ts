// Much of a script only prints messages. Their text matters only if a secret is in it, so such a command is evaluated
// once, on a summary of where its text comes from, and not for each text that it may be.
import {
  type Abstract,
  commandsIn,
  concat,
  holesOf,
  known,
  type ShellCommand,
  type ShellSimple,
  type Text,
} from "../../language/mod.ts";
import { distinctOrigins } from "../domain/identity.ts";
import { type State, valueAt } from "../domain/state.ts";
import { textOf } from "../domain/values.ts";
import { isAmong } from "../models/programs/words.ts";
import { load } from "../solver/joins.ts";
import { descriptorAt, functionAt } from "./locations.ts";
import type { Definition, Shell } from "./shell.ts";
import { isName } from "./variables.ts";

/** Any text that holds what these may have taken from variables, files and programs. */
export function blurred(values: readonly Abstract[], spread = false): Text {
  const holes = values
    .flatMap((value) => holesOf(textOf(value)))
    .filter(({ alphabet, digestOf }) => alphabet !== "number" && !digestOf);
  const origins = holes.flatMap((hole) => hole.origins).filter(({ source }) => isAmong(source, "env file program"));
  return concat({ id: "message", origins: distinctOrigins(origins), alphabet: "any", spread });
}

const nameOf = ({ words }: ShellSimple): string => known(words[0]?.text ?? "") ?? "?";

function isPrinting(node: ShellSimple): boolean {
  const { words } = node;
  const at = nameOf(node) === "command" ? 1 : 0;
  const name = words[at]?.text;
  return (
    name === "echo" || (name === "printf" && words[at + 1]?.text !== "-v") || (name === "cat" && words.length === 1)
  );
}

const onlyJoinsOutputs = ({ redirections }: ShellCommand): boolean =>
  redirections.every(
    ({ operator, target }) => operator === "<<" || /^(?:[12]|\/dev\/(?:null|stderr))$/.test(known(target.text) ?? ""),
  );

/** Whether the command is a lone variable that holds `true` or `false`, as in `if $is_colourful`. */
const isFlag = ({ words }: ShellSimple): boolean =>
  words.length === 1 && words[0]?.parts.every((part) => part.kind === "variable" && isName(part.name)) === true;

function definitionsOf(shell: Shell, state: State, name: string): Definition[] {
  return (valueAt(state, functionAt(shell, name))?.alternatives ?? []).map((id) =>
    shell.tables.definitions.at(Number(id)),
  );
}

/** What a function does besides printing, as far as its text tells. A wrong guess costs precision and nothing else. */
interface Habits {
  prints: boolean;
  decides: boolean;
  leaves: boolean;
  acts: boolean;
}

const habitsByDefinition = new WeakMap<Definition, Habits>();

function habitsOf(shell: Shell, state: State, definition: Definition): Habits {
  const earlier = habitsByDefinition.get(definition);
  if (earlier) return earlier;
  const habits = { prints: false, decides: false, leaves: false, acts: false };
  habitsByDefinition.set(definition, habits);
  const locals = new Set<string>();
  const visit = (node: ShellCommand): void => {
    habits.acts ||= !onlyJoinsOutputs(node) || node.kind === "function";
    habits.decides ||= node.kind === "test" || node.kind === "case";
    if (node.kind === "simple") noteSimple(node);
    commandsIn(node).forEach(visit);
  };
  const noteSimple = (node: ShellSimple): void => {
    const name = nameOf(node);
    const called = definitionsOf(shell, state, name).map((each) => habitsOf(shell, state, each));
    if (name === "local") for (const word of node.words) locals.add(word.assignment?.name ?? known(word.text) ?? "");
    habits.prints ||= isPrinting(node) || called.some(({ prints }) => prints);
    habits.decides ||= name === "[" || name === "test" || called.some(({ decides }) => decides);
    habits.leaves ||= name === "exit" || called.some(({ leaves }) => leaves);
    const isHarmless =
      isPrinting(node) ||
      node.words.length === 0 ||
      isFlag(node) ||
      isAmong(name, "local shift return exit : [ test tput date");
    habits.acts ||=
      node.assignments.some((each) => !locals.has(each.name)) ||
      (called.length > 0 ? called.some(({ acts }) => acts) : !isHarmless);
  };
  visit(definition.node.body);
  return habits;
}

/** Whether all that the command is given goes to the user, and nowhere else. */
export function isMessage(shell: Shell, node: ShellSimple, state: State): boolean {
  if (node.words.length === 0 || node.assignments.length > 0 || !onlyJoinsOutputs(node)) return false;
  const definitions = definitionsOf(shell, state, nameOf(node));
  const onlyTalks = (definition: Definition): boolean => {
    const { prints, decides, leaves, acts } = habitsOf(shell, state, definition);
    return prints && !acts && !(decides && (leaves || shell.tested));
  };
  if (definitions.length > 0 ? !definitions.every(onlyTalks) : !isPrinting(node)) return false;
  const toErrors = ({ redirections }: ShellCommand): boolean =>
    redirections.some(({ operator, descriptor = 1 }) => operator === ">&" && descriptor === 1);
  const isShown = (descriptor: number): boolean =>
    load(shell.analysis, state, descriptorAt(shell, descriptor))?.alternatives.every(
      (id) => shell.tables.channels.at(Number(id)).kind === "outside",
    ) ?? true;
  const printsOnlyErrors = (command: ShellCommand): boolean =>
    toErrors(command) ||
    (command.kind === "simple"
      ? !isPrinting(command) && definitionsOf(shell, state, nameOf(command)).length === 0
      : commandsIn(command).every(printsOnlyErrors));
  const usesErrors =
    toErrors(node) || (definitions.length > 0 && definitions.every(({ node: { body } }) => printsOnlyErrors(body)));
  return isShown(usesErrors ? 2 : 1);
}
