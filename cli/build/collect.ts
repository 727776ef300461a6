// Gathers what goes into a built program: the sources as the loader finds them, and the bundle.
import { realpathSync } from "node:fs";
import { basename, dirname, join, relative, resolve } from "node:path";
import { gzipSync } from "node:zlib";
import { entryInclude, includeOf, isDirectoryMode, listBundle } from "../../interpreter/mod.ts";
import { loadProgram, PerchError, type Program, type SourceReader } from "../../language/mod.ts";
import { diskReader, type FoundFile, LoadError } from "../frame/mod.ts";
import type { Payload } from "./payload.ts";

/** A built program holds its bundle in memory, as text. */
const BUNDLE_LIMIT_MIB = 256;

function pack(bytes: Uint8Array): string {
  return gzipSync(bytes).toString("base64");
}

/** Loads a file, and notes every answer that the loader got. Throws a `LoadError`. */
export function recordLoad(found: FoundFile): { program: Program } & Omit<Payload, "bundle" | "isScript"> {
  const disk = diskReader(found);
  const indexes = new Map([[disk.canonical(found.path), 0]]);
  const contents = new Map<string, Uint8Array>();
  const lookups: number[] = [];
  const facts: Record<string, string | undefined> = {};
  const variables: Record<string, string | undefined> = {};
  const reader: SourceReader = {
    ...disk,
    canonical(path) {
      const real = disk.canonical(path);
      const index = indexes.get(real) ?? indexes.size;
      indexes.set(real, index);
      lookups.push(index);
      return real;
    },
    read(path) {
      const bytes = disk.read(path);
      contents.set(disk.canonical(path), bytes);
      return bytes;
    },
    fact: (name) => (facts[name] = disk.fact(name)),
    variable: (name) => (variables[name] = disk.variable(name)),
  };
  const { program, fatal } = loadProgram(join(realpathSync(dirname(found.path)), basename(found.path)), reader);
  if (fatal.length > 0) throw new LoadError(fatal);
  const sources = [...indexes.keys()].map((path) => ({
    path: relative(dirname(program.root.path), path),
    content: pack(contents.get(path) ?? new Uint8Array()),
  }));
  return { program, sources, lookups, facts, variables };
}

/**
 * Packs the `bundle` block's files and those of `--include`. The output is left out, so that it never holds an earlier
 * build.
 */
export async function packBundle(
  program: Program,
  extra: readonly string[],
  output: string,
): Promise<{ bundle: Payload["bundle"]; leftOut: string[] }> {
  const includes = [
    ...program.bundle.map((entry) => entryInclude(program, entry)),
    ...extra.map((path) => includeOf(program, resolve(path))),
  ];
  const reader = { permit() {}, resolve: (path: string) => realpathSync(path), signal: new AbortController().signal };
  const bundle: Payload["bundle"][number][] = [];
  let size = 0;
  const skipped = new Set<string>();
  const items = await listBundle(reader, includes, { leaveOut: output, onSkip: (name) => skipped.add(name) });
  for (const [name, item] of items) {
    const chunks: Uint8Array[] = [];
    for await (const chunk of isDirectoryMode(item.mode) ? [] : item.chunks()) {
      size += chunk.length;
      if (size > BUNDLE_LIMIT_MIB * 1024 * 1024) {
        throw new PerchError("bad_value", `With "${name}" the bundle passes the limit of ${BUNDLE_LIMIT_MIB} MiB`);
      }
      chunks.push(chunk);
    }
    bundle.push({ name, mode: item.mode, content: pack(Buffer.concat(chunks)) });
  }
  return { bundle, leftOut: [...skipped].filter((name) => !items.has(name)) };
}
