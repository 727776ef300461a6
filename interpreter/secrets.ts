// The values of secret-named variables, bindings and arguments, so that errors and observers never show them.
import { isSecretName, Numeral, PerchError, type Value } from "../language/mod.ts";
import type { Environment } from "./options.ts";

const MASK = "***";
/** Masking anything shorter would garble ordinary text and hide nothing. */
const SHORTEST_SECRET = 4;
/** A message may cut a long value short, so a start of this length counts as the secret. */
const TELLING_PREFIX = 16;
const URL_PASSWORD = /(:\/\/[^\s/:@]*:)[^\s/]+@/g;
const NAMED_WORD = /^-{0,2}([A-Za-z_][\w-]*)(?:=(.*))?$/s;

export interface Secrets {
  /** Remembers the value if the name says that it is a secret. */
  learn(name: string, value: Value): void;
  readonly mask: (text: string) => string;
  /** Also learns from the words themselves: `TOKEN=x`, `-token=x`, `--token x`, `TOKEN x`. */
  maskWords(words: readonly string[]): string[];
  maskError(error: PerchError): PerchError;
}

function maskOne(text: string, secret: string): string {
  const prefix = secret.slice(0, TELLING_PREFIX);
  let masked = "";
  let from = 0;
  for (let at = text.indexOf(prefix); at >= 0; at = text.indexOf(prefix, from)) {
    masked += text.slice(from, at) + MASK;
    from = at + prefix.length;
    while (from - at < secret.length && text[from] === secret[from - at]) from += 1;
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

  function mask(text: string): string {
    if (!longestFirst) {
      for (const [name, value] of Object.entries(environment)) learn(name, value ?? "");
      const all = [...new Set([...values].flatMap(spellings))];
      longestFirst = all.filter(({ length }) => length >= SHORTEST_SECRET).sort((a, b) => b.length - a.length);
    }
    return longestFirst.reduce(maskOne, text).replace(URL_PASSWORD, `$1${MASK}@`);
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
      span,
      detail: detail && mask(detail),
      help: help && mask(help),
    });
  }

  return { learn, mask, maskWords, maskError };
}
