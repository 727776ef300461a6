// Tells whether a set of files is as it was. Only names, contents and the permission to execute count.
//
// Reading every file is slow, so it is left out while the files' stamps are unchanged. A stamp holds the time of the last
// change to the inode, which no program can set. That time moves in ticks, and a second edit within one tick would leave
// the same stamp, so stamps are kept only once every file is older than the longest tick.
import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { errorCode, located } from "../errors.ts";
import { createPacer, hashFile } from "../ops/disk/mod.ts";
import type { Scope } from "../scope.ts";
import { type FileSet, type Listing, listFiles } from "./file_set.ts";

/** FAT keeps times to two seconds. */
const LONGEST_TICK_MS = 2500;
/** A larger file is read in pieces. */
const LARGEST_WHOLE_READ = 2 ** 20;

export interface Fingerprint {
  readonly contents: string;
  /** While these are the same, so are the contents. */
  readonly stamps?: string | undefined;
}

export interface Snapshot extends Pick<Listing, "idle"> {
  readonly count: number;
  readonly stamps: string;
  readonly fingerprint: Fingerprint;
}

export function digestOf(text: string): string {
  return createHash("sha256").update(text).digest("hex");
}

export function stampsOf({ files }: Listing): string {
  // Spelling the numbers out would take longer than listing the files.
  const numbers = new Float64Array(files.length * 5);
  files.forEach(({ ino, size, mtimeMs, ctimeMs, mode }, at) =>
    numbers.set([ino, size, mtimeMs, ctimeMs, mode], at * 5),
  );
  return createHash("sha256")
    .update(files.map(({ path }) => path).join("\0"))
    .update(numbers)
    .digest("hex");
}

async function contentsOf({ files }: Listing, { modifier, wanted }: FileSet, { signal }: Scope): Promise<string> {
  const pace = createPacer(signal.standard);
  const hash = createHash("sha256");
  for (const { path, size, mode } of files) {
    try {
      const bytes = size > LARGEST_WHOLE_READ ? await hashFile(path, "sha256", signal.standard) : readFileSync(path);
      hash.update(`${path}\0${mode & 0o100} ${typeof bytes} ${bytes.length}\0`).update(bytes);
    } catch (error) {
      const span = (wanted.find(({ matches }) => matches(path)) ?? wanted[0])?.word.span;
      // A file that has gone since it was listed is left out, as it will be the next time.
      if (errorCode(error) !== "ENOENT") throw span ? located(error, span, modifier) : error;
    }
    await pace();
  }
  return hash.digest("hex");
}

/** The set as it is now. `earlier` saves reading the files, if their stamps are the same. */
export async function takeSnapshot(set: FileSet, scope: Scope, earlier?: Fingerprint): Promise<Snapshot> {
  const settledBefore = Date.now() - LONGEST_TICK_MS;
  const listing = await listFiles(set, scope);
  const { files, idle } = listing;
  const stamps = stampsOf(listing);
  if (earlier?.stamps === stamps) return { count: files.length, idle, stamps, fingerprint: earlier };
  const isSettled = files.every(({ mtimeMs, ctimeMs }) => Math.max(mtimeMs, ctimeMs) < settledBefore);
  const fingerprint = { contents: await contentsOf(listing, set, scope), stamps: isSettled ? stamps : undefined };
  return { count: files.length, idle, stamps, fingerprint };
}
