// The one file that holds the source of every chunk. A run keeps it open, so that it can still load a chunk after one
// of its commands has removed perch itself, as `git clean -fdx` and `npm ci` do.
import { openSync, readSync } from "node:fs";

export const PACK_NAME = "chunks.pack";

/** The file starts with its index as JSON, padded with blanks to this length. */
const INDEX_LENGTH = 4096;

type Index = Record<string, readonly [start: number, length: number]>;

/** The content of a pack of these sources, which must be ASCII. */
export function packChunks(sources: ReadonlyMap<string, string>): string {
  const index: Index = {};
  let end = INDEX_LENGTH;
  for (const [name, { length }] of sources) {
    index[name] = [end, length];
    end += length;
  }
  const header = JSON.stringify(index);
  if (header.length > INDEX_LENGTH) throw new Error(`The index of ${sources.size} chunks does not fit in its place`);
  return header.padEnd(INDEX_LENGTH) + [...sources.values()].join("");
}

/** Memory costs nothing until it is first written, and then about as much as the read. So all reads share this much. */
const SHARED_LENGTH = 4 * 2 ** 20;
let shared: Buffer | undefined;

/** A part of an open file. The next read may overwrite it. */
export function readPart(descriptor: number, start: number, length: number): Buffer {
  const bytes =
    length > SHARED_LENGTH ? Buffer.allocUnsafeSlow(length) : (shared ??= Buffer.allocUnsafeSlow(SHARED_LENGTH));
  if (readSync(descriptor, bytes, 0, length, start) < length) throw new Error("one of its own files is cut short");
  return bytes.subarray(0, length);
}

export interface Pack {
  readonly index: Readonly<Index>;
  source(name: string): string;
}

export function openPack(path: string): Pack {
  const descriptor = openSync(path, "r");
  const read = (start: number, length: number): string => readPart(descriptor, start, length).toString("latin1");
  const index = JSON.parse(read(0, INDEX_LENGTH)) as Index;
  return {
    index,
    source(name) {
      const place = index[name];
      if (!place) throw new Error(`${path} has no chunk "${name}"`);
      return read(place[0], place[1]);
    },
  };
}
