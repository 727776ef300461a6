// What a checksum may look like, though its hash is not known.
//
// Scripts cut a hash out of a checksum line in many ways. So a checksum carries a sample: the same line with a made-up
// hash. It verifies something only while the sample still holds that hash.
import {
  copyWith,
  type Hole,
  holesOf,
  LEAST_DIGEST_DIGITS,
  loneHole,
  mapHoles,
  type Origin,
  piecesOf,
  SHA256_DIGITS,
  show,
  type Text,
} from "../../language/mod.ts";
import { FRESH_NAME } from "./file_tree.ts";
import { originsKey } from "./identity.ts";
import { isTrustMark } from "./trust_marks.ts";

/** As long as a SHA-512. It has every hex digit, so an edit that drops or changes one shows. */
export const SAMPLE_HASH =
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

export const isDigest = ({ digestOf }: Hole): boolean => digestOf !== undefined;
export const holdsDigest = (text: Text): boolean => typeof text !== "string" && holesOf(text).some(isDigest);

/** The ops give a bare hash, which needs no sample. */
function keptSample({ digestOf }: Hole): string {
  return digestOf ? (digestOf.find(isSample)?.name.slice(SAMPLE.length) ?? sampleHash()) : "x";
}

/** Parts the items in the sample of a list. */
const NEXT_ITEM = "\u0002";

/** One hole stands for each item of a list, so among several items it need not be the hash. */
export function sampleOfHole(hole: Hole): string {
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
export const UNKNOWN_NAME = "\u0003";

/** Stands for a part of a file's name that may look like a hash, and that a search of the line would find. */
export const HASH_IN_NAME = "\u0004";

/** The host's own facts and the names that `mktemp` makes up are no hashes. */
const maySpellHash = ({ id, alphabet, directory, origins }: Hole): boolean =>
  alphabet !== "number" &&
  !directory &&
  !id.startsWith(FRESH_NAME) &&
  origins.some((origin) => origin.source !== "host" && !isTrustMark(origin));

const sampleOfNamePart = (hole: Hole): string =>
  (hole.alphabet === "any" ? UNKNOWN_NAME : "") + (maySpellHash(hole) ? HASH_IN_NAME : "x");

/** A file's name as a sample shows it. A name that looks like a hash must not pass for one. */
export const sampleName = (file: Text): string =>
  show(mapHoles(file, sampleOfNamePart)).replaceAll(LONG_HEX, HASH_IN_NAME);

/** The sample, in which each name that may look like a hash does. No stretch of the sample's own hash is all zeros. */
export function withHashesInNames(sample: string): string {
  const digits = sample.match(LONG_HEX)?.[0].length ?? SHA256_DIGITS;
  return sample.replaceAll(HASH_IN_NAME, "0".repeat(digits));
}

/** Undoes `withHashesInNames`. */
export const withoutHashesInNames = (sample: string): string =>
  sample.replaceAll(new RegExp(`0{${LEAST_DIGEST_DIGITS},}`, "g"), HASH_IN_NAME);

/** Whether both have the same hex digits somewhere, and enough of them in a row. */
function sharesDigits(sample: string, other: string): boolean {
  const lower = other.toLowerCase();
  return [...sample.toLowerCase().matchAll(EACH_STRETCH)].some(([, digits = "?"]) => lower.includes(digits));
}

export const keepsHash = (sample: string): boolean => sharesDigits(sample, SAMPLE_HASH);
export const isWhole = (hole: Hole): boolean => keepsHash(sampleOfHole(hole));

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

export const withOtherHash = (sample: string): string => sample.replaceAll(LONG_HEX, otherDigits);

export const linesOf = (sample: string): string[] => sample.split("\n").filter(keepsHash);

/** The text, in which each checksum looks like this sample. */
export function withSample(text: Text, sample: string): Text {
  const name = SAMPLE + (sample.length > LONGEST_SAMPLE ? "" : sample.replace(/\n+$/, ""));
  return mapHoles(text, (hole) => {
    const span = hole.origins[0]?.span;
    if (!hole.digestOf || !span) return hole;
    return copyWith(hole, { digestOf: [...hashedIn([hole]), { source: "literal", name, span }] });
  });
}

/** Starts the sample of a hash whose lines and columns are not known, such as a hex dump. */
export const RESPELT = "\u0001";

export const hashedIn = (holes: readonly Hole[]): Origin[] =>
  holes.flatMap(({ digestOf }) => digestOf ?? []).filter((origin) => !isSample(origin));

export const isSameSource = (one: Origin, other: Origin): boolean =>
  one.source === other.source && one.name === other.name;
export const contentOf = (hole: Hole): string => originsKey(hashedIn([hole]));
