// Ops that copy and move.
import { chmodSync, lstatSync, readFileSync, readlinkSync, rmSync } from "node:fs";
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
  makeAsPrivateAs,
  makeDirectory,
  PERMISSION_BITS,
  placeLink,
  renamePatiently,
  statOf,
  streamAtomic,
  writeAtomic,
} from "./disk/mod.ts";
import { absolutePath } from "./entries.ts";

/** Copies one file. A new one gets its permission bits, and a replaced one keeps its own. Both paths are resolved. */
export function copyFile(from: string, to: string, signal: AbortSignal): void | Promise<void> {
  const stats = expectFile(from);
  if (from === to) return;
  const sourceMode = stats.isFile() ? stats.mode : undefined;
  const modes = { sourceMode, mode: statOf(to) ? undefined : sourceMode };
  if (isSmallFile(stats) && !isNamedPipe(to)) return writeAtomic(to, readFileSync(from), modes);
  return streamAtomic(to, chunksOf(from, signal), { ...modes, signal });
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

async function copyDirectory({ from, to }: ArgumentsOf<typeof ops.copyDir>, context: OpContext): Promise<void> {
  const [source, target] = [context.resolve(from), context.resolve(to)];
  const top = expectDirectory(source);
  if (source === target) return;
  const entries = await listTree(context, source, { followFileLinks: true, leaveOut: target });
  const pace = createPacer(context.signal);
  for (const { name, stats } of entries) {
    await pace();
    context.permit({ ...writes(join(target, name)), onLink: stats.isSymbolicLink() });
  }
  const made: { path: string; mode: number }[] = [];
  function placeDirectory(path: string, mode: number): void {
    const isNew = makeDirectory(path).length > 0;
    if (isNew) made.push({ path, mode });
    // Restrict the directory before filling it. A destination that existed already may hold much else, and keeps its
    // mode.
    if (isNew || path !== target) makeAsPrivateAs(path, mode);
  }
  placeDirectory(target, top.mode);
  for (const { name, path, stats } of entries) {
    await pace();
    const isLink = stats.isSymbolicLink();
    // Asked again, since an earlier entry may have been a link that changes where this one leads.
    context.permit({ ...writes(join(target, name)), onLink: isLink });
    const place = context.resolve(join(target, name), { onLink: isLink });
    if (isLink) placeLink(readlinkSync(path), place);
    else if (stats.isDirectory()) placeDirectory(place, stats.mode);
    else await copyFile(path, place, context.signal);
  }
  // Set the modes at the end, innermost first, because a directory may be read-only.
  for (const { path, mode } of made.reverse()) chmodSync(path, mode & PERMISSION_BITS);
}

async function moveAcrossFileSystems(source: string, target: string, signal: AbortSignal): Promise<void> {
  const draft = draftPath(target);
  const filter = (): boolean => !signal.aborted;
  try {
    await cp(source, draft, { recursive: true, verbatimSymlinks: true, preserveTimestamps: true, filter });
    signal.throwIfAborted();
    renamePatiently(draft, target);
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
  if (old?.isFile() && lstatSync(source).isFile()) makeAsPrivateAs(source, old.mode);
  try {
    renamePatiently(source, target);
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
