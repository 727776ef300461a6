// When a comparison with a checksum verifies what the checksum was computed from.
//
// Scripts cut a hash out of a checksum line in many ways. So a checksum carries a sample: the same line with a made-up
// hash. Each edit is tried on the sample, and the result verifies something only while the sample still holds its hash.
// An edit that cannot be tried leaves an empty sample.
import {
  copyWith,
  type Hole,
  holesOf,
  known,
  LEAST_DIGEST_DIGITS,
  mapHoles,
  type Origin,
  originsOf,
  piecesOf,
  prefixOf,
  SHA256_DIGITS,
  spellsDigest,
  suffixOf,
  type Text,
} from "../../language/mod.ts";

/** A whole checksum equals no shorter text, so this only has to rule out a comparison with the file's name. */
const FEWEST_DIGITS = 6;
/** It has every hex digit, so an edit that drops or changes one shows. */
export const SAMPLE_HASH = "a3f09c1e7b5d2846e90b4d7f61c8a523d84b0e6f2a9c715308f6b2d4c97e1a35";
/** Room for two lines with long paths. It keeps a loop from growing a sample for ever. */
const LONGEST_SAMPLE = 16 * SHA256_DIGITS;

/** The sample is kept as one more origin of the hash, so that it goes wherever the hash goes. */
const SAMPLE = "sample:";
const isSample = ({ source, name }: Origin): boolean => source === "literal" && name.startsWith(SAMPLE);

const isDigest = ({ digestOf }: Hole): boolean => digestOf !== undefined;
export const holdsDigest = (text: Text): boolean => typeof text !== "string" && holesOf(text).some(isDigest);

/** The ops give a bare hash, which needs no sample. */
function sampleOfHole({ digestOf }: Hole): string {
  return digestOf ? (digestOf.find(isSample)?.name.slice(SAMPLE.length) ?? SAMPLE_HASH) : "x";
}

/** What the text may look like. Unknown text that is no checksum is an `x`. */
export function sampleOf(text: Text): string {
  return piecesOf(text)
    .map((piece) => (typeof piece === "string" ? piece : sampleOfHole(piece)))
    .join("");
}

function keepsHash(sample: string): boolean {
  const runs = sample.toLowerCase().matchAll(new RegExp(`(?=([\\da-f]{${LEAST_DIGEST_DIGITS}}))`, "g"));
  return [...runs].some(([, digits = "?"]) => SAMPLE_HASH.includes(digits));
}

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

/** The `output` of an edit of `input`, with what `edit` makes of the sample. It gives nothing if it cannot tell. */
export function afterEdit(input: Text, output: Text, edit: (sample: string) => string | undefined): Text {
  if (!holdsDigest(output)) return output;
  const before = sampleOf(input);
  const after = edit(before) ?? "";
  // If one of several hashes is left, there is no telling whose it is.
  const count = linesOf(before).length;
  if (count > 1 && linesOf(after).length < count) return withSample(output, "");
  if (holesOf(output).length > 1) return output;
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
  return hashedIn(holesOf(digest).filter((hole) => keepsHash(sampleOfHole(hole)))).filter(
    (origin) => !witnesses.some(({ source, name }) => source === origin.source && name === origin.name),
  );
}

/** Whether a hash that is found somewhere in the text can only be that of its one checksum. */
export function isOneChecksum(text: Text): boolean {
  const spellsAnother = piecesOf(text).some((piece) => typeof piece === "string" && spellsDigest(piece));
  const others = holesOf(text).filter((hole) => isDigest(hole) || hole.alphabet === "any");
  return others.length === 1 && !spellsAnother && linesOf(sampleOf(text)).length === 1;
}

/** The text, in which what an edit has left of a hash is just unknown text. */
export function withoutBrokenDigests(text: Text): Text {
  return mapHoles(text, (hole) => (keepsHash(sampleOfHole(hole)) ? hole : copyWith(hole, { digestOf: undefined })));
}

/** For what a filter such as `head` has made of a download. */
export function asPartial(text: Text): Text {
  const mark = (origin: Origin): Origin => (origin.source === "network" ? copyWith(origin, { partial: true }) : origin);
  return mapHoles(text, (hole) => copyWith(hole, { origins: hole.origins.map(mark) }));
}
