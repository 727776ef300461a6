// Lowers the `needs` modifier.
import type { Command, CommandCall, Placeholder, Template, Word } from "../ir.ts";
import { type Span, spanText } from "../source.ts";
import { toText } from "../value.ts";
import { type Line, spanOf } from "./lines.ts";
import { didYouMean, mention, refuse, syntaxError } from "./report.ts";
import type { Scope } from "./scope.ts";
import type { Token } from "./token.ts";

/** One of the words inside a dependency's quotes. */
interface InnerWord {
  readonly parts: (string | Placeholder)[];
  quoted: boolean;
}

/** Splits the written text at blanks outside inner quotes. What a placeholder inserts is never split. */
function innerWords(line: Line, { parts }: Token): InnerWord[] | undefined {
  const words: InnerWord[] = [];
  let word: InnerWord | undefined;
  let quote: string | undefined;
  for (const piece of parts.flatMap<string | Placeholder>((part) =>
    typeof part === "string" ? part.split(/(\s|["'])/) : { name: part.name, span: spanOf(line, part) },
  )) {
    if (piece === "") continue;
    if (quote === undefined && typeof piece === "string" && /^\s$/.test(piece)) {
      word = undefined;
      continue;
    }
    if (!word) words.push((word = { parts: [], quoted: false }));
    if (piece === quote) quote = undefined;
    else if (quote === undefined && (piece === '"' || piece === "'")) [quote, word.quoted] = [piece, true];
    else word.parts.push(piece);
  }
  return quote === undefined ? words : undefined;
}

function wordOf({ parts, quoted }: InnerWord, span: Span): Word {
  if (parts.every((part) => typeof part === "string")) return { kind: "literal", span, value: parts.join("") };
  const [only] = parts;
  if (typeof only === "object" && parts.length === 1 && !quoted) return { kind: "placeholder", ...only };
  return { kind: "interpolated", span, parts };
}

function adviceFor(name: string, scope: Scope): string {
  if (name.startsWith("-")) return 'quote a command together with its arguments, as in `needs "build -mode=fast"`';
  if (scope.callee(name)) return "a template cannot run by itself; make it a `private` command";
  const names = [...(scope.commandNames?.() ?? [])];
  const hasAlias = (callee: Command | Template | undefined) =>
    callee?.kind === "command" && callee.aliases?.some(({ text }) => text === name);
  const owner = names.find((each) => hasAlias(scope.callee(each)));
  if (owner !== undefined) return `an alias holds only on the command line, so write \`${owner}\``;
  return didYouMean(name, names) ?? "define it, or start a program in the command's body";
}

/** The call's span leaves the quotes out, so that it starts with the name as any other call's does. */
function lowerDependency(line: Line, token: Token, scope: Scope): CommandCall | undefined {
  const written = spanOf(line, token);
  const words = innerWords(line, token);
  if (!words) return syntaxError(scope.report, written, "a quote inside this dependency is never closed");
  const isWrapped = /^(["'`]).*\1$/s.test(spanText(written));
  const span = isWrapped ? { ...written, start: written.start + 1, end: written.end - 1 } : written;
  const [first, ...args] = words.map((word) => wordOf(word, span));
  if (first?.kind !== "literal")
    return syntaxError(scope.report, written, "expected a command's name", "only its arguments may hold placeholders");
  const name = toText(first.value);
  const command = scope.callee(name);
  if (command?.kind === "command") return { kind: "command", span, command, args };
  const message = `\`needs\` names ${mention(name)}, which is no command`;
  refuse(scope.report, { code: "unknown-op", message, span, help: adviceFor(name, scope) });
  return undefined;
}

export function lowerNeeds(modifiers: readonly Line[], scope: Scope): CommandCall[] {
  return modifiers
    .filter((line) => line.shape.keyword === "needs")
    .flatMap((line) => line.shape.words.slice(1).flatMap((token) => lowerDependency(line, token, scope) ?? []));
}
