// Part of each bin. It compiles chunks when they are first needed, from a V8 code cache where the build left one.
import { closeSync, existsSync, openSync, readSync } from "node:fs";
import { sep } from "node:path";
import { pathToFileURL } from "node:url";
import { Script } from "node:vm";
import type { Standalone } from "./frame/standalone.ts";

type ChunkFunction = (...values: unknown[]) => void;

/** A chunk's `import.meta`. Few runs ask for the URL, and making one takes a share of the start-up. */
const launcherMeta = {
  get url(): string {
    return pathToFileURL(__filename).href;
  },
};

const loaded = new Map<string, unknown>();

const OPENING = "(function (module, exports, require, loadChunk, launcherMeta, __filename, __dirname) {";
const CLOSING = "\n})";

/**
 * Every file is read into this, since fresh memory costs more than the reading does. The system provides only as much
 * of it as is used.
 */
let room = Buffer.allocUnsafeSlow(2 ** 22);

/** Reads a file into `room` from `start` on, and gives where it ends. */
function readInto(path: string, start: number): number {
  const file = openSync(path, "r");
  let end = start;
  for (let count = 1; count > 0; end += count) {
    if (end + CLOSING.length >= room.length) room = Buffer.concat([room], 2 * room.length);
    count = readSync(file, room, end, room.length - CLOSING.length - end, null);
  }
  closeSync(file);
  return end;
}

function compile(name: string, filename: string, standalone: Standalone | undefined): Script {
  if (standalone) {
    const { gunzipSync } = require("node:zlib") as typeof import("node:zlib");
    return new Script(OPENING + gunzipSync(Buffer.from(standalone.chunks[name] ?? "", "base64")).toString() + CLOSING, {
      filename,
    });
  }
  // The build leaves a chunk in ASCII.
  const end = readInto(filename, room.write(OPENING));
  const source = room.toString("latin1", 0, end + room.write(CLOSING, end));
  // V8's own check lets through a cache from another build of the same V8, which it may misread.
  const cache = `${filename}.${process.version}-${process.platform}-${process.arch}.cache`;
  const size = existsSync(cache) ? readInto(cache, 0) : 0;
  return new Script(source, { filename, cachedData: size > 0 ? room.subarray(0, size) : undefined });
}

const required = new Map<string, unknown>();

/** A chunk asks for a built-in module once for each source file that imports it. */
function requireOnce(name: string): unknown {
  if (!required.has(name)) required.set(name, require(name));
  return required.get(name);
}

export function loadChunk(name: string): unknown {
  if (!loaded.has(name)) {
    const filename = `${__dirname}${sep}chunks${sep}${name}.cjs`;
    const chunk = compile(name, filename, globalThis.perchStandalone).runInThisContext() as ChunkFunction;
    const result = { exports: {} };
    chunk(result, result.exports, requireOnce, loadChunk, launcherMeta, __filename, __dirname);
    loaded.set(name, result.exports);
  }
  return loaded.get(name);
}
