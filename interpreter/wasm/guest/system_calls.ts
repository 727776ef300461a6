// WASI preview 1. The shim decodes most calls; those where it departs from the specification are replaced here.
import { WASI, wasi } from "@bjorn3/browser_wasi_shim";
import { renameSync } from "node:fs";
import type { Ask, GuestSetup } from "../protocol.ts";
import { Directory } from "./directory.ts";
import { errnoOf, systemError } from "./errno.ts";
import type { Memory } from "./memory.ts";
import { createPoll } from "./poll.ts";
import { Stream } from "./streams.ts";

export type Imports = Record<string, (...values: never[]) => unknown>;

const OK = wasi.ERRNO_SUCCESS;
const notSupported = (): number => wasi.ERRNO_NOTSUP;

function direntBytes(entry: wasi.Dirent): Buffer {
  const head = new DataView(new ArrayBuffer(entry.head_length()));
  entry.write_head_bytes(head, 0);
  return Buffer.concat([new Uint8Array(head.buffer), entry.dir_name]);
}

function corrections(system: WASI, memory: Memory): Imports {
  const setSize = (pointer: number, size: number): void => memory.view().setUint32(pointer, size, true);
  function directory(fd: number): Directory {
    const open = system.fds[fd];
    if (open instanceof Directory) return open;
    throw systemError(open ? "ENOTDIR" : "EBADF");
  }
  return {
    // Sizes are in bytes, not characters.
    args_sizes_get(countPointer: number, sizePointer: number) {
      setSize(countPointer, system.args.length);
      setSize(sizePointer, Buffer.byteLength(system.args.join("")) + system.args.length);
      return OK;
    },
    // WASI cuts the last entry off where the buffer ends, and does not leave it out.
    fd_readdir(fd: number, pointer: number, length: number, cookie: bigint, usedPointer: number) {
      const [buffer, entries] = [memory.bytes(pointer, length), directory(fd).entriesFrom(Number(cookie))];
      let used = 0;
      for (let at = Number(cookie), entry; (entry = entries[at]) && used < buffer.length; at++) {
        used += direntBytes(entry).copy(buffer, used);
      }
      setSize(usedPointer, used);
      return OK;
    },
    // WASI cuts a long target off where the buffer ends.
    path_readlink(fd: number, path: number, pathLength: number, pointer: number, length: number, usedPointer: number) {
      const { data } = directory(fd).path_readlink(memory.text(path, pathLength));
      setSize(usedPointer, Buffer.from(data).copy(memory.bytes(pointer, length)));
      return OK;
    },
    // Renaming a descriptor to itself must not close it.
    fd_renumber(from: number, to: number) {
      const open = system.fds[from];
      if (!open || !system.fds[to]) return wasi.ERRNO_BADF;
      if (from === to) return OK;
      system.fds[to].fd_close();
      system.fds[to] = open;
      Reflect.deleteProperty(system.fds, from);
      return OK;
    },
    path_rename(fd: number, from: number, fromLength: number, toFd: number, to: number, toLength: number) {
      const source = memory.text(from, fromLength);
      directory(fd).locate(source, "read");
      renameSync(directory(fd).locate(source, "remove"), directory(toFd).locate(memory.text(to, toLength), "write"));
      return OK;
    },
    poll_oneoff: createPoll(memory, (fd) => system.fds[fd] !== undefined),
    // A link would outlast the module, and could lead later ops out of the mount.
    path_link: notSupported,
    path_symlink: notSupported,
    proc_raise: notSupported,
    sock_accept: notSupported,
    sock_recv: notSupported,
    sock_send: notSupported,
    sock_shutdown: notSupported,
  };
}

function returningErrno(call: Imports[string]): Imports[string] {
  return (...values) => {
    try {
      return call(...values) ?? OK;
    } catch (error) {
      const errno = errnoOf(error);
      if (errno === undefined) throw error;
      return errno;
    }
  };
}

/** The functions that a module imports from `wasi_snapshot_preview1`. */
export function createSystemCalls(setup: GuestSetup, ask: Ask, memory: Memory): Imports {
  const streams = (["stdin", "stdout", "stderr"] as const).map(
    (name, fd) => new Stream(ask, name, setup.terminals[fd]),
  );
  const mounts = setup.mounts.map(({ name, root }, index) => new Directory(ask, index, root, name));
  const system = new WASI([...setup.args], [...setup.env], [...streams, ...mounts], { debug: false });
  system.inst = { exports: { memory } };
  const calls = Object.entries<Imports[string]>({ ...system.wasiImport, ...corrections(system, memory) });
  return Object.fromEntries(calls.map(([name, call]) => [name, returningErrno(call)]));
}
