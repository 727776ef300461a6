// Lowers single words. What a bare word means depends on where it stands.
import type { Name, Word } from "../ir.ts";
import { spanText } from "../source.ts";
import { numeral } from "../value.ts";
import { type Line, spanOf } from "./lines.ts";
import { mention, type Report, syntaxError } from "./report.ts";
import type { Token } from "./token.ts";

/** A variable, an alias, or what `for_each` and `rescue` bind. */
export const PLAIN_NAME = /^[A-Za-z_]\w*$/;
/** An argument or an import's alias. */
export const DASHED_NAME = /^[A-Za-z_][\w-]*$/;
/** A command or a template. */
export const COMMAND_NAME = /^[A-Za-z_][\w:-]*(?<!:)$/;
/** What a bare word must look like to name a call: also `lint:fix` and `db.up`. */
export const CALLEE = /^[A-Za-z_][\w.:-]*$/;
/** What a bare word must look like to name a binding or a call: also `err.kind` and `db.up`. */
export const REFERENCE = /^[A-Za-z_][\w.-]*$/;

const NUMBER = /^-?\d+(\.\d+)?$/;

/** A word that stands for its own text: a program's or a call's argument, or a `case` word. */
export function textWord(line: Line, token: Token): Word {
  const span = spanOf(line, token);
  if (token.text !== undefined) return { kind: "literal", span, value: token.text };
  const only = token.parts[0];
  if (typeof only === "object" && token.parts.length === 1 && !token.quoted) {
    return { kind: "placeholder", span, name: only.name };
  }
  const parts = token.parts.map((part) =>
    typeof part === "string" ? part : { name: part.name, span: spanOf(line, part) },
  );
  return { kind: "interpolated", span, parts };
}

/** Whether a word is a bare number or bool. */
export function isScalar({ bare }: Token): boolean {
  return bare !== undefined && (bare === "true" || bare === "false" || NUMBER.test(bare));
}

/** As `textWord`, but a bare number or bool has its type. */
export function scalarWord(line: Line, token: Token): Word {
  const { bare } = token;
  if (bare === undefined || !isScalar(token)) return textWord(line, token);
  const value = bare === "true" || bare === "false" ? bare === "true" : numeral(bare);
  return { kind: "literal", span: spanOf(line, token), value };
}

/** As `scalarWord`, but a bare name is its binding if it has one: an op's argument, or a side of a comparison. */
export function valueWord(line: Line, token: Token): Word {
  const { bare } = token;
  if (bare === undefined || !REFERENCE.test(bare) || isScalar(token)) return scalarWord(line, token);
  return { kind: "name", span: spanOf(line, token), name: bare };
}

/** A word's text where nothing is filled in, as in a description. */
export function writtenText(token: Token | undefined): string {
  return (
    token?.text ?? token?.parts.map((part) => (typeof part === "string" ? part : `\${${part.name}}`)).join("") ?? ""
  );
}

export function writtenName(line: Line, token: Token): Name {
  return { text: writtenText(token), span: spanOf(line, token) };
}

/** The name that a word defines. One that breaks the pattern is reported. */
export function expectName(line: Line, token: Token | undefined, pattern: RegExp, report: Report): Name | undefined {
  if (!token) return undefined;
  const name = writtenName(line, token);
  if (pattern.test(name.text)) return name;
  const signs = pattern === COMMAND_NAME ? ", `-`, `:` between them," : pattern === DASHED_NAME ? ", `-`" : "";
  const help = `a name starts with a letter or \`_\`, then holds letters, digits${signs} and \`_\``;
  return syntaxError(report, name.span, `${mention(spanText(name.span))} is not a valid name`, help);
}
