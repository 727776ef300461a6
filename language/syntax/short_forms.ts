// `command NAME = STATEMENT`, bodies without `do`, and descriptions from comments.
import { nearNames } from "../ops/mod.ts";
import { type Context, fits, formOf, FORMS, isOneLiner } from "./forms.ts";
import { type Line, lineFrom, lineSpan, spanOf } from "./lines.ts";
import { mention, refuse, type Report, syntaxError } from "./report.ts";
import type { Scope } from "./scope.ts";
import type { Token } from "./token.ts";

/** Whether the lines of this context are modifiers, which a body may follow without `do`. */
export function takesModifiers(context: string): context is "command" | "template" | "catch" {
  return context === "command" || context === "template" || context === "catch";
}

/** `test` and `env` are programs too, and are modifiers only in a modifier's form. */
export function isModifier(line: Line, context: Context): boolean {
  const keyword = line.shape.keyword;
  if (keyword !== "test" && keyword !== "env") return formOf(line, "command") !== undefined;
  const form = formOf(line, context);
  if (!form || keyword === "test") return form !== undefined && fits(line, form);
  return /^\w+$/.test(line.shape.words[1]?.text ?? "") && line.shape.words.length <= 3;
}

/** Whether the definition that `opener` opens has a `do` at or after `lines[from]`. */
export function hasDoAhead(opener: Line, lines: readonly Line[], from: number): boolean {
  for (let at = from, line = lines[at]; line; line = lines[++at]) {
    const keyword = line.shape.keyword ?? "";
    if (keyword === "do") return true;
    if (takesModifiers(keyword) || (keyword === "end" && line.indent <= opener.indent)) return false;
  }
  return false;
}

/** The context of a line in the block of `opener`. A modifier's block keeps its meaning even where it comes too late. */
export function contextOf(line: Line, opener: Line | undefined, context: Context): Context {
  const start = opener?.firstStatement;
  if (!start || line.at < start.at) return context;
  return formOf(line, context)?.opens === undefined ? "body" : context;
}

/** Gives a one-line command its statement. */
export function readOneLiner(line: Line, report: Report): void {
  const first = line.shape.words[3];
  if (!isOneLiner(line)) return;
  if (first) line.firstStatement = lineFrom(line, first, report);
  else syntaxError(report, lineSpan(line), "expected a statement after `=`", 'for example `print "hello"`');
}

/** A one-line command has no room for the modifier, so mentioning `${proxy_args}` stands for it. */
export function impliesProxyArgs(line: Line): boolean {
  const isForwarded = (part: Token["parts"][number]) => typeof part !== "string" && part.name === "proxy_args";
  return isOneLiner(line) && line.shape.words.some(({ parts }) => parts.some(isForwarded));
}

/** `command all = needs lint test` has that modifier, and no body. */
function onlyNeeds({ body, firstStatement }: Line): boolean {
  return !body && firstStatement !== undefined && firstStatement.shape.keyword === "needs";
}

/** The lines of a definition that stand before its statements. Where it has a `do`, these are all of them. */
export function headLines(opener: Line): readonly Line[] {
  const { body = [], firstStatement } = opener;
  if (firstStatement && onlyNeeds(opener)) return [firstStatement];
  return firstStatement ? body.slice(0, Math.max(body.indexOf(firstStatement), 0)) : body;
}

/** The lines of a body without `do`. A modifier among them is reported, since as a program it would set nothing. */
export function statementLines(opener: Line, context: Context, scope: Scope): Line[] {
  const { body, firstStatement } = opener;
  if (!firstStatement || onlyNeeds(opener)) return [];
  if (!body) return [firstStatement];
  const isOwn = (name = "") => scope.callee(name) !== undefined || scope.bins.has(name);
  const isLate = (line: Line) =>
    isModifier(line, context) && line.shape.keyword !== "do" && (line.body !== undefined || !isOwn(line.shape.keyword));
  const last = body[body.indexOf(firstStatement) - 1];
  if (last && last.shape.keyword === "test" && isOwn("test")) {
    scope.report.diagnostics.push({
      severity: "warning",
      code: "shadowed-name",
      message: "this `test` is the modifier that makes a test, and does not call the command of that name",
      span: lineSpan(last),
      help: "put the statements between `do` and `end`, to say on which side it stands",
    });
  }
  const lines = body.slice(body.indexOf(firstStatement));
  const late = lines.filter(isLate);
  const [word] = firstStatement.shape.words;
  const name = late.length > 0 && !isOwn(word?.bare) ? firstStatement.shape.keyword : undefined;
  const [meant] = name === undefined ? [] : nearNames(name, FORMS[context].keys());
  if (word && meant !== undefined && late[0] === lines[1]) {
    const [message, span] = [`${mention(name ?? "")} is no modifier`, spanOf(firstStatement, word)];
    refuse(scope.report, { code: "unknown-op", message, span, help: `did you mean \`${meant}\`?` });
    return lines.slice(1).filter((line) => !isLate(line));
  }
  for (const line of late) {
    refuse(scope.report, {
      code: "syntax",
      message: `the modifier \`${line.shape.keyword}\` cannot follow a statement`,
      span: lineSpan(line),
      help: `move it up or, to run a program of this name, write \`exec ${line.shape.keyword}\``,
      notes: [{ span: lineSpan(firstStatement), text: "the body starts here" }],
    });
  }
  return lines.filter((line) => !isLate(line));
}

/** A shebang, an instruction to a tool, or a rule drawn across the page. */
const NOT_PROSE = /^#!|^#\s*perch-ignore|^#+\s*([-=*~_\u2500\u2550])\1\1/;

/** The tests for ASCII spare most files the loading of Unicode's tables. */
const hasWords = (text: string): boolean =>
  /[A-Za-z\d]/.test(text) || (/[\u0080-\uffff]/.test(text) && /[\p{L}\p{N}]/u.test(text));

const isProse = (comment: string): boolean => !NOT_PROSE.test(comment) && hasWords(comment);

/** The text of the comment lines directly above the line at `index`. */
export function commentsAbove(lines: readonly Line[], index: number): string {
  const prose: string[] = [];
  for (let at = index - 1; at >= 0; at -= 1) {
    const { file, at: start, shape } = lines[at] as Line;
    if (shape.kind !== "blank" || !shape.comment) break;
    const gap = file.text.slice(start + shape.length, lines[at + 1]?.at);
    if (gap.split("\n").length > 2) break;
    const text = file.text.slice(start + shape.comment.start, start + shape.comment.end);
    if (isProse(text)) prose.push(text.replace(/^#+/, "").trim());
  }
  return prose.reverse().join(" ");
}
