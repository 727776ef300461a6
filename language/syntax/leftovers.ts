// Text that a word processor or another language left behind, and that would pass for an ordinary word.
import type { Range, Token } from "./token.ts";

export interface Leftover extends Range {
  readonly message: string;
  readonly help: string;
  /** The text may be meant as it stands. */
  readonly isWarning?: boolean;
}

/** A statement's words and its source. */
interface Statement {
  readonly tokens: readonly Token[];
  readonly text: string;
  readonly isConditional: boolean;
  /** Where in `tokens` the operator of an assignment or a comparison is, or -1. */
  readonly operator: number;
}

const CURLY_QUOTE = /(?<=^|=)[\u2018-\u201f«‹]/;
const DASH_FOR_HYPHEN = /(?<=^-?)[\u2010-\u2015\u2212](?=[-\u2010-\u2015]?[A-Za-z\d])/;
const FALSE_BLANK = /[\u00a0\u2000-\u200b\u202f\u205f\u2060\u3000\ufeff]/;
const ESCAPED_WINDOWS_PATH = /(?<=["\s=])(?:[A-Zcd]:|\.\.?|%\w+%)(?:\\[^\\"\s]+)*?(?<!\\)\\[nrt](?=\w)/;
const QUOTED_PART = /\\.|"(?:\\.|[^"\\])*"|'[^']*'|`[^`]*`|\$\{[^}]*\}/gs;
const LISTS_WORDS: ReadonlySet<string | undefined> = new Set(["case", "choices", "require_os", "require_arch"]);
export const AS_TEXT = "put it in quotes if it is meant as text";

/** The source of a word, with a `"` for each character of its quotes, escapes and placeholders. */
function bareSource({ start, end }: Token, text: string): string {
  return text.slice(start, end).replaceAll(QUOTED_PART, (part) => '"'.repeat(part.length));
}

function find(token: Token | undefined, source: string, pattern: RegExp): Range | undefined {
  const found = token && pattern.exec(source);
  return found ? { start: token.start + found.index, end: token.start + found.index + found[0].length } : undefined;
}

function typography({ tokens, text, isConditional }: Statement): Leftover | undefined {
  if (!/[\u00a0-\uffff]/.test(text)) return undefined;
  for (const [index, token] of tokens.entries()) {
    const source = bareSource(token, text);
    const blank = index === 0 || isConditional ? find(token, source, FALSE_BLANK) : undefined;
    if (blank) {
      const message = "this is a no-break or typographic space, which does not divide words";
      return { ...blank, message, help: "replace it with an ordinary space" };
    }
    const quote = find(token, source, CURLY_QUOTE);
    if (quote)
      return { ...quote, message: "this is a curly quote, which quotes nothing", help: `write " or ', or ${AS_TEXT}` };
    const dash = find(token, source, DASH_FOR_HYPHEN);
    if (dash)
      return { ...dash, message: "this is a dash, where a flag needs a hyphen", help: `write - or --, or ${AS_TEXT}` };
  }
  return undefined;
}

const SIGN_NAMES: Readonly<Record<string, string>> = { ",": "comma", ":": "colon", ";": "semicolon" };

function signIn(token: Token | undefined, { text }: Statement, pattern: RegExp, help: string): Leftover | undefined {
  const sign = token && find(token, bareSource(token, text), pattern);
  if (!sign) return undefined;
  const character = text.charAt(sign.start);
  const message = `this ${SIGN_NAMES[character] ?? `\`${character}\``} would be read as a part of the word`;
  return { ...sign, message, help: `${help}, or ${AS_TEXT}` };
}

function punctuation(statement: Statement): Leftover | undefined {
  const { tokens, isConditional, operator } = statement;
  const keyword = operator < 0 ? tokens[0]?.bare : undefined;
  const last = tokens.at(-1);
  if (LISTS_WORDS.has(keyword)) {
    const signs = tokens.map((token) => signIn(token, statement, /,|(?<=.)\|/, "put only blanks between the words"));
    return signs.find(Boolean) ?? signIn(last, statement, /[:;]$/, "remove it");
  }
  if (!isConditional && keyword !== "match")
    return operator < 0
      ? undefined
      : signIn(tokens[operator + 2] ? undefined : last, statement, /(?<=["\d]);$/, "remove it");
  const sides = keyword === "match" ? [last] : operator < 0 ? [] : [tokens[operator - 1], tokens[operator + 1]];
  return (
    signIn(last, statement, /(?<=.)[:;]$/, "remove it") ??
    signIn(sides[0], statement, /^\(/, "write the condition without brackets") ??
    sides.map((side) => signIn(side, statement, /^\$(?=[A-Za-z_]\w*$)/, "write `${NAME}` for a value")).find(Boolean)
  );
}

function windowsPath({ tokens, text }: Statement): Leftover | undefined {
  for (const token of text.includes("\\") ? tokens : []) {
    const isEscaped = token.parts.some((part) => typeof part === "string" && /[\n\r\t]/.test(part));
    const source = text.slice(token.start, token.end);
    const path = isEscaped && source.startsWith('"') ? find(token, source, ESCAPED_WINDOWS_PATH) : undefined;
    if (!path) continue;
    const message = `in double quotes \`${text.slice(path.end - 2, path.end)}\` is an escape, not a part of a Windows path`;
    return { ...path, message, help: "use single quotes, or write / between the names", isWarning: true };
  }
  return undefined;
}

export function findLeftover(statement: Statement): Leftover | undefined {
  return typography(statement) ?? punctuation(statement) ?? windowsPath(statement);
}

/** The comma of `cp "a", "b"` or the semicolon of `rm "a";`. A program may want either, so this is for ops. */
export function signAfterQuote(tokens: readonly Token[], text: string): Leftover | undefined {
  if (!/[,;]/.test(text)) return undefined;
  const statement = { tokens, text, isConditional: false, operator: -1 };
  for (const token of tokens) {
    const sign = /[,;]/.test(text.charAt(token.end - 1)) && signIn(token, statement, /(?<=")[,;]$/, "remove it");
    if (sign && token.quoted) return sign;
  }
  return undefined;
}
