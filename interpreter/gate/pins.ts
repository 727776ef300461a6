// `hash` and `hash_file` pins. They are checked at preflight, and again whenever the program is about to start.
import { createHash } from "node:crypto";
import { closeSync, openSync, readSync, statSync } from "node:fs";
import { posix } from "node:path";
import {
  type BinRequirement,
  decodeBytes,
  fileScope,
  isProgramPath,
  type Name,
  PerchError,
  reads,
} from "../../language/mod.ts";
import { readAtMost } from "../ops/disk/read.ts";
import { searchFolders } from "../folders.ts";
import { findAtStart, findOnPath } from "../processes/find_program.ts";
import { realPath } from "../real_path.ts";
import type { Run, Scope } from "../scope.ts";
import { directoryOf } from "./manifest.ts";
import { permitOwn } from "./refusals.ts";

const BUNDLE_PREFIX = "bundle:";
/** The hash stands at the start of a `hash_file`, so no more is read. */
const LISTING_BYTES = 64 * 1024;
/** File times are coarse, so a file that changed more recently than this may change again unnoticed. */
const SETTLED_MS = 2000;

/** The `bin` entries in force. */
export function declaredBins({ run, ownBlocks }: Scope): BinRequirement[] {
  return [run.program.manifest, ...ownBlocks].flatMap((manifest) => manifest?.bin ?? []);
}

/** Where the program of a `bin` entry lies, if it is there. `first` is searched before the folders of its file. */
export function findDeclared(
  run: Run,
  { name, span }: BinRequirement,
  first: readonly string[] = [],
): string | undefined {
  if (!isProgramPath(name))
    return findAtStart(run, name, [...first, ...searchFolders(run, fileScope(run.program, span.file).paths)]);
  return findOnPath(name, { path: "", cwd: directoryOf(run, span.file), windows: run.machine.windows });
}

function readListing(scope: Scope, { text, span }: Name): string | undefined {
  const { run } = scope;
  const path = text.startsWith(BUNDLE_PREFIX) ? text.slice(BUNDLE_PREFIX.length) : text;
  const embedded = run.options.embedded?.get(posix.normalize(path));
  if (embedded) return decodeBytes(embedded.read());
  const file = realPath(directoryOf(run, span.file), path);
  permitOwn(run, reads(file));
  return statSync(file, { throwIfNoEntry: false })?.isFile() ? readAtMost(file, LISTING_BYTES).toString() : undefined;
}

/** The message never quotes the text: `hash_file` may name any file. */
function digestIn(text: string | undefined, { span, text: source }: Name, bin: string): string | PerchError {
  const digest = text && /^\s*(?:sha256:)?([0-9a-f]{64})(?:\s|$)/i.exec(text)?.[1];
  if (digest) return digest.toLowerCase();
  const problem = text === undefined ? "does not exist" : "gives no SHA-256 hash";
  return new PerchError("requirement_unmet", `the pin of "${bin}", "${source}", ${problem}`, { span });
}

/** The digests that an entry's program must have, or why they cannot be read. */
export function expectedDigests(scope: Scope, entry: BinRequirement): readonly string[] | PerchError {
  const { expected } = scope.run.pins;
  const remembered = expected.get(entry);
  if (remembered) return remembered;
  const { hash, hashFile, name } = entry;
  const read = [
    hash && digestIn(hash.text, hash, name),
    hashFile && digestIn(readListing(scope, hashFile), hashFile, name),
  ];
  const digests = read.find((each) => each instanceof PerchError) ?? read.filter((each) => typeof each === "string");
  expected.set(entry, digests);
  return digests;
}

/** Synchronous, so that no other branch of the run can act between the check and the start. */
function hashNow(file: string): string {
  const hash = createHash("sha256");
  const chunk = new Uint8Array(2 ** 20);
  const fd = openSync(file, "r");
  try {
    for (let size = readSync(fd, chunk); size > 0; size = readSync(fd, chunk)) hash.update(chunk.subarray(0, size));
  } finally {
    closeSync(fd);
  }
  return hash.digest("hex");
}

function actualDigest({ pins }: Run, file: string): string {
  const { dev, ino, size, ctimeMs } = statSync(file);
  const identity = `${dev}:${ino}:${size}:${ctimeMs}`;
  const digest = pins.actual.get(identity) ?? hashNow(file);
  if (Date.now() - ctimeMs > SETTLED_MS) pins.actual.set(identity, digest);
  return digest;
}

/** Throws unless the file has the bytes that the entry pins. */
export function checkPin(scope: Scope, entry: BinRequirement, file: string): void {
  const expected = expectedDigests(scope, entry);
  if (expected instanceof PerchError) throw expected;
  for (const digest of expected) {
    const actual = actualDigest(scope.run, file);
    if (actual === digest) continue;
    throw new PerchError(
      "requirement_unmet",
      `"${entry.name}" (${file}) has the hash sha256:${actual}, but is pinned to sha256:${digest}`,
      {
        help: "if the change is expected, update the pin in the `requires` block",
      },
    );
  }
}

/** Checks every pin that is on this real file, by whichever name it is being started. */
export function checkPins(scope: Scope, file: string): void {
  const { run, state } = scope;
  for (const entry of declaredBins(scope).filter(({ hash, hashFile }) => hash ?? hashFile)) {
    // A `path` entry of another block may give the name to another file, which the pin holds too.
    const found = [findDeclared(run, entry), findDeclared(run, entry, state.around.paths)];
    if (!isProgramPath(entry.name)) found.push(findAtStart(run, entry.name, state.around.paths));
    if (found.some((each) => each && realPath("/", each) === file)) checkPin(scope, entry, file);
  }
}
