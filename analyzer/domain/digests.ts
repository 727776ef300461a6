// When a comparison with a checksum verifies what the checksum was computed from.
import { copyWith, holesOf, known, mapHoles, type Origin, originsOf, type Text } from "../../language/mod.ts";

/** Hex digits, or a whole hash in base64. Anything else is equal only to the checksum's file name, or to a scrap of it. */
const LIKE_A_HASH = /[\da-f]{6}|[\w+/]{43}/i;

const hashedIn = (text: Text): Origin[] => holesOf(text).flatMap((hole) => hole.digestOf ?? []);

/** What is intact if the checksums in `digest` agree with `expected`. */
export function verifiedBy(digest: Text, expected: Text): Origin[] {
  const literal = known(expected);
  if (literal !== undefined && !LIKE_A_HASH.test(literal)) return [];
  // A hash that is compared with the same download, or with its own hash, proves nothing.
  const witnesses = [...originsOf(expected), ...hashedIn(expected)];
  return hashedIn(digest).filter(
    (origin) => !witnesses.some(({ source, name }) => source === origin.source && name === origin.name),
  );
}

/** For a part of a checksum that is too short to verify anything. */
export const withoutDigests = (text: Text): Text => mapHoles(text, (hole) => copyWith(hole, { digestOf: undefined }));
