// A hash proves nothing about a download if it was computed from that download. The analysis cannot tell what an unknown
// program makes of what it is given, or where it leaves the result. So once such a program may have seen a download or its
// hash, the download is _exposed_, and only a hash that no program can have made still verifies it.
import { holesOf, type Origin, originsOf, type Text } from "../../language/mod.ts";
import { hashedIn } from "../domain/checksum_samples.ts";
import type { Location } from "../domain/locations.ts";
import { isTrustMark } from "../domain/trust_marks.ts";
import type { Case } from "./case.ts";

const exposedAt = ({ analysis }: Case, { source, name }: Origin): Location =>
  analysis.locations.named("marks", `exposed ${source} ${name}`);

const isUnchecked = ({ source, verified }: Origin): boolean => source === "network" && !verified;

function expose(current: Case, given: readonly Origin[], input: readonly Origin[] = []): void {
  const downloads = given.filter(isUnchecked);
  if (downloads.length === 0 || !current.analysis.preset.tracksDataFlow) return;
  for (const origin of [...downloads, ...input]) current.mark(exposedAt(current, origin));
}

/** An unknown program has been given these texts. It may pass its input on, changed in any way. */
export function exposeGiven(current: Case, input: Text, others: readonly Text[]): void {
  const given = [input, ...others].flatMap((text) => [...originsOf(text), ...hashedIn(holesOf(text))]);
  expose(current, given, originsOf(input));
}

/** Any program may read the hashes in this text, as it may those in an exported variable. */
export function exposeHashes(current: Case, text: Text): void {
  if (typeof text !== "string") expose(current, hashedIn(holesOf(text)));
}

const isFromElsewhere = ({ source }: Origin): boolean =>
  source === "network" || source === "env" || source === "argument" || source === "literal";

/** Those of the downloads from which the `expected` hash cannot have been computed. */
export function independentOf(current: Case, downloads: readonly Origin[], expected: Text): readonly Origin[] {
  if (downloads.length === 0 || typeof expected === "string") return downloads;
  const isExposed = (origin: Origin): boolean => current.isMarked(exposedAt(current, origin));
  const mayBeComputed = (origin: Origin): boolean =>
    !isTrustMark(origin) && (!isFromElsewhere(origin) || isExposed(origin));
  const origins = holesOf(expected).flatMap((hole) => hole.origins);
  return downloads.filter((download) => !isExposed(download) || !origins.some(mayBeComputed));
}
