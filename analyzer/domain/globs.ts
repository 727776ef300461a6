// Shell patterns on known text.
import type { Accepts, Run } from "./edit_log.ts";
import { MAX_GLOB_STARS, MAX_GLOB_TEXT } from "./limits.ts";

const CLASSES: Readonly<Record<string, string>> = {
  alnum: "A-Za-z0-9",
  alpha: "A-Za-z",
  blank: " \\t",
  digit: "0-9",
  lower: "a-z",
  punct: "!-/:-@\\[-`{-~",
  space: " \\t-\\r",
  upper: "A-Z",
  xdigit: "0-9A-Fa-f",
};

/** A star, or a test of one character. */
export type GlobToken = "*" | { readonly literal?: string; readonly test: RegExp };
export type Glob = readonly GlobToken[];

const TOKEN = /\\[^]|[?*+@!]\(|\[[!^]?\]?(?:\[:\w+:\]|\\[^]|[^\]])*\]|[^]/gu;
const codeOf = (character: string): string => `\\u{${(character.codePointAt(0) ?? 0).toString(16)}}`;

export const escapeGlob = (text: string): string => text.replaceAll(/[\\*?[\]()]/g, "\\$&");

function bracket(source: string): GlobToken | undefined {
  const isNegated = source[1] === "!";
  // Only bash reads `^` as a negation.
  if (source[1] === "^" || /\[[.=]/.test(source)) return undefined;
  const members = source.slice(isNegated ? 2 : 1, -1).match(/\[:\w+:\]|(?:\\[^]|[^])(?:-(?:\\[^]|[^]))?/gu) ?? [];
  const ranges = members.map((member) => {
    if (/^\[:\w+:\]$/.test(member)) return CLASSES[member.slice(2, -2)];
    const [low = "", , high = low] = member.replaceAll(/\\([^])/gu, "$1");
    return low <= high ? `${codeOf(low)}-${codeOf(high)}` : undefined;
  });
  if (ranges.length === 0 || ranges.includes(undefined)) return undefined;
  return { test: new RegExp(`[${isNegated ? "^" : ""}${ranges.join("")}]`, "u") };
}

export const ANY_CHARACTER: GlobToken = { test: /[^]/u };

/** `undefined` for a pattern that shells read differently, or that is not modelled. */
export function parseGlob(source: string): Glob | undefined {
  const tokens: GlobToken[] = [];
  for (const token of source.match(TOKEN) ?? []) {
    const literal = token.startsWith("\\") && token.length > 1 ? token.slice(1) : token;
    if (/^[?*+@!]\($/.test(token)) return undefined;
    const isBracket = token.length > 1 && token.startsWith("[");
    const next =
      token === "*" ? "*" : token === "?" ? ANY_CHARACTER : isBracket ? bracket(token) : { literal, test: /$^/ };
    if (!next) return undefined;
    if (next !== "*" || tokens.at(-1) !== "*") tokens.push(next);
  }
  return tokens.filter((token) => token === "*").length > MAX_GLOB_STARS ? undefined : tokens;
}

export function accepts(token: GlobToken, character: string): boolean {
  return token === "*" || (token.literal === undefined ? token.test.test(character) : token.literal === character);
}

/** What the pattern looks for between its stars. */
export function runsOf(glob: Glob): Run[] {
  const runs: Accepts[][] = [[]];
  for (const token of glob)
    if (token === "*") runs.push([]);
    else runs.at(-1)?.push((character) => accepts(token, character));
  return runs;
}

/** The text that a pattern without wildcards spells. */
export function literalOf(glob: Glob): string | undefined {
  const characters = glob.map((token) => (token === "*" ? undefined : token.literal));
  return characters.includes(undefined) ? undefined : characters.join("");
}

/** Whether what a pattern does with this text is the same in every locale, and cheap to find out. */
export function canMatch(glob: Glob, text: string): boolean {
  const countsCharacters = glob.some((token) => token !== "*" && token.literal === undefined);
  return text.length <= MAX_GLOB_TEXT && !(countsCharacters && /[^\0-\x7f]/.test(text));
}

/** How far into the pattern each start of the text can lead: the positions after no character, one, and so on. */
function* positionsAlong(glob: Glob, characters: Iterable<string | undefined>): Iterable<ReadonlySet<number>> {
  const withStars = (at: number): number[] => (glob[at] === "*" ? [at, at + 1] : [at]);
  let positions = new Set(withStars(0));
  yield positions;
  for (const character of characters) {
    const next = [...positions].flatMap((at) => {
      const token = glob[at];
      if (token === "*") return withStars(at);
      return token && character !== undefined && accepts(token, character) ? withStars(at + 1) : [];
    });
    yield (positions = new Set(next));
    if (positions.size === 0) return;
  }
}

/** The lengths, in characters, of the starts of the text that match, shortest first. */
export function matchingLengths(glob: Glob, characters: readonly (string | undefined)[]): number[] {
  return [...positionsAlong(glob, characters)].flatMap((positions, length) =>
    positions.has(glob.length) ? [length] : [],
  );
}

/** An `undefined` character stands for unknown text, which only a star is sure to match. */
export function matchesWhole(glob: Glob, characters: readonly (string | undefined)[]): boolean {
  return matchingLengths(glob, characters).at(-1) === characters.length;
}

/** Whether some text that starts with these characters matches. */
export function mayGoOn(glob: Glob, characters: readonly string[]): boolean {
  return ([...positionsAlong(glob, characters)].at(-1)?.size ?? 0) > 0;
}
