// Lowers the lines of a body.
import type { Assign, Block, If, Match, Pipe, Statement, Try } from "../ir.ts";
import { findOp } from "../ops/mod.ts";
import { expandedValue } from "./bare_text.ts";
import { lowerScoped } from "./blocks.ts";
import { lowerCall, lowerValue, setsVariable } from "./calls.ts";
import { lowerAssert, lowerCondition } from "./conditions.ts";
import { ARMS, expectForm, fits, FOREIGN_ARMS, type Form, formOf, FORMS, misformed, TEST_MODIFIERS } from "./forms.ts";
import { type Line, lineSpan, spanOf } from "./lines.ts";
import { capturesPipe, isArm } from "./outline.ts";
import { chainOperator, isPhrase, opCall } from "./phrases.ts";
import { lowerStages, stagesOf } from "./pipelines.ts";
import { mention, syntaxError } from "./report.ts";
import type { Draft, Scope } from "./scope.ts";
import { DASHED_NAME, expectName, PLAIN_NAME, textWord, writtenName, writtenText } from "./words.ts";

/** The lines of a block from its opening line, or from an arm such as `else`, up to the next arm. */
interface Section {
  readonly head: Line;
  readonly lines: Line[];
}

const isStatement = (statement: Statement | undefined): statement is Statement => statement !== undefined;

export function lowerBlock(lines: readonly Line[], scope: Scope): Block {
  const block = lines.map((line) => lowerStatement(line, scope));
  return block.every(isStatement) ? block : block.filter(isStatement);
}

/** The body of `do`, or of a definition without one, where a `finally` makes it one `try`. */
export function lowerDo(line: Line, scope: Scope): Block {
  if (line.body && !line.body.some((inner) => isArm(inner, line))) return lowerBlock(line.body, scope);
  const attempt = lowerTry(line, scope);
  return attempt.finally ? [attempt] : attempt.body;
}

function lowerStatement(line: Line, scope: Scope): Statement | undefined {
  const { words, tokens, kind } = line.shape;
  if (kind === "assignment" && !setsVariable(line, scope) && !passesSign(line, scope)) return lowerAssign(line, scope);
  if (!isPhrase(words)) return undefined;
  const keyword = line.shape.keyword ?? "";
  const form = formOf(line, "body");
  if (form && fits(line, form) && !ARMS.has(keyword)) return lowerKeyword(line, keyword, form, scope);
  if (scope.callee(keyword) && !line.body) return lowerCall(line, words, false, scope);
  if (keyword === "assert") return lowerAssert(line, scope);
  const op = keyword === "assert_version" ? findOp(keyword) : undefined;
  if (op && isPhrase(tokens)) return opCall(line, tokens, op);
  const misplaced = form !== undefined || keyword === "do" || FORMS.wasm.has(keyword) || TEST_MODIFIERS.has(keyword);
  if (misplaced && (line.body || !scope.bins.has(keyword))) return reportMisplaced(line, keyword, form, scope);
  const meant = scope.bins.has(keyword) ? undefined : FOREIGN_ARMS.get(keyword);
  if (meant !== undefined) {
    return syntaxError(scope.report, spanOf(line, words[0]), `\`${keyword}\` is no keyword here`, `write \`${meant}\``);
  }
  if (words[1]?.bare === "=" && keyword !== "" && !keyword.includes("/")) {
    expectName(line, words[0], DASHED_NAME, scope.report);
  }
  return lowerCall(line, words, false, scope);
}

function homeOf(keyword: string, owners = "`wasm_run`"): string {
  if (keyword === "do") return "once, after the modifiers of a command or template";
  return TEST_MODIFIERS.has(keyword) ? "before a test's first statement" : `directly inside ${owners}`;
}

function reportMisplaced(line: Line, keyword: string, form: Form | undefined, scope: Scope): undefined {
  const owners = ARMS.get(keyword)?.map(mention).join(" or ");
  const asProgram = line.body ? undefined : `to run a program of this name, write \`exec ${keyword}\``;
  if (form && owners === undefined) misformed(line, form, scope.report, keyword === "return" ? undefined : asProgram);
  else {
    syntaxError(
      scope.report,
      lineSpan(line),
      `\`${keyword}\` cannot stand here`,
      `it stands ${homeOf(keyword, owners)}`,
    );
  }
  // The lines inside may have faults of their own.
  if (line.body && (form?.opens ?? "body") === "body") for (const { lines } of sections(line)) lowerBlock(lines, scope);
}

/** Whether `local a=b` or `name ?= b` calls something that the file knows by that first word. */
function passesSign({ shape: { tokens, words, operator } }: Line, scope: Scope): boolean {
  const name = words[0]?.bare ?? "";
  const isCall = tokens[operator]?.bare === "?=" || (operator > 1 && name === "local");
  return isCall && (scope.callee(name) ?? scope.bins.get(name) ?? findOp(name)) !== undefined;
}

function lowerAssign(line: Line, scope: Scope): Assign | undefined {
  const { tokens, operator } = line.shape;
  const target = tokens[operator - 1];
  const phrase = tokens.slice(operator + 1);
  const span = lineSpan(line);
  if (!target || !isPhrase(phrase)) return missingValue(line, scope);
  if (tokens[operator]?.bare === "?=")
    return syntaxError(scope.report, span, "`?=` stands only at the top level", "move it there, or use `env_default`");
  const name = writtenName(line, target);
  const isLocal = operator > 1 && tokens[0]?.bare === "local";
  const value = capturesPipe(line) ? lowerPipe(line, scope) : lowerValue(line, name.text, phrase, scope);
  if (!value) return undefined;
  return isLocal ? { kind: "assign", span, name, value, isLocal } : { kind: "assign", span, name, value };
}

export function missingValue(line: Line, { report }: Pick<Scope, "report">): undefined {
  return syntaxError(report, lineSpan(line), "expected a value after `=`", 'for empty text, write `""`');
}

function lowerKeyword(line: Line, keyword: string, form: Form, scope: Scope): Statement | undefined {
  const span = lineSpan(line);
  const first = line.shape.words[1];
  switch (keyword) {
    case "if":
      return lowerIf(line, scope);
    case "match":
      return first && { kind: "match", span, subject: expandedValue(line, first), ...lowerCases(line, scope) };
    case "try":
      return lowerTry(line, scope);
    case "pipe":
      return lowerPipe(line, scope);
    case "return":
      return { kind: "return", span, value: first && expandedValue(line, first) };
    case "break":
    case "continue":
      return { kind: keyword, span };
    default: {
      const body = form.opens === "body" ? lowerBlock(line.body ?? [], scope) : [];
      return lowerScoped(line, body, scope) ?? misformed(line, form, scope.report);
    }
  }
}

function sections(opener: Line): [Section, ...Section[]] {
  let current: Section = { head: opener, lines: [] };
  const all: [Section, ...Section[]] = [current];
  opener.body?.forEach((line) => {
    if (isArm(line, opener)) all.push((current = { head: line, lines: [] }));
    else current.lines.push(line);
  });
  return all;
}

function outOfOrder(arm: Line, last: string, scope: Scope): void {
  const message = `${mention(arm.shape.keyword ?? "")} cannot follow \`${last}\``;
  syntaxError(scope.report, lineSpan(arm), message, `a block has one \`${last}\`; check for a missing \`end\` above`);
}

function lowerIf(line: Line, scope: Scope): If {
  const arms: If["arms"][number][] = [];
  let otherwise: Block | undefined;
  for (const { head, lines } of sections(line)) {
    const second = head.shape.words[1];
    const conditional = head === line || second?.bare === "if";
    const condition = conditional ? lowerCondition(head, scope) : undefined;
    const body = lowerBlock(lines, scope);
    if (otherwise) outOfOrder(head, "else", scope);
    else if (condition) arms.push({ span: lineSpan(head), condition, body });
    else if (!second) otherwise = body;
    else if (!conditional)
      syntaxError(scope.report, spanOf(head, second), "expected `else` alone, or `else if CONDITION`");
  }
  return { kind: "if", span: lineSpan(line), arms, otherwise };
}

function lowerCases(line: Line, scope: Scope): Pick<Match, "arms" | "otherwise"> {
  const [{ lines: loose }, ...rest] = sections(line);
  if (loose[0]) syntaxError(scope.report, lineSpan(loose[0]), "expected `case` after `match`");
  const arms: Match["arms"][number][] = [];
  let otherwise: Block | undefined;
  for (const { head, lines } of rest) {
    const words = head.shape.words.slice(1).map((token) => textWord(head, token));
    const body = lowerBlock(lines, scope);
    if (otherwise) outOfOrder(head, "else", scope);
    else if (expectForm(head, "body", scope.report) === "case") arms.push({ span: lineSpan(head), words, body });
    else if (words[0]) syntaxError(scope.report, words[0].span, "in `match`, `else` stands alone");
    else otherwise = body;
  }
  return { arms, otherwise };
}

function lowerTry(line: Line, scope: Scope): Try {
  const [first, ...rest] = sections(line);
  const attempt: Draft<Try> = { kind: "try", span: lineSpan(line), body: lowerBlock(first.lines, scope) };
  let last: string | undefined;
  for (const { head, lines } of rest) {
    const keyword = expectForm(head, "body", scope.report);
    const body = lowerBlock(lines, scope);
    if (last === "finally" || (last !== undefined && last === keyword)) outOfOrder(head, last, scope);
    else if (keyword === "finally") attempt.finally = body;
    else {
      const name = expectName(head, head.shape.words[1], PLAIN_NAME, scope.report)?.text ?? "err";
      if (body.length > 0) attempt.rescue = { span: lineSpan(head), name, body };
    }
    last = keyword;
  }
  return attempt;
}

function lowerPipe(opener: Line, scope: Scope): Pipe {
  const stages = (opener.body ?? []).flatMap((line) => {
    const { words, kind } = line.shape;
    const sign = words.find((token) => chainOperator(token));
    if (sign) {
      const message = `\`${writtenText(sign)}\` cannot stand in a \`pipe\``;
      syntaxError(scope.report, spanOf(line, sign), message, "each line is one program; quote it to pass it on");
    } else if (kind === "assignment" && !words[0]?.lead.includes("=")) expectForm(line, "pipe", scope.report);
    else if (isPhrase(words)) return stagesOf(line, words, scope) ?? [];
    return [];
  });
  return lowerStages(lineSpan(opener), stages, scope);
}
