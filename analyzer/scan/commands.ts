// Which activations and which stretch of source stand for each command in the report.
import type { Command, Program, SourceFile, Span, Template } from "../../language/mod.ts";
import type { Activation, AnalysisResult } from "../facts.ts";
import { groupBy } from "../domain/group_by.ts";

export interface RatedCommand {
  /** Unique within the report. */
  readonly name: string;
  readonly command: Command;
  readonly activations: readonly Activation[];
}

/** A command that can be invoked is rated as it is invoked; a private one by every call of it. */
export function commandsToRate({ program, entries, activations }: AnalysisResult): RatedCommand[] {
  const invoked = groupBy(
    entries.map(({ activation }) => activation),
    ({ callee }) => callee,
  );
  const called = groupBy(activations, ({ callee }) => callee);
  const taken = new Map([...program.commands.keys()].map((name) => [name, 1]));
  const nameOf = (command: Command): string => {
    if (program.commands.get(command.name) === command) return command.name;
    const name = command.kind === "catch" ? `catch ${command.name}` : command.name;
    const count = (taken.get(name) ?? 0) + 1;
    taken.set(name, count);
    return count === 1 ? name : `${name} (${count})`;
  };
  return program.allCommands.flatMap((command) => {
    const activations = (command.private ? undefined : invoked.get(command)) ?? called.get(command);
    return activations ? [{ name: nameOf(command), command, activations }] : [];
  });
}

/** Gives a function that finds the command or template in whose text a span lies. */
export function createOwnerFinder(program: Program): (span: Span) => Command | Template | undefined {
  const callees = [...program.allCommands, ...program.templates.values()];
  callees.sort((left, right) => left.extent.start - right.extent.start);
  const byFile: ReadonlyMap<SourceFile, (Command | Template)[]> = groupBy(callees, ({ extent }) => extent.file);
  return ({ file, start }) => {
    const candidates = byFile.get(file) ?? [];
    let [low, high] = [0, candidates.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if ((candidates[middle]?.extent.end ?? 0) <= start) low = middle + 1;
      else high = middle;
    }
    const next = candidates[low];
    return next && next.extent.start <= start ? next : undefined;
  };
}
