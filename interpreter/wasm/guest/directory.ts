import { Fd, wasi } from "@bjorn3/browser_wasi_shim";
import {
  constants,
  lstatSync,
  lutimesSync,
  mkdirSync,
  openSync,
  readdirSync,
  readlinkSync,
  rmdirSync,
  unlinkSync,
} from "node:fs";
import { join } from "node:path";
import type { Ask, PathQuestion } from "../protocol.ts";
import { systemError } from "./errno.ts";
import { File } from "./file.ts";
import { ALL_RIGHTS, fdstat, filestat, fileType, newTimes } from "./filestat.ts";

const OK = wasi.ERRNO_SUCCESS;
const FOLLOW_LINKS = 1;
const BIG = { bigint: true } as const;

function openFlags(oflags: number, isReading: boolean, isWriting: boolean): number {
  return (
    (isWriting ? (isReading ? constants.O_RDWR : constants.O_WRONLY) : constants.O_RDONLY) |
    (oflags & wasi.OFLAGS_CREAT ? constants.O_CREAT : 0) |
    (oflags & wasi.OFLAGS_EXCL ? constants.O_EXCL : 0) |
    (oflags & wasi.OFLAGS_TRUNC ? constants.O_TRUNC : 0) |
    constants.O_NOFOLLOW
  );
}

/** A directory in a mount. It touches only paths that the run has given it in answer to `locate`. */
export class Directory extends Fd {
  readonly #ask: Ask;
  readonly #mount: number;
  readonly #path: string;
  readonly #mountName: string | undefined;
  #listing: readonly wasi.Dirent[] | undefined;

  constructor(ask: Ask, mount: number, path: string, mountName?: string) {
    super();
    this.#ask = ask;
    this.#mount = mount;
    this.#path = path;
    this.#mountName = mountName;
  }

  locate(path: string, access: PathQuestion["access"], lookupFlags = 0): string {
    const follow = (lookupFlags & FOLLOW_LINKS) !== 0;
    const answer = this.#ask("locate", { mount: this.#mount, directory: this.#path, path, access, follow });
    if ("code" in answer) throw systemError(answer.code);
    return answer.path;
  }

  /** Entries with `.` and `..`. Reading from the start lists the directory afresh. */
  entriesFrom(cookie: number): readonly wasi.Dirent[] {
    if (cookie > 0 && this.#listing) return this.#listing;
    const path = this.locate(".", "read");
    const found = [".", "..", ...readdirSync(path)].flatMap((name) => {
      // What lies above a mount is not the module's to see.
      const stats = lstatSync(name === ".." ? path : join(path, name), { ...BIG, throwIfNoEntry: false });
      return stats ? [{ name, stats }] : [];
    });
    this.#listing = found.map(
      ({ name, stats }, at) => new wasi.Dirent(BigInt(at + 1), stats.ino, name, fileType(stats)),
    );
    return this.#listing;
  }

  override fd_prestat_get() {
    if (this.#mountName === undefined) return { ret: wasi.ERRNO_BADF, prestat: null };
    return { ret: OK, prestat: wasi.Prestat.dir(this.#mountName) };
  }

  override fd_fdstat_get() {
    return fdstat(wasi.FILETYPE_DIRECTORY, 0, ALL_RIGHTS);
  }

  override fd_filestat_get() {
    return this.path_filestat_get(0, ".");
  }

  override fd_read() {
    return { ret: wasi.ERRNO_ISDIR, data: new Uint8Array() };
  }

  override path_open(lookupFlags: number, path: string, oflags: number, rights: bigint, _: bigint, flags: number) {
    const wantsDirectory = (oflags & wasi.OFLAGS_DIRECTORY) !== 0;
    const isWriting = !wantsDirectory && (rights & BigInt(wasi.RIGHTS_FD_WRITE)) !== 0n;
    const isReading = (rights & BigInt(wasi.RIGHTS_FD_READ)) !== 0n;
    const changes = isWriting || (oflags & (wasi.OFLAGS_CREAT | wasi.OFLAGS_TRUNC)) !== 0;
    if (changes && isReading) this.locate(path, "read", lookupFlags);
    const real = this.locate(path, changes ? "write" : "read", lookupFlags);
    const stats = lstatSync(real, { throwIfNoEntry: false });
    if (stats && oflags & wasi.OFLAGS_CREAT && oflags & wasi.OFLAGS_EXCL) throw systemError("EEXIST");
    if (stats?.isSymbolicLink()) throw systemError("ELOOP");
    if (stats?.isDirectory() && !changes) return { ret: OK, fd_obj: new Directory(this.#ask, this.#mount, real) };
    if (stats?.isDirectory()) throw systemError("EISDIR");
    if (wantsDirectory || path.endsWith("/")) throw systemError(stats ? "ENOTDIR" : "ENOENT");
    // A pipe or a device could block this thread where no timeout reaches it.
    if (stats && !stats.isFile()) throw systemError("ENOTSUP");
    const open = (): number => openSync(real, openFlags(oflags, isReading, isWriting), 0o644);
    return { ret: OK, fd_obj: new File(open, rights, flags) };
  }

  override path_filestat_get(lookupFlags: number, path: string) {
    const stats = lstatSync(this.locate(path, "read", lookupFlags), BIG);
    return filestat(fileType(stats), stats);
  }

  override path_filestat_set_times(
    lookupFlags: number,
    path: string,
    accessed: bigint,
    modified: bigint,
    flags: number,
  ) {
    const real = this.locate(path, "write", lookupFlags);
    lutimesSync(real, ...newTimes(lstatSync(real, BIG), accessed, modified, flags));
    return OK;
  }

  override path_readlink(path: string) {
    return { ret: OK, data: readlinkSync(this.locate(path, "read")) };
  }

  override path_create_directory(path: string) {
    mkdirSync(this.locate(path, "write"), 0o755);
    return OK;
  }

  override path_remove_directory(path: string) {
    rmdirSync(this.locate(path, "remove"));
    return OK;
  }

  override path_unlink_file(path: string) {
    unlinkSync(this.locate(path, "remove"));
    return OK;
  }
}
