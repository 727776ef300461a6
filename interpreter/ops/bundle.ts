// The files of a `bundle` block: where they lie when run from source, and inside the executable when built.
import { createHash } from "node:crypto";
import { constants, mkdirSync, mkdtempSync, realpathSync, statSync, writeFileSync } from "node:fs";
import { basename, dirname, join, relative, resolve, sep } from "node:path";
import {
  type ArgumentsOf,
  type BundleEntry,
  byCodePoint,
  isCredentialFile,
  ops,
  PerchError,
  type Program,
  reads,
} from "../../language/mod.ts";
import { implement, type Implementation, type OpContext } from "../handler.ts";
import type { EmbeddedBundle } from "../options.ts";
import { extractInto } from "./archives/mod.ts";
import { chunksOf, isInside, listTree, PERMISSION_BITS, statOf, type TreeReader } from "./disk/mod.ts";

export interface BundleItem {
  /** With the bits that tell a directory from a file. */
  readonly mode: number;
  chunks(): AsyncIterable<Uint8Array> | Iterable<Uint8Array>;
}

/** A path to include in a bundle, and its name there. */
export interface Include {
  readonly path: string;
  readonly name: string;
}

export function isDirectoryMode(mode: number): boolean {
  return (mode & constants.S_IFMT) === constants.S_IFDIR;
}

/** Names a path from the invoked file's directory. One that lies elsewhere goes to the top, under its last name. */
export function includeOf(program: Program, path: string): Include {
  const top = dirname(resolve(program.root.path));
  return { path, name: isInside(top, path) ? relative(top, path).replaceAll(sep, "/") : basename(path) };
}

export function entryInclude(program: Program, { span, path }: BundleEntry): Include {
  return includeOf(program, resolve(dirname(span.file.path), path));
}

/** Whether an entry of an included directory stays out: git's own data, or a credential file, also behind a link. */
function staysOut(name: string, path: string): boolean {
  if (basename(name) === ".git") return true;
  return statOf(path)?.isFile() === true && [name, basename(realpathSync(path))].some(isCredentialFile);
}

export interface BundleOptions {
  /** The path of the program that is being built, which must not be bundled into itself. */
  readonly leaveOut?: string;
  /** Called with the name of each entry that is left out of an included directory. Another include may still add it. */
  readonly onSkip?: (name: string) => void;
}

/** All that the includes hold, by name. */
export async function listBundle(
  reader: TreeReader,
  includes: readonly Include[],
  { leaveOut, onSkip }: BundleOptions = {},
): Promise<Map<string, BundleItem>> {
  const items = new Map<string, BundleItem & { readonly path: string }>();
  for (const include of includes) {
    const nameOf = (inner: string): string => [include.name, inner].filter((part) => part !== "").join("/");
    const skips = (inner: string, path: string): boolean => {
      const isOut = staysOut(inner, path);
      if (isOut) onSkip?.(nameOf(inner));
      return isOut;
    };
    reader.permit(reads(include.path));
    const top = { name: "", path: reader.resolve(include.path), stats: statSync(include.path) };
    const below = top.stats.isDirectory()
      ? await listTree(reader, top.path, { followFileLinks: true, leaveOut, skips })
      : [];
    for (const { name: inner, path, stats } of [top, ...below]) {
      const name = nameOf(inner);
      const other = items.get(name)?.path ?? path;
      if (stats.isSymbolicLink()) throw new PerchError("bad_value", `Cannot bundle "${path}": it is a link to no file`);
      if (other !== path) throw new PerchError("bad_value", `Cannot bundle both "${other}" and "${path}" as "${name}"`);
      if (name !== "") items.set(name, { path, mode: stats.mode, chunks: () => chunksOf(path, reader.signal) });
    }
  }
  return items;
}

async function bundleOf(context: OpContext, op: string): Promise<ReadonlyMap<string, BundleItem>> {
  const { embedded, program } = context;
  if (embedded?.size) {
    return new Map([...embedded].map(([name, file]) => [name, { mode: file.mode, chunks: () => [file.read()] }]));
  }
  if (program.bundle.length === 0) {
    throw new PerchError("file_not_found", `${op}: the file has no bundle`, { help: "add a `bundle` block" });
  }
  return listBundle(context, embedded ? [] : program.bundle.map((entry) => entryInclude(program, entry)));
}

async function extractBundle(
  { dir: directory }: ArgumentsOf<typeof ops.bundleExtract>,
  context: OpContext,
): Promise<string> {
  const items = await bundleOf(context, "bundle_extract");
  await extractInto(context, directory, async (destination) => {
    for (const [name, item] of items) {
      if (isDirectoryMode(item.mode)) destination.directory(name, item);
      else {
        const file = destination.file(name, item);
        for await (const chunk of item.chunks()) file.write(chunk);
        file.finish();
      }
    }
  });
  return directory;
}

/** Covers names, content and whether a file is executable, but no time and nothing that a umask changes. */
async function hashBundle(context: OpContext): Promise<string> {
  const items = await bundleOf(context, "bundle_hash");
  const whole = createHash("sha256");
  for (const [name, item] of [...items].sort(([left], [right]) => byCodePoint(left, right))) {
    const content = createHash("sha256");
    const kind = isDirectoryMode(item.mode) ? "directory" : item.mode & constants.S_IXUSR ? "program" : "file";
    if (kind !== "directory") for await (const chunk of item.chunks()) content.update(chunk);
    whole.update(`${kind} ${content.digest("hex")} ${name}\0`);
  }
  return whole.digest("hex");
}

/** Unpacks a built program's bundle into a new directory beneath `tempDirectory`, which the caller removes. */
export function unpackBundle(embedded: EmbeddedBundle, tempDirectory: string): string {
  const top = mkdtempSync(join(tempDirectory, "perch-bundle-"));
  for (const [name, file] of embedded) {
    const path = join(top, name);
    mkdirSync(isDirectoryMode(file.mode) ? path : dirname(path), { recursive: true });
    if (!isDirectoryMode(file.mode)) writeFileSync(path, file.read(), { mode: file.mode & PERMISSION_BITS });
  }
  return top;
}

export const BUNDLE_HANDLERS: readonly Implementation[] = [
  implement(ops.bundleDir, (_, context) => context.host.fact("bundle_dir")),
  implement(ops.bundleExtract, extractBundle),
  implement(ops.bundleHash, (_, context) => hashBundle(context)),
];
