// Decides what a leading name means: the file's own command or template, an op, or a program.
import type { Call, Chain, CommandCall, EnvSetting, Expression, OpCall, ProgramCall, TemplateCall } from "../ir.ts";
import { arityProblem, findOp } from "../ops/mod.ts";
import type { Op } from "../ops/op.ts";
import { signAfterQuote } from "./leftovers.ts";
import { type Line, reportLeftover, spanOf } from "./lines.ts";
import { syntaxError } from "./report.ts";
import type { Scope } from "./scope.ts";
import { afterLead, type Token } from "./token.ts";
import { CALLEE, isScalar, REFERENCE, scalarWord, textWord, valueWord } from "./words.ts";

/** A name and its arguments. */
export type Phrase = readonly [Token, ...Token[]];

type ChainOperator = Chain["rest"][number]["operator"];

const SETTING = /^([A-Za-z_]\w*)=/;
const NO_SETTINGS: readonly EnvSetting[] = [];

export function isPhrase(tokens: readonly Token[]): tokens is Phrase {
  return tokens.length > 0;
}

export function chainOperator({ bare }: Token): ChainOperator | undefined {
  return bare === "&&" || bare === "||" || bare === ";" ? bare : undefined;
}

/** A call that stands as a statement, or whose value is captured. */
export function lowerCall(line: Line, phrase: Phrase, captured: boolean, scope: Scope): Call | undefined {
  if (phrase.some((token) => chainOperator(token))) return lowerChain(line, phrase, scope);
  const name = phrase[0].bare;
  if (name === undefined || !CALLEE.test(name)) return lowerProgram(line, phrase, true, scope);
  const own = ownCall(line, phrase, scope);
  if (own) return own;
  const op = name === "exec" ? undefined : findOp(name);
  if (op && (!scope.bins.has(name) || (!captured && actsOn(op, phrase)))) {
    const call = opCall(line, phrase, op);
    const sign = signAfterQuote(phrase, line.file.text.slice(line.at, call.span.end));
    if (sign) reportLeftover(line, sign, scope.report);
    return op.checks && !captured ? { ...call, mustHold: true } : call;
  }
  return lowerProgram(line, phrase, false, scope);
}

/** The right side of an assignment. */
export function lowerValue(line: Line, target: string, phrase: Phrase, scope: Scope): Expression | undefined {
  const [first] = phrase;
  if (phrase.length > 1) return lowerCall(line, phrase, true, scope);
  const span = spanOf(line, first);
  if (first.quoted || first.text === undefined || isScalar(first)) {
    return { kind: "word", span, word: scalarWord(line, first) };
  }
  const call = lowerCall(line, phrase, true, scope);
  const name = first.bare;
  if (name === undefined || name === target || !REFERENCE.test(name)) return call;
  return { kind: "lookup", span, name, otherwise: call };
}

/** A call of one of the file's commands or templates. In its own body, a command's name yields to an op's. */
export function ownCall(line: Line, phrase: Phrase, scope: Scope): CommandCall | TemplateCall | undefined {
  const name = phrase[0].bare;
  const callee = name === undefined || (name === scope.self && findOp(name)) ? undefined : scope.callee(name);
  if (!callee) return undefined;
  const span = spanOf(line, phrase[0], phrase.at(-1));
  const args = phrase.slice(1).map((token) => textWord(line, token));
  return callee.kind === "template"
    ? { kind: "template", span, template: callee, args }
    : { kind: "command", span, command: callee, args };
}

export function opCall(line: Line, phrase: Phrase, op: Op): OpCall {
  const args = phrase.slice(1).map((token) => valueWord(line, token));
  if (op.needsBoundSubject && args[0]?.kind === "name") args[0] = { ...args[0], mustBeBound: true };
  return { kind: "op", span: spanOf(line, phrase[0], phrase.at(-1)), op, name: phrase[0].bare ?? op.name, args };
}

export function takes(op: Op, count: number): boolean {
  return arityProblem(op, count) === undefined;
}

/** Whether the words suit an op that is worth running for its own sake, rather than the program of that name. */
function actsOn(op: Op, phrase: Phrase): boolean {
  if (op.kind === "pure" || op.kind === "host" || !takes(op, phrase.length - 1)) return false;
  return !phrase.some(({ lead }) => lead.startsWith("-") || lead.startsWith("+"));
}

/** `[NAME=WORD…] [exec] PROGRAM WORD…` */
export function lowerProgram(line: Line, phrase: Phrase, forced: boolean, scope: Scope): ProgramCall | undefined {
  const span = spanOf(line, phrase[0], phrase.at(-1));
  const env = leadingSettings(line, phrase);
  const at = phrase[env.length]?.bare === "exec" ? env.length + 1 : env.length;
  const program = phrase[at];
  if (!program) {
    const help = at > env.length ? "write `exec PROGRAM`" : "to assign, write one `NAME = value` a line";
    return syntaxError(scope.report, span, "expected a program to run", help);
  }
  const bin = program.text === undefined ? undefined : scope.bins.get(program.text);
  return {
    kind: "program",
    span,
    env,
    program: textWord(line, program),
    args: phrase.slice(at + 1).map((token) => textWord(line, token)),
    forced: forced || at > 0,
    alias: bin?.alias === program.text ? bin : undefined,
  };
}

function leadingSettings(line: Line, phrase: Phrase): readonly EnvSetting[] {
  if (!phrase[0].lead.includes("=")) return NO_SETTINGS;
  const settings: EnvSetting[] = [];
  for (const token of phrase) {
    const text = SETTING.exec(token.lead)?.[1];
    if (text === undefined) break;
    const span = spanOf(line, { start: token.start, end: token.start + text.length });
    settings.push({ name: { text, span }, value: textWord(line, afterLead(token, text.length + 1)) });
  }
  return settings;
}

function lowerChain(line: Line, phrase: Phrase, scope: Scope): Chain | undefined {
  let words: Token[] = [];
  const links = [{ sign: phrase[0], words }];
  for (const token of phrase) {
    if (chainOperator(token)) links.push({ sign: token, words: (words = []) });
    else words.push(token);
  }
  let first: Chain["first"] | undefined;
  const rest: Chain["rest"][number][] = [];
  for (const link of links) {
    const operator = chainOperator(link.sign);
    if (!isPhrase(link.words)) {
      const help = `to pass it as an argument, write "${operator}"`;
      return syntaxError(scope.report, spanOf(line, link.sign), `\`${operator}\` needs a program on each side`, help);
    }
    const clause = lowerClause(line, link.words, scope);
    if (!clause) return undefined;
    if (operator) rest.push({ operator, clause });
    else first = clause;
  }
  return first && { kind: "chain", span: spanOf(line, phrase[0], phrase.at(-1)), first, rest };
}

function lowerClause(line: Line, phrase: Phrase, scope: Scope): Chain["first"] | undefined {
  const own = ownCall(line, phrase, scope);
  return own?.kind === "command" ? own : lowerProgram(line, phrase, !CALLEE.test(phrase[0].bare ?? ""), scope);
}

/**
 * Whether a line that starts `NAME=WORD`, with no blanks, sets a variable for a program rather than assigning.
 * `LEVEL=debug make` does; `x=5` and `x=upper "a"` do not.
 */
export function setsVariable({ shape }: Line, scope: Scope): boolean {
  const [name, , value, next] = shape.tokens;
  if (shape.operator !== 1 || !name || !value || !next || shape.words[0]?.end !== value.end) return false;
  const callee = value.bare ?? "";
  if (!/[a-z]/.test(name.lead)) return !(findOp(callee) && next.quoted && !/\//.test(next.text ?? "/"));
  return !(findOp(callee) ?? scope.callee(callee) ?? scope.bins.get(callee));
}
