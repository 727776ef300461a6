// Inside a program that `--build` made, loads the `.perch` file that it was made from.
import { realpathSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { gunzipSync } from "node:zlib";
import type { EmbeddedBundle } from "../../interpreter/mod.ts";
import { loadProgram, type Program, type SourceReader } from "../../language/mod.ts";
import type { Payload } from "./payload.ts";

export interface BuiltProgram {
  readonly program: Program;
  readonly embedded: EmbeddedBundle;
  readonly exePath: string;
  readonly addon: (() => Uint8Array) | undefined;
}

function unpack(content: string): Buffer {
  return gunzipSync(Buffer.from(content, "base64"));
}

/**
 * Repeats the load that the build recorded, so that no import touches the disk. The program takes the invoked file's
 * place, and the imports lie around it as they did around that file.
 */
function replayingReader({ sources, lookups, facts, variables }: Payload, exePath: string): SourceReader {
  const contents = new Map<string, Buffer>();
  const paths = sources.map((source, index) => {
    let path = index === 0 ? exePath : resolve(dirname(exePath), source.path);
    // Near the top of the file system `..` has nowhere to go, so two different paths can end up the same.
    while (contents.has(path)) path = path.replace(/[^\\/]*$/, "_$&");
    contents.set(path, unpack(source.content));
    return path;
  });
  const pending = lookups.toReversed();
  const read = (path: string): Uint8Array => contents.get(path) ?? new Uint8Array();
  return {
    canonical: () => paths[pending.pop() ?? 0] ?? exePath,
    size: (path) => read(path).length,
    read,
    fact: (name) => facts[name],
    variable: (name) => variables[name],
  };
}

/** The program that this process was built from, or `undefined` in perch itself. */
export function builtProgram(): BuiltProgram | undefined {
  const payload = globalThis.perchStandalone?.payload as Payload | undefined;
  if (!payload) return undefined;
  // In a single executable the second argument is the name that it was called by, which may be one on the PATH.
  const exePath = realpathSync(payload.isScript ? (process.argv[1] ?? "") : process.execPath);
  const { program } = loadProgram(exePath, replayingReader(payload, exePath));
  const files = payload.bundle.map(({ name, mode, content }) => [name, { mode, read: () => unpack(content) }] as const);
  const { addon } = payload;
  return { program, embedded: new Map(files), exePath, addon: addon === undefined ? undefined : () => unpack(addon) };
}
