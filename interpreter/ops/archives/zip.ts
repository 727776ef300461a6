import { isUtf8 } from "node:buffer";
import { constants, createReadStream, readFileSync, readlinkSync } from "node:fs";
import { Readable } from "node:stream";
import { crc32 } from "node:zlib";
import yauzl, { type Entry, type ZipFile } from "yauzl";
import { PerchError } from "../../../language/mod.ts";
import type { OpContext } from "../../handler.ts";
import {
  archivedMode,
  commonMode,
  expectDirectory,
  expectFile,
  isSmallFile,
  listTree,
  streamAtomic,
  type TreeEntry,
} from "../disk/mod.ts";
import { type Destination, extractInto } from "./destination.ts";
import { zipOf } from "./zip_writer.ts";

const UTF8_FLAG = 0x800;
/** The systems, Unix and macOS, whose entries hold a mode. Windows keeps flags of its own in the same bits. */
const UNIX_SYSTEMS: ReadonlySet<number> = new Set([3, 19]);
/** An entry's time is 31 bits of seconds since 1970. */
const LATEST_TIME_MS = (2 ** 31 - 1) * 1000;
const LONGEST_LINK_BYTES = 4096;

/** A file stream makes four trips to another thread, which is most of what a small entry costs. */
function* readAtOnce(path: string): Generator<Buffer> {
  yield readFileSync(path);
}

async function* zipped(entries: readonly TreeEntry[]): AsyncGenerator<Buffer> {
  let input: Readable | undefined;
  try {
    yield* zipOf(entries, (zip, { name, path, stats }) => {
      const options = {
        mode: archivedMode(stats),
        mtime: new Date(Math.min(Math.max(stats.mtimeMs, 0), LATEST_TIME_MS)),
      };
      if (stats.isDirectory()) return zip.addEmptyDirectory(name, options);
      if (stats.isSymbolicLink()) return zip.addBuffer(Buffer.from(readlinkSync(path)), name, options);
      zip.addReadStreamLazy(name, { ...options, size: stats.size }, (give) => {
        input = isSmallFile(stats) ? Readable.from(readAtOnce(path)) : createReadStream(path);
        input.on("error", (error) => zip.emit("error", error));
        give(null, input);
      });
    });
  } finally {
    input?.destroy();
  }
}

export async function createZip(context: OpContext, directory: string, to: string): Promise<void> {
  const [top, target] = [context.resolve(directory), context.resolve(to)];
  const topStats = expectDirectory(top);
  const entries = await listTree(context, top, { leaveOut: target });
  const unfit = entries.find(({ name }) => /\\|^[a-z]:/i.test(name));
  if (unfit) {
    const message = `zip_create: a zip archive would take "${unfit.name}" for a Windows path`;
    throw new PerchError("bad_value", message, { help: "rename it, or use `tar_create`" });
  }
  const sourceMode = commonMode([topStats, ...entries.map(({ stats }) => stats)]);
  await streamAtomic(target, zipped(entries), { signal: context.signal, sourceMode });
}

function entryName({ generalPurposeBitFlag, fileNameRaw, extraFields }: Entry): string {
  // Many tools write UTF-8 without saying so, and a name in the old code page is hardly ever valid UTF-8.
  const flags = generalPurposeBitFlag | (isUtf8(fileNameRaw) ? UTF8_FLAG : 0);
  return yauzl.getFileNameLowLevel(flags, fileNameRaw, extraFields, false);
}

/** The reader checks an entry's size but not its checksum. */
async function* checkedBytes(zip: ZipFile, entry: Entry, signal: AbortSignal): AsyncGenerator<Buffer> {
  const chunks: AsyncIterable<Buffer> = await zip.openReadStreamPromise(entry);
  let checksum = 0;
  for await (const chunk of chunks) {
    signal.throwIfAborted();
    checksum = crc32(chunk, checksum);
    yield chunk;
  }
  if (checksum !== entry.crc32) throw new Error(`"${entryName(entry)}" has a wrong checksum`);
}

async function place(entry: Entry, bytes: AsyncIterable<Buffer>, destination: Destination): Promise<void> {
  const name = entryName(entry);
  const unixMode = UNIX_SYSTEMS.has(entry.versionMadeBy >> 8) ? entry.externalFileAttributes >>> 16 : 0;
  const attributes = { mode: unixMode & 0o777 || undefined, modified: entry.getLastModDate() };
  const type = unixMode & constants.S_IFMT;
  if (name.endsWith("/") || type === constants.S_IFDIR) return destination.directory(name, attributes);
  if (entry.isEncrypted()) throw new Error(`"${name}" is encrypted`);
  if (type === constants.S_IFLNK) {
    if (entry.uncompressedSize > LONGEST_LINK_BYTES) throw new Error(`the target of the link "${name}" is too long`);
    const chunks: Buffer[] = [];
    for await (const chunk of bytes) chunks.push(chunk);
    return destination.symlink(name, Buffer.concat(chunks).toString());
  }
  const file = destination.file(name, attributes);
  for await (const chunk of bytes) file.write(chunk);
  file.finish();
}

export async function extractZip(context: OpContext, from: string, directory: string): Promise<void> {
  const source = context.resolve(from);
  expectFile(source);
  // Names are left undecoded so that the destination judges them, not the reader.
  const zip = await yauzl.openPromise(source, { decodeStrings: false, autoClose: false });
  try {
    await extractInto(context, directory, async (destination) => {
      const spellings = new Map<string, Buffer>();
      for await (const entry of zip.eachEntry()) {
        context.signal.throwIfAborted();
        const name = entryName(entry);
        if (spellings.get(name)?.equals(entry.fileNameRaw) === false) {
          throw new PerchError("bad_value", `zip_extract: two entries with different names would both be "${name}"`);
        }
        spellings.set(name, entry.fileNameRaw);
        await place(entry, checkedBytes(zip, entry, context.signal), destination);
      }
    });
  } finally {
    zip.close();
  }
}
