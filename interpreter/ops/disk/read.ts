import { createHash } from "node:crypto";
import {
  closeSync,
  constants,
  createReadStream,
  fstatSync,
  openSync,
  readFileSync,
  readSync,
  type Stats,
  statSync,
} from "node:fs";
import { Socket } from "node:net";
import { addAbortSignal } from "node:stream";
import { PerchError } from "../../../language/mod.ts";
import { readStandardInput } from "./input.ts";
import { isSmallFile, statOf } from "./stat.ts";

const MIB = 1024 * 1024;
const CHUNK_BYTES = MIB / 4;

/** The most that an op takes into memory as one value: a file's text or the body of a response. */
const VALUE_LIMIT_BYTES = 128 * MIB;

/** Fails if content of this size may not become a value. */
export function checkValueSize(size: number, what: string, help?: string): void {
  if (size <= VALUE_LIMIT_BYTES) return;
  const message = `Cannot hold ${what} in memory: it is larger than the limit of ${VALUE_LIMIT_BYTES / MIB} MiB`;
  throw new PerchError("bad_value", message, { help });
}

/** All of a stream, unless it passes the limit for a value. */
export async function collect(source: AsyncIterable<Uint8Array>, what: string, help?: string): Promise<Buffer> {
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of source) {
    size += chunk.length;
    checkValueSize(size, what, help);
    chunks.push(chunk);
  }
  return Buffer.concat(chunks, size);
}

/** Fails unless the path exists and is no directory. */
export function expectFile(path: string): Stats {
  const stats = statSync(path);
  if (stats.isDirectory()) throw new PerchError("bad_value", `Cannot read "${path}" as a file: it is a directory`);
  return stats;
}

/** Fails unless the path is a directory. */
export function expectDirectory(path: string): Stats {
  const stats = statSync(path);
  if (!stats.isDirectory()) throw new PerchError("bad_value", `Cannot read "${path}" as a directory: it is a file`);
  return stats;
}

/** The first `most` bytes of a file, or all that it has. A device, a pipe and a file in `/proc` state no size. */
export function readAtMost(path: string, most: number): Buffer {
  const file = openSync(path, "r");
  try {
    const chunks: Buffer[] = [];
    const step = Math.max(fstatSync(file).size + 1, 8192);
    for (let left = most, count = 1; left > 0 && count > 0; left -= count) {
      const chunk = Buffer.allocUnsafe(Math.min(left, step));
      count = readSync(file, chunk);
      if (count > 0) chunks.push(chunk.subarray(0, count));
    }
    return chunks.length === 1 && chunks[0] ? chunks[0] : Buffer.concat(chunks);
  } finally {
    closeSync(file);
  }
}

async function* standardInput(signal: AbortSignal): AsyncGenerator<Uint8Array> {
  for (let chunk; (chunk = await readStandardInput(CHUNK_BYTES, signal)).length > 0;) yield chunk;
  signal.throwIfAborted();
}

/** A file's bytes in pieces. The file is opened when the first is wanted, and closed when no more are. */
export async function* chunksOf(
  path: string,
  signal: AbortSignal = new AbortController().signal,
): AsyncGenerator<Uint8Array> {
  const stats = statSync(path);
  // An ordinary read that waits for a writer or a typist cannot be given up, so no timeout could end it.
  if (path === "/dev/stdin" && !stats.isFile()) yield* standardInput(signal);
  else if (stats.isFIFO()) {
    const fd = openSync(path, constants.O_RDONLY | constants.O_NONBLOCK);
    yield* addAbortSignal(signal, new Socket({ fd, writable: false }));
  } else yield* createReadStream(path, { signal, highWaterMark: CHUNK_BYTES });
}

/** Calls `use` with a file's bytes: at once if it is small, which spares the common case a turn of the event loop. */
export function withBytes<T>(
  path: string,
  context: { readonly signal: AbortSignal },
  use: (bytes: Buffer) => T,
): T | Promise<T> {
  const stats = expectFile(path);
  // A file in `/proc` gives its size as 0, however much it holds.
  if (isSmallFile(stats) && stats.size > 0) return use(readFileSync(path));
  checkValueSize(stats.size, `"${path}"`);
  // A context makes its signal on request, which a small file is spared.
  return collect(chunksOf(path, context.signal), `"${path}"`).then(use);
}

/** The last 64 KiB of a regular file, with one character for each byte. Anything else gives empty text. */
export function tailOf(path: string): string {
  const stats = statOf(path);
  if (!stats?.isFile() || stats.size === 0) return "";
  const tail = Buffer.alloc(Math.min(stats.size, 64 * 1024));
  const file = openSync(path, "r");
  try {
    readSync(file, tail, 0, tail.length, stats.size - tail.length);
  } finally {
    closeSync(file);
  }
  return tail.toString("latin1");
}

export function endsInMidLine(path: string): boolean {
  return (tailOf(path).at(-1) ?? "\n") !== "\n";
}

/** A file's digest in lower-case hex. */
export async function hashFile(path: string, algorithm: string, signal?: AbortSignal): Promise<string> {
  const hash = createHash(algorithm);
  const stats = expectFile(path);
  if (isSmallFile(stats) && stats.size > 0) hash.update(readFileSync(path));
  else for await (const chunk of chunksOf(path, signal)) hash.update(chunk);
  return hash.digest("hex");
}
