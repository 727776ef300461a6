import { Fd, wasi } from "@bjorn3/browser_wasi_shim";
import type { Ask } from "../protocol.ts";
import { fdstat, filestat } from "./filestat.ts";

/** One of the run's standard streams. */
export class Stream extends Fd {
  readonly #ask: Ask;
  readonly #name: "stdin" | "stdout" | "stderr";
  readonly #type: number;

  constructor(ask: Ask, name: "stdin" | "stdout" | "stderr", isTerminal = false) {
    super();
    this.#ask = ask;
    this.#name = name;
    // A C library takes a character device that cannot seek for a terminal.
    this.#type = isTerminal ? wasi.FILETYPE_CHARACTER_DEVICE : wasi.FILETYPE_UNKNOWN;
  }

  override fd_fdstat_get() {
    const direction = this.#name === "stdin" ? wasi.RIGHTS_FD_READ : wasi.RIGHTS_FD_WRITE;
    return fdstat(this.#type, 0, BigInt(direction | wasi.RIGHTS_FD_FILESTAT_GET | wasi.RIGHTS_POLL_FD_READWRITE));
  }

  override fd_filestat_get() {
    return filestat(this.#type);
  }

  override fd_prestat_get() {
    return { ret: wasi.ERRNO_BADF, prestat: null };
  }

  override fd_seek() {
    return { ret: wasi.ERRNO_SPIPE, offset: 0n };
  }

  override fd_read(size: number) {
    if (this.#name !== "stdin") return { ret: wasi.ERRNO_BADF, data: new Uint8Array() };
    return { ret: wasi.ERRNO_SUCCESS, data: size === 0 ? new Uint8Array() : this.#ask("readInput", size) };
  }

  override fd_write(bytes: Uint8Array) {
    if (this.#name === "stdin") return { ret: wasi.ERRNO_BADF, nwritten: 0 };
    if (bytes.length > 0) this.#ask("write", { stream: this.#name, bytes });
    return { ret: wasi.ERRNO_SUCCESS, nwritten: bytes.length };
  }
}
