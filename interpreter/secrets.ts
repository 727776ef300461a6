// The values of secret-named variables, bindings and arguments, so that errors and observers never show them.
import { isSecretName, Numeral, PerchError, SHORTEST_SECRET, type Span, type Value } from "../language/mod.ts";
import type { Environment } from "./options.ts";

const MASK = "***";
/** A message may cut a long value short, so a start of this length counts as the secret. */
const TELLING_PREFIX = 16;
/** Over HTTP a user name is often a token too. Elsewhere, as in `ssh://git@`, it is just a name. */
const URL_CREDENTIALS = /(https?:\/\/|:\/\/[^\s/:@]*:)([^\s/]+)(?=@)/gi;
const NAMED_WORD = /^-{0,2}([A-Za-z_][\w-]*)(?:=(.*))?$/s;

export interface Secrets {
  /** Remembers the value if the name says that it is a secret. */
  learn(name: string, value: Value): void;
  readonly mask: (text: string) => string;
  /** Also learns from the words themselves: `TOKEN=x`, `-token=x`, `--token x`, `TOKEN x`. */
  maskWords(words: readonly string[]): string[];
  maskError(error: PerchError): PerchError;
}

/** What stands for a secret of this length. */
type Cover = (length: number) => string;

function maskOne(text: string, secret: string, cover: Cover): string {
  const prefix = secret.slice(0, TELLING_PREFIX);
  let masked = "";
  let from = 0;
  for (let at = text.indexOf(prefix); at >= 0; at = text.indexOf(prefix, from)) {
    masked += text.slice(from, at);
    from = at + prefix.length;
    while (from - at < secret.length && text[from] === secret[from - at]) from += 1;
    masked += cover(from - at);
  }
  return masked + text.slice(from);
}

/** Each way in which a secret may appear in a message. */
function spellings(secret: string): string[] {
  const encoded = secret.replace(/[^\w.~-]+/gu, (run) => (/\p{Surrogate}/u.test(run) ? run : encodeURIComponent(run)));
  return [secret, JSON.stringify(secret).slice(1, -1), encoded, ...secret.split(/\r?\n/)];
}

export function createSecrets(environment: Environment): Secrets {
  const verdicts = new Map<string, boolean>();
  const values = new Set<string>();
  let longestFirst: string[] | undefined;

  function isSecret(name: string): boolean {
    let verdict = verdicts.get(name);
    if (verdict === undefined) verdicts.set(name, (verdict = isSecretName(name)));
    return verdict;
  }

  function learn(name: string, value: Value): void {
    if (typeof value === "boolean" || !isSecret(name)) return;
    const text = value instanceof Numeral ? value.spelling : typeof value === "object" ? "" : String(value);
    if (text === "true" || text === "false" || values.has(text)) return;
    values.add(text);
    longestFirst = undefined;
  }

  function hide(text: string, cover: Cover): string {
    if (!longestFirst) {
      for (const [name, value] of Object.entries(environment)) learn(name, value ?? "");
      const all = [...new Set([...values].flatMap(spellings))];
      longestFirst = all.filter(({ length }) => length >= SHORTEST_SECRET).sort((a, b) => b.length - a.length);
    }
    return longestFirst
      .reduce((rest, secret) => maskOne(rest, secret, cover), text)
      .replace(URL_CREDENTIALS, (_, start: string, { length }: string) => start + cover(length));
  }

  const mask = (text: string): string => hide(text, () => MASK);

  /** An error quotes its first source line, which may spell a secret out. Every character keeps its place. */
  function maskSource(span: Span): Span {
    const { text } = span.file;
    const start = span.start === 0 ? 0 : text.lastIndexOf("\n", span.start - 1) + 1;
    const end = text.indexOf("\n", start);
    const line = text.slice(start, end < 0 ? undefined : end);
    const masked = hide(line, (length) => "*".repeat(length));
    if (masked === line) return span;
    return { ...span, file: { ...span.file, text: text.slice(0, start) + masked + text.slice(start + line.length) } };
  }

  function maskWords(words: readonly string[]): string[] {
    words.forEach((word, index) => {
      const [, name, value] = NAMED_WORD.exec(word) ?? [];
      const next = words[index + 1];
      if (name !== undefined && value !== undefined) learn(name, value);
      else if (name !== undefined && /^(-|[A-Z0-9_]+$)/.test(word) && next?.startsWith("-") === false)
        learn(name, next);
    });
    return words.map(mask);
  }

  function maskError({ kind, message, code, op, span, detail, help }: PerchError): PerchError {
    return new PerchError(kind, mask(message), {
      code,
      op,
      span: span && maskSource(span),
      detail: detail && mask(detail),
      help: help && mask(help),
    });
  }

  return { learn, mask, maskWords, maskError };
}
