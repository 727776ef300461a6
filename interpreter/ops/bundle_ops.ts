// The ops that read a `bundle` block's files.
import { createHash } from "node:crypto";
import { constants } from "node:fs";
import { type ArgumentsOf, byCodePoint, ops, PerchError } from "../../language/mod.ts";
import { implement, type Implementation, type OpContext } from "../handler.ts";
import { extractInto } from "./archives/mod.ts";
import { type BundleItem, entryInclude, isDirectoryMode, listBundle } from "./bundle.ts";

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

export const BUNDLE_HANDLERS: readonly Implementation[] = [
  implement(ops.bundleDir, (_, context) => context.host.fact("bundle_dir")),
  implement(ops.bundleExtract, extractBundle),
  implement(ops.bundleHash, (_, context) => hashBundle(context)),
];
