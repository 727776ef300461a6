import { lstatSync, readdirSync, type Stats } from "node:fs";
import { join } from "node:path";
import { byCodePoint, onLink, PerchError, reads } from "../../../language/mod.ts";
import type { OpContext } from "../../handler.ts";
import { statOf } from "./stat.ts";

export interface TreeEntry {
  /** From the top of the tree, with `/`. */
  readonly name: string;
  readonly path: string;
  readonly stats: Stats;
}

/** What reading a tree needs of a run. */
export type TreeReader = Pick<OpContext, "permit" | "resolve" | "signal">;

const SLICE_MS = 20;

/** For a long loop of synchronous calls: awaiting the function lets timers and signals in now and then. */
export function createPacer(signal: AbortSignal): () => Promise<void> {
  let due = performance.now() + SLICE_MS;
  return async () => {
    if (performance.now() < due) return;
    await new Promise((resolve) => setImmediate(resolve));
    signal.throwIfAborted();
    due = performance.now() + SLICE_MS;
  };
}

export interface ListOptions {
  /** Lists a link to a file as that file. Other links stay links, so that a cycle is harmless. */
  readonly followFileLinks?: boolean;
  /** The path that the op writes its output to, which must not be listed. */
  readonly leaveOut?: string;
  /** Whether to pass over an entry and all beneath it, unread. */
  readonly skips?: (name: string, path: string) => boolean;
}

function entryAt(reader: TreeReader, name: string, path: string, options: ListOptions): TreeEntry {
  if (name.includes("\uFFFD") && !statOf(path, { onLink: true })) {
    throw new PerchError("bad_value", `Cannot read "${path}": its name is not UTF-8`);
  }
  const stats = lstatSync(path);
  if (!stats.isSymbolicLink()) return { name, path, stats };
  const target = options.followFileLinks ? statOf(path) : undefined;
  reader.permit(target?.isFile() ? reads(path) : onLink(reads(path)));
  return target?.isFile() ? { name, path: reader.resolve(path), stats: target } : { name, path, stats };
}

/** The files, directories and links beneath a resolved directory, sorted, each directory before its contents. */
export async function listTree(reader: TreeReader, top: string, options: ListOptions = {}): Promise<TreeEntry[]> {
  const entries: TreeEntry[] = [];
  const pace = createPacer(reader.signal);
  async function visit(directory: string, prefix: string): Promise<void> {
    for (const name of readdirSync(directory).sort(byCodePoint)) {
      await pace();
      if (options.skips?.(prefix + name, join(directory, name))) continue;
      const entry = entryAt(reader, prefix + name, join(directory, name), options);
      const { path, stats } = entry;
      if (path === options.leaveOut) continue;
      if (stats.isFile() || stats.isDirectory() || stats.isSymbolicLink()) entries.push(entry);
      if (stats.isDirectory()) await visit(path, `${entry.name}/`);
    }
  }
  await visit(top, "");
  return entries;
}
