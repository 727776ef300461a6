import { statSync } from "node:fs";

import type { FoundFile } from "./files.ts";

/** From this many bytes of `.perch` source, an analysis runs long enough for V8's optimising compiler to matter. */
const LONG_INPUT = 60_000;
/** A byte of shell takes about this many times as long. */
const SCRIPT_WEIGHT = 10;

function weightOf({ path }: FoundFile): number {
  const size = statSync(path, { throwIfNoEntry: false })?.size ?? 0;
  return path.endsWith(".perch") ? size : size * SCRIPT_WEIGHT;
}

/**
 * An analysis spreads its time over hundreds of functions. With inlining, V8 takes longer to optimise them than the
 * analysis runs. But a changed flag makes V8 refuse its code caches, so a short analysis is better off as it is.
 */
export function prepareCompilerFor(files: readonly FoundFile[]): void {
  let weight = 0;
  if (files.some((file) => (weight += weightOf(file)) >= LONG_INPUT))
    process.getBuiltinModule("node:v8").setFlagsFromString("--no-turbo-inlining");
}
