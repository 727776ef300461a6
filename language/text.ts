// Text that may be partly unknown. Effects, paths, shell scripts and the policy all work on `Text`, so a run, where
// it is nearly always a plain string, and an analysis, where it has holes, go through the same code.
import type { Span } from "./source.ts";
import type { Value } from "./value.ts";

/** Where unknown text came from. `lost` is text that an analysis gave up following. */
export type Source =
  | "argument"
  | "catch"
  | "proxy_args"
  | "env"
  | "network"
  | "file"
  | "program"
  | "host"
  | "literal"
  | "caller"
  | "lost";

/** One step in the trace of a value from its source. `before` leads to the earlier steps. */
interface Step {
  readonly span: Span;
  readonly note: string;
  readonly before: Step | undefined;
}

export interface Origin {
  readonly source: Source;
  /** The argument, variable, URL, path, program or host fact, with `*` for what is unknown. `*` alone is all of them. */
  readonly name: string;
  /** Where the text entered. */
  readonly span: Span;
  readonly steps?: Step | undefined;
  /** It went through a decoder such as base64. */
  readonly decoded?: boolean;
  /** A filter may have left some of it out, so a hash of this text says nothing of the rest. */
  readonly partial?: boolean;
  /** For `lost` text, an option such as `--force` that was among the merged words. A `*` in it is unknown. */
  readonly option?: string;
  /** Its hash was compared with an expected one on every path to here. */
  readonly verified?: boolean;
  /** On the mark of text that had NULs: that text as `show` gives it, or the empty string once a filter has changed it. */
  readonly withNuls?: string;
}

export const isLost = ({ source }: Origin): boolean => source === "lost";

/**
 * What a hole can hold, from widest to narrowest. A `word` has no blank and no shell syntax. A `name` is a word that
 * also stays within one path segment and is not `.` or `..`. A `number` is a name that reads as a number.
 */
export const ALPHABETS = ["any", "word", "name", "number"] as const;
export type Alphabet = (typeof ALPHABETS)[number];

export interface Hole {
  /** Holes of one id were made in the same way. They hold the same text only if they are `constant`. */
  readonly id: string;
  readonly origins: readonly Origin[];
  readonly alphabet: Alphabet;
  /** Texts that it is known not to be. */
  readonly not?: readonly string[];
  /** It has one value for the whole run: an argument of the invoked command, a host variable or a host fact. */
  readonly constant?: boolean;
  /** It is an absolute directory; its id is the host fact's name, such as `cwd` or `home_dir`. */
  readonly directory?: boolean;
  /**
   * It is part of a cleaned path, and cleaning may have removed text beside it. The place is right, but the spelling
   * may not be.
   */
  readonly loose?: boolean;
  /** It names something in a directory: any characters, but it stays beneath that directory. */
  readonly entry?: boolean;
  /** A shell works it out while it runs, so not even a real run knows it beforehand. */
  readonly computed?: boolean;
  /** It is this text, quoted as one shell word (or as several, if `spread`). */
  readonly quotes?: Text;
  /** It stands for any number of argv slots. */
  readonly spread?: boolean;
  /** It is a strong hash of text from these origins. */
  readonly digestOf?: readonly Origin[];
}

export type Piece = string | Hole;

const NO_MARKS: readonly Origin[] = [];

/** Literal pieces and holes. One without holes exists only to carry `marks`. */
export class Pattern {
  readonly pieces: readonly Piece[];
  /** The origins of its literal pieces, where they matter: a constant that was decoded. */
  readonly marks: readonly Origin[];
  #key: string | undefined;

  constructor(pieces: readonly Piece[], marks: readonly Origin[] = NO_MARKS) {
    this.pieces = pieces;
    this.marks = marks;
  }

  /** The key by which an analysis compares patterns. It is made once, since each is compared many times. */
  keyBy(make: (pattern: Pattern) => string): string {
    return (this.#key ??= make(this));
  }
}

export type Text = string | Pattern;

/** A list of unknown length whose items all fit one text. */
export class UnknownList {
  readonly item: Text;
  /** It is `${proxy_args}`. */
  readonly forwarded: boolean;
  /** Its items one by one, where their number is known after all. */
  readonly items: readonly Text[] | undefined;

  constructor(item: Text, forwarded = false, items?: readonly Text[]) {
    this.items = items;
    this.item = item;
    this.forwarded = forwarded;
  }
}

/** A value as far as it is known. */
export type Abstract = Value | Pattern | UnknownList;

export function piecesOf(text: Text): readonly Piece[] {
  if (typeof text !== "string") return text.pieces;
  return text === "" ? [] : [text];
}

/** Joins texts and holes. The result is a plain string if nothing is unknown or marked. */
export function concat(...parts: readonly (Text | Hole)[]): Text {
  return concatAll(parts);
}

/** `concat` for a list of any length. */
export function concatAll(parts: readonly (Text | Hole)[]): Text {
  const pieces: Piece[] = [];
  let marks = NO_MARKS;
  let literal = "";
  for (let at = 0; at < parts.length; at += 1) {
    const part = parts[at] as Text | Hole;
    if (typeof part === "string") {
      literal += part;
      continue;
    }
    const isText = part instanceof Pattern;
    if (isText && part.marks.length > 0) marks = [...new Set([...marks, ...part.marks])];
    const own = isText ? part.pieces : [part];
    for (let index = 0; index < own.length; index += 1) {
      const piece = own[index] as Piece;
      if (typeof piece === "string") literal += piece;
      else {
        if (literal !== "") pieces.push(literal);
        pieces.push(piece);
        literal = "";
      }
    }
  }
  if (pieces.length === 0 && marks.length === 0) return literal;
  if (literal !== "") pieces.push(literal);
  return new Pattern(pieces, marks);
}

/** Whether the text has neither holes nor marks. */
export const isString = (text: Text): text is string => typeof text === "string";

export function joinTexts(texts: readonly Text[], separator: string): Text {
  if (texts.every(isString)) return texts.join(separator);
  const parts: Text[] = [];
  for (const text of texts) parts.push(separator, text);
  return concatAll(parts.slice(1));
}

const isHole = (piece: Piece): piece is Hole => typeof piece !== "string";

export function holesOf(text: Text): Hole[] {
  return typeof text === "string" ? [] : text.pieces.filter(isHole);
}

/** The whole text, if all of it is known. */
export function known(text: Text): string | undefined {
  if (typeof text === "string") return text;
  const first = text.pieces[0] ?? "";
  return typeof first === "string" && text.pieces.length < 2 ? first : undefined;
}

/** The hole, if the text is nothing else. */
export function loneHole(text: Text): Hole | undefined {
  const first = typeof text === "string" || text.pieces.length > 1 ? undefined : text.pieces[0];
  return typeof first === "object" ? first : undefined;
}

/** The known text before the first hole. */
export function prefixOf(text: Text): string {
  const first = typeof text === "string" ? text : text.pieces[0];
  return typeof first === "string" ? first : "";
}

/** The known text after the last hole. */
export function suffixOf(text: Text): string {
  const last = typeof text === "string" ? text : text.pieces[text.pieces.length - 1];
  return typeof last === "string" ? last : "";
}

/** Everything that flowed into the text. */
export function originsOf(text: Text): Origin[] {
  if (typeof text === "string") return [];
  const origins = text.marks.slice();
  text.pieces.forEach((piece) => typeof piece !== "string" && piece.origins.forEach((origin) => origins.push(origin)));
  return origins;
}

/** A string as a part of a key. Its length comes first, so that nothing in it can pass for the start of another part. */
export const delimited = (text: string): string => `${text.length}"${text}`;

/** The text for a reader, with `*` for each unknown part. */
export function show(text: Text): string {
  if (typeof text === "string") return text;
  let shown = "";
  let isAfterHole = false;
  for (const piece of text.pieces) {
    shown += typeof piece === "string" ? piece : isAfterHole ? "" : "*";
    isAfterHole = typeof piece !== "string";
  }
  return shown;
}

/** Splits at each match in the literal pieces. A hole is taken to hold no separator; every part keeps the marks. */
export function splitText(text: Text, separator: string | RegExp): Text[] {
  if (typeof text === "string") return text.split(separator);
  if (loneHole(text)) return [text];
  const { marks } = text;
  const parts: Text[] = [];
  let pieces: Piece[] = [];
  const endPart = (): void => {
    const first = pieces[0] ?? "";
    const isPlain = typeof first === "string" && pieces.length < 2 && marks.length === 0;
    parts.push(isPlain ? first : new Pattern(pieces, marks));
    pieces = [];
  };
  for (const piece of text.pieces) {
    if (typeof piece !== "string") pieces.push(piece);
    else
      piece.split(separator).forEach((each, index) => {
        if (index > 0) endPart();
        if (each !== "") pieces.push(each);
      });
  }
  endPart();
  return parts;
}

/** Drops characters from the start of the known prefix. */
export function dropPrefix(text: Text, length: number): Text {
  if (typeof text === "string") return text.slice(length);
  const [first, ...rest] = text.pieces;
  return typeof first === "string" ? concat(new Pattern([first.slice(length), ...rest], text.marks)) : text;
}

export function mapHoles(text: Text, change: (hole: Hole) => Text | Hole): Text {
  if (typeof text === "string") return text;
  const parts = text.pieces.map((piece) => (typeof piece === "string" ? piece : change(piece)));
  return concatAll(text.marks.length === 0 ? parts : [new Pattern([], text.marks), ...parts]);
}

export function mapLiterals(text: Text, change: (literal: string) => string): Text {
  if (typeof text === "string") return change(text);
  return concat(
    new Pattern(
      text.pieces.map((piece) => (typeof piece === "string" ? change(piece) : piece)),
      text.marks,
    ),
  );
}

/** Whether a hole's alphabet is this one or a narrower one. */
export function isWithin(hole: Hole, alphabet: Alphabet): boolean {
  return ALPHABETS.indexOf(hole.alphabet) >= ALPHABETS.indexOf(alphabet);
}

/** Whether two texts are certain to be equal. Each loosening may have its own spelling, so a loose hole equals only itself. */
export function isSameText(left: Text, right: Text): boolean {
  if (!hasSamePieces(left, right)) return false;
  const theirs = holesOf(right);
  return holesOf(left).every((hole, at) => hole === theirs[at] || (!hole.loose && !theirs[at]?.loose));
}

/** Two such paths name the same place, even if one is loose and so may be spelt differently. */
export function hasSamePieces(left: Text, right: Text): boolean {
  if (typeof left === "string" && typeof right === "string") return left === right;
  const [ours, theirs] = [piecesOf(left), piecesOf(right)];
  const isSame = (piece: Piece, index: number): boolean => {
    const other = theirs[index];
    if (typeof piece === "string" || typeof other !== "object") return piece === other;
    return piece.constant === true && piece.id === other.id;
  };
  return ours.length === theirs.length && ours.every(isSame);
}

/** Whether the literal pieces say nothing certain about the spelling. */
export function isLoose(text: Text): boolean {
  return typeof text !== "string" && text.pieces.some((piece) => typeof piece !== "string" && piece.loose === true);
}

/** The same place, with a spelling that is not certain. A checksum stays as it is, since a comparison must still verify. */
export function loosened(text: Text): Text {
  return mapHoles(text, (hole) => (hole.digestOf ? hole : { ...hole, loose: true }));
}

/** Whether some filling of the holes gives this string. */
export function mayBe(text: Text, candidate: string): boolean {
  const whole = known(text);
  if (whole !== undefined) return whole === candidate;
  if (isLoose(text)) return true;
  const hole = loneHole(text);
  if (hole?.not?.includes(candidate)) return false;
  if (hole?.alphabet === "number") return /^[-+]?[\d.]+$/.test(candidate);
  if (hole?.alphabet === "name" && (candidate === "." || candidate === "..")) return false;
  if (hole?.directory) return /^([A-Za-z]:)?[\\/]/.test(candidate);
  const pieces = piecesOf(text);
  const suffix = suffixOf(text);
  if (!candidate.startsWith(prefixOf(text)) || !candidate.endsWith(suffix)) return false;
  let at = 0;
  for (const piece of suffix === "" ? pieces : pieces.slice(0, -1)) {
    if (typeof piece !== "string") continue;
    const found = candidate.indexOf(piece, at);
    if (found < 0) return false;
    at = found + piece.length;
  }
  return at + suffix.length <= candidate.length && (candidate !== "" || mayBeEmpty(text));
}

/** Whether some filling of the holes makes the two equal, as far as their ends tell. */
export function mayBeEqual(left: Text, right: Text): boolean {
  const ours = known(left);
  const theirs = known(right);
  if (theirs !== undefined) return mayBe(left, theirs);
  if (ours !== undefined) return mayBe(right, ours);
  if (isLoose(left) || isLoose(right)) return true;
  const [prefixes, suffixes] = [[prefixOf(left), prefixOf(right)] as const, [suffixOf(left), suffixOf(right)] as const];
  return (
    (prefixes[0].startsWith(prefixes[1]) || prefixes[1].startsWith(prefixes[0])) &&
    (suffixes[0].endsWith(suffixes[1]) || suffixes[1].endsWith(suffixes[0]))
  );
}

export function mayBeEmpty(text: Text): boolean {
  return piecesOf(text).every(
    (piece) => typeof piece !== "string" && !piece.directory && piece.alphabet !== "number" && !piece.not?.includes(""),
  );
}

/** Text that nothing is known of and that came from nowhere in particular. */
export function anyText(traits: Partial<Hole> = {}): Pattern {
  return new Pattern([{ id: "unknown", origins: [], alphabet: "any", ...traits }]);
}
