// Completion goes by the text before the cursor and the block around it, so it works on a line that does not parse.
import { type CompletionItem, CompletionItemKind, type Position } from "vscode-languageserver";
import {
  allRequirements,
  ARG_TYPES,
  AUTO_BOUND,
  countName,
  ERROR_FIELDS,
  ERROR_KINDS,
  findOp,
  FORMS,
  HOOK_CATEGORIES,
  isVariablePattern,
  type LineContext,
  lineStarts,
  OPS,
  type Program,
  spanText,
  STATEMENT_KEYWORDS,
} from "../../language/mod.ts";
import { argLine, calleeMarkdown, opSignature } from "./describe.ts";
import { ownersOf } from "./mentions.ts";
import { covers, offsetOf, rangeOf, type View } from "./view.ts";

/** What stands before a word whose value is used. */
const VALUE_LEAD = /^(?:(?:let\s+)?[\w-]+\s*=\s*|(?:(?:else\s+)?if|assert)\s+(?:not\s+)*)/;

const ONE_LINER = /^command\s+\S+\s+=\s+/;

const HOOK_FIELDS = ["hook.op", "hook.timing", "hook.target", "hook.error"];

export function completionsAt(view: View, position: Position): CompletionItem[] {
  const offset = offsetOf(view, position);
  const { root } = view.loaded.program;
  const typed = root.text.slice(lineStarts(root)[position.line] ?? offset, offset);
  const word = typed.split(/[^\w.:-]/).at(-1) ?? "";
  const before = typed.slice(0, typed.length - word.length).trimStart();
  const range = rangeOf(view, { file: root, start: offset - word.length, end: offset });
  const items = new Map(
    candidates(view, offset, before, word)
      .toReversed()
      .map((item) => [item.label, item]),
  );
  return [...items.values()].toReversed().map((item) => ({ ...item, textEdit: { range, newText: item.label } }));
}

function plain(labels: Iterable<string>, kind: CompletionItemKind, detail?: string): CompletionItem[] {
  return Array.from(labels, (label) => ({ label, kind, detail }));
}

function candidates(view: View, offset: number, before: string, word: string): CompletionItem[] {
  const { program } = view.loaded;
  const start = offset - word.length - before.length;
  const own = view.lines().findLast(({ line }) => line.at < offset)?.line;
  if (own?.shape.comment && offset > own.at + own.shape.comment.start && offset <= own.at + own.shape.length) return [];
  if (/\$\{\s*$/.test(before)) return bindings(view, offset, true);
  if (/^needs\s(?:[^"']|"[^"]*"|'[^']*')*["']$/.test(before)) return fieldValues(program, "command", ["needs"]);
  if (/["'`]/.test(before.replaceAll(/"(?:[^"\\]|\\.)*"|'[^']*'|`[^`]*`/g, ""))) return [];
  if (before.endsWith("$")) return bindings(view, offset, true);
  const context = view.lines().findLast(({ line, role }) => role !== "comment" && line.at < start)?.after ?? "file";
  const oneLiner = context === "file" ? ONE_LINER.exec(before)?.[0] : undefined;
  if (oneLiner !== undefined) {
    const statement = before.slice(oneLiner.length);
    return /^needs\s/.test(statement)
      ? fieldValues(program, "command", ["needs"])
      : inStatement(view, offset, statement, "body");
  }
  const mayStartBody = FORMS[context].has("do") && !hasDo(view, offset);
  if (before === "") return [...lineStarters(program, context), ...(mayStartBody ? lineStarters(program, "body") : [])];
  const words = before.trim().split(/\s+/);
  const startsBody = mayStartBody && !FORMS[context].has(words[0] ?? "");
  if (context === "body" || startsBody) return inStatement(view, offset, before, "body");
  return context === "file" && VALUE_LEAD.test(before)
    ? inStatement(view, offset, before, context)
    : fieldValues(program, context, words);
}

function hasDo(view: View, offset: number): boolean {
  const owner = ownersOf(view.loaded.program).findLast(({ extent }) => covers(view, extent, offset));
  return owner !== undefined && /^\s*do\s*(?:#.*)?$/m.test(spanText(owner.extent));
}

function inStatement(view: View, offset: number, before: string, context: "body" | "file"): CompletionItem[] {
  const { program } = view.loaded;
  if (before === "") return lineStarters(program, "body");
  if (/\s\|\s+$/.test(before)) return programs(program);
  const call = before.replace(VALUE_LEAD, "");
  if (call === "") return [...bindings(view, offset, false), ...(context === "file" ? ops() : callables(program))];
  const [name = ""] = call.split(/\s/, 1);
  if (name === "case") return plain(ERROR_KINDS, CompletionItemKind.EnumMember, "error kind");
  if (name === "exec") return programs(program);
  const flags = program.commands.get(name)?.args.map((arg): CompletionItem => {
    return {
      label: `-${arg.name}${arg.type === "bool" ? "" : "="}`,
      kind: CompletionItemKind.Field,
      detail: argLine(arg),
    };
  });
  return flags ?? (findOp(name) || FORMS.body.has(name) || call !== before ? bindings(view, offset, false) : []);
}

function lineStarters(program: Program, context: LineContext): CompletionItem[] {
  const forms = [...FORMS[context === "pins" ? "requires" : context]];
  const keywords = forms.map(([label, { usage, summary }]): CompletionItem => {
    return { label, kind: CompletionItemKind.Keyword, detail: usage, documentation: summary };
  });
  if (context === "body")
    return [...keywords, ...plain(STATEMENT_KEYWORDS, CompletionItemKind.Keyword), ...callables(program)];
  const end = plain(context === "file" ? [] : ["end"], CompletionItemKind.Keyword);
  return [...keywords, ...(context === "pipe" ? programs(program) : []), ...end];
}

/** What may follow a keyword outside a body. */
function fieldValues(program: Program, context: LineContext, words: readonly string[]): CompletionItem[] {
  const [keyword] = words;
  if (words.at(-1) === "type" || (keyword === "arg" && words.length === 2))
    return plain(ARG_TYPES, CompletionItemKind.TypeParameter);
  if (keyword === "default" && context === "file") return plain(program.commands.keys(), CompletionItemKind.Function);
  if (keyword === "on_signal" || keyword === "needs" || (context === "hooks" && words.length === 2))
    return plain(program.commands.keys(), CompletionItemKind.Function);
  if (context === "hooks" && words.length === 1)
    return [...plain(HOOK_CATEGORIES, CompletionItemKind.EnumMember), ...ops()];
  return [];
}

function ops(): CompletionItem[] {
  return OPS.flatMap((op) =>
    [op.name, ...op.aliases].map((label) => ({
      label,
      kind: CompletionItemKind.Function,
      detail: opSignature(op),
      documentation: op.summary,
    })),
  );
}

function programs(program: Program): CompletionItem[] {
  return plain(
    allRequirements(program)?.bin.map(({ name, alias }) => alias ?? name) ?? [],
    CompletionItemKind.Method,
    "program",
  );
}

function callables(program: Program): CompletionItem[] {
  const own = [...program.commands, ...program.templates].filter(
    ([, callee]) => callee.kind === "template" || !callee.test,
  );
  const callees = own.map(([label, callee]): CompletionItem => {
    return {
      label,
      kind: CompletionItemKind.Function,
      detail: callee.kind,
      documentation: { kind: "markdown", value: calleeMarkdown(callee) },
    };
  });
  return [...callees, ...programs(program), ...ops()];
}

function bindings(view: View, offset: number, inPlaceholder: boolean): CompletionItem[] {
  const { program } = view.loaded;
  const owner = ownersOf(program).findLast(({ extent }) => covers(view, extent, offset));
  const names = view.mentions().flatMap((mention) => {
    if (mention.kind !== "binding" || !mention.defines || (mention.owner && mention.owner !== owner)) return [];
    return [mention.name, ...(mention.isError ? ERROR_FIELDS.map((field) => `${mention.name}.${field}`) : [])];
  });
  const implied = [
    ...(owner?.args.filter(({ rest }) => rest).map(countName) ?? []),
    ...(owner?.kind !== "template" && owner?.proxyArgs ? ["proxy_args"] : []),
    ...(program.hooks.some(({ handler }) => handler === owner) ? HOOK_FIELDS : []),
  ];
  // A bare word never reaches the host's environment.
  const hostVariables = inPlaceholder ? (allRequirements(program)?.env.map(({ name }) => name) ?? []) : [];
  return [
    ...plain([...names, ...implied], CompletionItemKind.Variable),
    ...plain(
      hostVariables.filter((name) => !isVariablePattern(name)),
      CompletionItemKind.Variable,
      "host variable",
    ),
    ...plain(AUTO_BOUND.keys(), CompletionItemKind.Constant, "auto-bound"),
  ];
}
