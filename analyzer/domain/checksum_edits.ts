// What an edit leaves of a checksum. Each edit is tried on the checksum's sample. One that cannot be tried, or that could
// treat another hash differently, leaves an empty sample.
import {
  concat,
  copyWith,
  holesOf,
  loneHole,
  mapHoles,
  originsOf,
  piecesOf,
  prefixOf,
  suffixOf,
  type Text,
} from "../../language/mod.ts";
import {
  contentOf,
  HASH_IN_NAME,
  holdsDigest,
  isDigest,
  isSameSource,
  keepsHash,
  linesOf,
  RESPELT,
  SAMPLE_HASH,
  sampleOf,
  sampleOfHole,
  withHashesInNames,
  withOtherHash,
  withoutHashesInNames,
  withSample,
} from "./checksum_samples.ts";
import { EditLog } from "./edit_log.ts";

/** What an edit makes of its input's sample, or nothing if it cannot tell. It tells `log` what it looks for and writes. */
export type Edit = (sample: string, log: EditLog) => string | undefined;

/** The result counts only if any other hash would stand in the same place, and no stray digit of it is left elsewhere. */
function blindlyEdited(edit: Edit, input: Text): string {
  const [log, twin] = [new EditLog(), new EditLog()];
  const after = edit(sampleOf(input), log) ?? "";
  const other = edit(sampleOf(input, withOtherHash), twin);
  return other === withOtherHash(after) && log.isBlind(twin) ? after : "";
}

/** The edit must keep the file's own hash, whether or not the file's name looks like one too. */
function editedSample(edit: Edit, input: Text): string {
  const after = blindlyEdited(edit, input);
  if (!keepsHash(after) || !sampleOf(input).includes(HASH_IN_NAME)) return after;
  return blindlyEdited((sample, log) => withoutHashesInNames(edit(withHashesInNames(sample), log) ?? ""), input);
}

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
