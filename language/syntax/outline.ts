// Matches blocks with their `end`. If the `end`s balance, indentation plays no part. If they do not, a second pass
// follows the indentation, to put the error where the reader sees the gap and to keep what comes after.
import { LIMITS } from "../limits.ts";
import { ARMS, type Context, fits, FOREIGN_ARMS, formOf, FORMS, isOneLiner } from "./forms.ts";
import { type Line, lineSpan } from "./lines.ts";
import { mention, newReport, refuse, type Report, syntaxError } from "./report.ts";
import { contextOf, hasDoAhead, isModifier, readOneLiner, takesModifiers } from "./short_forms.ts";

/** How many lines above a surplus `end` are searched for the one that it was meant to close. */
const LOOK_BACK = 100;

interface Frame {
  readonly opener: Line;
  readonly body: Line[];
  /** `skipped` is the block under a line that has no meaning there; it gets no errors of its own. */
  readonly context: Context | "skipped";
  /** How many blocks of statements enclose its lines, the body itself aside. */
  readonly depth: number;
  /** It is a definition that is known to have a `do`. */
  hasDo?: boolean;
}

interface Matching {
  readonly lines: readonly Line[];
  readonly guided: boolean;
  readonly top: Line[];
  readonly open: Frame[];
  readonly report: Report;
  balanced: boolean;
}

/** Fills each opening line's `body` and `end`, and gives the lines of the outermost level. */
export function outline(all: readonly Line[], outermost: "file" | "body", report: Report): Line[] {
  const lines = all.filter((line) => line.shape.kind !== "blank");
  let matching = matchBlocks(lines, outermost, false);
  if (!matching.balanced) matching = matchBlocks(lines, outermost, true);
  // Indentation may suggest a structure that the `end`s do not have.
  if (matching.guided && matching.balanced) matching = matchBlocks(lines, outermost, false);
  for (const diagnostic of matching.report.fatal) refuse(report, diagnostic);
  if (outermost === "file") for (const line of matching.top) checkOneLiner(line, report);
  return matching.top;
}

function checkOneLiner(line: Line, report: Report): void {
  readOneLiner(line, report);
  const statement = line.body ? undefined : line.firstStatement;
  if (!statement || !contextInside(statement, "body")) return;
  line.firstStatement = undefined;
  const help = "leave out the `=`, put the block on the lines below, and close the command with `end`";
  syntaxError(report, lineSpan(statement), "a one-line command cannot open a block", help);
}

/** The context of a block's lines, given the context that its opening line stands in. */
export function contextInside(opener: Line, outside: Context): Context | undefined {
  if (outside === "requires") return opener.shape.keyword === "bin" ? "pins" : undefined;
  if (outside === "body" && capturesPipe(opener)) return "pipe";
  const opens = formOf(opener, outside)?.opens;
  return opens && !isOneLiner(opener) ? opens : undefined;
}

/** Whether the line is `NAME = pipe`. */
export function capturesPipe({ shape }: Line): boolean {
  return (
    shape.kind === "assignment" && shape.tokens.length === shape.operator + 2 && shape.tokens.at(-1)?.bare === "pipe"
  );
}

/** Whether the line divides the block that `opener` opens, as `else` does. */
export function isArm(line: Line, opener: Line): boolean {
  return (
    ARMS.get(line.shape.keyword ?? "")?.includes(opener.firstStatement ? "do" : (opener.shape.keyword ?? "")) ?? false
  );
}

/** Reading before the start of an array is slow, and so is `at`. */
function innermost({ open }: Matching): Frame | undefined {
  return open.length === 0 ? undefined : open[open.length - 1];
}

function isEnd(line: Line | undefined): boolean {
  return line?.shape.keyword === "end";
}

/** Whether a line of a body neither opens nor closes a block, however it is indented. */
function standsAlone(line: Line): boolean {
  const { keyword } = line.shape;
  return keyword === undefined
    ? !capturesPipe(line)
    : keyword !== "end" && keyword !== "do" && !FORMS.body.has(keyword);
}

function matchBlocks(lines: readonly Line[], outermost: Context, guided: boolean): Matching {
  const matching: Matching = { lines, guided, top: [], open: [], report: newReport(), balanced: true };
  const { open } = matching;
  for (let index = 0; index < lines.length; index++) {
    const line = lines[index] as Line;
    line.body = line.end = line.firstStatement = undefined;
    let frame = innermost(matching);
    // Most lines are statements that are indented further than their definition. Those close nothing.
    const isPlainStatement = frame?.context === "body" && line.indent > (open[0] as Frame).opener.indent;
    if (frame && isPlainStatement && !guided && frame.depth <= LIMITS.nestedBlocks && standsAlone(line)) {
      frame.body.push(line);
      continue;
    }
    if (guided || !isPlainStatement) {
      closeAbandoned(matching, index, line);
      frame = innermost(matching);
    }
    if (frame?.context === "skipped" && line.indent > frame.opener.indent) continue;
    if (isEnd(line)) closeBlock(matching, line);
    else {
      if ((frame?.depth ?? 0) <= LIMITS.nestedBlocks) (frame?.body ?? matching.top).push(line);
      if (frame && frame.context !== "body") noteFirstStatement(frame, lines, index, line);
      const outside = frame ? contextIn(frame, line) : outermost;
      const context = outside === "skipped" ? undefined : contextOpened(line, lines[index + 1], outside);
      if (context) openBlock(matching, line, context, outside);
    }
  }
  while (open.length > 0) abandon(matching);
  return matching;
}

/** In a definition without `do`, the first line that is no modifier starts the body. */
function noteFirstStatement(frame: Frame, lines: readonly Line[], index: number, line: Line): void {
  const { opener, context } = frame;
  if (!takesModifiers(context) || frame.hasDo || opener.firstStatement) return;
  if (line.shape.keyword !== "do" && isModifier(line, context)) return;
  if (hasDoAhead(opener, lines, index)) frame.hasDo = true;
  else opener.firstStatement = line;
}

function contextIn({ opener, context }: Frame, line: Line): Frame["context"] {
  return context === "skipped" || context === "body" ? context : contextOf(line, opener, context);
}

function contextOpened(line: Line, next: Line | undefined, outside: Context): Frame["context"] | undefined {
  const context = contextInside(line, outside);
  const deeper = next !== undefined && next.indent > line.indent;
  if (!context && !deeper) return undefined;
  if (context === "pins") return next && formOf(next, "pins") ? context : undefined;
  if (context === "arg") return isWholeArg(line) ? undefined : context;
  const form = formOf(line, outside);
  if (context && (!form || fits(line, form))) return context;
  // A faulty line opens a block if it looks as if it did.
  if (context) return deeper || (isEnd(next) && next?.indent === line.indent && line.indent > 0) ? context : undefined;
  if (outside === "body") return deeper && line.shape.keyword === "do" ? "body" : undefined;
  const free = outside === "pipe" || (outside === "file" && line.shape.kind === "assignment");
  return deeper && !form && !free ? "skipped" : undefined;
}

/** `arg NAME TYPE` and `arg NAME FIELD… end` open no block. */
function isWholeArg({ shape: { words } }: Line): boolean {
  return words.length > 2 && (words.at(-1)?.bare === "end" || !FORMS.arg.has(words[2]?.bare ?? ""));
}

function openBlock(matching: Matching, line: Line, context: Frame["context"], outside: Frame["context"]): void {
  const depth = outside === "body" ? (innermost(matching)?.depth ?? 0) + 1 : 0;
  if (depth === LIMITS.nestedBlocks + 1) {
    refuse(matching.report, {
      code: "limit",
      message: `blocks are nested deeper than the limit of ${LIMITS.nestedBlocks}`,
      span: lineSpan(line),
      help: "move the inner part into a command",
    });
  }
  line.body = [];
  matching.open.push({ opener: line, body: line.body, context, depth });
}

function closeBlock(matching: Matching, line: Line): void {
  const frame = innermost(matching);
  if (line.shape.words.length > 1) {
    syntaxError(
      matching.report,
      lineSpan(line),
      "`end` stands alone on its line",
      "to run a program, write `exec end`",
    );
  }
  if (frame && !(matching.guided && liesInside(line, frame))) {
    frame.opener.end = line;
    // An array that has grown keeps spare room, which the garbage collector would copy for every block of the file.
    frame.opener.body = frame.body.slice();
    matching.open.pop();
    return;
  }
  matching.balanced = false;
  const above = frame?.body.slice(-LOOK_BACK).findLast(({ indent }) => indent <= line.indent);
  const looksOpen = above && !above.body && above !== frame?.body.at(-1);
  const blocks = [...FORMS.body].flatMap(([keyword, { opens }]) => (opens ? keyword : []));
  refuse(matching.report, {
    code: "syntax",
    message: "this `end` closes no block",
    span: lineSpan(line),
    help: looksOpen ? `the blocks are ${blocks.join(", ")}` : "remove it",
    ...(looksOpen && { notes: [{ span: lineSpan(above), text: "this line opens none" }] }),
  });
}

/** The indentation of a block's lines, if they are indented. */
function bodyIndent({ opener, body: [first] }: Frame): number | undefined {
  return first && first.indent > opener.indent ? first.indent : undefined;
}

function liesInside(line: Line, frame: Frame): boolean {
  return line.indent >= (bodyIndent(frame) ?? Infinity);
}

/** Closes the blocks that cannot go on with this line. */
function closeAbandoned(matching: Matching, index: number, line: Line): void {
  for (let frame = innermost(matching); frame; frame = innermost(matching)) {
    if (frame.context === "pins") {
      if (formOf(line, "pins") || (isEnd(line) && endsPins(matching.lines[index + 1]))) return;
      matching.open.pop();
    } else if (frame.context === "skipped") {
      if (line.indent > frame.opener.indent || (isEnd(line) && line.indent === frame.opener.indent)) return;
      matching.open.pop();
    } else if (
      isForeign(line, frame, frame.context) ||
      startsNextDefinition(line, matching) ||
      (matching.guided && liesOutside(line, frame))
    )
      abandon(matching, line);
    else return;
  }
}

/** An `end` after pins is the `bin`'s own if `requires` goes on after it. */
function endsPins(next: Line | undefined): boolean {
  return next !== undefined && (isEnd(next) || formOf(next, "requires") !== undefined);
}

/** Whether the line opens a block that belongs further out. In a body any word may be a program. */
function isForeign(line: Line, { opener, hasDo }: Frame, context: Context): boolean {
  if (context === "body" || context === "pipe" || opener.firstStatement) return false;
  if (takesModifiers(context) && !hasDo && line.indent > opener.indent) return false;
  const outer = formOf(line, "file") ?? (context === "arg" ? formOf(line, "command") : undefined);
  if (outer?.opens === undefined || !fits(line, outer)) return false;
  const own = formOf(line, context);
  return !own || !fits(line, own);
}

/**
 * A test, or a definition without `do`, has only one `end`. If that is lost, the next definition's would close it, and that
 * definition's lines would run as a part of this one.
 */
function startsNextDefinition(line: Line, { open }: Matching): boolean {
  const definition = open[0];
  if (!definition || line.indent > definition.opener.indent) return false;
  if (!definition.opener.firstStatement && definition.opener.shape.keyword !== "test") return false;
  // Where nothing is indented, `test "${x}"` may well be the program.
  if (line.shape.keyword === "test" && bodyIndent(definition) === undefined) return false;
  const form = formOf(line, "file");
  return form?.opens !== undefined && fits(line, form);
}

function liesOutside(line: Line, frame: Frame): boolean {
  const { opener } = frame;
  if (line.indent !== opener.indent) return line.indent < opener.indent;
  return (
    bodyIndent(frame) !== undefined &&
    !isEnd(line) &&
    !isArm(line, opener) &&
    !FOREIGN_ARMS.has(line.shape.keyword ?? "")
  );
}

function abandon(matching: Matching, next?: Line): void {
  const frame = matching.open.pop();
  if (!frame || frame.context === "skipped" || frame.context === "pins") return;
  matching.balanced = false;
  if (frame.depth > LIMITS.nestedBlocks) return;
  refuse(matching.report, {
    code: "syntax",
    message: `this ${mention(frame.opener.shape.keyword ?? "pipe")} block has no \`end\``,
    span: lineSpan(frame.opener),
    help: "add `end` after its last line",
    ...(next && { notes: [{ span: lineSpan(next), text: "expected `end` before this line" }] }),
  });
}
