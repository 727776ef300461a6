// Part of each bin and of the library. It compiles chunks when they are first needed, from a V8 code cache where the
// build left one.
import { closeSync, existsSync, fstatSync, openSync } from "node:fs";
import { sep } from "node:path";
import { pathToFileURL } from "node:url";
import { Script } from "node:vm";
import { openPack, type Pack, PACK_NAME, readPart } from "./chunk_pack.ts";
import type { Standalone } from "./frame/standalone.ts";

type ChunkFunction = (...values: unknown[]) => void;

/** A chunk's `import.meta`. Few runs ask for the URL, and making one takes a share of the start-up. */
const launcherMeta = {
  get url(): string {
    return pathToFileURL(__filename).href;
  },
};

const loaded = new Map<string, unknown>();
let pack: Pack | undefined;

function compile(name: string, filename: string, standalone: Standalone | undefined): Script {
  if (standalone) {
    const { gunzipSync } = require("node:zlib") as typeof import("node:zlib");
    return new Script(gunzipSync(Buffer.from(standalone.chunks[name] ?? "", "base64")).toString(), { filename });
  }
  const source = (pack ??= openPack(`${__dirname}${sep}${PACK_NAME}`)).source(name);
  // V8's own check lets through a cache from another build of the same V8, which it may misread.
  const cache = `${filename}.${process.version}-${process.platform}-${process.arch}.cache`;
  if (!existsSync(cache)) return new Script(source, { filename });
  const descriptor = openSync(cache, "r");
  const cachedData = readPart(descriptor, 0, fstatSync(descriptor).size);
  closeSync(descriptor);
  return new Script(source, { filename, cachedData });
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
