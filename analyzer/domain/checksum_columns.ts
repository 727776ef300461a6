// The words into which a shell splits a checksum line.
import { concat, concatAll, copyWith, holesOf, loneHole, mapHoles, type Text } from "../../language/mod.ts";
import {
  hashedIn,
  isDigest,
  isWhole,
  linesOf,
  RESPELT,
  sampleOfHole,
  UNKNOWN_NAME,
  withSample,
} from "./checksum_samples.ts";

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
