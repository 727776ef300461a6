import type { Assert, Command, Comparison, Condition, Expression } from "../ir.ts";
import { findOp } from "../ops/mod.ts";
import { spanText } from "../source.ts";
import { type Line, lineSpan, spanOf } from "./lines.ts";
import { chainOperator, isAlsoProgram, isPhrase, opCall, ownCall, type Phrase, takes } from "./phrases.ts";
import { lowerPipeline, lowerProgram } from "./pipelines.ts";
import { isPipeSign, leadsStreams } from "./redirections.ts";
import { syntaxError } from "./report.ts";
import type { Scope } from "./scope.ts";
import type { Token } from "./token.ts";
import { CALLEE, isScalar, REFERENCE, scalarWord, textWord, valueWord } from "./words.ts";

const COMPARISONS: readonly Comparison[] = ["==", "!=", "<", "<=", ">", ">="];

/** The condition of an `if` or `else if` line. `end` is where in the line's tokens it stops. */
export function lowerCondition(line: Line, scope: Scope, end = Infinity): Condition | undefined {
  const { tokens, subject, kind } = line.shape;
  const phrase = kind === "conditional" ? tokens.slice(subject, end) : [];
  if (!isPhrase(phrase) || (phrase.length === 1 && phrase[0].bare === "not")) {
    return syntaxError(
      scope.report,
      lineSpan(line),
      "expected a condition",
      'for example `os == "linux"` or `exists "a"`',
    );
  }
  const stray = phrase.find((token) => chainOperator(token) ?? token.bare === "=");
  if (stray) {
    const help = stray.bare === "=" ? "compare with `==`" : "nest one `if` in another, or use `else if`";
    return syntaxError(scope.report, spanOf(line, stray), `\`${stray.bare}\` cannot stand in a condition`, help);
  }
  const condition = line.shape.operator < 0 ? lowerTest(line, phrase, scope) : lowerComparison(line, phrase, scope);
  const nots = tokens.slice(0, subject).filter((token) => token.bare === "not");
  if (!condition || !nots[0] || nots.length % 2 === 0) return condition;
  return { kind: "not", span: spanOf(line, nots[0], phrase.at(-1)), condition };
}

function lowerComparison(line: Line, phrase: Phrase, scope: Scope): Condition | undefined {
  const [left, sign, right, surplus] = phrase;
  const operator = COMPARISONS.find((comparison) => comparison === sign?.bare);
  const span = spanOf(line, left, phrase.at(-1));
  if (!operator || !right) return syntaxError(scope.report, span, `expected a value after \`${operator}\``);
  if (surplus) {
    const help = "each side is one word: quote text with blanks, and assign a call's value first";
    return syntaxError(scope.report, spanOf(line, surplus, phrase.at(-1)), "expected the comparison to end here", help);
  }
  return { kind: "compare", span, left: valueWord(line, left), operator, right: valueWord(line, right) };
}

function lowerTest(line: Line, phrase: Phrase, scope: Scope): Condition | undefined {
  if (phrase.length > 1 && isShellLine(phrase, scope)) return lowerStatus(line, phrase, scope);
  const value = phrase.length === 1 ? loneValue(line, phrase[0]) : lowerPredicate(line, phrase, scope);
  return value && { kind: "holds", span: value.span, value };
}

function loneValue(line: Line, token: Token): Expression {
  const span = spanOf(line, token);
  const name = token.bare;
  if (name === undefined || !REFERENCE.test(name) || isScalar(token)) {
    return { kind: "word", span, word: scalarWord(line, token) };
  }
  // An unbound `if exit` must not end the run: only an op that gives a value is asked.
  const op = findOp(name);
  const otherwise = op && op.result !== "none" && takes(op, 0) ? opCall(line, [token], op) : undefined;
  return { kind: "lookup", span, name, otherwise };
}

function lowerPredicate(line: Line, phrase: Phrase, scope: Scope): Expression | undefined {
  const span = spanOf(line, phrase[0], phrase.at(-1));
  const name = phrase[0].bare;
  if (name === "exec") return lowerProgram(line, phrase, true, scope);
  if (name === undefined || !CALLEE.test(name)) {
    return syntaxError(scope.report, span, "expected a condition: one value, `A == B`, or an op and its arguments");
  }
  const own = ownCall(line, phrase, scope);
  if (own) return own;
  const op = findOp(name);
  if (op) return opCall(line, phrase, op);
  return { kind: "unknown", span, name, args: phrase.slice(1).map((token) => textWord(line, token)) };
}

/** Whether the words can only be programs: they hold a pipe, or a redirection or an option that no op would take. */
function isShellLine(phrase: Phrase, scope: Scope): boolean {
  const name = phrase[0].bare ?? "";
  if (phrase.some(isPipeSign)) return true;
  if (name === "exec") return leadsStreams(phrase);
  const op = findOp(name);
  if (scope.callee(name) || (op && (takes(op, phrase.length - 1) || !isAlsoProgram(name)))) return false;
  return leadsStreams(phrase) || (name !== "[" && phrase.some(({ lead }) => /^--?[A-Za-z]/.test(lead)));
}

function lowerStatus(line: Line, phrase: Phrase, scope: Scope): Condition | undefined {
  const value = lowerPipeline(line, phrase, scope);
  const last = value?.kind === "pipe" ? (value.stages.at(-1) ?? value.print) : value;
  // `wc -l > 3` would make a file named 3, and hold.
  const compared = last?.redirections?.find(
    ({ span, target }) =>
      target && /^[<>]/.test(spanText(span)) && /^"?(?:-?\d[\d.]*|\$\{?\w+\}?)"?$/.test(spanText(target.span)),
  );
  if (!compared) return value && { kind: "succeeds", span: value.span, value };
  const help = "to compare the output, assign it first; to name a file, put `./` before it";
  return syntaxError(scope.report, compared.span, "this looks like a comparison, and would be a redirection", help);
}

/** `assert CONDITION [MESSAGE]` */
export function lowerAssert(line: Line, scope: Scope): Assert | undefined {
  const message = endsWithMessage(line, scope) ? line.shape.tokens.at(-1) : undefined;
  const condition = lowerCondition(line, scope, message ? -1 : Infinity);
  return condition && { kind: "assert", span: lineSpan(line), condition, message: message && valueWord(line, message) };
}

/** The last word is the message if the condition is complete without it, and cannot take it. */
function endsWithMessage({ shape }: Line, scope: Scope): boolean {
  const [first, ...args] = shape.tokens.slice(shape.subject);
  const last = args.at(-1);
  if (shape.operator >= 0) return args.length === 3;
  if (!last || leadsStreams(args)) return false;
  const name = first?.bare ?? "";
  const callee = scope.callee(name);
  if (callee)
    return last.quoted && (callee.kind === "template" ? args.length > callee.args.length : isSurplus(callee, args));
  const op = findOp(name);
  if (op) return !takes(op, args.length) && (takes(op, args.length - 1) || args.length === 1);
  return args.length === 1 && last.bare === undefined;
}

/** Whether the last word is neither a flag, a flag's value nor one of the command's positionals. */
function isSurplus(command: Command, args: readonly Token[]): boolean {
  if (command.proxyArgs || command.args.some((arg) => arg.rest)) return false;
  let room = command.args.filter((arg) => arg.index !== undefined).length;
  let awaited = false;
  let positional = false;
  for (const [start] of args.map((token) => token.parts)) {
    const flag: string | undefined = typeof start === "string" && !awaited ? /^--?(\D.*)/s.exec(start)?.[1] : undefined;
    positional = !awaited && flag === undefined;
    if (positional) room--;
    awaited = command.args.some((arg) => arg.name === flag && arg.type !== "bool");
  }
  return positional && room < 0;
}
