// What the source says, whether or not a run can get there.
import {
  type Call,
  type Command,
  type Condition,
  entryWords,
  isWord,
  liveGlobals,
  modifierWords,
  namesIn,
  type Part,
  type Program,
  type Statement,
  statementsOf,
  type Template,
  topLevelEnvFiles,
  walkParts,
  walkStatements,
} from "../../language/mod.ts";

export type Owner = Command | Template;

export interface Line {
  readonly statement: Statement;
  readonly owner: Owner;
}

export interface Mentions {
  readonly owners: readonly Owner[];
  readonly lines: readonly Line[];
  /** Every call but chains and pipes, whose members are here. One in a top-level binding has no line. */
  readonly calls: readonly { readonly call: Call; readonly line?: Line }[];
  readonly comparisons: readonly (Condition & { kind: "compare" })[];
  /** Every name that a word or an expression may look up. */
  readonly names: ReadonlySet<string>;
}

function namesOf(node: Statement | Part): readonly string[] {
  return isWord(node) ? namesIn(node) : node.kind === "lookup" ? [node.name] : [];
}

/** The names that a statement's own line may look up. */
export function namesReadBy(statement: Statement): string[] {
  const names: string[] = [];
  walkParts(statement, (node) => names.push(...namesOf(node)));
  return names;
}

function declaredWords(program: Program, owners: readonly Owner[]): (Part | undefined)[] {
  const globals = new Set(liveGlobals(program));
  for (const { uses } of globals) for (const used of uses.values()) globals.add(used);
  const modifiers = (owner: Owner): (Part | undefined)[] =>
    owner.kind === "template" ? [] : [...modifierWords(owner), ...owner.sources, ...owner.generates];
  return [
    ...[...globals].map(({ value }) => value),
    ...entryWords(program.manifest),
    ...topLevelEnvFiles(program).map(({ path }) => path),
    ...owners.flatMap((owner) => [...modifiers(owner), ...owner.args.map((arg) => arg.default)]),
  ];
}

export function collectMentions(program: Program): Mentions {
  const owners = [...program.allCommands, ...program.templates.values()];
  const lines: Line[] = [];
  const calls: { call: Call; line?: Line }[] = [];
  const comparisons: (Condition & { kind: "compare" })[] = [];
  const names = new Set<string>();
  const addName = (name: string): void => void names.add(name);
  let line: Line | undefined;
  const note = (node: Statement | Part): void => {
    switch (node.kind) {
      case "literal":
        return;
      case "compare":
        return void comparisons.push(node);
      case "op":
      case "program":
      case "command":
      case "template":
      case "unknown":
        return void calls.push({ call: node, line });
      default:
        namesOf(node).forEach(addName);
    }
  };
  for (const part of declaredWords(program, owners)) walkParts(part, note);
  for (const owner of owners) {
    walkStatements(statementsOf(owner), (statement) => {
      lines.push((line = { statement, owner }));
      walkParts(statement, note);
    });
  }
  return { owners, lines, calls, comparisons, names };
}
