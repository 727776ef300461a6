// The rules of a bare word with stars. A run and an analysis both ask here.
import { PerchError } from "../error.ts";
import type { PathStyle } from "../host.ts";
import type { Placeholder, Word } from "../ir.ts";
import { quoteValue } from "../ops/mod.ts";
import { spanText } from "../source.ts";
import { wholeSegments } from "./removals.ts";

/** The texts around a pattern's stars, if the word is a pattern. */
export function betweenStars(word: Word): readonly Word[] | undefined {
  return word.kind === "literal" || word.kind === "interpolated" ? word.betweenStars : undefined;
}

export function isPattern(word: Word): boolean {
  return betweenStars(word) !== undefined;
}

/** Throws if a pattern has lost a segment to an empty value: `${dir}/*` would then match in another directory. */
export function guardPattern(word: Word, style: PathStyle, isEmpty: (placeholder: Placeholder) => boolean): void {
  const segments = word.kind === "interpolated" ? wholeSegments(word.parts, style) : [];
  const [empty] = segments.find((segment) => segment.every(isEmpty)) ?? [];
  if (!empty) return;
  const message = `the pattern ${quoteValue(spanText(word.span))} is refused: \`${empty.name}\` is empty, so a segment of the path is missing`;
  throw new PerchError("bad_value", message, { help: `test it first, as in \`if ${empty.name} != ""\`` });
}
