import { readFileSync, readlinkSync } from "node:fs";
import { createGunzip, createGzip } from "node:zlib";
import { Header, Parser, Pax, type ReadEntry } from "tar";
import { PerchError } from "../../../language/mod.ts";
import type { OpContext } from "../../handler.ts";
import {
  archivedMode,
  chunksOf,
  commonMode,
  expectDirectory,
  expectFile,
  isSmallFile,
  listTree,
  PERMISSION_BITS,
  streamAtomic,
  type TreeEntry,
} from "../disk/mod.ts";
import { type Destination, extractInto } from "./destination.ts";
import { through } from "./gzip.ts";

const BLOCK_BYTES = 512;
const BATCH_BYTES = 256 * 1024;

function headerOf({ name, path, stats }: TreeEntry): Buffer {
  const fields = {
    path: stats.isDirectory() ? `${name}/` : name,
    linkpath: stats.isSymbolicLink() ? readlinkSync(path) : undefined,
    size: stats.isFile() ? stats.size : 0,
    mtime: stats.mtime,
  };
  const type = stats.isFile() ? "File" : stats.isDirectory() ? "Directory" : "SymbolicLink";
  const block = Buffer.alloc(BLOCK_BYTES);
  const needsPax = new Header({ ...fields, type, mode: archivedMode(stats) & PERMISSION_BITS, uid: 0, gid: 0 }).encode(
    block,
  );
  return needsPax ? Buffer.concat([new Pax(fields).encode(), block]) : block;
}

async function* contentOf({ path, stats }: TreeEntry): AsyncGenerator<Uint8Array> {
  let size = 0;
  for await (const chunk of isSmallFile(stats) ? [readFileSync(path)] : chunksOf(path)) {
    size += chunk.length;
    yield chunk;
  }
  if (size !== stats.size) throw new PerchError("bad_value", `tar_create: "${path}" changed while it was read`);
  yield Buffer.alloc((BLOCK_BYTES - (size % BLOCK_BYTES)) % BLOCK_BYTES);
}

async function* blocksOf(entries: readonly TreeEntry[]): AsyncGenerator<Uint8Array> {
  for (const entry of entries) {
    yield headerOf(entry);
    if (entry.stats.isFile()) yield* contentOf(entry);
  }
  yield Buffer.alloc(2 * BLOCK_BYTES);
}

/** Joins small pieces, since each that is compressed costs a trip to another thread. */
async function* batched(pieces: AsyncIterable<Uint8Array>): AsyncGenerator<Uint8Array> {
  const batch: Uint8Array[] = [];
  let size = 0;
  for await (const piece of pieces) {
    batch.push(piece);
    size += piece.length;
    if (size < BATCH_BYTES) continue;
    yield Buffer.concat(batch.splice(0));
    size = 0;
  }
  yield Buffer.concat(batch);
}

export async function createTar(context: OpContext, directory: string, to: string): Promise<void> {
  const [top, target] = [context.resolve(directory), context.resolve(to)];
  const topStats = expectDirectory(top);
  const entries = await listTree(context, top, { leaveOut: target });
  const sourceMode = commonMode([topStats, ...entries.map(({ stats }) => stats)]);
  await streamAtomic(target, through(batched(blocksOf(entries)), createGzip), { signal: context.signal, sourceMode });
}

/** The archive's bytes, decompressed here because the tar parser would inflate a whole chunk in memory at once. */
async function* plainBytes(path: string, signal: AbortSignal): AsyncGenerator<Uint8Array> {
  const chunks = chunksOf(path, signal);
  const first = await chunks.next();
  if (first.done) return;
  const head = first.value;
  async function* whole(): AsyncGenerator<Uint8Array> {
    yield head;
    yield* chunks;
  }
  try {
    yield* head[0] === 0x1f && head[1] === 0x8b ? through(whole(), createGunzip) : whole();
  } finally {
    await chunks.return(undefined);
  }
}

function place(entry: ReadEntry, destination: Destination): void {
  const attributes = { mode: entry.mode, modified: entry.mtime };
  switch (entry.type) {
    case "File":
    case "OldFile":
    case "ContiguousFile": {
      const file = destination.file(entry.path, attributes);
      entry.on("end", () => file.finish()).on("data", (bytes) => file.write(bytes));
      return;
    }
    case "Directory":
    case "GNUDumpDir":
      destination.directory(entry.path, attributes);
      break;
    case "SymbolicLink":
      destination.symlink(entry.path, entry.linkpath ?? "");
      break;
    case "Link":
      destination.hardLink(entry.path, entry.linkpath ?? "");
      break;
    default:
    // Devices and pipes are left out.
  }
  entry.resume();
}

/** Each entry is written while its bytes are parsed, so nothing queues up and every failure is thrown from here. */
async function unpack(blocks: AsyncIterable<Uint8Array>, destination: Destination, signal: AbortSignal): Promise<void> {
  const parser = new Parser({ strict: true, zstd: false, onReadEntry: (entry) => place(entry, destination) });
  let [size, hasEntries, isOver] = [0, false, false];
  parser.on("entry", () => (hasEntries = true)).on("eof", () => (isOver = true));
  parser.on("ignoredEntry", (entry: ReadEntry) => {
    if (entry.type !== "TapeVolumeHeader") {
      throw new PerchError("bad_value", `tar_extract: "${entry.path}" is of an unsupported kind (${entry.type})`);
    }
  });
  for await (const chunk of blocks) {
    signal.throwIfAborted();
    size += chunk.length;
    // What follows the end mark is still read, for gzip's checksum.
    if (!isOver) parser.write(Buffer.from(chunk.buffer, chunk.byteOffset, chunk.length));
  }
  if (!isOver && size % BLOCK_BYTES !== 0) throw new Error("it ends in the middle of a block");
  if (hasEntries || !isOver) parser.end();
}

export function extractTar(context: OpContext, from: string, directory: string): Promise<void> {
  const { signal } = context;
  const source = context.resolve(from);
  expectFile(source);
  return extractInto(context, directory, (destination) => unpack(plainBytes(source, signal), destination, signal));
}
