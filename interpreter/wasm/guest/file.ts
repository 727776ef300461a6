import { Fd, wasi } from "@bjorn3/browser_wasi_shim";
import { closeSync, fstatSync, fsyncSync, ftruncateSync, futimesSync, readSync, writeSync } from "node:fs";
import { systemError } from "./errno.ts";
import { fdstat, filestat, newTimes } from "./filestat.ts";

const OK = wasi.ERRNO_SUCCESS;
const LARGEST_READ = 16 * 1024 * 1024;

/** The descriptors belong to the whole process, which must have some left. */
const MOST_OPEN_FILES = 512;
let openFiles = 0;

/** A regular file that the gate has let the module open. */
export class File extends Fd {
  readonly #file: number;
  readonly #rights: bigint;
  #flags: number;
  #position = 0n;

  constructor(open: () => number, rights: bigint, flags: number) {
    super();
    if (openFiles >= MOST_OPEN_FILES) throw systemError("EMFILE");
    this.#file = open();
    this.#rights = rights;
    this.#flags = flags;
    openFiles += 1;
  }

  #stats() {
    return fstatSync(this.#file, { bigint: true });
  }

  override fd_close() {
    openFiles -= 1;
    closeSync(this.#file);
    return OK;
  }

  override fd_fdstat_get() {
    return fdstat(wasi.FILETYPE_REGULAR_FILE, this.#flags, this.#rights);
  }

  override fd_fdstat_set_flags(flags: number) {
    this.#flags = flags;
    return OK;
  }

  override fd_prestat_get() {
    return { ret: wasi.ERRNO_BADF, prestat: null };
  }

  override fd_filestat_get() {
    return filestat(wasi.FILETYPE_REGULAR_FILE, this.#stats());
  }

  override fd_filestat_set_size(size: bigint) {
    ftruncateSync(this.#file, Number(size));
    return OK;
  }

  override fd_allocate(offset: bigint, length: bigint) {
    return offset + length > this.#stats().size ? this.fd_filestat_set_size(offset + length) : OK;
  }

  override fd_filestat_set_times(accessed: bigint, modified: bigint, flags: number) {
    // The system would allow this on a file that is open for reading, which the gate judged as a read.
    if (!(this.#rights & BigInt(wasi.RIGHTS_FD_WRITE))) return wasi.ERRNO_NOTCAPABLE;
    futimesSync(this.#file, ...newTimes(this.#stats(), accessed, modified, flags));
    return OK;
  }

  override fd_pread(size: number, offset: bigint) {
    if (offset < 0n) throw systemError("EINVAL");
    const buffer = Buffer.allocUnsafe(Math.min(size, LARGEST_READ));
    const length = size === 0 ? 0 : readSync(this.#file, buffer, 0, buffer.length, offset);
    return { ret: OK, data: buffer.subarray(0, length) };
  }

  override fd_read(size: number) {
    const result = this.fd_pread(size, this.#position);
    this.#position += BigInt(result.data.length);
    return result;
  }

  override fd_pwrite(bytes: Uint8Array, offset: bigint) {
    if (offset < 0n) throw systemError("EINVAL");
    return { ret: OK, nwritten: writeSync(this.#file, bytes, 0, bytes.length, Number(offset)) };
  }

  override fd_write(bytes: Uint8Array) {
    if (this.#flags & wasi.FDFLAGS_APPEND) this.#position = this.#stats().size;
    const result = this.fd_pwrite(bytes, this.#position);
    this.#position += BigInt(result.nwritten);
    return result;
  }

  override fd_seek(offset: bigint, whence: number) {
    const origin = [0n, this.#position, this.#stats().size][whence];
    if (origin === undefined || origin + offset < 0n) throw systemError("EINVAL");
    this.#position = origin + offset;
    return this.fd_tell();
  }

  override fd_tell() {
    return { ret: OK, offset: this.#position };
  }

  override fd_sync() {
    fsyncSync(this.#file);
    return OK;
  }
}
