// Field splitting and globs: from the expanded parts of a word to the arguments that it becomes.
import {
  concat,
  concatAll,
  copyWith,
  type Hole,
  holesOf,
  known,
  loneHole,
  mapHoles,
  mayBeEmpty,
  Pattern,
  type Piece,
  piecesOf,
  show,
  type Text,
} from "../../language/mod.ts";
import { inColumns, withoutColumns } from "../domain/checksum_columns.ts";
import { holdsDigest, withSample } from "../domain/checksum_samples.ts";
import { DISPLACED } from "../domain/trust_marks.ts";
import { isSpread } from "../domain/word_lists.ts";
import { type GlobSettings, hasMatch, mayMatchUntouched } from "../models/pattern_matches.ts";
import { derive } from "../solver/holes.ts";
import type { Command } from "./command.ts";
import { decideEmpty, maySplit } from "./comparisons.ts";
import { assignedValue, readVariable } from "./variables.ts";
import { withWordEnds } from "./word_ends.ts";

/**
 * `plain` text stays as it is, an `expanded` one is split and may hold wildcards, and a `break` ends a word of `"$@"`.
 * `code` is an unknown part of the script's own text, as in `eval set -- "$options"`, which may spell any words.
 */
export interface Segment {
  readonly kind: "plain" | "expanded" | "glob" | "break" | "code";
  readonly text: Text;
}

export interface Field {
  readonly text: Text;
  /** An unknown part may make it several words. */
  readonly splits?: boolean;
  /** If it is empty, it is no word at all. */
  readonly vanishes?: boolean;
  /** Its unknown part may hold quotes, so any of the words that it splits into may be empty. */
  readonly isCode?: boolean;
  /** The shell matches it against files here. */
  readonly isPattern?: boolean;
}

export const BREAK: Segment = { kind: "break", text: "" };

export const USUAL_SEPARATORS = " \t\n";
const GLOB = "glob:";
const WILDCARDS = /(\*+|\?|\[[^\]/]+\])/;
/**
 * The name of a hole that follows a call's arguments if one of them may have split, so that their number is uncertain.
 */
const FURTHER_WORDS = "further words";

function globHole({ current }: Command, source: string): Hole {
  const origin = { source: "host", name: "glob", span: current.site.span } as const;
  return { id: GLOB + source, origins: [origin], alphabet: "any", entry: true, not: [""] };
}

const isWildcard = (piece: Piece): boolean => typeof piece !== "string" && piece.id.startsWith(GLOB) && !piece.loose;

/** The text with each wildcard as it was written. The table of programs reads `*` as any name. */
export function withWildcards(text: Text): Text {
  return typeof text !== "string" && text.pieces.some(isWildcard)
    ? mapHoles(text, (hole) => (isWildcard(hole) ? hole.id.slice(GLOB.length) : hole))
    : text;
}

export const mayBeDisplaced = (word: Text): boolean =>
  typeof word !== "string" && word.marks.some(({ name }) => name === DISPLACED);
export const isFurtherWords = (word: Text): boolean => loneHole(word)?.id === FURTHER_WORDS && isSpread(word);

/** Splits known text at `IFS`. Each separator is `hard` if it makes an empty field when nothing precedes it. */
export function separatorPattern(separators: string): RegExp {
  if (separators === USUAL_SEPARATORS) return /([ \t\n]+)/;
  const set = (characters: string): string => `[${characters.replaceAll(/[\\\]^-]/g, "\\$&")}]`;
  const [blank, other] = [set(separators.replaceAll(/[^ \t\n]/g, "")), set(separators.replaceAll(/[ \t\n]/g, ""))];
  return new RegExp(`(${blank}*${other}${blank}*|${blank}+)`);
}

/** The text with the separators inside its checksum lines laid bare, so that it splits where the real text does. */
export function withColumns(text: Text, separators: string | undefined): Text {
  if (!holdsDigest(text)) return text;
  return separators === undefined ? withSample(text, "") : inColumns(text, separators, separatorPattern(separators));
}

/** Whether separators other than blanks may cut the hole. `withColumns` has cut a checksum already. */
export const mayHoldSeparator = ({ digestOf }: Hole, separators: string | undefined): boolean =>
  separators === undefined || (!digestOf && separators.trim() !== "");

/** `undefined` if `IFS` is not known. */
export function separatorsOf(command: Command): string | undefined {
  return known(readVariable(command, "IFS").value ?? USUAL_SEPARATORS);
}

/** What the script has set that changes the files that a pattern matches. `GLOBIGNORE` turns `dotglob` on too. */
export function globSettings(command: Command): GlobSettings {
  const hidesSome = (assignedValue(command, "GLOBIGNORE") ?? "") !== "";
  return { hidesSome, matchesDots: hidesSome || command.isOn("dotglob"), ignoresCase: command.isOn("nocaseglob") };
}

/** Under `nullglob`, a pattern that matches nothing is no word. Under `failglob`, it is an error. */
function isDroppedPattern(command: Command, text: Text): boolean {
  const { current, analysis } = command;
  const isError = analysis.host.isDescribed && command.isOn("failglob");
  if (!isError && !command.isOn("nullglob")) return false;
  if (!analysis.host.isDescribed) return current.either();
  const [path, settings] = [withWildcards(text), globSettings(command)];
  const matches = hasMatch(current, path, settings);
  if (isError && matches !== true) command.mayExit(`${show(path)} may match nothing`);
  if (isError || (matches ?? !current.either())) return false;
  if (matches === undefined && mayMatchUntouched(current, path, settings)) command.hasDroppedUnseen = true;
  return true;
}

class FieldBuilder {
  readonly fields: Field[] = [];
  private readonly command: Command;
  private readonly hasGlobs: () => boolean;
  private parts: (Text | Hole)[] = [];
  /** Quotes or text make it a word, whatever its unknown parts hold. */
  private isWord = false;
  private splits = false;
  private isCode = false;
  private hasGlob = false;

  constructor(command: Command, hasGlobs: () => boolean) {
    this.command = command;
    this.hasGlobs = hasGlobs;
  }

  end(keepsEmpty = false): void {
    const only = this.parts.length === 1 ? this.parts[0] : undefined;
    const text = only instanceof Pattern ? only : concatAll(this.parts);
    const isDropped = this.hasGlob && isDroppedPattern(this.command, text);
    if (!isDropped && (this.isWord || keepsEmpty || known(text) !== ""))
      this.fields.push({
        text,
        splits: this.splits || this.isCode || isSpread(text),
        isCode: this.isCode,
        isPattern: this.hasGlob,
        vanishes: !this.isWord && !keepsEmpty && mayBeEmpty(text),
      });
    this.parts = [];
    this.isWord = this.splits = this.isCode = this.hasGlob = false;
  }

  addPlain(text: Text): void {
    this.parts.push(text);
    this.isWord = true;
  }

  addCode(text: Text): void {
    this.addPlain(text);
    this.isCode = true;
  }

  addGlob(source: string): void {
    // `name[@]` hands an array to a function, and is not meant to match the file `name@`.
    if (source === "[@]" || !this.hasGlobs()) return this.addPlain(source);
    this.addPlain(concat(globHole(this.command, source)));
    this.splits = this.hasGlob = true;
  }

  addExpanded(text: Text): void {
    const { command } = this;
    if (known(text) === "") return void this.parts.push(text);
    const separators = separatorsOf(command);
    const marks = typeof text === "string" ? "" : new Pattern([], text.marks);
    // The pieces of a directory's path are no longer that directory.
    const isLost =
      separators === undefined || (separators.includes("/") && holesOf(text).some(({ directory }) => directory));
    for (const piece of piecesOf(withColumns(isLost ? derive(command.current, [text]) : text, separators))) {
      if (typeof piece === "string") this.addSplit(piece, separators ?? "", marks);
      else {
        this.parts.push(marks, piece);
        this.splits ||= separators !== "" && (maySplit(concat(piece)) || mayHoldSeparator(piece, separators));
      }
    }
  }

  private addSplit(text: string, separators: string, marks: Text): void {
    for (const [index, part] of text.split(separatorPattern(separators)).entries()) {
      if (index % 2 === 1) this.end(part.trim() !== "");
      else if (part !== "") {
        this.parts.push(marks);
        const pieces = text.includes("://") ? [part] : part.split(WILDCARDS);
        pieces.forEach((piece, at) => (at % 2 === 1 ? this.addGlob(piece) : this.addPlain(piece)));
      }
    }
  }
}

export function splitFields(command: Command, segments: readonly Segment[]): Field[] {
  // A URL's `?` matches no file.
  const hasGlobs = (): boolean => !segments.some(({ text }) => show(text).includes("://")) && !command.isOn("noglob");
  const builder = new FieldBuilder(command, hasGlobs);
  for (const { kind, text } of withWordEnds(command, segments)) {
    if (kind === "break") builder.end();
    else if (kind === "plain") builder.addPlain(text);
    else if (kind === "code") builder.addCode(text);
    else if (kind === "glob") builder.addGlob(show(text));
    else builder.addExpanded(text);
  }
  builder.end();
  return builder.fields;
}

/** Tries each field that may be no word both ways, while the command has room for more cases. */
export function withoutVanished({ current }: Command, fields: readonly Field[]): readonly Field[] {
  if (!fields.some(({ vanishes }) => vanishes)) return fields;
  return fields.flatMap((field) => {
    if (!field.vanishes || current.isCrowded) return [field];
    const text = decideEmpty(current, field.text);
    return text === "" ? [] : [{ text, splits: field.splits }];
  });
}

function asSpread(text: Text, changes: Partial<Hole> = {}): Text {
  const idOf = ({ id }: Hole): string => (id === FURTHER_WORDS ? "a further word" : id);
  return mapHoles(text, (hole) =>
    hole.directory ? hole : copyWith(hole, { id: idOf(hole), ...changes, spread: true, constant: false }),
  );
}

/** Tries a checksum line at the end both as its columns and as missing. */
export function withFailedChecksum({ current }: Command, words: Text[]): Text[] {
  const failed =
    holdsDigest(words.at(-1) ?? "") && !current.analysis.host.isDescribed ? withoutColumns(words) : undefined;
  return failed && current.either() ? failed : words;
}

/** The fields as a list that is meant to be split, as after `for`, `set --` or `name=(`. */
export function asWordList(command: Command, fields: readonly Field[]): Text[] {
  const { current } = command;
  const words = fields.flatMap(({ text, splits, vanishes, isCode }) => {
    if (isSpread(text) || !(splits || vanishes)) return [text];
    // Only separators that are no blanks make empty words.
    const nonEmpty = !isCode && /^\s*$/.test(separatorsOf(command) ?? "?");
    if (loneHole(text)) return [asSpread(text, { not: nonEmpty ? [""] : undefined })];
    const isGlob = holesOf(text).every(({ id, directory }) => directory || id.startsWith(GLOB));
    return [asSpread(text), ...(isGlob ? [] : [asSpread(derive(current, [text], { nonEmpty }))])];
  });
  return withFailedChecksum(command, words);
}

/** The fields as the arguments of a function, where each is meant as one word. */
export function asArguments(command: Command, fields: readonly Field[]): Text[] {
  const kept = withoutVanished(command, fields);
  const words = kept.map(({ text, vanishes }) => (vanishes ? asSpread(text) : text));
  const splitting = kept.filter(({ text, splits }) => splits && !isSpread(text)).map(({ text }) => text);
  if (splitting.length === 0) return withFailedChecksum(command, words);
  const mark = new Pattern([], [{ source: "host", name: DISPLACED, span: command.current.site.span }]);
  const from = kept.findIndex(({ text }) => text === splitting[0]);
  const later = words.slice(from + 1);
  const further = derive(command.current, [...splitting, ...later], { nonEmpty: !later.some(mayBeEmpty) });
  return [
    ...words.map((word, at) => (at < from ? word : concat(mark, word))),
    asSpread(further, { id: FURTHER_WORDS }),
  ];
}
