import { distance } from "fastest-levenshtein";

const MOST_SUGGESTIONS = 3;

function isSwap(left: string, right: string): boolean {
  let at = 0;
  while (at < left.length && left[at] === right[at]) at += 1;
  return left.slice(0, at) + left.charAt(at + 1) + left.charAt(at) + left.slice(at + 2) === right;
}

/**
 * The number of typing mistakes between two names. Letter case and `-` for `_` are free, and swapped neighbours count
 * once.
 */
export function typoDistance(left: string, right: string): number {
  const [a = "", b = ""] = [left, right].map((name) => name.toLowerCase().replaceAll("-", "_"));
  const edits = distance(a, b);
  return edits === 2 && isSwap(a, b) ? 1 : edits;
}

/** The few candidates that `name` may be a misspelling of, nearest first. */
export function nearNames(name: string, candidates: Iterable<string>): string[] {
  const allowed = name.length <= 4 ? 1 : 2;
  return [...new Set(candidates)]
    .filter((candidate) => candidate !== name && Math.abs(candidate.length - name.length) <= allowed)
    .map((candidate) => ({ candidate, slips: typoDistance(name, candidate) }))
    .filter(({ slips }) => slips <= allowed && slips < name.length)
    .sort((a, b) => a.slips - b.slips)
    .slice(0, MOST_SUGGESTIONS)
    .map(({ candidate }) => candidate);
}
