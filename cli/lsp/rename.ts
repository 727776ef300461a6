// Renames a command or a template, in the document and in all that it imports.
import { ErrorCodes, type Position, type Range, ResponseError, type WorkspaceEdit } from "vscode-languageserver";
import { COMMAND_NAME, FORMS, type Span, spanText, STATEMENT_KEYWORDS } from "../../language/mod.ts";
import { type Owner, wordSpan } from "./mentions.ts";
import { locationOf, mentionAt, rangeOf, type View } from "./view.ts";

/** Where a mention spells the callee's own name: behind any import's alias, and inside any quotes. An `alias` does not. */
function nameIn(span: Span, callee: Owner): Span | undefined {
  const own = spanText(wordSpan(callee.span, 1)).replace(/^["'`]|["'`]$/g, "");
  const [, lead = "", name] = /^(["'`]?(?:[\w-]+\.)*)([^"'`]*)/.exec(spanText(span)) ?? [];
  const start = span.start + lead.length;
  return name === own ? { ...span, start, end: start + own.length } : undefined;
}

export function renameRange(view: View, position: Position): Range | null {
  const mention = mentionAt(view, position);
  const span = mention?.kind === "callee" ? nameIn(mention.span, mention.callee) : undefined;
  return span ? rangeOf(view, span) : null;
}

/** Why the new name would change what a line means, if it would. */
function objectionTo(name: string, callee: Owner, view: View): string | undefined {
  if (view.loaded.fatal.length > 0) return "the file does not load, so some uses of the name cannot be found";
  if (!COMMAND_NAME.test(name)) return `"${name}" is not a valid name`;
  if (STATEMENT_KEYWORDS.includes(name) || (FORMS.command.has(name) && name !== "test"))
    return `"${name}" is a keyword`;
  const isTaken = view.mentions().some((other) => {
    if (other.kind === "callee") return other.callee !== callee && other.callee.name.split(".").at(-1) === name;
    return (other.kind === "op" || other.kind === "program") && spanText(other.span) === name;
  });
  return isTaken || view.loaded.program.aliases.has(name)
    ? `"${name}" already names something that is used here`
    : undefined;
}

export function renameAt(view: View, position: Position, name: string): WorkspaceEdit | ResponseError | null {
  const mention = mentionAt(view, position);
  if (mention?.kind !== "callee") return null;
  const { callee } = mention;
  const objection = objectionTo(name, callee, view);
  if (objection !== undefined) return new ResponseError(ErrorCodes.InvalidParams, objection);
  const changes: NonNullable<WorkspaceEdit["changes"]> = {};
  for (const other of view.mentions()) {
    const span = other.kind === "callee" && other.callee === callee ? nameIn(other.span, callee) : undefined;
    if (!span) continue;
    const { uri, range } = locationOf(view, span);
    (changes[uri] ??= []).push({ range, newText: name });
  }
  return { changes };
}
