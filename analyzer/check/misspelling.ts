import {
  FORMS,
  nearNames,
  OPS,
  type Program,
  type ProgramCall,
  STATEMENT_KEYWORDS,
  typoDistance,
} from "../../language/mod.ts";
import { isWellKnownProgram } from "../models/programs/mod.ts";
import type { Owner } from "./mentions.ts";

/** What other task runners call a modifier. */
const FOREIGN_MODIFIERS: ReadonlyMap<string, string> = new Map([
  ["desc", "description"],
  ["aliases", "alias"],
  ["argument", "arg"],
  ["deps", "needs"],
  ["depends", "needs"],
  ["depends_on", "needs"],
  ["internal", "private"],
]);

const MOST_SEARCHES = 25;
const SHORTEST = 4;
const LONGEST = 64;
const SHORTEST_FOR_TWO_SLIPS = 9;

/** The name of a program that is called by a bare word. */
export function bareName({ forced, alias, program }: ProgramCall): string | undefined {
  return !forced && !alias && program.kind === "literal" && typeof program.value === "string"
    ? program.value
    : undefined;
}

/** The modifier that a line of a body without `do` was probably meant to be. */
export function intendedModifier(call: ProgramCall, owner: Owner, { manifest }: Program): string | undefined {
  const name = owner.omitsDo && owner.body.includes(call) ? bareName(call) : undefined;
  if (name === undefined || isWellKnownProgram(name) || manifest?.bin.some((bin) => bin.name === name))
    return undefined;
  const allowed = name.length >= SHORTEST_FOR_TWO_SLIPS ? 2 : 1;
  const modifiers = [...FORMS[owner.kind === "test" ? "command" : owner.kind].keys()].filter((word) => word !== "do");
  // Programs with short names are many, so there only the first line is suspect.
  if (name.length < SHORTEST + 1 && owner.body[0] !== call) return undefined;
  return (
    nearNames(name, modifiers).find((modifier) => typoDistance(name, modifier) <= allowed) ??
    FOREIGN_MODIFIERS.get(name)
  );
}

function builtInNames(): string[] {
  return [...OPS.flatMap((op) => [op.name, ...op.aliases]), ...STATEMENT_KEYWORDS];
}

/** Every name that can start a statement. */
export function callableNames({ commands, templates }: Program): string[] {
  return [...commands.keys(), ...templates.keys(), ...builtInNames()];
}

/**
 * The name itself, and the name with each one letter left out. Two names that are one typo apart share one of these.
 */
function remnants(name: string): string[] {
  const plain = name.toLowerCase().replaceAll("-", "_");
  return [plain, ...Array.from(plain, (_, at) => plain.slice(0, at) + plain.slice(at + 1))];
}

function indexByRemnant(names: readonly string[]): Map<string, string[]> {
  const index = new Map<string, string[]>();
  for (const name of names.filter(({ length }) => length <= LONGEST + 1)) {
    for (const remnant of remnants(name)) if (!index.get(remnant)?.push(name)) index.set(remnant, [name]);
  }
  return index;
}

/**
 * Makes a function that gives what a program's name is probably a misspelling of. It is stricter than a suggestion,
 * since its answer makes the line an error. A command often wraps a program of nearly its own name.
 */
export function createSpeller(program: Program): (name: string, owner?: Owner) => string | undefined {
  const answers = new Map<string, string[]>();
  let index: Map<string, string[]> | undefined;
  let builtIn: string[] | undefined;
  const search = (name: string): string[] => {
    if (name.length < SHORTEST || name.length > LONGEST || isWellKnownProgram(name)) return [];
    index ??= indexByRemnant(callableNames(program));
    const allowed = name.length >= SHORTEST_FOR_TWO_SLIPS ? 2 : 1;
    const distant = allowed === 1 ? [] : (builtIn ??= builtInNames()).filter((other) => other[0] === name[0]);
    // No program is named `assert_equal` or `read_files`, so a name that extends an op's name is taken for a typo too.
    const stems = name.includes("_")
      ? (builtIn ??= builtInNames()).filter((other) => other.includes("_") && name.startsWith(other) && name !== other)
      : [];
    const slips = [...remnants(name).flatMap((remnant) => index?.get(remnant) ?? []), ...distant]
      .filter((candidate) => candidate !== name && typoDistance(name, candidate) <= allowed)
      .sort((left, right) => typoDistance(name, left) - typoDistance(name, right));
    return [...slips, ...stems];
  };
  return (name, owner) => {
    if (!answers.has(name)) answers.set(name, search(name));
    return answers.get(name)?.find((candidate) => candidate !== owner?.name);
  };
}

/** Makes a function that gives "did you mean …". Each search reads every candidate, so only the first names get one. */
export function createSuggester(candidates: () => Iterable<string>): (name: string) => string | undefined {
  const answers = new Map<string, string | undefined>();
  return (name) => {
    if (!answers.has(name) && answers.size < MOST_SEARCHES) answers.set(name, nearNames(name, candidates())[0]);
    const nearest = answers.get(name);
    return nearest === undefined ? undefined : `did you mean \`${nearest}\`?`;
  };
}
