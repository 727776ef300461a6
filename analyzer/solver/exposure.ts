// A hash proves nothing about a download if it was computed from that download. The analysis cannot tell what an unknown
// program makes of what it is given, or where it leaves the result. So once such a program may have seen a download or its
// hash, the download is _exposed_, and only a hash that no program can have made still verifies it.
import { holesOf, type Origin, originsOf, type Text } from "../../language/mod.ts";
import { hashedIn } from "../domain/checksum_samples.ts";
import { fixedLocation, type Location } from "../domain/locations.ts";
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

/** Whether the text holds a download, or the hash of one. */
function tellsOfDownload(text: Text): boolean {
  return typeof text !== "string" && (originsOf(text).some(isUnchecked) || hashedIn(holesOf(text)).some(isUnchecked));
}

const DOWNLOAD_STORED = fixedLocation("marks", "a download or its hash was stored");

/** This text goes into a file. */
export function noteStored(current: Case, content: Text): void {
  if (tellsOfDownload(content)) current.mark(DOWNLOAD_STORED);
}

/** Until then, no file can expose a download, and a call's summary need not depend on the files. */
export const mayHaveStoredDownload = (current: Case): boolean => current.isMarked(DOWNLOAD_STORED);

/** An unknown program has been given these texts. It may pass its input on, changed in any way. */
export function exposeGiven(current: Case, input: Text, others: readonly Text[]): void {
  if (!tellsOfDownload(input) && !others.some(tellsOfDownload)) return;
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
