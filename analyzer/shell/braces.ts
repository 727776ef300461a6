// Brace expansion: `a{b,c}` and `{1..3}`.
import type { ShellPart } from "../../language/mod.ts";
import { MAX_BRACE_WORDS } from "../solver/limits.ts";

/** A brace or a comma that has its meaning, or any other part. */
type Token = "{" | "," | "}" | ShellPart;

const literal = (text: string): ShellPart => ({ kind: "literal", text, quoted: false });

export const isBraces = (part: ShellPart): boolean => part.kind === "pattern" && part.text.startsWith("{");

function tokensOf(part: ShellPart, isInside = false): Token[] {
  if (part.kind === "pattern" && isBraces(part)) {
    const inner = part.inner.flatMap((each) => tokensOf(each, true));
    // A part without expansions has its braces among its text.
    return part.inner.length === 1 && part.inner[0]?.kind === "literal" && part.inner[0].text === part.text
      ? inner
      : ["{", ...inner, "}"];
  }
  if (!isInside || part.kind !== "literal" || part.quoted) return [part];
  return (part.text.match(/[{,}*]|[^{,}*]+/g) ?? []).map((text) =>
    text === "{" || text === "," || text === "}"
      ? text
      : text === "*"
        ? { kind: "pattern", text, inner: [] }
        : literal(text),
  );
}

function sequence(tokens: readonly Token[]): Token[][] | undefined {
  const [only] = tokens;
  const text = tokens.length === 1 && typeof only === "object" && only.kind === "literal" ? only.text : "";
  const [, from, to = "", stride = "1"] = /^(-?\d+|[A-Za-z])\.\.(-?\d+|[A-Za-z])(?:\.\.-?(\d+))?$/.exec(text) ?? [];
  if (from === undefined || /\d/.test(from) !== /\d/.test(to)) return undefined;
  const isNumeric = /\d/.test(from);
  const [first = 0, last = 0] = [from, to].map((end) => (isNumeric ? Number(end) : (end.codePointAt(0) ?? 0)));
  const step = (Number(stride) || 1) * (last < first ? -1 : 1);
  const width = /^0\d/.test(from) || /^0\d/.test(to) ? Math.max(from.length, to.length) : 0;
  return Array.from({ length: Math.min(Math.floor((last - first) / step) + 1, MAX_BRACE_WORDS + 1) }, (_, index) => {
    const value = first + index * step;
    return [literal(isNumeric ? String(value).padStart(width, "0") : String.fromCodePoint(value))];
  });
}

/** The items of the braces that open at `start`, and where they close. */
function itemsAt(tokens: readonly Token[], start: number): { items: Token[][]; end: number } | undefined {
  const items: Token[][] = [[]];
  let depth = 0;
  for (const [offset, token] of tokens.slice(start + 1).entries()) {
    if (token === "}" && depth === 0) {
      const all = items.length > 1 ? items : sequence(items[0] ?? []);
      return all && { items: all, end: start + 1 + offset };
    }
    depth += token === "{" ? 1 : token === "}" ? -1 : 0;
    if (token === "," && depth === 0) items.push([]);
    else items.at(-1)?.push(token);
  }
  return undefined;
}

/** Braces are expanded first, so each of their words may start with a home directory. */
function withTilde(parts: ShellPart[]): ShellPart[] {
  const [first, ...others] = parts;
  const [tilde, user = ""] =
    (first?.kind === "literal" && !first.quoted && /^~([\w-]*)(?=\/|$)/.exec(first.text)) || [];
  if (tilde === undefined || first?.kind !== "literal") return parts;
  return [{ kind: "tilde", user }, literal(first.text.slice(tilde.length)), ...others];
}

/** The parts of each word, or `undefined` if there are too many words. */
export function expandBraces(parts: readonly ShellPart[]): ShellPart[][] | undefined {
  const pending = [parts.flatMap((part) => tokensOf(part))];
  const words: ShellPart[][] = [];
  for (let tokens = pending.pop(); tokens; tokens = pending.pop()) {
    const all = tokens;
    const start = all.findIndex((token, at) => token === "{" && itemsAt(all, at));
    const found = start < 0 ? undefined : itemsAt(all, start);
    if (!found) words.push(withTilde(all.map((token) => (typeof token === "string" ? literal(token) : token))));
    else
      pending.push(
        ...found.items.toReversed().map((item) => [...all.slice(0, start), ...item, ...all.slice(found.end + 1)]),
      );
    if (words.length + pending.length > MAX_BRACE_WORDS) return undefined;
  }
  return words;
}
