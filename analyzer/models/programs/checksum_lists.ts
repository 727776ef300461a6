// Which files a list of checksums vouches for, when a program such as `sha256sum -c` accepts it.
import {
  concat,
  holesOf,
  joinTexts,
  known,
  type Origin,
  originsOf,
  piecesOf,
  prefixOf,
  spellsDigest,
  splitText,
  suffixOf,
  type Text,
} from "../../../language/mod.ts";
import { hashedIn, isDigest, isSameSource } from "../../domain/checksum_samples.ts";
import type { Call } from "./call.ts";
import { hasFilter } from "./filters/mod.ts";
import { after } from "./words.ts";

interface Entry {
  readonly hash: Text;
  readonly file: Text;
}

/** The ending of a list that is named after its one file. */
const ENDING = /\.(?:sha\d*|b2)(?:sums?)?(?:\.txt)?$/i;

/** Reads `HASH  FILE` or `SHA256 (FILE) = HASH`. */
function entryOf(line: Text): Entry | undefined {
  const [file = "", hash] = splitText(after(line, /^[A-Z][\w-]* ?\(/) ?? "", /\) ?= /);
  if (hash !== undefined) return { hash, file };
  const [first = "", ...rest] = splitText(line, /[ \t]+\*?/).filter((word) => word !== "");
  return rest.length > 0 ? { hash: first, file: joinTexts(rest, " ") } : undefined;
}

/** A comment is passed over, and so is a malformed line that stands beside a good one. */
function isChecked({ hash }: Entry, isAlone: boolean): boolean {
  const spelt = known(hash);
  return !prefixOf(hash).startsWith("#") && (isAlone || spelt === undefined || spellsDigest(spelt));
}

/** A hash that the run has computed from a download matches that download, whatever has been done to its line. */
function isOwnWork(hash: Text, computesHashes: (program: string) => boolean): boolean {
  const holes = holesOf(hash);
  const edited = holes.filter((hole) => !isDigest(hole)).flatMap((hole) => hole.origins);
  return (
    hashedIn(holes).some(({ source }) => source === "network") ||
    edited.some(({ source, name }) => source === "program" && computesHashes(name))
  );
}

/** Whether it is a file whose last name is left to a variable or a program, so that it may be any list. */
const isAnyFile = ({ source, name }: Origin): boolean => source === "file" && /(?:^|\/)(?:\*|\$\{\w+\})$/.test(name);

/**
 * Whether a list from this origin was fetched, read from a file or spelt out in the script. The last kind has a filter as its
 * origin, as in `echo "HASH  FILE" | grep "$name"`. A filter of any other text passes on that text's origins instead.
 */
const isListSource = ({ source, name }: Origin): boolean =>
  source === "network" || source === "file" || (source === "program" && hasFilter(name));

/** A list that the run has fetched, or that the script names or holds, is taken to be about the working directory. */
function vouchForDirectory(call: Call, list: Text): void {
  const origins = originsOf(list);
  const sources = origins.filter(isListSource);
  if (sources.length === 0 || origins.some(isAnyFile)) return;
  for (const content of call.peek(".")) {
    const isOtherThanContent = (source: Origin): boolean =>
      !originsOf(content).some((own) => isSameSource(own, source));
    if (sources.some(isOtherThanContent)) call.verifyOnSuccess(content, list);
  }
}

/** `FILE` for `FILE.sha256`. */
function stemOf(path: Text): Text | undefined {
  const end = suffixOf(path);
  return ENDING.test(end) ? concat(...piecesOf(path).slice(0, -1), end.replace(ENDING, "")) : undefined;
}

/** Of a list whose lines are unknown, its own name is the best hint. */
export function vouchByList(call: Call, path: Text, computesHashes: (program: string) => boolean): void {
  const list = call.read(path);
  const lines = splitText(list, "\n").filter((line) => known(line) !== "");
  const named = lines.flatMap((line) => entryOf(line) ?? []);
  const stem = stemOf(path);
  const entries = named.length === 0 && stem !== undefined ? [{ hash: list, file: stem }] : named;
  if (entries.length === 0 && !isOwnWork(list, computesHashes)) vouchForDirectory(call, list);
  for (const entry of entries)
    if (isChecked(entry, lines.length === 1) && !isOwnWork(entry.hash, computesHashes))
      for (const content of call.peek(entry.file)) call.verifyOnSuccess(content, entry.hash);
}
