// Ops that copy and move.
import { chmodSync, lstatSync, readFileSync, readlinkSync, renameSync, rmSync } from "node:fs";
import { cp } from "node:fs/promises";
import { basename, dirname, join, sep } from "node:path";
import { type ArgumentsOf, onLink, ops, PerchError, writes } from "../../language/mod.ts";
import { errorCode } from "../errors.ts";
import { implement, type Implementation, type OpContext } from "../handler.ts";
import {
  chunksOf,
  createPacer,
  draftPath,
  expectDirectory,
  expectFile,
  isInside,
  isNamedPipe,
  isSmallFile,
  listTree,
  makeDirectory,
  PERMISSION_BITS,
  placeLink,
  statOf,
  streamAtomic,
  type TreeEntry,
  writeAtomic,
} from "./disk/mod.ts";
import { absolutePath } from "./entries.ts";

/** Copies one file with its permission bits. Both paths are resolved. */
export function copyFile(from: string, to: string, signal: AbortSignal): void | Promise<void> {
  const stats = expectFile(from);
  if (from === to) return;
  const mode = stats.isFile() ? stats.mode : undefined;
  if (isSmallFile(stats) && !isNamedPipe(to)) return writeAtomic(to, readFileSync(from), { mode });
  return streamAtomic(to, chunksOf(from, signal), { mode, signal });
}

/** Where an entry ends up when TO may be a directory. For a file, a final separator also says that it is one. */
function finalTarget(context: OpContext, from: string, to: string, isFile: boolean): string {
  const path = context.resolve(to);
  const isDirectory = statOf(path)?.isDirectory() || (isFile && (to.endsWith("/") || to.endsWith(sep)));
  return isDirectory ? join(path, basename(context.resolve(from, { onLink: true }))) : to;
}

function copy({ from, to }: ArgumentsOf<typeof ops.cp>, context: OpContext): void | Promise<void> {
  const source = context.resolve(from);
  if (statOf(source)?.isDirectory()) {
    throw new PerchError("bad_value", `cp: "${from}" is a directory`, { help: "copy a directory with `copy_dir`" });
  }
  const target = finalTarget(context, from, to, true);
  context.permit(writes(target));
  return copyFile(source, context.resolve(target), context.signal);
}

/** Copies one entry and gives the resolved path that it wrote. */
async function copyEntry(context: OpContext, { path, stats }: TreeEntry, to: string): Promise<string> {
  const isLink = stats.isSymbolicLink();
  // Asked again, since an earlier entry may have been a link that changes where this one leads.
  context.permit({ ...writes(to), onLink: isLink });
  const target = context.resolve(to, { onLink: isLink });
  if (isLink) placeLink(readlinkSync(path), target);
  else if (stats.isDirectory()) makeDirectory(target);
  else await copyFile(path, target, context.signal);
  return target;
}

async function copyDirectory({ from, to }: ArgumentsOf<typeof ops.copyDir>, context: OpContext): Promise<void> {
  const [source, target] = [context.resolve(from), context.resolve(to)];
  const { mode } = expectDirectory(source);
  if (source === target) return;
  const entries = await listTree(context, source, { followFileLinks: true, leaveOut: target });
  const modes = statOf(target) ? [] : [{ path: target, mode }];
  const pace = createPacer(context.signal);
  for (const { name, stats } of entries) {
    await pace();
    context.permit({ ...writes(join(target, name)), onLink: stats.isSymbolicLink() });
  }
  makeDirectory(target);
  for (const entry of entries) {
    await pace();
    const path = await copyEntry(context, entry, join(target, entry.name));
    if (entry.stats.isDirectory()) modes.push({ path, mode: entry.stats.mode });
  }
  // Last and innermost first, because a directory may be read-only.
  for (const directory of modes.reverse()) chmodSync(directory.path, directory.mode & PERMISSION_BITS);
}

async function moveAcrossFileSystems(source: string, target: string, signal: AbortSignal): Promise<void> {
  const draft = draftPath(target);
  const filter = (): boolean => !signal.aborted;
  try {
    await cp(source, draft, { recursive: true, verbatimSymlinks: true, preserveTimestamps: true, filter });
    signal.throwIfAborted();
    renameSync(draft, target);
  } finally {
    rmSync(draft, { recursive: true, force: true });
  }
  rmSync(source, { recursive: true });
}

function move({ from, to }: ArgumentsOf<typeof ops.mv>, context: OpContext): void | Promise<void> {
  const source = context.resolve(from, { onLink: true });
  const isDirectory = lstatSync(source).isDirectory();
  if (source === context.resolve(to, { onLink: true })) return;
  const target = context.resolve(finalTarget(context, from, to, !isDirectory), { onLink: true });
  context.permit(onLink(writes(target)));
  if (source === target) return;
  if (isInside(source, target) || context.resolve(from) === target) {
    throw new PerchError("bad_value", `mv: cannot move "${from}" into or onto itself ("${to}")`);
  }
  const old = statOf(target, { onLink: true });
  if (old && old.isDirectory() !== isDirectory) {
    const obstacle = isDirectory ? "file" : "directory";
    throw new PerchError("file_already_exists", `Cannot move "${from}" to "${target}": a ${obstacle} is there`);
  }
  makeDirectory(dirname(target));
  try {
    renameSync(source, target);
  } catch (error) {
    if (errorCode(error) !== "EXDEV") throw error;
    return moveAcrossFileSystems(source, target, context.signal);
  }
}

export const COPY_HANDLERS: readonly Implementation[] = [
  implement(ops.cp, copy),
  implement(ops.copyDir, copyDirectory),
  implement(ops.mv, move),
  implement(ops.backupFile, async ({ path }, context) => {
    await copyFile(context.resolve(path), context.resolve(`${path}.bak`), context.signal);
    return absolutePath(context, `${path}.bak`);
  }),
];
