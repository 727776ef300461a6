import { OPS, type Program, type ProgramCall, STATEMENT_KEYWORDS, typoDistance } from "../../language/mod.ts";
import { isWellKnownProgram } from "../programs/mod.ts";
import type { Owner } from "./mentions.ts";

const SHORTEST = 4;
const SHORTEST_FOR_TWO_SLIPS = 9;

/** The name of a program that is called by a bare word. */
export function bareName({ forced, alias, program }: ProgramCall): string | undefined {
  return !forced && !alias && program.kind === "literal" && typeof program.value === "string"
    ? program.value
    : undefined;
}

/** Every name that can start a statement. */
export function callableNames({ commands, templates }: Program): string[] {
  return [
    ...commands.keys(),
    ...templates.keys(),
    ...OPS.flatMap((op) => [op.name, ...op.aliases]),
    ...STATEMENT_KEYWORDS,
  ];
}

/**
 * Makes a function that gives what a program's name is probably a misspelling of. It is stricter than a suggestion,
 * since its answer makes the line an error. A command often wraps a program of nearly its own name.
 */
export function createSpeller(program: Program): (name: string, owner?: Owner) => string | undefined {
  const answers = new Map<string, string[]>();
  let candidates: string[] | undefined;
  const search = (name: string): string[] => {
    if (name.length < SHORTEST || isWellKnownProgram(name)) return [];
    const allowed = name.length >= SHORTEST_FOR_TWO_SLIPS ? 2 : 1;
    return (candidates ??= callableNames(program))
      .filter(
        (candidate) =>
          Math.abs(candidate.length - name.length) <= allowed &&
          candidate !== name &&
          typoDistance(name, candidate) <= allowed,
      )
      .sort((left, right) => typoDistance(name, left) - typoDistance(name, right));
  };
  return (name, owner) => {
    if (!answers.has(name)) answers.set(name, search(name));
    return answers.get(name)?.find((candidate) => candidate !== owner?.name);
  };
}

/** "did you mean …", or nothing if there is no near name. */
export function suggestion([nearest]: readonly string[]): string | undefined {
  return nearest === undefined ? undefined : `did you mean \`${nearest}\`?`;
}
