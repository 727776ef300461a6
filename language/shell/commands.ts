// Going over all the commands of a script, wherever they stand.
import { memoisedWeakly } from "../memoised.ts";
import type { ShellCommand, ShellList, ShellPart, ShellWord } from "./tree.ts";

function listsInParts(parts: readonly ShellPart[]): ShellList[] {
  return parts.flatMap((part) =>
    part.kind === "substitution" ? [part.body] : "inner" in part ? listsInParts(part.inner) : [],
  );
}

const listsInWords = (words: readonly ShellWord[]): ShellList[] => words.flatMap(({ parts }) => listsInParts(parts));

function ownListsIn(command: ShellCommand): ShellList[] {
  switch (command.kind) {
    case "simple":
      return listsInWords([...command.assignments.flatMap(({ values }) => values), ...command.words]);
    case "group":
    case "subshell":
      return [command.body];
    case "if":
      return [...command.arms.flatMap(({ condition, body }) => [condition, body]), command.otherwise ?? []];
    case "while":
      return [command.condition, command.body];
    case "for":
      return [...listsInWords(command.items ?? []), command.body];
    case "case":
      return [
        ...listsInWords([command.subject]),
        ...command.arms.flatMap(({ patterns, body }) => [...listsInWords(patterns), body]),
      ];
    case "test":
      return [...listsInWords(command.words), ...listsInParts(command.arithmetic)];
    case "function":
    case "coproc":
      return [];
  }
}

/** The lists directly inside a command, those in its substitutions too. */
export function listsIn(command: ShellCommand): ShellList[] {
  return [...ownListsIn(command), ...listsInWords(command.redirections.map(({ target }) => target))];
}

/** The commands directly inside one, those in its substitutions too. */
export const commandsIn = memoisedWeakly((command: ShellCommand): readonly ShellCommand[] =>
  command.kind === "function" || command.kind === "coproc" ? [command.body] : listsIn(command).flatMap(commandsOf),
);

export function commandsOf(list: ShellList): ShellCommand[] {
  const commands: ShellCommand[] = [];
  for (const { first, rest } of list) {
    commands.push(...first.stages);
    for (const { pipeline } of rest) commands.push(...pipeline.stages);
  }
  return commands;
}
