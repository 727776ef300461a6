// A hash proves nothing about a download if it was computed from that download. The analysis cannot tell which files an
// unknown program reads, what it makes of them, or where it leaves the result. So once such a program has started, each
// download within its reach is _exposed_. What programs print and local files hold from then on is _suspect_, and a
// suspect hash does not verify an exposed download.
import { holesOf, memoisedWeakly, type Origin, originsOf, type Text } from "../../language/mod.ts";
import { hashedIn } from "../domain/checksum_samples.ts";
import { contentsBeneath, type FileNode } from "../domain/file_tree.ts";
import { distinctOrigins } from "../domain/identity.ts";
import { fixedLocation, type Location } from "../domain/locations.ts";
import { isTrustMark, UNSEEN_CODE } from "../domain/trust_marks.ts";
import type { Case } from "./case.ts";
import { isChecked } from "./holes.ts";

const markOf = ({ analysis }: Case, kind: "exposed" | "suspect", { source, name }: Origin): Location =>
  analysis.locations.named("marks", `${kind} ${source} ${name}`);

/** Until it is set, no other mark is read for a program or a file, so that a call's summary need not depend on one. */
const DOWNLOAD_STORED = fixedLocation("marks", "a download or its hash was stored");
const SOME_EXPOSED = fixedLocation("marks", "a download is exposed");
/** Set by an exposure before anything was stored, when no record is kept of what is suspect. */
const ALL_SUSPECT = fixedLocation("marks", "all output is suspect");

const isUnchecked = ({ source, verified }: Origin): boolean => source === "network" && !verified;

/** The downloads that the texts hold, or hold the hash of. */
function downloadsIn(texts: readonly Text[]): Origin[] {
  const downloads: Origin[] = [];
  for (const text of texts)
    if (typeof text !== "string")
      downloads.push(
        ...originsOf(text)
          .concat(hashedIn(holesOf(text)))
          .filter(isUnchecked),
      );
  return downloads;
}

const downloadsBeneath = memoisedWeakly((node: FileNode) => distinctOrigins(downloadsIn(contentsBeneath(node))));

/** This text goes into a file. */
export function noteStored(current: Case, content: Text): void {
  if (downloadsIn([content]).length > 0) current.mark(DOWNLOAD_STORED);
}

export const mayHaveStoredDownload = (current: Case): boolean => current.isMarked(DOWNLOAD_STORED);

const isAfterExposure = (current: Case): boolean => mayHaveStoredDownload(current) && current.isMarked(SOME_EXPOSED);

function expose(current: Case, downloads: readonly Origin[]): void {
  if (downloads.length === 0) return;
  current.mark(mayHaveStoredDownload(current) ? SOME_EXPOSED : ALL_SUSPECT);
  for (const download of downloads) current.mark(markOf(current, "exposed", download));
}

/**
 * An unknown program starts. It is `given` some texts, and may read any file. It may also rewrite the files that it is
 * told of, which hold the `named` texts. Gives whether its output may be computed from a download.
 */
export function exposeToProgram(current: Case, given: readonly Text[], named: readonly Text[]): boolean {
  const stored = mayHaveStoredDownload(current) ? downloadsBeneath(current.files().root) : [];
  const rewritable = downloadsIn(named);
  const downloads = downloadsIn(given).concat(
    rewritable,
    stored.filter((download) => !isChecked(current, download)),
  );
  expose(current, downloads);
  for (const download of rewritable) current.mark(markOf(current, "suspect", download));
  return downloads.length > 0 || isAfterExposure(current);
}

/** Any later program may read this text, as it may an exported variable. */
export function exposeToAll(current: Case, text: Text): void {
  const downloads = current.analysis.preset.tracksDataFlow ? downloadsIn([text]) : [];
  if (downloads.length > 0) current.mark(DOWNLOAD_STORED);
  expose(current, downloads);
}

const isLocal = (origin: Origin): boolean =>
  (origin.source === "program" || origin.source === "file") && !isTrustMark(origin);

/** A program has just printed this text, or it has just been read from a file. */
export function noteObtained(current: Case, text: Text): void {
  if (typeof text === "string" || !current.analysis.preset.tracksDataFlow || !isAfterExposure(current)) return;
  for (const origin of originsOf(text)) if (isLocal(origin)) current.mark(markOf(current, "suspect", origin));
}

/** Installers pick their hash from a list by these. */
const PLATFORM_FACTS: ReadonlySet<string> = new Set(["os", "arch", "kernel name", "machine"]);

/** No program of the run can have made such text. */
const isGiven = ({ source, name }: Origin): boolean =>
  source === "host" ? PLATFORM_FACTS.has(name) : source === "env" || source === "argument" || source === "literal";

function isSuspect(current: Case, origin: Origin): boolean {
  const { source, name } = origin;
  if (isTrustMark(origin) || isGiven(origin)) return false;
  if (current.isMarked(markOf(current, "suspect", origin))) return true;
  // Of any other text, it is not known when it was made.
  return source !== "network" && (!isLocal(origin) || name === UNSEEN_CODE || current.isMarked(ALL_SUSPECT));
}

/** Those of the downloads from which the `expected` hash cannot have been computed. */
export function independentOf(current: Case, downloads: readonly Origin[], expected: Text): readonly Origin[] {
  if (downloads.length === 0 || typeof expected === "string") return downloads;
  const origins = holesOf(expected).flatMap((hole) => hole.origins);
  return downloads.filter(
    (download) =>
      !current.isMarked(markOf(current, "exposed", download)) || !origins.some((origin) => isSuspect(current, origin)),
  );
}
