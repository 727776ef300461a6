// When a comparison with a checksum verifies what the checksum was computed from.
//
// A broken hash keeps its `digestOf`: a later edit may restore it, as a second `rev` does, and it is still no witness for
// its own file. So `digestOf` alone proves nothing, and only this file decides what a comparison verifies.
import {
  concat,
  copyWith,
  type Hole,
  holesOf,
  known,
  LEAST_DIGEST_DIGITS,
  mapHoles,
  mayBeEmpty,
  type Origin,
  originsOf,
  piecesOf,
  show,
  spellsDigest,
  type Text,
} from "../../language/mod.ts";
import {
  contentOf,
  HASH_IN_NAME,
  hashedIn,
  holdsDigest,
  isDigest,
  isSameSource,
  isWhole,
  linesOf,
  sampleOf,
  sampleOfHole,
  UNKNOWN_NAME,
} from "./checksum_samples.ts";
import { isTrustMark, maySurprise } from "./trust_marks.ts";

/** A whole checksum equals no shorter text, so this only has to rule out a comparison with the file's name. */
const FEWEST_DIGITS = 6;

/** What is intact if the checksums in `digest` agree with `expected`. */
export function verifiedBy(digest: Text, expected: Text): Origin[] {
  if (!holdsDigest(digest)) return [];
  const literal = known(expected);
  // An expected hash that has gone missing is like a variable that is empty.
  const isMissing = literal === "" && maySurprise(expected);
  if (literal !== undefined && !isMissing && !spellsDigest(literal, FEWEST_DIGITS)) return [];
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
  const isOneLine = (sample: string): boolean => sample !== "" && linesOf(sample).length <= 1;
  return new Set(holes.map(contentOf)).size === 1 && !spellsAnother && holes.map(sampleOfHole).every(isOneLine);
}

/** Whether finding this text inside a checksum line says which checksum it is. Text that may be empty is found in any. */
export function pinsDigest(part: Text): boolean {
  const pins = (hole: Hole): boolean => (isDigest(hole) ? isWhole(hole) : !mayBeEmpty(concat(hole)));
  return holesOf(part).some(pins) || spellsDigest(show(part));
}

/** Stands in a pattern for an unknown part. */
const UNKNOWN_PART = "\0";
const withBounds = (hash: string): RegExp => new RegExp(`([\\^ ]?)${hash}(\\$| (?!\\\\?[*?{]))?`, "i");

/** Whether a pattern of `grep` may find its hash in the file's name. An anchor or a blank beside the hash can rule that out. */
export function mayFindInName(text: Text, pattern: Text): boolean {
  const spelt = show(mapHoles(pattern, () => UNKNOWN_PART));
  const hash = spellsDigest(spelt) ? `[\\da-f]{${LEAST_DIGEST_DIGITS},}` : UNKNOWN_PART;
  const [, before = "", after = ""] = withBounds(hash).exec(spelt) ?? [];
  return new RegExp(before + HASH_IN_NAME + after, "m").test(sampleOf(text).replaceAll(UNKNOWN_NAME, ""));
}

/** What is intact if the checksum line `text` holds the expected hash anywhere. */
export function verifiedByFinding(text: Text, part: Text): Origin[] {
  const isPinned = holdsDigest(text) && isOneChecksum(text) && pinsDigest(part);
  return isPinned && !sampleOf(text).includes(HASH_IN_NAME) ? verifiedBy(text, part) : [];
}

/** For what a filter such as `head` has made of a download. */
export function asPartial(text: Text): Text {
  const mark = (origin: Origin): Origin => (origin.source === "network" ? copyWith(origin, { partial: true }) : origin);
  return mapHoles(text, (hole) => copyWith(hole, { origins: hole.origins.map(mark) }));
}
