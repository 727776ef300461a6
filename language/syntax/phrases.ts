// A name with its words, as a call of a command, a template or an op.
import type { Chain, CommandCall, OpCall, TemplateCall, Word } from "../ir.ts";
import { arityProblem, findOp, ops, parameterAt } from "../ops/mod.ts";
import type { Op } from "../ops/op.ts";
import type { Span } from "../source.ts";
import { expandedText, hasBareStar, patternWord, withShorthands } from "./bare_text.ts";
import { type Line, spanOf } from "./lines.ts";
import type { Scope } from "./scope.ts";
import type { Token } from "./token.ts";
import { valueWord } from "./words.ts";

/** A name and its arguments. */
export type Phrase = readonly [Token, ...Token[]];

/** Ops that only give a value, and share their names with common programs. Where nothing takes the value, the program is meant. */
const ALSO_PROGRAMS: ReadonlySet<string> = new Set([
  "cut",
  "grep",
  "head",
  "hostname",
  "join",
  "md5",
  "split",
  "tail",
  "which",
]);

export function isAlsoProgram(name: string): boolean {
  return ALSO_PROGRAMS.has(name);
}

export function isPhrase(tokens: readonly Token[]): tokens is Phrase {
  return tokens.length > 0;
}

export function spanOfPhrase(line: Line, phrase: Phrase): Span {
  return spanOf(line, phrase[0], phrase[phrase.length - 1]);
}

export function chainOperator({ bare }: Token): Chain["rest"][number]["operator"] | undefined {
  return bare === "&&" || bare === "||" || bare === ";" ? bare : undefined;
}

/** A call of a command or a template. In its own body, a command's name yields to an op's, but a `list` may recurse. */
export function ownCall(line: Line, phrase: Phrase, scope: Scope): CommandCall | TemplateCall | undefined {
  const name = phrase[0].bare;
  const isOp = name === scope.self && name !== ops.list.name && findOp(name ?? "");
  const callee = name === undefined || isOp ? undefined : scope.callee(name);
  if (!callee) return undefined;
  const span = spanOfPhrase(line, phrase);
  const args = phrase.slice(1).map((token) => expandedText(line, token));
  return callee.kind === "template"
    ? { kind: "template", span, template: callee, args }
    : { kind: "command", span, command: callee, args };
}

function opWord(line: Line, token: Token, op: Op, index: number): Word {
  if (op.takesPatterns && hasBareStar(token)) return patternWord(line, token);
  const expanded = withShorthands(token);
  // These read `$NAME` themselves, by rules of their own.
  const keepsText = expanded !== token && (op === ops.expandPath || parameterAt(op, index)?.type === "script");
  return valueWord(line, keepsText ? token : expanded);
}

export function opCall(line: Line, phrase: Phrase, op: Op): OpCall {
  const args = phrase.slice(1).map((token, index) => opWord(line, token, op, index));
  if (op.needsBoundSubject && args[0]?.kind === "name") args[0] = { ...args[0], mustBeBound: true };
  return { kind: "op", span: spanOfPhrase(line, phrase), op, name: phrase[0].bare ?? op.name, args };
}

export function takes(op: Op, count: number): boolean {
  return arityProblem(op, count) === undefined;
}
