// What the source says, whether or not a run can get there.
import {
  type Call,
  type Command,
  type Condition,
  isWord,
  namesIn,
  type Part,
  walkParts,
  type Program,
  type Statement,
  statementsOf,
  type Template,
  walkStatements,
} from "../../language/mod.ts";

export type Owner = Command | Template;

interface Line {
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

function declaredWords({ globals, manifest }: Program, owners: readonly Owner[]): (Part | undefined)[] {
  const modifiers = (owner: Owner): (Part | undefined)[] =>
    owner.kind === "template"
      ? []
      : [owner.dir, ...owner.sources, ...owner.generates, ...owner.env.map(({ value }) => value)];
  return [
    ...[...globals.values()].flatMap(({ value, uses }) => [
      value,
      ...[...uses.values()].filter((used) => globals.get(used.name.text) !== used).map((used) => used.value),
    ]),
    ...(manifest ? [...manifest.host, ...manifest.read, ...manifest.write].map(({ value }) => value) : []),
    ...owners.flatMap((owner) => [...modifiers(owner), ...owner.args.map((arg) => arg.default)]),
  ];
}

export function collectMentions(program: Program): Mentions {
  const owners = [...program.allCommands, ...program.templates.values()];
  const lines: Line[] = [];
  const calls: { call: Call; line?: Line }[] = [];
  const comparisons: (Condition & { kind: "compare" })[] = [];
  const names = new Set<string>();
  let line: Line | undefined;
  const note = (node: Statement | Part): void => {
    for (const name of namesOf(node)) names.add(name);
    if (node.kind === "compare") comparisons.push(node);
    else if ("args" in node) calls.push({ call: node, line });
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
