// Secrets that the text itself labels: after a secret-named key in JSON, settings, a header or a query, and in a URL.
import { SHORTEST_SECRET } from "./spellings.ts";

export type Range = readonly [start: number, end: number];

export interface Labelled {
  readonly range: Range;
  /** The label leaves no doubt, so the same value is a secret wherever else it appears. */
  readonly isCertain: boolean;
}

/** Over HTTP a user name is often a token too. Elsewhere, as in `ssh://git@`, it is just a name. */
const URL_CREDENTIALS = /(?:https?:\/\/|:\/\/[^\s/:@]*:)([^\s/]+)(?=@)/dgi;
const WEBHOOK_PATH =
  /\/\/(?:hooks\.slack\.com\/\w+|discord(?:app)?\.com\/api\/webhooks|[\w-]+\.webhook\.office\.com)\/([\w/@.-]+)/dg;
const AUTHORIZATION = /\b(?:Bearer +(?!tokens?\b|auth)|Basic +(?=[A-Za-z\d+/]{15}))([\w.~+/=-]+)/dg;

const KEY = /(?<![\w-])-{0,2}([A-Za-z_][\w-]{0,80})(\\{0,3}["'])?([ \t]{0,40})([=:])(?![=:]|\/\/)([ \t]*)/g;
/** What may stand before a header's name or a YAML key. Elsewhere a colon is prose: `bad token: expired`. */
const LINE_START = /(?:^|["'\n]|\\n|[-<>] )[ \t]*$/;
const OPENING_QUOTE = /\\{0,3}["']/y;
const LIST_START = /\[\s*(?=")/y;
const SCHEME = /(?:Bearer|Basic|[Tt]oken) +/y;

// A value is found by searching for its end, since matching it step by step overflows the stack on a long one.
const LIST_END = /(?<=")\s{0,80}\]/g;
const NUMBER_END = /\D/g;
const WORD_END = /[&;,][\w.-]{1,40}=|&&|\\[nr]|\\?["'][,}\]]|\\?["'`]?[;,:)}\]]{0,2}(?:\s|$)/g;
const QUERY_END = /[:,)]?(?:[\s&#"'\\]|$)/g;
const LINE_END = /[ \t]{0,80}(?:[\r\n"']|\\[nr"]| #|$)/g;
const SPACE_OR_LINE_END = /[\s"']|\\[nr"]/g;
const ANOTHER_WORD = /[ \t]+[^\s"'#\\]/y;
/** Two names that are secret only in one place: `key` in a query, and `pwd` in a connection string. */
const SECRET_BY_PLACE = /^(?:[?&]key|;pwd)=$/i;
/** Values that are no secret. Code that fetches a secret must stay readable. */
const NO_SECRET = /^(?:true|false|null|\*+)$|^\$(?:\(|[A-Z_][A-Z\d_]*$)|\$\{/;

function upTo(end: RegExp, text: string, start: number): Range {
  end.lastIndex = start;
  return [start, end.exec(text)?.index ?? text.length];
}

/** What the sticky pattern matches at `start`, or empty text. */
function textAt(pattern: RegExp, text: string, start: number): string {
  pattern.lastIndex = start;
  return pattern.exec(text)?.[0] ?? "";
}

/** The inside of the quotes that open at `start`. They may be escaped, as where JSON is quoted once more. */
function quotedAt(text: string, start: number): Range | undefined {
  const quote = textAt(OPENING_QUOTE, text, start);
  if (quote === "") return undefined;
  let end = start + quote.length;
  while (end < text.length && text[end] !== "\n" && !text.startsWith(quote, end)) end += text[end] === "\\" ? 2 : 1;
  return [start + quote.length, Math.min(end, text.length)];
}

function afterEquals(
  { input: text, index, 0: label, 3: gapBefore, 5: gapAfter }: RegExpExecArray,
  isCode: boolean,
): Range | undefined {
  const start = index + label.length;
  if (gapBefore === "" && gapAfter !== "") return undefined;
  if (/[?&]/.test(text.charAt(index - 1))) return upTo(QUERY_END, text, start);
  // In code, `token = get_env …` names an op.
  return quotedAt(text, start) ?? (isCode && gapBefore ? undefined : upTo(WORD_END, text, start));
}

function jsonValue(text: string, start: number): Range {
  const opening = textAt(LIST_START, text, start);
  return quotedAt(text, start) ?? upTo(opening ? LIST_END : NUMBER_END, text, start + opening.length);
}

/** The value of a header or a YAML key. */
function afterColon({ input: text, index, 0: label, 1: name = "" }: RegExpExecArray): Range | undefined {
  const start = index + label.length;
  const before = text.slice(Math.max(0, index - 40), index);
  if (/[{,] ?$/.test(before)) return quotedAt(text, start);
  const hasSeveralWords = /authorization|cookie/i.test(name);
  if (!hasSeveralWords && !LINE_START.test(before)) return undefined;
  const rest = upTo(hasSeveralWords ? LINE_END : SPACE_OR_LINE_END, text, start + textAt(SCHEME, text, start).length);
  const isSentence = textAt(ANOTHER_WORD, text, rest[1]) !== "";
  return quotedAt(text, start) ?? (isSentence ? undefined : rest);
}

function valueAfter(key: RegExpExecArray, isSecret: (name: string) => boolean, isCode: boolean): Labelled | undefined {
  const { input: text, index, 0: label, 1: name = "", 2: closingQuote, 4: sign } = key;
  if (!isSecret(name) && !SECRET_BY_PLACE.test(text.charAt(index - 1) + label)) return undefined;
  const range =
    sign === "=" ? afterEquals(key, isCode) : closingQuote ? jsonValue(text, index + label.length) : afterColon(key);
  return range && { range, isCertain: sign === "=" || closingQuote !== undefined };
}

export function labelledSecrets(text: string, isSecret: (name: string) => boolean, isCode: boolean): Labelled[] {
  const isValue = ([start, end]: Range): boolean => !NO_SECRET.test(text.slice(start, end));
  const found: Labelled[] = [];
  for (const pattern of [URL_CREDENTIALS, WEBHOOK_PATH, AUTHORIZATION]) {
    // `matchAll` copies its expression, which costs more than the search in a short text.
    if (text.search(pattern) < 0) continue;
    for (const { indices } of text.matchAll(pattern))
      if (indices?.[1] && isValue(indices[1])) found.push({ range: indices[1], isCertain: false });
  }
  if (text.search(KEY) < 0) return found;
  let covered = 0;
  for (const key of text.matchAll(KEY)) {
    const value = key.index < covered ? undefined : valueAfter(key, isSecret, isCode);
    if (!value) continue;
    const [start, end] = value.range;
    if (end - start >= SHORTEST_SECRET && isValue(value.range)) found.push(value);
    covered = end;
  }
  return found;
}
