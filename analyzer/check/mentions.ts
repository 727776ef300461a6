// What the source says, whether or not a run can get there.
import {
  type Call,
  type Command,
  type Condition,
  entryWords,
  forEachName,
  isWord,
  liveGlobals,
  modifierWords,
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

export interface Line<Kind extends Statement["kind"] = Statement["kind"]> {
  readonly statement: Statement & { readonly kind: Kind };
  readonly owner: Owner;
}

/** A call in a top-level binding has no line. */
interface Mention<Kind extends Call["kind"] = Call["kind"]> {
  readonly call: Call & { readonly kind: Kind };
  readonly line?: Line | undefined;
}

export interface Mentions {
  readonly owners: readonly Owner[];
  /** The statements of these kinds, by kind and then in source order. */
  readonly linesOf: <Kind extends Statement["kind"]>(...kinds: Kind[]) => readonly Line<Kind>[];
  /** The same for calls. Chains and pipes are not listed, but their members are. */
  readonly callsOf: <Kind extends Call["kind"]>(...kinds: Kind[]) => readonly Mention<Kind>[];
  readonly comparisons: readonly (Condition & { kind: "compare" })[];
  /** Every name that a word or an expression may look up. */
  readonly names: ReadonlySet<string>;
}

function visitNames(node: Statement | Part, visit: (name: string) => void): void {
  if (isWord(node)) forEachName(node, visit);
  else if (node.kind === "lookup") visit(node.name);
}

/** The names that a statement's own line may look up. */
export function namesReadBy(statement: Statement): string[] {
  const names: string[] = [];
  walkParts(statement, (node) => visitNames(node, (name) => names.push(name)));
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

/** Most rules look at one kind of node, and a long file has many of the others. */
class ByKind<Item> {
  private readonly lists = new Map<string, Item[]>();

  add(kind: string, item: Item): void {
    const list = this.lists.get(kind);
    if (list) list.push(item);
    else this.lists.set(kind, [item]);
  }

  readonly of = (...kinds: string[]): readonly Item[] =>
    kinds.reduce((all: readonly Item[], kind) => all.concat(this.lists.get(kind) ?? []), []);
}

export function collectMentions(program: Program): Mentions {
  const owners = [...program.allCommands, ...program.templates.values()];
  const lines = new ByKind<Line>();
  const calls = new ByKind<Mention>();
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
        return calls.add(node.kind, { call: node, line });
      default:
        visitNames(node, addName);
    }
  };
  for (const part of declaredWords(program, owners)) walkParts(part, note);
  for (const owner of owners) {
    walkStatements(statementsOf(owner), (statement) => {
      lines.add(statement.kind, (line = { statement, owner }));
      walkParts(statement, note);
    });
  }
  return {
    owners,
    linesOf: lines.of as Mentions["linesOf"],
    callsOf: calls.of as Mentions["callsOf"],
    comparisons,
    names,
  };
}
