// Text ops on partly unknown text. Literal pieces stay only where every filling of the holes leaves them in place,
// and a hole that may change becomes a new one, so nothing learnt of the old text is believed of the new.
import { copyWith } from "../copy_with.ts";
import {
  type Alphabet,
  concat,
  concatAll,
  type Hole,
  holesOf,
  isLoose,
  isSameText,
  isWithin,
  known,
  mapHoles,
  mapLiterals,
  mayBeEmpty,
  Pattern,
  type Piece,
  piecesOf,
  prefixOf,
  suffixOf,
  type Text,
} from "../text.ts";
import { trimEnd, trimStart } from "./characters.ts";
import type { ModelContext } from "./model_context.ts";

const WORD = /^[\w.,:@%+=/~\-\u00a1-\u{10ffff}]*$/u;

/** Whether every filling is free of blanks and shell syntax. */
export function isWord(text: Text): boolean {
  return piecesOf(text).every((piece) => (typeof piece === "string" ? WORD.test(piece) : isWithin(piece, "word")));
}

/** Unknown text made of characters from these texts. */
export function madeFrom(texts: readonly Text[], context: ModelContext): Pattern {
  return context.derive(texts, { alphabet: texts.every(isWord) ? "word" : "any" });
}

export function unknownNumber(from: readonly Text[], context: ModelContext): Pattern {
  return context.derive(from, { alphabet: "number" });
}

/** The same text with these traits on each of its holes. */
export function withTraits(text: Text, traits: Partial<Hole>): Text {
  return mapHoles(text, (hole) => copyWith(hole, traits));
}

const alone = (hole: Hole): Pattern => new Pattern([hole]);

/** `upper` and `lower`, which change each character by itself. */
export function changeCase(text: Text, change: (literal: string) => string, context: ModelContext): Text {
  return mapHoles(mapLiterals(text, change), (hole) => {
    if (hole.alphabet === "number") return hole;
    const changed = context.derive([alone(hole)], { alphabet: hole.alphabet, nonEmpty: !mayBeEmpty(alone(hole)) });
    return withTraits(changed, { loose: hole.loose, entry: hole.entry, digestOf: hole.digestOf });
  });
}

/** Whether trimming stops at this piece. */
function isSolid(piece: Piece): boolean {
  if (typeof piece === "string") return trimStart(piece) !== "";
  return (
    piece.directory === true || piece.quotes !== undefined || (isWithin(piece, "word") && !mayBeEmpty(alone(piece)))
  );
}

export function trimText(text: Text, context: ModelContext): Text {
  if (typeof text === "string") return trimEnd(trimStart(text));
  if (isWord(text)) return text;
  const { pieces, marks } = text;
  const [first, last] = [pieces.findIndex(isSolid), pieces.findLastIndex(isSolid)];
  if (first < 0 || isLoose(text)) return context.derive([text]);
  const edge = (outer: readonly Piece[]): Text =>
    outer.some((piece) => typeof piece !== "string") ? context.derive([concatAll(outer)]) : "";
  const core = pieces.slice(first, last + 1).map((piece, index) => {
    if (typeof piece !== "string") return piece;
    const started = index === 0 ? trimStart(piece) : piece;
    return index === last - first ? trimEnd(started) : started;
  });
  return concat(edge(pieces.slice(0, first)), new Pattern(core, marks), edge(pieces.slice(last + 1)));
}

/** Whether a match of `old` could lie partly in a literal piece and partly in a hole. */
function mayStraddle(pieces: readonly Piece[], old: string): boolean {
  const cuts = Array.from({ length: old.length - 1 }, (_, index) => index + 1);
  return pieces.some((piece, index) => {
    if (typeof piece !== "string") return false;
    const [afterHole, beforeHole] = [index > 0, index < pieces.length - 1];
    if (afterHole && beforeHole && old.slice(1, -1).includes(piece)) return true;
    return cuts.some(
      (cut) => (beforeHole && piece.endsWith(old.slice(0, cut))) || (afterHole && piece.startsWith(old.slice(cut))),
    );
  });
}

function alphabetAfter(hole: Hole, replacement: Text): Alphabet {
  if (!isWithin(hole, "word") || !isWord(replacement)) return "any";
  // Dropping a character, or putting a dot for it, could leave `..`.
  return isWithin(hole, "name") && /^[\w-]+$/.test(known(replacement) ?? "") ? "name" : "word";
}

const LONGEST_TRACKED = 4096;

export function replaceText(text: Text, old: Text, replacement: Text, context: ModelContext): Text {
  const wanted = known(old);
  if (wanted === "") return text;
  const pieces = piecesOf(text);
  const isLong = [...pieces, ...piecesOf(replacement), wanted].some(
    (piece) => typeof piece === "string" && piece.length > LONGEST_TRACKED,
  );
  if (wanted === undefined || isLong || isLoose(text) || mayStraddle(pieces, wanted))
    return madeFrom([text, replacement], context);
  const parts = pieces.flatMap((piece): (Text | Hole)[] => {
    if (typeof piece === "string")
      return piece
        .split(wanted)
        .flatMap((part) => [replacement, part])
        .slice(1);
    if (wanted.length === 1 && isWithin(piece, "word") && !isWord(wanted)) return [piece];
    return [context.derive([alone(piece), replacement], { alphabet: alphabetAfter(piece, replacement) })];
  });
  return concatAll([new Pattern([], typeof text === "string" ? [] : text.marks), ...parts]);
}

/** Follows both answers. */
function mayHold(text: Text, part: Text, context: ModelContext): boolean {
  const found = context.either();
  if (found) context.found(text, part);
  if (found && !mayBeEmpty(part)) context.limit(text, "any", true);
  return found;
}

/** `contains`, forking where the known pieces do not settle it. */
export function containsText(text: Text, part: Text, context: ModelContext): boolean {
  const wanted = known(part);
  if (wanted === "" || isSameText(text, part)) return true;
  if (wanted === undefined || isLoose(text)) return mayHold(text, part, context);
  if (piecesOf(text).some((piece) => typeof piece === "string" && piece.includes(wanted))) return true;
  // A checksum may be a program's whole line.
  const isOneWord = isWord(text) && !holesOf(text).some(({ digestOf }) => digestOf);
  if (holesOf(text).length === 0 || (isOneWord && !isWord(wanted))) return false;
  return mayHold(text, part, context);
}

/** `has_prefix` and `has_suffix`, forking where the known pieces do not settle it. */
export function hasAffix(side: "startsWith" | "endsWith", text: Text, part: Text, context: ModelContext): boolean {
  const wanted = known(part);
  if (wanted === "" || isSameText(text, part)) return true;
  if (wanted === undefined || isLoose(text)) return mayHold(text, part, context);
  const edge = side === "startsWith" ? prefixOf(text) : suffixOf(text);
  if (edge.length >= wanted.length || holesOf(text).length === 0) return edge[side](wanted);
  return wanted[side](edge) && mayHold(text, part, context);
}
