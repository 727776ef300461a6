// Part of each bin. It compiles chunks when they are first needed, from a V8 code cache where the build left one.
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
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

function readChunk(name: string, filename: string, standalone: Standalone | undefined) {
  if (standalone) {
    const { gunzipSync } = require("node:zlib") as typeof import("node:zlib");
    return { source: gunzipSync(Buffer.from(standalone.chunks[name] ?? "", "base64")).toString() };
  }
  // The build leaves a chunk in ASCII. V8's own check lets through a cache from another build of the same V8, which it may misread.
  const cache = `${filename}.${process.version}-${process.platform}-${process.arch}.cache`;
  return { source: readFileSync(filename, "latin1"), cachedData: existsSync(cache) ? readFileSync(cache) : undefined };
}

export function loadChunk(name: string): unknown {
  if (!loaded.has(name)) {
    const filename = join(__dirname, "chunks", `${name}.cjs`);
    const { source, cachedData } = readChunk(name, filename, globalThis.perchStandalone);
    const wrapped = `(function (module, exports, require, loadChunk, launcherMeta, __filename, __dirname) {${source}\n})`;
    const chunk = new Script(wrapped, { filename, cachedData }).runInThisContext() as ChunkFunction;
    const result = { exports: {} };
    chunk(result, result.exports, require, loadChunk, launcherMeta, __filename, __dirname);
    loaded.set(name, result.exports);
  }
  return loaded.get(name);
}
