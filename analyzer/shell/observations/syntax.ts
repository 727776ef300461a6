// Questions about a script's tree that need no values.
import {
  commandsIn,
  known,
  listsIn,
  memoisedWeakly,
  type Script,
  type ShellCommand,
  type ShellList,
  type ShellPart,
  type ShellPipeline,
  type ShellSimple,
  type ShellStatement,
  type ShellVariable,
  type ShellWord,
  typoDistance,
} from "../../../language/mod.ts";
import { isAmong } from "../../models/programs/words.ts";

/** Where a command stands. */
export interface Position {
  readonly parent: ShellCommand | undefined;
  readonly list: ShellList;
  readonly statement: ShellStatement;
  readonly pipeline: ShellPipeline;
}

export const pipelinesOf = ({ first, rest }: ShellStatement): ShellPipeline[] => [
  first,
  ...rest.map(({ pipeline }) => pipeline),
];

/** Every command of the script, outer ones first. */
export const positionsOf = memoisedWeakly((script: Script): ReadonlyMap<ShellCommand, Position> => {
  const positions = new Map<ShellCommand, Position>();
  const visit = (node: ShellCommand, position: Position): void => {
    positions.set(node, position);
    if (node.kind === "function" || node.kind === "coproc") visit(node.body, { ...position, parent: node });
    for (const list of listsIn(node)) visitList(list, node);
  };
  const visitList = (list: ShellList, parent?: ShellCommand): void => {
    for (const statement of list)
      for (const pipeline of pipelinesOf(statement))
        for (const stage of pipeline.stages) visit(stage, { parent, list, statement, pipeline });
  };
  visitList(script.body);
  return positions;
});

/** The commands that enclose this one, innermost first. */
export function ancestorsOf(script: Script, node: ShellCommand): ShellCommand[] {
  const parent = positionsOf(script).get(node)?.parent;
  return parent ? [parent, ...ancestorsOf(script, parent)] : [];
}

/** The command and all that it holds. */
export const withInner = (node: ShellCommand): ShellCommand[] => [node, ...commandsIn(node).flatMap(withInner)];

/** The word's text if it is written out in full, and else the empty string. */
export const literalOf = (word: ShellWord | undefined): string => known(word?.text ?? "") ?? "";

/** A simple command's words, without a `sudo` or `command` that has no options. */
export function argvOf(node: ShellCommand): readonly ShellWord[] {
  if (node.kind !== "simple") return [];
  const isWrapped = isAmong(literalOf(node.words[0]), "sudo command") && !literalOf(node.words[1]).startsWith("-");
  return isWrapped ? node.words.slice(1) : node.words;
}

export const nameOf = memoisedWeakly((node: ShellCommand) =>
  literalOf(argvOf(node)[0]).replace(/^(?:\/usr)?\/s?bin\//, ""),
);

export const operandsOf = (node: ShellCommand): ShellWord[] =>
  argvOf(node)
    .slice(1)
    .filter((word) => !literalOf(word).startsWith("-"));

export const hasOption = (node: ShellCommand, pattern: RegExp): boolean =>
  argvOf(node).some((word) => pattern.test(spellingOf(word.parts)));

/** The parts without their quotes. Parts that are spelt alike mean the same while no variable changes. */
export function spellingOf(parts: readonly ShellPart[]): string {
  const spell = (part: ShellPart): string => {
    switch (part.kind) {
      case "variable":
        return `\${${part.prefix ?? ""}${part.name}${part.operator ?? ""}${spellingOf(part.inner)}}`;
      case "substitution":
        return `$(${part.body[0]?.start})`;
      case "arithmetic":
        return `$((${spellingOf(part.parts)}))`;
      case "tilde":
        return part.user === "" ? "${HOME}" : `~${part.user}`;
      case "hole":
        return `\${${part.hole.id}}`;
      default:
        return part.text;
    }
  };
  return parts.map(spell).join("");
}

/** The command's own words, wherever they stand in it. */
export function wordsIn(node: ShellCommand): ShellWord[] {
  const targets = node.redirections.map(({ target }) => target);
  if (node.kind === "simple") return [...node.assignments.flatMap(({ values }) => values), ...node.words, ...targets];
  if (node.kind === "case") return [node.subject, ...node.arms.flatMap(({ patterns }) => patterns), ...targets];
  return [...(node.kind === "for" ? (node.items ?? []) : node.kind === "test" ? node.words : []), ...targets];
}

/** Those in front of the command, and those that `local` and its kin are given. */
export const assignmentsOf = (node: ShellCommand): ShellSimple["assignments"] =>
  node.kind === "simple" ? [...node.assignments, ...node.words.flatMap(({ assignment }) => assignment ?? [])] : [];

/** These parts and those inside them, short of substituted commands. */
export function allParts(parts: readonly ShellPart[]): readonly ShellPart[] {
  return parts.some(hasInner)
    ? parts.flatMap((part) => (hasInner(part) ? [part, ...allParts(part.inner)] : part))
    : parts;
}

const hasInner = (part: ShellPart): part is Extract<ShellPart, { inner: unknown }> => "inner" in part;

export const partsIn = memoisedWeakly((node: ShellCommand): readonly ShellPart[] =>
  allParts([...wordsIn(node).flatMap(({ parts }) => parts), ...(node.kind === "test" ? node.arithmetic : [])]),
);

export const variablesIn = (parts: readonly ShellPart[]): ShellVariable[] =>
  allParts(parts).filter((part) => part.kind === "variable");

export const namesReadBy = (node: ShellCommand): string[] =>
  partsIn(node).flatMap((part) =>
    part.kind === "variable" ? part.name : part.kind === "arithmetic" ? part.reads : [],
  );

function namesGivenTo(node: ShellSimple): string[] {
  const name = nameOf(node);
  if (isAmong(name, "shift set")) return ["@"];
  if (name === "printf") return literalOf(node.words[1]) === "-v" ? [literalOf(node.words[2])] : [];
  if (!isAmong(name, "local export readonly declare typeset read getopts mapfile readarray let unset")) return [];
  const named = operandsOf(node).map((word) => word.assignment?.name ?? /^\w*/.exec(spellingOf(word.parts))?.[0] ?? "");
  return name === "getopts" ? [...named, "OPTARG", "OPTIND"] : name === "read" ? [...named, "REPLY"] : named;
}

/** The variables that the command itself may set. `@` stands for the positional parameters. */
export const namesSetBy = memoisedWeakly((node: ShellCommand): readonly string[] => {
  const inWords = partsIn(node).flatMap((part) =>
    part.kind === "arithmetic"
      ? part.assigns
      : part.kind === "variable" && part.operator?.endsWith("=")
        ? part.name
        : [],
  );
  if (node.kind === "for") return [node.name, ...inWords];
  return node.kind === "simple"
    ? [...node.assignments.map(({ name }) => name), ...namesGivenTo(node), ...inWords]
    : inWords;
});

type Index = ReadonlyMap<string, readonly ShellCommand[]>;

/** Groups a script's commands by name, once for each script. A search at each question would be quadratic. */
function indexBy(namesOf: (node: ShellCommand) => readonly string[]): (script: Script) => Index {
  return memoisedWeakly((script) => {
    const index = new Map<string, ShellCommand[]>();
    for (const node of positionsOf(script).keys())
      for (const name of namesOf(node)) if (name && !index.get(name)?.push(node)) index.set(name, [node]);
    return index;
  });
}

/** For each variable, the commands that may set it. */
export const settersOf = indexBy(namesSetBy);
/** For each variable, the commands that read it. */
export const readersOf = indexBy((node) => [...new Set(namesReadBy(node))]);

const byCommandName = indexBy((node) => [nameOf(node)]);
const byFunctionName = indexBy((node) => (node.kind === "function" ? [node.name] : []));

/** The commands that call one of these programs, built-ins or functions. */
export const callsOf = (script: Script, ...names: readonly string[]): ShellCommand[] =>
  names.flatMap((name) => byCommandName(script).get(name) ?? []);

/** Each branch of a condition may define a function in its own way. */
export const definitionsOf = (script: Script, name: string): readonly ShellCommand[] =>
  byFunctionName(script).get(name) ?? [];

const SHORTEST_MISSPELT = 4;

/** The name that this one is probably a typo of. Numbered names are meant to differ. */
export function likelyMeant(name: string, candidates: Iterable<string>): string | undefined {
  const stem = (text: string): string => text.replaceAll(/\d/g, "");
  const isNear = (other: string): boolean =>
    Math.abs(other.length - name.length) <= 1 &&
    stem(other) !== stem(name) &&
    // A variable in lower case often holds a setting of the same name.
    !(name === other.toUpperCase() && other === name.toLowerCase()) &&
    typoDistance(name, other) <= (name.length < SHORTEST_MISSPELT ? 0 : 1);
  return [...candidates].find(isNear);
}

/** The command's source on one line, cut short, for a message. */
export function quote({ source }: Script, { start, end }: { start: number; end: number }): string {
  const text = source
    .slice(start, end)
    .replaceAll(/(?:\\\n|\s)+/g, " ")
    .replaceAll(/[\ue000-\uf8ff]/g, "…");
  return `\`${text.length > 60 ? `${text.slice(0, 59)}…` : text}\``;
}
