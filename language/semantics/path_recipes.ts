// Finds the statements that may have built the path that a name holds, so that a removal can see an empty part of it.
import type { Command, Expression, Program, Template, Word } from "../ir.ts";
import { ops } from "../ops/mod.ts";
import type { Span } from "../source.ts";
import { isWord, walkParts, walkStatements } from "../syntax/walk.ts";
import { globalsAt } from "./top_level.ts";

export interface Recipe {
  /** One word, or the arguments of `path_join`. */
  readonly words: readonly Word[];
  /** The name that holds exactly what the words give. It is absent once an op has changed that path. */
  readonly heldBy: string | undefined;
}

type Callee = Command | Template;

class RecipeFinder {
  readonly recipes: Recipe[] = [];
  private readonly program: Program;
  private readonly callees: readonly Callee[];
  private readonly seen = new Set<string>();

  constructor(program: Program) {
    this.program = program;
    this.callees = [...program.allCommands, ...program.templates.values()];
  }

  /** Follows a name, as it is used at `span`, back through assignments, loops and calls. */
  name(name: string, span: Span, heldBy: string | undefined): void {
    const { file, start } = span;
    const owner = this.callees.find(
      ({ extent }) => extent.file === file && extent.start <= start && start < extent.end,
    );
    if (this.seen.size === this.seen.add(`${owner && this.callees.indexOf(owner)} ${name} ${heldBy}`).size) return;
    const global = globalsAt(this.program, span).get(name)?.value;
    if (global) this.value(isWord(global) ? { kind: "word", span: global.span, word: global } : global, heldBy);
    walkStatements(owner?.body ?? [], (statement) => {
      if (statement.kind === "assign" && statement.name.text === name) this.value(statement.value, heldBy);
      else if (statement.kind === "for_each" && statement.name.text === name) this.word(statement.items, undefined);
    });
    if (owner?.args.some((arg) => arg.name === name)) this.callsOf(owner, heldBy);
  }

  /** Follows every word of each call. Comparing values later shows which of them was the argument. */
  private callsOf(callee: Callee, heldBy: string | undefined): void {
    if (heldBy === undefined && callee.args.length > 1) return;
    for (const { body } of this.callees)
      walkStatements(body, (statement) =>
        walkParts(statement, (part) => {
          const isCall =
            (part.kind === "command" && part.command === callee) ||
            (part.kind === "template" && part.template === callee);
          if (isCall) for (const word of part.args) this.word(word, heldBy);
        }),
      );
  }

  private value(value: Expression, heldBy: string | undefined): void {
    if (value.kind === "word") this.word(value.word, heldBy);
    else if (value.kind === "lookup") this.name(value.name, value.span, heldBy);
    else if (value.kind === "op" && value.op === ops.pathJoin && value.args.length > 1)
      this.recipes.push({ words: value.args, heldBy });
    else if (value.kind === "op" && value.op.keepsPlace && value.args[0]) this.word(value.args[0], undefined);
  }

  private word(word: Word, heldBy: string | undefined): void {
    if (word.kind === "interpolated") this.recipes.push({ words: [word], heldBy });
    else if (word.kind !== "literal") this.name(word.name, word.span, heldBy);
  }
}

export function recipesOf(program: Program, name: string, span: Span): readonly Recipe[] {
  const finder = new RecipeFinder(program);
  finder.name(name, span, name);
  return finder.recipes;
}
