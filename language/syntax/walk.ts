import type { Block, Statement } from "../ir.ts";

const NO_BLOCKS: readonly Block[] = [];

/** The blocks that stand directly inside a statement, in source order. A callee's body is not one of them. */
export function childBlocks(statement: Statement): readonly Block[] {
  switch (statement.kind) {
    case "if":
    case "match": {
      const bodies = statement.arms.map((arm) => arm.body);
      return statement.otherwise ? [...bodies, statement.otherwise] : bodies;
    }
    case "try":
      return [statement.body, statement.rescue?.body, statement.finally].filter((block) => block !== undefined);
    default:
      return "body" in statement ? [statement.body] : NO_BLOCKS;
  }
}

/** Visits every statement of a block and of the blocks inside it, in source order. */
export function walkStatements(block: Block, visit: (statement: Statement) => void): void {
  for (const statement of block) {
    visit(statement);
    for (const child of childBlocks(statement)) walkStatements(child, visit);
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
