// The operators of `${…}` that edit a value. Where the edit reaches into unknown text, as much as is sure stays known.
import {
  concat,
  concatAll,
  copyWith,
  dropPrefix,
  holesOf,
  isLoose,
  known,
  mapHoles,
  mapLiterals,
  Pattern,
  type Piece,
  piecesOf,
  prefixOf,
  type Text,
} from "../../language/mod.ts";
import type { Case } from "../solver/case.ts";
import { derive } from "../solver/holes.ts";
import { MAX_REPLACED_TEXT } from "../solver/limits.ts";
import { isRespelt, type ShellPattern } from "./comparisons.ts";
import { canMatch, escapeGlob, type Glob, literalOf, matchingLengths, mayGoOn, parseGlob } from "../domain/globs.ts";

/** Unknown text that an edit makes from these texts. If they hold no blank or shell syntax, nor does the result. */
export function edited(current: Case, text: Text, ...added: readonly Text[]): Text {
  const isWord = (piece: Piece): boolean =>
    typeof piece === "string" ? /^[\w+=,@%./:-]*$/.test(piece) : piece.alphabet !== "any";
  const alphabet = [text, ...added].flatMap(piecesOf).every(isWord) ? "word" : "any";
  return derive(current, [text, ...added], { alphabet });
}

const loosely = (text: Text): Text => mapHoles(text, (hole) => copyWith(hole, { loose: true }));
const withPieces = (text: Text, pieces: readonly Piece[]): Text =>
  concatAll(typeof text === "string" ? pieces : [new Pattern(pieces, text.marks)]);
const reverse = (text: string): string => [...text].toReversed().join("");

export function globOf(pattern: ShellPattern): Glob | undefined {
  if (!pattern || "glob" in pattern) return pattern?.glob;
  const literal = known(pattern.text);
  return literal === undefined ? undefined : parseGlob(escapeGlob(literal));
}

function mirrored(text: Text): Text {
  return withPieces(
    text,
    piecesOf(text)
      .map((piece) => (typeof piece === "string" ? reverse(piece) : piece))
      .toReversed(),
  );
}

/** The text without a start that matches, if that can be told from the part that is known. */
function withoutStart(text: Text, glob: Glob, longest: boolean): Text | undefined {
  const pieces = piecesOf(text);
  const start = [...prefixOf(text)];
  if (isLoose(text) || !canMatch(glob, start.join(""))) return undefined;
  const lengths = matchingLengths(glob, start);
  const hasFixedLength = !glob.includes("*");
  const isSure =
    known(text) !== undefined || !mayGoOn(glob, start) || (lengths.length > 0 && (!longest || hasFixedLength));
  if (isSure) {
    const length = (longest ? lengths.at(-1) : lengths[0]) ?? 0;
    return withPieces(text, [start.slice(length).join(""), ...pieces.slice(start.length > 0 ? 1 : 0)]);
  }
  // `##*/` cuts at the last slash, wherever the text starts.
  const end = longest && glob[0] === "*" ? literalOf(glob.slice(1)) : undefined;
  const isPlain = (piece: Piece): boolean => typeof piece === "string" || (end === "/" && piece.alphabet === "name");
  const from = pieces.findLastIndex((piece) => !isPlain(piece)) + 1;
  const at = pieces.findLastIndex((piece) => typeof piece === "string" && end !== undefined && piece.includes(end));
  const last = pieces[at];
  if (!end || at < from || typeof last !== "string") return undefined;
  return withPieces(text, [last.slice(last.lastIndexOf(end) + end.length), ...pieces.slice(at + 1)]);
}

/** `#`, `##`, `%` and `%%`. */
export function removeMatch(current: Case, text: Text, operator: string, pattern: ShellPattern): Text {
  const rest = withoutMatch(current, text, operator, pattern);
  // A `..` that only stands for a parent is not there to be cut.
  const isSure = !isRespelt(text) || isRespelt(rest) || /^\.*[^./][^/]*$/.test(known(rest) ?? "");
  return isSure ? rest : edited(current, text);
}

function withoutMatch(current: Case, text: Text, operator: string, pattern: ShellPattern): Text {
  const glob = globOf(pattern);
  const longest = operator.length === 2;
  if (operator.startsWith("#")) return (glob && withoutStart(text, glob, longest)) ?? edited(current, text);
  const exact = glob && withoutStart(mirrored(text), glob.toReversed(), longest);
  if (exact !== undefined) return mirrored(exact);
  const pieces = piecesOf(text);
  const at = pieces.findLastIndex((piece) => typeof piece === "object");
  const [last, before] = [pieces[at], pieces[at - 1]];
  if (!glob || longest || typeof last !== "object") return edited(current, text);
  if (last.directory && literalOf(glob) === "/") return text;
  const isParent = glob.length === 2 && glob[1] === "*" && literalOf(glob.slice(0, 1)) === "/";
  if (isParent && last.alphabet === "name" && typeof before === "string" && before.includes("/"))
    return withPieces(text, [...pieces.slice(0, at - 1), before.slice(0, before.lastIndexOf("/"))]);
  const end = edited(current, concatAll(pieces.slice(at)));
  return at === 0 ? end : concat(withPieces(text, pieces.slice(0, at)), loosely(end));
}

function replaceIn(text: string, operator: string, glob: Glob, replacement: Text): Text {
  const characters = [...text];
  if (operator === "/%") {
    const length = matchingLengths(glob.toReversed(), characters.toReversed()).at(-1);
    return length === undefined ? text : concat(characters.slice(0, characters.length - length).join(""), replacement);
  }
  const parts: Text[] = [];
  let at = 0;
  do {
    const length = matchingLengths(glob, characters.slice(at)).at(-1);
    const isMatch = length !== undefined && (length > 0 || operator === "/#" || (text === "" && glob.length > 0));
    parts.push(isMatch ? replacement : (characters[at] ?? ""));
    at += isMatch ? length : 1;
    if (operator === "/#" || (isMatch && operator === "/")) break;
  } while (at < characters.length);
  return concatAll([...parts, characters.slice(at).join("")]);
}

/** `/`, `//`, `/#` and `/%`. */
export function replaceMatches(
  current: Case,
  text: Text,
  operator: string,
  pattern: ShellPattern,
  replacement: Text,
): Text {
  const glob = globOf(pattern);
  const literals = piecesOf(text)
    .filter((piece) => typeof piece === "string")
    .join("");
  // Newer versions of bash read `&` as the match.
  const isPlain = !piecesOf(replacement).some((piece) => typeof piece === "string" && /[&\\]/.test(piece));
  if (!glob || !isPlain || isRespelt(text) || literals.length > MAX_REPLACED_TEXT || !canMatch(glob, literals))
    return edited(current, text, replacement);
  const whole = known(text);
  if (whole !== undefined) return concat(withPieces(text, []), replaceIn(whole, operator, glob, replacement));
  const changed = (piece: Piece): Text => {
    if (typeof piece === "string") return operator === "//" ? replaceIn(piece, operator, glob, replacement) : piece;
    return piece.directory ? concat(piece) : loosely(edited(current, concat(piece), replacement));
  };
  const sought = literalOf(glob);
  if (operator !== "//" && sought && literals.includes(sought)) {
    const start = prefixOf(text);
    const isInStart = operator === "/" ? start.includes(sought) : operator === "/#" && start.startsWith(sought);
    if (!isInStart) return edited(current, text, replacement);
    return concat(replaceIn(start, operator, glob, replacement), dropPrefix(text, start.length));
  }
  const isLocal = sought !== undefined && holesOf(text).some((hole) => !hole.directory);
  return isLocal
    ? concatAll([withPieces(text, []), ...piecesOf(text).map(changed)])
    : edited(current, text, replacement);
}

/** `^`, `^^`, `,` and `,,`. */
export function changeCase(current: Case, text: Text, operator: string): Text {
  const whole = known(text);
  if (whole === undefined || /[^\0-\x7f]/.test(whole)) return edited(current, text);
  const change = (part: string): string => (operator.startsWith("^") ? part.toUpperCase() : part.toLowerCase());
  return mapLiterals(text, (all) => (operator.length === 2 ? change(all) : change(all.slice(0, 1)) + all.slice(1)));
}

/** The part that `:offset:length` takes of so many items, or `undefined` if that is an error. */
export function sliceBounds(count: number, offset: number, length: number | undefined): [number, number] | undefined {
  const start = offset < 0 ? count + offset : offset;
  if (start < 0 || start > count) return [0, 0];
  const end = length === undefined ? count : length < 0 ? count + length : start + length;
  return end < start ? undefined : [start, end];
}

export function slice(current: Case, text: Text, offset: number, length: number | undefined): Text {
  const start = prefixOf(text);
  const isInStart =
    known(text) !== undefined ||
    (offset >= 0 && length !== undefined && length >= 0 && offset + length <= start.length);
  const bounds =
    isInStart && !isLoose(text) && !/[^\0-\x7f]/.test(start) ? sliceBounds(start.length, offset, length) : undefined;
  return bounds ? withPieces(text, [start.slice(...bounds)]) : edited(current, text);
}
