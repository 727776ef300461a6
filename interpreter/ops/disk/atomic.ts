// Replacing a file so that a reader, a crash or a kill finds the old content or the new, never a part of either.
import {
  accessSync,
  chmodSync,
  chownSync,
  constants,
  createWriteStream,
  mkdirSync,
  realpathSync,
  rmSync,
  type Stats,
  writeFileSync,
} from "node:fs";
import { dirname, join } from "node:path";
import { pipeline } from "node:stream/promises";
import { PerchError } from "../../../language/mod.ts";
import { asPrivateAs } from "./modes.ts";
import { feedPipe, isNamedPipe } from "./named_pipe.ts";
import { renamePatiently } from "./rename.ts";
import { statOf } from "./stat.ts";

export const FILE_MODE = 0o644;
const DIRECTORY_MODE = 0o755;

export interface WriteOptions {
  /** Permission bits. By default a replaced file keeps its own. */
  readonly mode?: number;
  /** The mode of what the content comes from. Whoever may not read that may not use the result. */
  readonly sourceMode?: number;
}

/** A part of a name that no other entry has. It need not be secret, because every creation is exclusive. */
export function randomName(): string {
  return Math.random().toString(36).slice(2, 12).padEnd(10, "0");
}

/** A fresh name beside a path, and so on its file system, where renaming is atomic. */
export function draftPath(path: string): string {
  return join(dirname(path), `.perch-${randomName()}.tmp`);
}

/** Creates a directory and its parents, and gives those that it made, the outermost first. */
export function makeDirectory(path: string): string[] {
  const stats = statOf(path);
  if (stats?.isDirectory()) return [];
  if (stats) throw new PerchError("file_already_exists", `Cannot create the directory "${path}": a file is there`);
  const parents = dirname(path) === path ? [] : makeDirectory(dirname(path));
  try {
    // Node's `recursive` never returns where a parent exists and yet the answer is "no such file", as in /proc.
    mkdirSync(path, DIRECTORY_MODE);
  } catch (error) {
    if (!statOf(path)?.isDirectory()) throw error;
  }
  return [...parents, path];
}

/** Fails if there is a directory where a file is to go. */
export function refuseDirectory(path: string, stats: Stats | undefined): void {
  if (stats?.isDirectory()) throw new PerchError("file_already_exists", `Cannot write "${path}": a directory is there`);
}

interface Draft {
  readonly path: string;
  readonly open: { readonly flag: string; readonly mode: number };
  commit(): void;
  discard(): void;
}

function inheritOwner(draft: string, old: Stats): void {
  // A file that root replaces keeps its owner. No other user may change a file's owner.
  if (process.geteuid?.() === 0 && (old.uid !== 0 || old.gid !== 0)) chownSync(draft, old.uid, old.gid);
}

function startDraft(path: string, { mode, sourceMode }: WriteOptions): Draft {
  const old = statOf(path);
  refuseDirectory(path, old);
  // A device or a pipe has no content to replace. Nor has `/dev/stdout`, though it may lead to someone's log.
  if (old && (!old.isFile() || (path.startsWith("/dev/") && statOf(path, { onLink: true })?.isSymbolicLink()))) {
    return { path, open: { flag: "a", mode: FILE_MODE }, commit() {}, discard() {} };
  }
  // Renaming would get past a read-only mode.
  if (old) accessSync(path, constants.W_OK);
  else makeDirectory(dirname(path));
  const target = old ? realpathSync.native(path) : path;
  const draft = draftPath(target);
  const finalMode = mode ?? old?.mode;
  return {
    path: draft,
    open: { flag: "wx", mode: finalMode === undefined ? asPrivateAs(FILE_MODE, sourceMode) : 0o600 },
    commit() {
      if (old) inheritOwner(draft, old);
      if (finalMode !== undefined) chmodSync(draft, asPrivateAs(finalMode, sourceMode));
      renamePatiently(draft, target);
    },
    discard: () => rmSync(draft, { force: true }),
  };
}

/** A write to an open file, as on a full disk, fails without a path. */
export function withPath(error: unknown, path: string): unknown {
  return error instanceof Error && "syscall" in error && error.syscall === "write"
    ? Object.assign(error, { path })
    : error;
}

/** Makes an error name the target, in place of the temporary file that the user has never heard of. */
function blameTarget(error: unknown, draft: Draft, path: string): unknown {
  if (!(error instanceof Error) || !("path" in error) || error.path !== draft.path) return withPath(error, path);
  return Object.assign(error, { path, dest: undefined, message: error.message.replace(draft.path, path) });
}

/** Writes a whole file, creating its parents. A link to a file stays, and that file is replaced. */
export function writeAtomic(path: string, data: string | Uint8Array, options: WriteOptions = {}): void {
  const draft = startDraft(path, options);
  try {
    writeFileSync(draft.path, data, draft.open);
    draft.commit();
  } catch (error) {
    draft.discard();
    throw blameTarget(error, draft, path);
  }
}

/** `writeAtomic` for content that arrives in pieces. If the source fails or the signal aborts, nothing changes. */
export async function streamAtomic(
  path: string,
  source: AsyncIterable<Uint8Array>,
  options: WriteOptions & { readonly signal?: AbortSignal } = {},
): Promise<void> {
  if (isNamedPipe(path)) return feedPipe(path, source, options.signal);
  const draft = startDraft(path, options);
  const output = createWriteStream(draft.path, { flags: draft.open.flag, mode: draft.open.mode });
  const closed = new Promise<void>((resolve) => output.once("close", resolve));
  try {
    await pipeline(source, output, { signal: options.signal });
    draft.commit();
  } catch (error) {
    // An early failure can come before the draft has been created.
    await closed;
    draft.discard();
    throw blameTarget(error, draft, path);
  }
}
