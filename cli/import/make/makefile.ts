// Goes through a Makefile's statements as make does before it runs anything, and collects its rules and variables.
import { posix } from "node:path";
import { printsOneWord } from "../model/shape.ts";
import { DEEPEST_NESTING, type Project, type SourceText } from "../model/source.ts";
import { type EnvironmentFile, opStep, type Step, type Steps, when } from "../model/task.ts";
import {
  type Condition,
  constant,
  decided,
  equal,
  FACTS,
  findUnknown,
  isFilled,
  literal,
  not,
  reasonIn,
  sole,
} from "../model/value.ts";
import { splitValue, text, trimmed, unknown, type Value } from "../model/value.ts";
import { Expander, type Scope, splitArguments } from "./expander.ts";
import { MARK, type Word } from "./outline.ts";
import { type Assignment, type Conditional, parseMakefile, type Statement } from "./parse.ts";
import { Variables } from "./variables.ts";

export type Guards = readonly Condition[];

export interface Rule {
  readonly targets: readonly Word[];
  /** The middle part of `targets: pattern: prerequisites`. */
  readonly pattern: Word | undefined;
  readonly prerequisites: Value;
  readonly orderOnly: Value;
  readonly comment: string;
  /** It is written with `::`. */
  readonly addsRecipe?: boolean;
  /** The conditionals around it. */
  readonly guards: Guards;
  readonly recipe: { readonly text: string; readonly guards: Guards }[];
}

export const guarded = (guards: Guards, steps: Steps): Steps =>
  guards.reduceRight((inner, guard) => when(guard, inner), steps);

/** The steps that fail where the value holds an `$(error)`. */
export function failuresIn(value: Value): Steps {
  return value.flatMap((part): Steps => {
    if (typeof part === "string") return [];
    if (part.kind === "choice") return when(part.condition, failuresIn(part.yes), failuresIn(part.no));
    return part.kind === "failure" ? [opStep("fail", part.message)] : [];
  });
}

/** The value as make text, if it has nothing but text and variables. */
export function sourceOf(value: Value): string | undefined {
  const pieces = value.map((part) => {
    if (typeof part === "string") return part;
    if (part.kind === "fact" && part.name === "script_dir") return "$(CURDIR)";
    return part.kind === "variable" ? `$(${part.name})` : undefined;
  });
  return pieces.includes(undefined) ? undefined : pieces.join("");
}

export class Makefile {
  readonly expander = new Expander();
  readonly variables = new Variables();
  readonly rules: Rule[] = [];
  readonly targetAssignments: {
    readonly targets: readonly Word[];
    readonly assignment: Assignment;
    readonly guards: Guards;
  }[] = [];
  readonly exported = new Set(["PATH"]);
  /** The conditionals around the only `export` of a name. */
  readonly exportGuards = new Map<string, Guards>();
  exportsAll = false;
  readonly environmentFiles: EnvironmentFile[] = [];
  readonly checks: Step[] = [];
  readonly notes: string[] = [];
  /** What could not be read, and may have defined rules and variables. */
  readonly unread: string[] = [];
  readonly #project: Project;
  readonly #paths: string[] = [];
  #rule: Rule | undefined;
  #depth = 0;

  constructor(project: Project) {
    this.#project = project;
    this.#read(project.main, this.variables, []);
  }

  #read(source: SourceText, variables: Variables, guards: Guards): void {
    this.#paths.push(source.path);
    variables.own.set("MAKEFILE_LIST", { kind: "simple", value: text(this.#paths.join(" ")) });
    this.#run(parseMakefile(source), variables, guards);
  }

  #condition({ keyword, test }: Conditional, scope: Scope): Condition {
    const expand = (source = ""): Value => this.expander.expand(source, scope);
    let condition: Condition;
    if (keyword.endsWith("def")) {
      const name = constant(expand(test));
      condition = isFilled(
        name === undefined
          ? unknown("the name after ifdef is known only as it runs")
          : this.expander.lookUp(name.trim(), scope),
      );
    } else {
      const [left, right] = test.startsWith("(")
        ? splitArguments(test.slice(1, test.lastIndexOf(")")), 2)
        : [...test.matchAll(/"([^"]*)"|'([^']*)'/g)].map((quoted) => quoted[1] ?? quoted[2]);
      const [one, other] = [expand(left?.trim()), expand(right?.trim())];
      condition = one.length === 0 ? equal(other, one) : equal(one, other);
    }
    return keyword.startsWith("ifn") ? not(condition) : condition;
  }

  #conditional(statement: Conditional, scope: Scope, guards: Guards): void {
    const { variables } = scope;
    const condition = this.#condition(statement, scope);
    const answer = decided(condition);
    if (answer !== undefined) return this.#run(answer ? statement.yes : statement.no, variables, guards);
    const [yes, no] = [new Variables(variables), new Variables(variables)];
    const rule = this.#rule;
    this.#run(statement.yes, yes, [...guards, condition]);
    this.#rule = rule;
    this.#run(statement.no, no, [...guards, not(condition)]);
    for (const branch of [yes, no]) branch.own.delete("MAKEFILE_LIST");
    variables.merge(condition, yes, no);
  }

  #include(paths: Value, isOptional: boolean, variables: Variables, guards: Guards): void {
    const { outliner } = this.expander;
    for (const { key, value, list } of outliner.words(paths)) {
      const path = posix.normalize(key.replace(`${outliner.marked(FACTS.scriptDir)}/`, ""));
      // An env file holds secrets, which do not belong in the draft.
      if (/(?:^|\/)\.env\b|\.env$/.test(path)) {
        this.environmentFiles.push({ path: value, isOptional: isOptional || guards.length > 0 });
        // It wins over what has been set so far.
        for (const [name, inner] of this.variables.own) {
          if (inner && inner.kind !== "default" && /^(?!MAKE|SHELL$|PATH$)[A-Z]/.test(name))
            variables.own.set(name, { kind: "default", inner });
        }
        continue;
      }
      const source = list || MARK.test(path) || this.#paths.includes(path) ? undefined : this.#project.read(path);
      if (source) this.#read(source, variables, guards);
      else if (!this.#paths.includes(path) && (list ? !key.endsWith(".d") : !isOptional))
        this.unread.push(path.replace(new RegExp(MARK, "gu"), "…"));
    }
  }

  #export(name: string, guards: Guards): void {
    if (guards.length > 0 && !this.exported.has(name)) this.exportGuards.set(name, guards);
    else this.exportGuards.delete(name);
    this.exported.add(name);
  }

  #directive(keyword: string, operands: Value, variables: Variables, guards: Guards): void {
    if (keyword.endsWith("include")) return this.#include(operands, keyword !== "include", variables, guards);
    if (keyword === "vpath")
      return void this.notes.push("vpath is left out: sources are looked for only where they are written");
    // Names that a program lists are nearly always those of an env file, which programs get anyway.
    const names = this.expander.outliner
      .words(operands)
      .map(({ key }) => key)
      .filter((key) => /^[A-Za-z_]\w*$/.test(key));
    if (trimmed(operands).length === 0) this.exportsAll = keyword === "export";
    for (const name of names) {
      if (keyword === "export") this.#export(name, guards);
      else if (keyword === "undefine") variables.own.set(name, undefined);
      else if (!this.exported.delete(name)) this.checks.push(...guarded(guards, [opStep("unset", name)]));
    }
  }

  #addRule({ targets, rest, comment, addsRecipe }: Statement & { kind: "rule" }, scope: Scope, guards: Guards): void {
    const { outliner } = this.expander;
    const [first = [], second] = splitValue(this.expander.expand(rest, scope), /(?<!\\):(?=\s|%|$)/);
    const [prerequisites = [], orderOnly = []] = splitValue(second ?? first, /\|/);
    const names = this.expander.expand(targets, scope);
    const words = outliner.words(names);
    const isListed = ({ key }: Word): boolean => {
      const part = sole(outliner.unmarked(key));
      return part?.kind === "output" && !printsOneWord(part.script);
    };
    const unclear = reasonIn(names) ?? (words.some(isListed) ? "a program lists its targets" : undefined);
    if (unclear !== undefined) this.notes.push(`the rule for ${targets.trim()} is left out: ${unclear}`);
    const pattern = second && outliner.words(first)[0];
    this.#rule = {
      targets: unclear === undefined ? words : [],
      pattern,
      prerequisites,
      orderOnly,
      comment,
      addsRecipe,
      guards,
      recipe: [],
    };
    this.rules.push(this.#rule);
  }

  #run(statements: readonly Statement[], variables: Variables, guards: Guards): void {
    if (++this.#depth > 2 * DEEPEST_NESTING) throw new RangeError("too deep");
    const evaluate = (code: Value): boolean => {
      const source = sourceOf(code);
      const rule = this.#rule;
      if (source !== undefined) this.#run(parseMakefile({ path: "$(eval)", text: source }), variables, guards);
      this.#rule = rule;
      return source !== undefined;
    };
    // What the file prints as it is read is left out.
    const scope: Scope = { variables, effects: [], evaluate };
    for (const statement of statements) {
      const expand = (source: string): Value => this.expander.expand(source, scope);
      if (statement.kind === "conditional") this.#conditional(statement, scope, guards);
      else if (statement.kind === "rule") this.#addRule(statement, scope, guards);
      else if (statement.kind === "recipe") this.#rule?.recipe.push({ text: statement.text, guards });
      else if (statement.kind === "directive")
        this.#directive(statement.keyword, expand(statement.text), variables, guards);
      else if (statement.kind === "targetAssignment")
        this.targetAssignments.push({
          ...statement,
          targets: this.expander.outliner.words(expand(statement.targets)),
          guards,
        });
      else if (statement.kind === "assignment") {
        const name = this.expander.assign(statement, scope);
        if (name === undefined) this.unread.push(`the assignment to ${statement.name}`);
        else if (statement.isExported) this.#export(name, guards);
      } else {
        const value = expand(statement.text);
        const part = sole(trimmed(value));
        if (findUnknown(value) || literal(value)?.trim()) this.unread.push(statement.text.trim().slice(0, 60));
        else if (part?.kind === "output")
          this.checks.push(
            ...guarded(guards, [
              { kind: "script", script: part.script, shell: { isPosix: true }, ignoresFailure: true },
            ]),
          );
        else this.checks.push(...guarded(guards, failuresIn(value)));
      }
    }
    this.#depth--;
  }
}
