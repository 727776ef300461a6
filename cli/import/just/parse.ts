// A justfile as its items.
import type { SourceText } from "../model/source.ts";
import { Cursor, type Expression, NAME } from "./expression.ts";

export type Attributes = readonly { readonly name: string; readonly args: readonly Expression[] }[];

export interface RecipeParameter {
  readonly name: string;
  readonly variadic: string | undefined;
  readonly isExported: boolean;
  readonly fallback: Expression | undefined;
}

export interface Dependency {
  readonly name: string;
  readonly args: readonly Expression[];
}

export interface Recipe {
  readonly name: string;
  readonly comment: string;
  readonly attributes: Attributes;
  readonly parameters: readonly RecipeParameter[];
  readonly before: readonly Dependency[];
  readonly after: readonly Dependency[];
  /** Without their indentation. */
  readonly lines: readonly (readonly Expression[])[];
}

export interface Inclusion {
  /** Of a module. An `import` has none. */
  readonly name: string | undefined;
  readonly path: Expression | undefined;
  readonly isOptional: boolean;
}

export interface Justfile {
  readonly settings: Map<string, readonly Expression[]>;
  readonly assignments: Map<string, { readonly value: Expression; readonly isExported: boolean }>;
  readonly aliases: Map<string, string>;
  readonly recipes: Recipe[];
  readonly inclusions: Inclusion[];
}

const PATH_NAME = /[A-Za-z_][\w-]*(?:::[A-Za-z_][\w-]*)*/y;
const LINE_END = /(?:#.*)?(?:\n|$)/y;

function attributesAt(cursor: Cursor): Attributes {
  return cursor.within(/\]/y, "`]`", () => {
    const attributes = [];
    do {
      const name = cursor.expect(NAME, "an attribute");
      const args = cursor.take(/\(/y) ? cursor.list(")") : cursor.take(/:/y) ? [cursor.value()] : [];
      attributes.push({ name, args });
    } while (cursor.take(/,/y));
    return attributes;
  });
}

function parametersAt(cursor: Cursor): RecipeParameter[] {
  const parameters: RecipeParameter[] = [];
  while (!cursor.take(/:/y)) {
    const variadic = cursor.take(/[*+]/y);
    const isExported = cursor.take(/\$/y) !== undefined;
    const name = cursor.expect(NAME, "a parameter or `:`");
    parameters.push({ name, variadic, isExported, fallback: cursor.take(/=/y) ? cursor.value() : undefined });
  }
  return parameters;
}

function dependenciesAt(cursor: Cursor): Dependency[] {
  const dependencies: Dependency[] = [];
  const withArguments = (): Dependency => {
    const name = cursor.expect(PATH_NAME, "a recipe");
    const args: Expression[] = [];
    while (cursor.take(/(?=\))/y) === undefined) args.push(cursor.expression());
    return { name, args };
  };
  for (;;) {
    const name = cursor.take(PATH_NAME);
    if (name !== undefined) dependencies.push({ name, args: [] });
    else if (cursor.take(/\(/y)) dependencies.push(cursor.within(/\)/y, "`)`", withArguments));
    else return dependencies;
  }
}

function bodyAt(cursor: Cursor): Expression[][] {
  const lines: Expression[][] = [];
  let margin: number | undefined;
  for (;;) {
    const opening = cursor.match(/((?:[ \t]*\n)*)(?=([ \t]+)\S)/y);
    if (!opening) return lines;
    const [, blankLines = "", indentation = ""] = opening;
    if (margin !== undefined) for (const _ of blankLines.matchAll(/\n/g)) lines.push([]);
    margin ??= indentation.length;
    cursor.at += Math.min(margin, indentation.length);
    lines.push(cursor.interpolated(/(?:[^{\n]|\{(?!\{))+/y));
    cursor.match(/\n/y);
  }
}

function recipeAt(cursor: Cursor, comment: string, attributes: Attributes): Recipe {
  cursor.take(/@/y);
  const name = cursor.expect(NAME, "a recipe, a variable or a setting");
  const parameters = parametersAt(cursor);
  const before = dependenciesAt(cursor);
  const after = cursor.take(/&&/y) ? dependenciesAt(cursor) : [];
  cursor.expect(LINE_END, "a dependency or the end of the line");
  return { name, comment, attributes, parameters, before, after, lines: bodyAt(cursor) };
}

/** Reads an item that is no recipe, and says whether there was one. */
function declarationAt(cursor: Cursor, file: Justfile): boolean {
  let found: RegExpExecArray | undefined;
  if ((found = cursor.match(/alias +([\w-]+) *:=/y))) {
    file.aliases.set(found[1] ?? "", cursor.expect(PATH_NAME, "a recipe"));
  } else if ((found = cursor.match(/set +([\w-]+) *(:=|(?=#|\n|$))/y))) {
    const isTrue: Expression[] = [{ kind: "name", name: "true" }];
    const values = found[2] === "" ? isTrue : cursor.take(/\[/y) ? cursor.list("]") : [cursor.expression()];
    file.settings.set(found[1] ?? "", values);
  } else if ((found = cursor.match(/(?:eager +)?(export +)?([A-Za-z_][\w-]*)[ \t]*:=/y))) {
    file.assignments.set(found[2] ?? "", { value: cursor.expression(), isExported: found[1] !== undefined });
  } else if ((found = cursor.match(/import(\??) *(?=x?['"])/y))) {
    file.inclusions.push({ name: undefined, path: cursor.value(), isOptional: found[1] === "?" });
  } else if ((found = cursor.match(/mod(\??) +([\w-]+) *(?=x?['"]|#|\n|$)/y))) {
    const path = cursor.take(/(?=x?['"])/y) === undefined ? undefined : cursor.value();
    file.inclusions.push({ name: found[2], path, isOptional: found[1] === "?" });
  } else if ((found = cursor.match(/unexport +([\w-]+) *(?=#|\n|$)/y))) {
    file.settings.set(`unexport ${found[1]}`, []);
  } else if (cursor.match(/[\w-]+\([\w, -]*\) *:=/y)) {
    // A function of the file's own. Its calls are reported as those of any unknown one.
    cursor.expression();
  } else return false;
  cursor.expect(LINE_END, "the end of the line");
  return true;
}

export function parseJustfile(source: SourceText): Justfile {
  const file: Justfile = {
    settings: new Map(),
    assignments: new Map(),
    aliases: new Map(),
    recipes: [],
    inclusions: [],
  };
  const cursor = new Cursor(source);
  let comment = "";
  let attributes: Attributes = [];
  while (!cursor.isAtEnd) {
    const line = cursor.match(/[ \t]*(?:#(.*))?(?:\n|$)/y);
    if (line) {
      comment = line[1]?.startsWith("!") ? "" : (line[1] ?? "");
    } else if (cursor.match(/\[/y)) {
      attributes = [...attributes, ...attributesAt(cursor)];
      cursor.expect(LINE_END, "the end of the line");
    } else {
      if (!declarationAt(cursor, file)) file.recipes.push(recipeAt(cursor, comment, attributes));
      [comment, attributes] = ["", []];
    }
  }
  return file;
}
