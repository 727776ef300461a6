// When a comparison with a checksum verifies what the checksum was computed from.
import {
  copyWith,
  holesOf,
  known,
  mapHoles,
  type Origin,
  originsOf,
  spellsDigest,
  type Text,
} from "../../language/mod.ts";

/** A whole checksum equals no shorter text, so this only has to rule out a comparison with the file's name. */
const FEWEST_DIGITS = 6;

const hashedIn = (text: Text): Origin[] => holesOf(text).flatMap((hole) => hole.digestOf ?? []);

/** What is intact if the checksums in `digest` agree with `expected`. */
export function verifiedBy(digest: Text, expected: Text): Origin[] {
  const literal = known(expected);
  if (literal !== undefined && !spellsDigest(literal, FEWEST_DIGITS)) return [];
  // A hash that is compared with the same download, or with its own hash, proves nothing.
  const witnesses = [...originsOf(expected), ...hashedIn(expected)];
  return hashedIn(digest).filter(
    (origin) => !witnesses.some(({ source, name }) => source === origin.source && name === origin.name),
  );
}

/** For a part of a checksum that is too short to verify anything. */
export const withoutDigests = (text: Text): Text => mapHoles(text, (hole) => copyWith(hole, { digestOf: undefined }));

/** For what a filter such as `head` has made of a download. */
export function asPartial(text: Text): Text {
  const mark = (origin: Origin): Origin => (origin.source === "network" ? copyWith(origin, { partial: true }) : origin);
  return mapHoles(text, (hole) => copyWith(hole, { origins: hole.origins.map(mark) }));
}
