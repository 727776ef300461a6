import { readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { gzipSync } from "node:zlib";
import { openPack, PACK_NAME } from "../chunk_pack.ts";

/** What a one-file perch carries in place of the files beside its launcher. */
export interface Standalone {
  /** Each chunk's source, as gzip in base64. */
  readonly chunks: Readonly<Record<string, string>>;
  /** The value that was passed to `standaloneScript`. */
  readonly payload: unknown;
}

declare global {
  var perchStandalone: Standalone | undefined;
}

/**
 * The running perch as one CommonJS script that needs nothing but Node's built-in modules. There, `payload` is
 * `globalThis.perchStandalone.payload`. It works in a built perch only, not from source.
 */
export function standaloneScript(payload: unknown, keepChunk: (name: string) => boolean = () => true): string {
  const directory = fileURLToPath(new URL(".", import.meta.url));
  const pack = openPack(join(directory, PACK_NAME));
  const chunks = Object.keys(pack.index)
    .filter(keepChunk)
    .map((name) => [name, gzipSync(pack.source(name)).toString("base64")] as const);
  const standalone: Standalone = { chunks: Object.fromEntries(chunks), payload };
  const launcher = readFileSync(join(directory, "perch.cjs"), "utf8").replace(/^#!.*\n/, "");
  const notices = readFileSync(join(directory, "THIRD_PARTY_LICENSES.txt"), "utf8").replace(/^/gm, "// ");
  return `${notices}\nglobalThis.perchStandalone = ${JSON.stringify(standalone)};\n${launcher}`;
}
