// Opens the files of redirections that have passed the gate. perch opens them, so a confined program needs no right to.
import { closeSync, constants, openSync, rmSync, type Stats } from "node:fs";
import { type FileHandle, open } from "node:fs/promises";
import { dirname } from "node:path";
import { type OpenedFile, PerchError, type Routes } from "../../language/mod.ts";
import { located, toPerchError } from "../errors.ts";
import type { Interruption } from "../interruption.ts";
import { abortable } from "../interrupts.ts";
import { draftPath, FILE_MODE, PERMISSION_BITS, refuseDirectory, renamePatiently, statOf } from "../ops/disk/mod.ts";

type File = OpenedFile<string>;

interface Opening {
  /** Gives the real path. */
  resolve(path: string): string;
  /** The paths that the line may read. */
  readonly inputs: readonly string[];
  readonly signal: Interruption;
}

const FLAGS = { read: "r", replace: "w", append: "a" } as const;

const isSameFile = (one: Stats, other: Stats | undefined): boolean => one.ino === other?.ino && one.dev === other.dev;

/** Opening a named pipe waits for its other end, and only that end can cut the wait short. */
async function openInterruptibly(path: string, flags: string, signal: Interruption): Promise<FileHandle> {
  const opening = open(path, flags, FILE_MODE);
  try {
    return await abortable(opening, signal);
  } catch (error) {
    const otherEnd = signal.aborted && statOf(path)?.isFIFO() ? openSync(path, constants.O_RDWR) : undefined;
    await opening.then((handle) => handle.close()).catch(() => undefined);
    if (otherEnd !== undefined) closeSync(otherEnd);
    throw error;
  }
}

/** The open files of one line. */
export class RedirectedFiles {
  readonly #opening: Opening;
  readonly #handles = new Map<File, FileHandle>();
  /** By mode and real path. With `> log 2> log` one output would otherwise write over the other. */
  readonly #outputs = new Map<string, FileHandle>();
  /** By the path that each is to replace. */
  readonly #drafts = new Map<string, string>();

  constructor(opening: Opening) {
    this.#opening = opening;
  }

  /** Inputs come first, so that no output is emptied for a line that cannot start. */
  async open(owners: readonly { readonly op: string; readonly routes: Routes<string> }[]): Promise<void> {
    const all = owners.flatMap(({ op, routes }) => routes.files.map((file) => ({ op, file })));
    const rank = ({ mode }: File): number => (mode === "read" ? 0 : 1);
    for (const { op, file } of all.sort((one, other) => rank(one.file) - rank(other.file))) {
      try {
        this.#handles.set(file, await this.#openOne(file));
      } catch (error) {
        throw located(toPerchError(error), file.span, op);
      }
    }
  }

  async #openOne({ path: given, mode }: File): Promise<FileHandle> {
    const path = this.#opening.resolve(given);
    const stats = statOf(path);
    if (mode === "read") {
      if (stats?.isDirectory()) throw new PerchError("bad_value", `Cannot read "${given}": it is a directory`);
      return openInterruptibly(path, FLAGS.read, this.#opening.signal);
    }
    refuseDirectory(given, stats);
    if (!stats && !statOf(dirname(path))?.isDirectory()) {
      const help = "make the folder first, with `mkdir`";
      throw new PerchError("file_not_found", `Cannot write "${given}": its folder does not exist`, { help });
    }
    const handle =
      this.#outputs.get(`${mode} ${path}`) ??
      (mode === "replace" && stats?.isFile() && this.#isInput(stats)
        ? await this.#openDraft(path, stats)
        : await openInterruptibly(path, FLAGS[mode], this.#opening.signal));
    this.#outputs.set(`${mode} ${path}`, handle);
    return handle;
  }

  #isInput(stats: Stats): boolean {
    return this.#opening.inputs.some((input) => {
      try {
        return isSameFile(stats, statOf(this.#opening.resolve(input)));
      } catch {
        // An argument need not be a path at all.
        return false;
      }
    });
  }

  /** `sort f > f` would empty the file before it is read, so the output replaces it afterwards. */
  async #openDraft(path: string, { mode }: Stats): Promise<FileHandle> {
    // Renaming would get past a read-only mode.
    closeSync(openSync(path, "r+"));
    const draft = draftPath(path);
    const handle = await open(draft, "wx", 0o600);
    this.#drafts.set(path, draft);
    await handle.chmod(mode & PERMISSION_BITS);
    return handle;
  }

  handleOf(file: File): FileHandle {
    const handle = this.#handles.get(file);
    if (!handle) throw new Error(`"${file.path}" is not open`);
    return handle;
  }

  /** A file that the line also read is replaced only if the line has succeeded. */
  async close(hasSucceeded: boolean): Promise<void> {
    for (const handle of new Set(this.#handles.values())) await handle.close();
    for (const [path, draft] of this.#drafts) {
      if (hasSucceeded) renamePatiently(draft, path);
      else rmSync(draft, { force: true });
    }
  }
}
