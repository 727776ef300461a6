// Where the expanded parts of a word join their neighbours, and where they stay apart. This comes before field splitting.
import { concat, concatAll, isLoose, known, mayBeEmpty, Pattern, type Piece } from "../../language/mod.ts";
import { isSpread, oneOfSpread } from "../domain/word_lists.ts";
import { derive } from "../solver/holes.ts";
import type { Command } from "./command.ts";
import { BREAK, type Segment, separatorsOf } from "./fields.ts";

/** In `"a$@b"` the text before the list joins only its first word, and the text after it only its last. */
function withEndsApart(command: Command, segments: readonly Segment[]): readonly Segment[] {
  const { current } = command;
  const joins = (at: number, step: number): boolean => {
    const next = segments[at + step];
    return next !== undefined && next.kind !== "break" && (next.text !== "" || joins(at + step, step));
  };
  if (segments.length === 1 || current.maxBreadth === 1 || !segments.some(({ text }) => isSpread(text)))
    return segments;
  for (const [at, { text }] of segments.entries()) {
    // Where a spread word stands for none, the text joins the list's next word instead.
    const step = isSpread(text) ? [1, -1].find((each) => segments[at + each] === BREAK && joins(at, -each)) : undefined;
    if (step && current.either()) return withEndsApart(command, segments.toSpliced(Math.min(at, at + step), 2));
  }
  return segments.flatMap((segment, at): Segment[] => {
    if (!isSpread(segment.text) || !(joins(at, -1) || joins(at, 1))) return [segment];
    const word = oneOfSpread(segment.text);
    // The list may be empty, which no word of a known shape covers.
    const one = { ...segment, text: mayBeEmpty(word) ? word : derive(current, [word]) };
    if (!joins(at, 1)) return [one, BREAK, segment];
    if (!joins(at, -1)) return [segment, BREAK, one];
    return current.either() ? [one] : [one, BREAK, segment, BREAK, one];
  });
}

/** bash joins the words of an unquoted list with the first separator, and splits adjacent expansions as one text. */
function joinedAsInBash(command: Command, segments: readonly Segment[]): readonly Segment[] {
  const isKnown = (segment: Segment | undefined): boolean =>
    segment?.kind === "expanded" && known(segment.text) !== undefined;
  if (segments.filter(({ kind }) => kind === "expanded").length < 2) return segments;
  const separators = separatorsOf(command) ?? "";
  if (separators.trim() === "" || !command.isBash()) return segments;
  const joined: Segment[] = [];
  for (const [at, each] of segments.entries()) {
    const last = joined.at(-1);
    const isBetween = each === BREAK && last?.kind === "expanded" && segments[at + 1]?.kind === "expanded";
    const next = isBetween ? ({ kind: "expanded", text: separators.charAt(0) } as const) : each;
    if (last && isKnown(last) && isKnown(next))
      joined[joined.length - 1] = { ...last, text: concat(last.text, next.text) };
    else joined.push(next);
  }
  return joined;
}

/** A loose part may be no word and take a blank with it, as in `a$(echo $none b)`. Its neighbours then join. */
function withLostBlanks({ current }: Command, segments: readonly Segment[]): readonly Segment[] {
  return segments.map((segment, index) => {
    const { kind, text } = segment;
    if (kind !== "expanded" || typeof text === "string" || !isLoose(text)) return segment;
    const pieces = [...text.pieces];
    const isBlank = (piece: Piece | undefined, edge: RegExp): piece is string =>
      typeof piece === "string" && edge.test(piece);
    for (const [at, piece] of text.pieces.entries()) {
      if (typeof piece === "string" || !piece.loose) continue;
      const [before, after] = [pieces[at - 1], pieces[at + 1]];
      const goesOn = (step: number): boolean => at + step in pieces || (segments[index + step] ?? BREAK) !== BREAK;
      if (isBlank(before, /\s$/) === isBlank(after, /^\s/)) continue;
      if (isBlank(after, /^\s/) && goesOn(-1)) pieces[at + 1] = after.trimStart();
      if (isBlank(before, /\s$/) && goesOn(1)) pieces[at - 1] = before.trimEnd();
    }
    const isSame = pieces.every((piece, at) => piece === text.pieces[at]);
    return isSame || current.either() ? segment : { kind, text: concatAll([new Pattern([], text.marks), ...pieces]) };
  });
}

export function withWordEnds(command: Command, segments: readonly Segment[]): readonly Segment[] {
  const apart = withEndsApart(command, segments);
  return apart.some(({ kind }) => kind === "expanded")
    ? joinedAsInBash(command, withLostBlanks(command, apart))
    : apart;
}
