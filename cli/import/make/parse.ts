// A Makefile as statements, with nothing expanded yet.
import { DEEPEST_NESTING, type SourceText, syntaxFault, tooDeep } from "../model/source.ts";

export interface Assignment {
  readonly kind: "assignment";
  readonly name: string;
  readonly operator: string;
  readonly text: string;
  readonly isExported: boolean;
}

export interface Conditional {
  readonly kind: "conditional";
  readonly keyword: string;
  readonly test: string;
  readonly yes: Statement[];
  readonly no: Statement[];
}

export type Statement =
  | Assignment
  | Conditional
  | {
      readonly kind: "rule";
      readonly targets: string;
      readonly rest: string;
      readonly comment: string;
      readonly addsRecipe: boolean;
    }
  | { readonly kind: "targetAssignment"; readonly targets: string; readonly assignment: Assignment }
  | { readonly kind: "recipe"; readonly text: string }
  /** `include`, `export` and their kin. */
  | { readonly kind: "directive"; readonly keyword: string; readonly text: string }
  /** A line that is there for what its functions do. */
  | { readonly kind: "expansion"; readonly text: string };

const HELP = "perch reads the syntax of GNU make";

/** The offset of the first of these characters that is in no `$(…)` and has no backslash before it, or -1. */
export function findOutside(text: string, characters: string, from = 0): number {
  let depth = 0;
  for (let at = from; at < text.length; at++) {
    const character = text[at] ?? "";
    if (character === "$" && depth === 0) depth = /[({]/.test(text[++at] ?? "") ? 1 : 0;
    else if (depth > 0) depth += /[({]/.test(character) ? 1 : /[)}]/.test(character) ? -1 : 0;
    else if (characters.includes(character) && text[at - 1] !== "\\") return at;
  }
  return -1;
}

function assignmentIn(line: string): Assignment | undefined {
  const modifiers = /^(?:(?:export|override|private)\s+(?![:?+!]*=))*/.exec(line)?.[0] ?? "";
  const at = findOutside(line, ":=", modifiers.length);
  const sign = at < 0 ? undefined : /^:{0,3}=/.exec(line.slice(at, at + 4))?.[0];
  if (sign === undefined) return undefined;
  const lead = sign === "=" && /[?+!]/.test(line[at - 1] ?? "") ? 1 : 0;
  return {
    kind: "assignment",
    name: line.slice(modifiers.length, at - lead).trim(),
    operator: line.slice(at - lead, at + sign.length),
    text: line.slice(at + sign.length).trimStart(),
    isExported: modifiers.includes("export"),
  };
}

export function joinContinued(text: string): string {
  return text
    .split("\\\n")
    .map((line, at, { length }) => {
      const rest = at > 0 ? line.trimStart() : line;
      return at < length - 1 ? rest.trimEnd() : rest;
    })
    .filter((line, at) => at === 0 || line !== "")
    .join(" ");
}

class Parser {
  readonly #source: SourceText;
  readonly #lines: IterableIterator<RegExpExecArray>;
  readonly #top: Statement[] = [];
  /** The conditionals that are open. One that follows an `else` on its line is closed with the one around it. */
  readonly #open: {
    readonly offset: number;
    readonly node: Conditional;
    isInElse: boolean;
    readonly isChained: boolean;
  }[] = [];
  #comments: string[] = [];
  #isInRule = false;
  #recipePrefix = "\t";
  #offset = 0;

  constructor(source: SourceText) {
    this.#source = source;
    this.#lines = source.text.matchAll(/(?!$)((?:[^\\\n]+|\\[^]?)*)\n?/g);
  }

  #add(statement: Statement): void {
    const open = this.#open.at(-1);
    (open ? (open.isInElse ? open.node.no : open.node.yes) : this.#top).push(statement);
  }

  #fail(message: string, offset = this.#offset): never {
    throw syntaxFault(this.#source, offset, message, HELP);
  }

  #conditional(line: string): boolean {
    const [, otherwise, keyword, test = ""] = /^(else\b\s*)?(?:(ifn?eq|ifn?def)(?![\w-])\s*(.*))?/s.exec(line) ?? [];
    if (/^endif\s*$/.test(line)) {
      if (this.#open.length === 0) this.#fail("this `endif` closes nothing");
      while (this.#open.pop()?.isChained);
      return true;
    }
    if (keyword === undefined && line.trim() !== "else") return false;
    const open = this.#open.at(-1);
    if (otherwise !== undefined && !open) this.#fail("this `else` belongs to no conditional");
    if (otherwise !== undefined && open) open.isInElse = true;
    if (keyword === undefined) return true;
    if (this.#open.length >= DEEPEST_NESTING) throw tooDeep(this.#source, this.#offset);
    const node: Conditional = { kind: "conditional", keyword, test: test.trim(), yes: [], no: [] };
    this.#add(node);
    this.#open.push({ offset: this.#offset, node, isInElse: false, isChained: otherwise !== undefined });
    return true;
  }

  #definition(line: string): Assignment | undefined {
    const [, modifiers, head] = /^((?:(?:export|override)\s+)*)define\s+(?![:?+]*=)(.+)/.exec(line) ?? [];
    if (head === undefined) return undefined;
    const [operator = "="] = /(?:[?+!]|:{0,3})=(?=\s*$)/.exec(head) ?? [];
    const body: string[] = [];
    let depth = 1;
    for (let next = this.#lines.next(); !next.done; next = this.#lines.next()) {
      const inner = next.value[1] ?? "";
      depth += /^ *define\s/.test(inner) ? 1 : /^\s*endef\b/.test(inner) ? -1 : 0;
      const name = head.replace(operator, "").trim();
      if (depth === 0)
        return {
          kind: "assignment",
          name,
          operator,
          text: body.join("\n"),
          isExported: modifiers?.includes("export") ?? false,
        };
      body.push(joinContinued(inner));
    }
    return this.#fail("this `define` has no `endef`");
  }

  /** `whole` still has its comment, which may be part of a recipe after `;`. */
  #rule(line: string, whole: string): boolean {
    const colon = findOutside(line, ":");
    if (colon < 0) return false;
    const targets = line.slice(0, colon).replace(/&$/, "");
    const start = colon + (line[colon + 1] === ":" ? 2 : 1);
    const semicolon = findOutside(line, ";", start);
    const rest = line.slice(start, semicolon < 0 ? undefined : semicolon);
    const assignment = assignmentIn(rest.trimStart()) && assignmentIn(line.slice(start).trimStart());
    this.#isInRule = !assignment;
    const own = /^##\s*(.*)/.exec(whole.slice(line.length))?.[1];
    if (assignment) this.#add({ kind: "targetAssignment", targets, assignment });
    else
      this.#add({
        kind: "rule",
        targets,
        rest,
        comment: own ?? this.#comments.join(" "),
        addsRecipe: start > colon + 1,
      });
    if (!assignment && semicolon >= 0) this.#add({ kind: "recipe", text: whole.slice(semicolon + 1) });
    return true;
  }

  #statement(whole: string): void {
    const hash = findOutside(whole, "#");
    const line = hash < 0 ? whole : whole.slice(0, hash);
    if (line.trim() === "") {
      const comment = /^#+\s?(.*)/.exec(whole)?.[1]?.trim() ?? "";
      if (/^[\p{L}\p{N}`'"$]/u.test(comment)) this.#comments.push(comment);
      else this.#comments = [];
      return;
    }
    if (this.#conditional(line)) return;
    const [, keyword, operands] =
      /^(-?include|sinclude|export|unexport|undefine|vpath)(?:\s+(?![\s:?+!=])|\s*$)(.*)/s.exec(line) ?? [];
    const assignment = this.#definition(line) ?? assignmentIn(line.replaceAll("\\#", "#"));
    this.#isInRule = false;
    if (assignment?.name === ".RECIPEPREFIX") this.#recipePrefix = assignment.text[0] ?? "\t";
    if (assignment && (keyword === undefined || keyword === "export")) this.#add(assignment);
    else if (keyword !== undefined) this.#add({ kind: "directive", keyword, text: operands ?? "" });
    else if (!this.#rule(line, whole)) {
      if (!line.includes("$"))
        this.#fail("expected a rule, an assignment or a directive; a recipe's line starts with a tab");
      this.#add({ kind: "expansion", text: line });
    }
    if (!line.startsWith(".PHONY")) this.#comments = [];
  }

  parse(): Statement[] {
    for (const { index, 1: line = "" } of this.#lines) {
      this.#offset = index;
      if (this.#isInRule && line.startsWith(this.#recipePrefix)) {
        this.#add({ kind: "recipe", text: line.slice(1).replaceAll(`\\\n${this.#recipePrefix}`, "\\\n") });
        this.#comments = [];
      } else this.#statement(joinContinued(line).trimStart());
    }
    const [open] = this.#open;
    if (open) this.#fail("this conditional has no `endif`", open.offset);
    return this.#top;
  }
}

export function parseMakefile(source: SourceText): Statement[] {
  return new Parser(source).parse();
}
