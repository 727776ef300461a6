// Decides what a leading name means: the file's own command or template, an op, or a program.
import type { Call, Chain, Expression, OpCall } from "../ir.ts";
import { findOp, ops, parameterAt } from "../ops/mod.ts";
import type { Op } from "../ops/op.ts";
import { hasBareStar, withShorthands } from "./bare_text.ts";
import { signAfterQuote } from "./leftovers.ts";
import { type Line, reportLeftover, spanOf } from "./lines.ts";
import { chainOperator, isAlsoProgram, opCall, ownCall, type Phrase, takes } from "./phrases.ts";
import { lowerChain, lowerPipeline, lowerProgram } from "./pipelines.ts";
import { leadsStreams } from "./redirections.ts";
import type { Scope } from "./scope.ts";
import { warnOfQuotedVariable } from "./shell_habits.ts";
import { CALLEE, isScalar, REFERENCE, scalarWord } from "./words.ts";

/** A call that stands as a statement, or whose value is captured. */
export function lowerCall(line: Line, phrase: Phrase, captured: boolean, scope: Scope): Call | undefined {
  const { hasSigns } = line.shape;
  if (hasSigns && phrase.some(chainOperator)) return lowerChain(line, phrase, scope);
  if (hasSigns && leadsStreams(phrase)) return lowerPipeline(line, phrase, scope);
  const name = phrase[0].bare;
  if (name === undefined || !CALLEE.test(name)) return lowerProgram(line, phrase, true, scope);
  const own = ownCall(line, phrase, scope);
  if (own) return own;
  const op = name === "exec" ? undefined : findOp(name);
  if (op && !captured && meansProgram(op, phrase, scope)) return lowerProgram(line, phrase, false, scope);
  if (op && (!scope.bins.has(name) || (!captured && actsOn(op, phrase)))) {
    const call = opCall(line, phrase, op);
    if (hasSigns) warnOfSigns(line, phrase, call, scope);
    if (op === ops.rm && phrase.length > 2 && phrase.some(hasBareStar) && !hasOption(phrase)) return removeEach(call);
    return op.checks && !captured ? { ...call, mustHold: true } : call;
  }
  return lowerProgram(line, phrase, false, scope);
}

function warnOfSigns(line: Line, phrase: Phrase, { op, span }: OpCall, { report }: Scope): void {
  const sign = signAfterQuote(phrase, line.file.text.slice(line.at, span.end));
  if (sign) reportLeftover(line, sign, report);
  phrase.forEach((token, at) => {
    if (at > 0 && op !== ops.expandPath && parameterAt(op, at - 1)?.type === "path")
      warnOfQuotedVariable(line, token, report);
  });
}

/** The right side of an assignment. */
export function lowerValue(line: Line, target: string, phrase: Phrase, scope: Scope): Expression | undefined {
  const first = withShorthands(phrase[0]);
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

/** Whether the words suit an op that is worth running for its own sake, rather than the program of that name. */
function actsOn(op: Op, phrase: Phrase): boolean {
  // A file that declares a program of this name asks its questions with that one.
  if (op === ops.confirm) return false;
  if (op.kind === "pure" || op.kind === "host" || !takes(op, phrase.length - 1)) return false;
  return !hasOption(phrase);
}

function hasOption(phrase: Phrase): boolean {
  return phrase.some(({ lead }) => lead.startsWith("-") || lead.startsWith("+"));
}

/** Whether a name that is both an op and a program means the program here. A prompt shows values, so it prefers the op. */
function meansProgram(op: Op, phrase: Phrase, { showsValues }: Scope): boolean {
  return isAlsoProgram(phrase[0].bare ?? "") && (!showsValues || hasOption(phrase) || !takes(op, phrase.length - 1));
}

/** `rm *.o *.a` removes one after the other. */
function removeEach(call: OpCall): Chain | undefined {
  const [first, ...rest] = call.args.map((word) => ({ ...call, args: [word] }));
  return first && { kind: "chain", span: call.span, first, rest: rest.map((clause) => ({ operator: "&&", clause })) };
}

/**
 * Whether a line that starts `NAME=WORD`, with no blanks, sets a variable for a program rather than assigning.
 * `LEVEL=debug make` does; `x=5` and `x=upper "a"` do not.
 */
export function setsVariable({ shape }: Line, scope: Scope): boolean {
  if (shape.operator !== 1 || shape.words[0]?.end !== shape.tokens[2]?.end) return false;
  const [name, , value, next] = shape.tokens;
  if (!name || !value || !next) return false;
  const callee = value.bare ?? "";
  if (!/[a-z]/.test(name.lead)) return !(findOp(callee) && next.quoted && !/\//.test(next.text ?? "/"));
  return !(findOp(callee) ?? scope.callee(callee) ?? scope.bins.get(callee));
}
