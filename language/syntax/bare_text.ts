// What unquoted text means inside a word: `$NAME`, a leading `~/`, and the stars of a pattern.
import { memoisedWeakly } from "../memoised.ts";
import type { Word } from "../ir.ts";
import type { Line } from "./lines.ts";
import { type Bare, isBare, makeToken, type Piece, piecesOf, type Token } from "./token.ts";
import { textWord, valueWord } from "./words.ts";

const VARIABLE = /\$([A-Za-z_]\w*)/g;
/** An option or an address names no file, and a file that is named like one must not take its place. */
const NAMES_NO_FILE = /^-|^[a-z][a-z\d+.-]*:\/\//i;

function withVariables({ bare, start }: Bare): Piece[] {
  const pieces: Piece[] = [];
  let at = 0;
  for (const { 0: written, 1: name = "", index } of bare.matchAll(VARIABLE)) {
    pieces.push({ bare: bare.slice(at, index), start: start + at });
    pieces.push({ name, start: start + index, end: start + (at = index + written.length) });
  }
  return [...pieces, { bare: bare.slice(at), start: start + at }];
}

const startsAtHome = ({ lead }: Token): boolean => lead.startsWith("~/");

/** Equal lines share their tokens, so each is expanded once. */
const expanded = memoisedWeakly((token: Token): Token => {
  const pieces = piecesOf(token).flatMap((piece, index): Piece[] => {
    if (!isBare(piece)) return [piece];
    if (index > 0 || !startsAtHome(token)) return withVariables(piece);
    const { bare, start } = piece;
    return [{ name: "home_dir", start, end: start + 1 }, ...withVariables({ bare: bare.slice(1), start: start + 1 })];
  });
  if (pieces.every(isBare)) return token;
  const [first] = pieces;
  return makeToken(token, pieces, {
    lead: first && isBare(first) ? first.bare : "",
    plain: false,
    quoted: token.quoted,
  });
});

/** The token with a placeholder for each `$NAME`, and for a leading `~/`. */
export function withShorthands(token: Token): Token {
  return startsAtHome(token) || token.pieces || token.bare?.includes("$") ? expanded(token) : token;
}

/** As `textWord`, with the shorthands. */
export function expandedText(line: Line, token: Token): Word {
  return textWord(line, withShorthands(token));
}

/** As `valueWord`, with the shorthands. */
export function expandedValue(line: Line, token: Token): Word {
  return valueWord(line, withShorthands(token));
}

export function hasBareStar(token: Token): boolean {
  if (!token.pieces) return token.bare?.includes("*") ?? false;
  return token.pieces.some((piece) => isBare(piece) && piece.bare.includes("*"));
}

/** A program's argument, or a path of `rm`, `cp` or `mv`. */
export function patternWord(line: Line, written: Token): Word {
  const token = withShorthands(written);
  const word = textWord(line, token);
  if (!hasBareStar(token) || (word.kind !== "literal" && word.kind !== "interpolated")) return word;
  if (typeof token.parts[0] === "string" && NAMES_NO_FILE.test(token.parts[0])) return word;
  const stretches: Piece[][] = [[]];
  for (const piece of piecesOf(token)) {
    const [first = "", ...rest] = isBare(piece) ? piece.bare.split("*") : [piece];
    stretches.at(-1)?.push(first);
    for (const text of rest) stretches.push([text]);
  }
  const form = { lead: "", plain: false, quoted: true };
  return { ...word, betweenStars: stretches.map((pieces) => textWord(line, makeToken(token, pieces, form))) };
}
