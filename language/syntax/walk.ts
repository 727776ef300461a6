import type {
  Block,
  Chain,
  Clause,
  Command,
  Condition,
  Expression,
  ProgramCall,
  Statement,
  Template,
  Word,
} from "../ir.ts";
import { ops } from "../ops/mod.ts";
import type { Span } from "../source.ts";

const NO_BLOCKS: readonly Block[] = [];
const bodyOf = ({ body }: { readonly body: Block }): Block => body;
const isBlock = (block: Block | undefined): block is Block => block !== undefined;

/** The blocks that stand directly inside a statement, in source order. A callee's body is not one of them. */
export function childBlocks(statement: Statement): readonly Block[] {
  switch (statement.kind) {
    case "op":
    case "program":
    case "assign":
      return NO_BLOCKS;
    case "if":
    case "match": {
      const bodies = statement.arms.map(bodyOf);
      return statement.otherwise ? [...bodies, statement.otherwise] : bodies;
    }
    case "try":
      return [statement.body, statement.rescue?.body, statement.finally].filter(isBlock);
    default:
      return "body" in statement ? [statement.body] : NO_BLOCKS;
  }
}

/** Visits every statement of a block and of the blocks inside it, in source order. */
export function walkStatements(block: Block, visit: (statement: Statement) => void): void {
  for (let at = 0; at < block.length; at += 1) {
    const statement = block[at] as Statement;
    visit(statement);
    const children = childBlocks(statement);
    for (let child = 0; child < children.length; child += 1) walkStatements(children[child] as Block, visit);
  }
}

/** What reports call a statement: the op's name, `exec` for a program, the callee's name, or the keyword. */
export function statementName(statement: Statement): string {
  switch (statement.kind) {
    case "op":
    case "unknown":
      return statement.name;
    case "program":
      return "exec";
    case "pipe":
      return (statement.stages.length === 0 && statement.print?.call.name) || "pipe";
    case "command":
      return statement.command.name;
    case "template":
      return statement.template.name;
    case "assign": {
      const { value } = statement;
      if (value.kind === "word") return "assign";
      if (value.kind !== "lookup") return statementName(value);
      // A lone name is far more often a binding than a program.
      return value.otherwise && value.otherwise.kind !== "program" ? statementName(value.otherwise) : "assign";
    }
    default:
      return statement.kind;
  }
}

function clausesOf({ first, rest }: Chain): Clause[] {
  return [first, ...rest.map(({ clause }) => clause)];
}

/** Whether a chain has a `cd`, and so ends in the directory that it started in. */
export function changesDirectory(chain: Chain): boolean {
  return clausesOf(chain).some((clause) => clause.kind === "op" && clause.op === ops.cd);
}

/** The names that a word may look up. */
export function namesIn(word: Word): string[] {
  const names: string[] = [];
  forEachName(word, (name) => names.push(name));
  return names;
}

export function forEachName(word: Word, visit: (name: string) => void): void {
  if (word.kind === "literal") return;
  if (word.kind !== "interpolated") return visit(word.name);
  for (let at = 0; at < word.parts.length; at += 1) {
    const part = word.parts[at];
    if (typeof part === "object") visit(part.name);
  }
}

/** Something that a statement evaluates. */
export type Part = Word | Expression | Condition;

function targetsOf({ redirections = [] }: Pick<ProgramCall, "redirections">): (Word | undefined)[] {
  return redirections.map(({ target }) => target);
}

/** What a node evaluates itself, leaving out its blocks. It runs once for every node, hence the `switch`. */
export function partsOf(node: Statement | Expression | Condition): readonly (Part | undefined)[] {
  switch (node.kind) {
    case "op":
    case "command":
    case "template":
    case "unknown":
      return node.args;
    case "program":
      if (node.env.length === 0 && !node.redirections) return [node.program, ...node.args];
      return [...node.env.map(({ value }) => value), node.program, ...node.args, ...targetsOf(node)];
    case "chain":
      return clausesOf(node);
    case "pipe":
      return node.print ? [node.print.call, ...targetsOf(node.print), ...node.stages] : node.stages;
    case "word":
      return [node.word];
    case "lookup":
      return [node.otherwise];
    case "assign":
    case "holds":
    case "succeeds":
    case "return":
      return [node.value];
    case "not":
      return [node.condition];
    case "compare":
      return [node.left, node.right];
    case "assert":
      return [node.condition, node.message];
    case "if":
      return node.arms.map(({ condition }) => condition);
    case "match":
      return [node.subject, ...node.arms.flatMap(({ words }) => words)];
    case "for_each":
      return [node.parallel?.max, node.items];
    case "os":
    case "arch":
      return [node.name];
    case "parallel":
      return [node.max];
    case "retry":
      return [node.attempts, node.delay];
    case "timeout":
      return [node.limit];
    case "with_env":
      return node.settings;
    case "with_cwd":
      return [node.path];
    case "sandbox":
      return node.flags;
    case "cache":
      return [node.key, node.ttl];
    case "with_header":
      return [node.name, node.value];
    case "wasm_run":
      return [node.module, ...node.grants.map(({ value }) => value)];
    case "try":
    case "break":
    case "continue":
      return [];
  }
}

export function isWord(node: Statement | Part): node is Word {
  const { kind } = node;
  return kind === "literal" || kind === "name" || kind === "placeholder" || kind === "interpolated";
}

/** Calls `visit` for the node and all that it evaluates. */
export function walkParts(node: Statement | Part | undefined, visit: (node: Statement | Part) => void): void {
  if (!node) return;
  visit(node);
  if (isWord(node)) return;
  const parts = partsOf(node);
  for (let at = 0; at < parts.length; at += 1) walkParts(parts[at], visit);
}

/** Calls `visit` for each call of a command or a template that the node evaluates. */
export function walkCalls(
  node: Statement | Part | undefined,
  visit: (callee: Command | Template, span: Span) => void,
): void {
  if (!node) return;
  switch (node.kind) {
    case "op":
    case "program":
      return;
    case "command":
      return visit(node.command, node.span);
    case "template":
      return visit(node.template, node.span);
    default:
      if (!isWord(node)) partsOf(node).forEach((part) => walkCalls(part, visit));
  }
}

/** What runs for a command or a template: the calls of its dependencies, then its body. */
export function statementsOf(owner: Command | Template): Block {
  return owner.kind === "template" || owner.needs.length === 0 ? owner.body : [...owner.needs, ...owner.body];
}

/** All that a command or a template may run directly: its dependencies, what it calls, and its `on_signal` handler. */
export function calleesOf(owner: Command | Template): (Command | Template)[] {
  const callees = new Set<Command | Template>();
  walkStatements(statementsOf(owner), (statement) => walkCalls(statement, (callee) => callees.add(callee)));
  if (owner.kind !== "template" && owner.onSignal) callees.add(owner.onSignal);
  return [...callees];
}

/** These commands and templates, and all that they may lead to. */
export function withCallees(roots: readonly (Command | Template)[]): (Command | Template)[] {
  const all = new Set(roots);
  for (const owner of all) for (const callee of calleesOf(owner)) all.add(callee);
  return [...all];
}

/** The names that a word or a call may look up. */
export function namesWithin(node: Part): string[] {
  const names: string[] = [];
  walkParts(node, (part) => isWord(part) && names.push(...namesIn(part)));
  return names;
}
