import { createGunzip, createGzip } from "node:zlib";
import { Pack, Parser, type ReadEntry } from "tar";
import { PerchError } from "../../../language/mod.ts";
import type { OpContext } from "../../handler.ts";
import { chunksOf, expectDirectory, expectFile, listTree, streamAtomic } from "../disk/mod.ts";
import { type Destination, extractInto } from "./destination.ts";
import { through } from "./gzip.ts";

const BLOCK_BYTES = 512;

async function* packed(top: string, names: readonly string[]): AsyncGenerator<Buffer> {
  const pack = new Pack({ cwd: top, noDirRecurse: true, strict: true });
  for (const name of names) pack.add(name);
  yield* pack.end();
}

export async function createTar(context: OpContext, directory: string, to: string): Promise<void> {
  const [top, target] = [context.resolve(directory), context.resolve(to)];
  expectDirectory(top);
  const names = (await listTree(context, top, { leaveOut: target })).map(({ name }) => name);
  await streamAtomic(target, through(packed(top, names), createGzip), { signal: context.signal });
}

/** The archive's blocks. They are inflated here because the parser would inflate a whole chunk in memory at once. */
async function* plainBytes(path: string, signal: AbortSignal): AsyncGenerator<Buffer> {
  const chunks = chunksOf(path, signal);
  const first = await chunks.next();
  if (first.done) return;
  const head = first.value;
  async function* whole(): AsyncGenerator<Buffer> {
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
async function unpack(blocks: AsyncIterable<Buffer>, destination: Destination, signal: AbortSignal): Promise<void> {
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
    if (!isOver) parser.write(chunk);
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
