import { pipeline, type Transform } from "node:stream";
import { createGunzip, createGzip } from "node:zlib";
import type { OpContext } from "../../handler.ts";
import { chunksOf, expectFile, streamAtomic } from "../disk/mod.ts";

/** The output of a transform. A failure of either side reaches the reader, so the callback has nothing to do. */
export async function* through(source: AsyncIterable<Uint8Array>, transform: () => Transform): AsyncGenerator<Buffer> {
  yield* pipeline(source, transform(), () => {});
}

function convert(context: OpContext, from: string, to: string, transform: () => Transform): Promise<void> {
  const { signal } = context;
  const source = context.resolve(from);
  const sourceMode = expectFile(source).mode;
  return streamAtomic(context.resolve(to), through(chunksOf(source, signal), transform), { signal, sourceMode });
}

export function gzip(context: OpContext, from: string, to: string): Promise<void> {
  return convert(context, from, to, createGzip);
}

export function ungzip(context: OpContext, from: string, to: string): Promise<void> {
  return convert(context, from, to, createGunzip);
}
