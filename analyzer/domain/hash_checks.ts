// When a comparison with a checksum verifies what the checksum was computed from.
//
// Scripts cut a hash out of a checksum line in many ways. So a checksum carries a sample: the same line with a made-up
// hash. Each edit is tried on the sample, and the result verifies something only while the sample still holds its hash.
// An edit that cannot be tried, or that could treat another hash differently, leaves an empty sample.
//
// A broken hash keeps its `digestOf`: a later edit may restore it, as a second `rev` does, and it is still no witness for
// its own file. So `digestOf` alone proves nothing, and only this file decides what a comparison verifies.
import {
  concat,
  concatAll,
  copyWith,
  type Hole,
  holesOf,
  known,
  LEAST_DIGEST_DIGITS,
  loneHole,
  mapHoles,
  mayBeEmpty,
  type Origin,
  originsOf,
  piecesOf,
  prefixOf,
  SHA256_DIGITS,
  show,
  spellsDigest,
  suffixOf,
  type Text,
} from "../../language/mod.ts";
import { EditLog } from "./edit_log.ts";
import { originsKey } from "./identity.ts";
import { isTrustMark } from "./trust_marks.ts";

/** A whole checksum equals no shorter text, so this only has to rule out a comparison with the file's name. */
const FEWEST_DIGITS = 6;
/** As long as a SHA-512. It has every hex digit, so an edit that drops or changes one shows. */
const SAMPLE_HASH =
  "a3f09c1e7b5d2846e90b4d7f61c8a523d84b0e6f2a9c715308f6b2d4c97e1a35" +
  "6c1d8e40f7a2b9531e5fa07c3b68d294b07e92c5d13f46a8f25a6d0981c4e37b";
/**
 * It differs from the first in every place, and no two places have the same pair of digits. So the two results of an edit
 * show where each of their digits came from.
 */
const OTHER_HASH =
  "015473965d2e542f325634c65faacbfe235a2917b2561639c7103c5dfd425951" +
  "3730f5074bb6747024d3d8fbcc42b1a193071d081ca0bbfbd747d6df6488a4af";
export const sampleHash = (digits = SHA256_DIGITS): string => SAMPLE_HASH.slice(0, digits);
/** Room for two lines with long paths. It keeps a loop from growing a sample for ever. */
const LONGEST_SAMPLE = 16 * SHA256_DIGITS;

/** The sample is kept as one more origin of the hash, so that it goes wherever the hash goes. */
const SAMPLE = "sample:";
const isSample = ({ source, name }: Origin): boolean => source === "literal" && name.startsWith(SAMPLE);

const isDigest = ({ digestOf }: Hole): boolean => digestOf !== undefined;
export const holdsDigest = (text: Text): boolean => typeof text !== "string" && holesOf(text).some(isDigest);

/** The ops give a bare hash, which needs no sample. */
function keptSample({ digestOf }: Hole): string {
  return digestOf ? (digestOf.find(isSample)?.name.slice(SAMPLE.length) ?? sampleHash()) : "x";
}

/** Parts the items in the sample of a list. */
const NEXT_ITEM = "\u0002";

/** One hole stands for each item of a list, so among several items it need not be the hash. */
function sampleOfHole(hole: Hole): string {
  const sample = keptSample(hole);
  return sample.includes(NEXT_ITEM) ? "" : sample;
}

export const listSample = (items: readonly string[]): string => items.join(NEXT_ITEM);

/** The samples of a list's items, if the list is made from one checksum. */
export function itemSamples(item: Text): string[] {
  const hole = loneHole(item);
  const items = hole ? keptSample(hole).split(NEXT_ITEM) : [];
  return items.flatMap(linesOf).length === 1 ? items : [];
}

/** What the text may look like, with `vary` applied to each checksum. Unknown text that is no checksum is an `x`. */
export function sampleOf(text: Text, vary = (sample: string): string => sample): string {
  return piecesOf(text)
    .map((piece) => (typeof piece === "string" ? piece : isDigest(piece) ? vary(sampleOfHole(piece)) : "x"))
    .join("");
}

const LONG_HEX = new RegExp(`[\\da-f]{${LEAST_DIGEST_DIGITS},}`, "gi");
const EACH_STRETCH = new RegExp(`(?=([\\da-f]{${LEAST_DIGEST_DIGITS}}))`, "g");

/** Stands in a sample for the unknown part of a file's name, which may hold blanks. */
const UNKNOWN_NAME = "\u0003";

/** Stands for a part of a file's name that looks like a hash, and that a search of the line would find. */
const HASH_IN_NAME = "\u0004";

/** A file's name as a sample shows it. A name that looks like a hash must not pass for one. */
export const sampleName = (file: Text): string =>
  sampleOf(mapHoles(file, (hole) => (hole.alphabet === "any" ? UNKNOWN_NAME : hole))).replaceAll(
    LONG_HEX,
    HASH_IN_NAME,
  );

/** Whether both have the same hex digits somewhere, and enough of them in a row. */
function sharesDigits(sample: string, other: string): boolean {
  const lower = other.toLowerCase();
  return [...sample.toLowerCase().matchAll(EACH_STRETCH)].some(([, digits = "?"]) => lower.includes(digits));
}

const keepsHash = (sample: string): boolean => sharesDigits(sample, SAMPLE_HASH);
const isWhole = (hole: Hole): boolean => keepsHash(sampleOfHole(hole));

const reversed = (text: string): string => [...text].toReversed().join("");

/** The same stretch of the other hash, or nothing if these digits are no stretch of the sample's, in either direction. */
function otherDigits(digits: string): string {
  const stretchFor = (own: string): string => {
    const at = SAMPLE_HASH.indexOf(own);
    return at < 0 ? "" : OTHER_HASH.slice(at, at + own.length);
  };
  const lower = digits.toLowerCase();
  const other = stretchFor(lower) || reversed(stretchFor(reversed(lower)));
  return digits === lower ? other : other.toUpperCase();
}

const withOtherHash = (sample: string): string => sample.replaceAll(LONG_HEX, otherDigits);

const linesOf = (sample: string): string[] => sample.split("\n").filter(keepsHash);

/** The text, in which each checksum looks like this sample. */
export function withSample(text: Text, sample: string): Text {
  const name = SAMPLE + (sample.length > LONGEST_SAMPLE ? "" : sample.replace(/\n+$/, ""));
  return mapHoles(text, (hole) => {
    const span = hole.origins[0]?.span;
    if (!hole.digestOf || !span) return hole;
    const hashed = hole.digestOf.filter((origin) => !isSample(origin));
    return copyWith(hole, { digestOf: [...hashed, { source: "literal", name, span }] });
  });
}

/** What an edit makes of its input's sample, or nothing if it cannot tell. It tells `log` what it looks for and writes. */
export type Edit = (sample: string, log: EditLog) => string | undefined;

/** The result counts only if any other hash would stand in the same place, and no stray digit of it is left elsewhere. */
function editedSample(edit: Edit, input: Text): string {
  const [log, twin] = [new EditLog(), new EditLog()];
  const after = edit(sampleOf(input), log) ?? "";
  const other = edit(sampleOf(input, withOtherHash), twin);
  return other === withOtherHash(after) && log.isBlind(twin) ? after : "";
}

/** Starts the sample of a hash whose lines and columns are not known, such as a hex dump. */
const RESPELT = "\u0001";
/** What hex and both kinds of base64 spell a hash with. */
const DUMP_DIGITS = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz+/-_";
/** It has more lines, and a longer line, than any dump of a checksum needs. */
const DUMP = `${DUMP_DIGITS.repeat(16)}==\n${"0f 1e\n".repeat(2 * SAMPLE_HASH.length)}`;

/** Whether the edit changes no more than case, blanks and punctuation. */
function keepsEveryDigit(edit: Edit, input: Text): boolean {
  const digitsOf = (text = ""): string => text.toLowerCase().replaceAll(/[^\da-z]/g, "");
  const [dump, log] = [sampleOf(input, () => DUMP), new EditLog()];
  return digitsOf(edit(dump, log)) === digitsOf(dump) && log.ignores(DUMP_DIGITS);
}

const samplesIn = (text: Text): string => holesOf(text).map(sampleOfHole).join("\n");

/** For output that spells all of its input in another way, as hex or base64 does. A hash stays a hash. */
export function respelt(input: Text, output: Text): Text {
  return holdsDigest(output) ? withSample(output, RESPELT + samplesIn(input)) : output;
}

/**
 * The text with each checksum line cut at these separators, which `pattern` finds and captures. Each column is a hole of its
 * own. A checksum whose columns are not known may be any words, and none of them verifies anything.
 */
export function inColumns(text: Text, separators: string, pattern: RegExp): Text {
  return mapHoles(text, (hole) => {
    if (!isDigest(hole) || separators === "") return hole;
    const sample = sampleOfHole(hole);
    const parts = sample.split(pattern);
    // Any other file may be missing, and then there are no columns.
    const isOfDownload = hashedIn([hole]).some(({ source }) => source === "network");
    const isKnown = isOfDownload && sample !== "" && !sample.includes(RESPELT) && !/[\da-f]/i.test(separators);
    if (isKnown && parts.length === 1 && !sample.includes(UNKNOWN_NAME)) return hole;
    if (!isKnown || linesOf(sample).length > 1) return withSample(concat(copyWith(hole, { alphabet: "any" })), "");
    const column = (part: string, at: number): Text => {
      const alphabet = part.includes(UNKNOWN_NAME) ? "any" : hole.alphabet;
      return withSample(concat(copyWith(hole, { id: `${hole.id}/${at}`, alphabet, not: [""] })), part);
    };
    return concatAll(parts.map((part, at) => (at % 2 === 1 || part === "" ? part : column(part, at))));
  });
}

const isColumn = (text: Text): boolean => {
  const hole = loneHole(text);
  return hole !== undefined && isDigest(hole) && hole.not?.includes("") === true && /\/\d+$/.test(hole.id);
};

/** The text, in which each column of a checksum line may be empty, as it is if the tool has failed. */
export const withEmptyColumns = (text: Text): Text =>
  mapHoles(text, (hole) => (isColumn(concat(hole)) ? copyWith(hole, { not: undefined }) : hole));

/**
 * If the words end in the columns of a checksum line: the same words where the tool may have failed. Any number of hashes stands
 * for no word, so that a comparison with an expected hash that may be empty does not count as a way round the check.
 */
export function withoutColumns(words: readonly Text[]): Text[] | undefined {
  const start = words.findLastIndex((word) => !isColumn(word)) + 1;
  const hash = words.slice(start).flatMap(holesOf).find(isWhole);
  return hash && [...words.slice(0, start), concat(copyWith(hash, { not: undefined, spread: true }))];
}

const isSameSource = (one: Origin, other: Origin): boolean => one.source === other.source && one.name === other.name;
const contentOf = (hole: Hole): string => originsKey(hashedIn([hole]));

/** What is made from several checksums of one content, such as the columns of a line, is a checksum of that content. */
function withSharedDigest(input: Text, output: Text): Text {
  if (typeof input === "string" || input.pieces.length < 2 || !holdsDigest(input)) return output;
  const [holes, made] = [holesOf(input), loneHole(output)];
  const isShared = holes.every(isDigest) && new Set(holes.map(contentOf)).size === 1;
  // Other text that has gone into the output may be a secret, which a checksum is taken not to show.
  const isOwn = made?.origins.every((origin) => originsOf(input).some((each) => isSameSource(each, origin)));
  return isShared && isOwn ? mapHoles(output, (hole) => copyWith(hole, { digestOf: holes[0]?.digestOf })) : output;
}

/** Checksums with nothing between them may be alternatives, of which only one is printed: `sha256sum f || shasum -a 256 f`. */
function alternativesIn(input: Text): Text[] {
  const holes = holesOf(input);
  return holes.length > 1 && holes.length === piecesOf(input).length ? holes.map((hole) => concat(hole)) : [];
}

/** The `output` of an edit of `input`, with what `edit` makes of the sample. */
export function afterEdit(input: Text, made: Text, edit: Edit): Text {
  const output = holdsDigest(made) ? made : withSharedDigest(input, made);
  if (!holdsDigest(output)) return output;
  const before = sampleOf(input);
  // What is left of a broken hash could steer the edit of a whole one beside it.
  if (holesOf(input).some((hole) => sampleOfHole(hole) === "")) return withSample(output, "");
  if (before.includes(RESPELT)) {
    if (!keepsEveryDigit(edit, input)) return withSample(output, "");
    return holesOf(output).length > 1 ? output : withSample(output, samplesIn(input));
  }
  const after = editedSample(edit, input);
  if (alternativesIn(input).some((each) => !keepsHash(editedSample(edit, each)))) return withSample(output, "");
  // If one of several hashes is left, there is no telling whose it is.
  const count = linesOf(before).length;
  if (count > 1 && linesOf(after).length < count) return withSample(output, "");
  // Several holes keep their own samples, so the edit must have left those as they were.
  const essence = (sample: string): string => sample.trim().toLowerCase();
  if (holesOf(output).length > 1) return essence(after) === essence(sampleOf(output)) ? output : withSample(output, "");
  const [start, end] = [prefixOf(output), suffixOf(output)];
  const hasEnds = after.startsWith(start) && after.endsWith(end);
  return withSample(output, hasEnds ? after.slice(start.length, after.length - end.length) : after);
}

const hashedIn = (holes: readonly Hole[]): Origin[] =>
  holes.flatMap(({ digestOf }) => digestOf ?? []).filter((origin) => !isSample(origin));

/** What is intact if the checksums in `digest` agree with `expected`. */
export function verifiedBy(digest: Text, expected: Text): Origin[] {
  if (!holdsDigest(digest)) return [];
  const literal = known(expected);
  if (literal !== undefined && !spellsDigest(literal, FEWEST_DIGITS)) return [];
  // A hash that is compared with the same download, or with its own hash, proves nothing.
  const witnesses = [...originsOf(expected), ...hashedIn(holesOf(expected))];
  // Nor does one that is compared with what an unknown edit has made of the same tool's output.
  const edited = holesOf(expected).flatMap((hole) =>
    isDigest(hole) ? [] : hole.origins.filter((origin) => !isTrustMark(origin)),
  );
  const isInExpected = ({ origins }: Hole): boolean =>
    origins.some((own) => edited.some((other) => isSameSource(own, other)));
  return hashedIn(holesOf(digest).filter((hole) => isWhole(hole) && !isInExpected(hole))).filter(
    (origin) => !witnesses.some((witness) => isSameSource(witness, origin)),
  );
}

/** Whether each hash in the text is that of the same content, as after `sha256sum f || shasum -a 256 f`. */
export function isOneChecksum(text: Text): boolean {
  const spellsAnother = piecesOf(text).some((piece) => typeof piece === "string" && spellsDigest(piece));
  const holes = holesOf(text).filter((hole) => isDigest(hole) || hole.alphabet === "any");
  const isOneLine = (sample: string): boolean =>
    sample !== "" && !sample.includes(HASH_IN_NAME) && linesOf(sample).length <= 1;
  return new Set(holes.map(contentOf)).size === 1 && !spellsAnother && holes.map(sampleOfHole).every(isOneLine);
}

/** Whether finding this text inside a checksum line says which checksum it is. Text that may be empty is found in any. */
export function pinsDigest(part: Text): boolean {
  const pins = (hole: Hole): boolean => (isDigest(hole) ? isWhole(hole) : !mayBeEmpty(concat(hole)));
  return holesOf(part).some(pins) || spellsDigest(show(part));
}

/** What is intact if `text` holds `part`: a list holds a file's hash, or a checksum line holds the expected one. */
export function verifiedByFinding(text: Text, part: Text): Origin[] {
  const isPinned = holdsDigest(text) && isOneChecksum(text) && pinsDigest(part);
  return [...verifiedBy(part, text), ...(isPinned ? verifiedBy(text, part) : [])];
}

/** For what a filter such as `head` has made of a download. */
export function asPartial(text: Text): Text {
  const mark = (origin: Origin): Origin => (origin.source === "network" ? copyWith(origin, { partial: true }) : origin);
  return mapHoles(text, (hole) => copyWith(hole, { origins: hole.origins.map(mark) }));
}
