// Landlock's rules on files, for the calling thread.
import { closeSync, fstatSync, openSync } from "node:fs";
import { type Kernel, longs } from "./kernel.ts";
import { O_PATH } from "./numbers.ts";

/** A list that is absent restricts nothing. */
export interface FileLimits {
  readonly read?: readonly string[];
  readonly write?: readonly string[];
  /** perch's own standard streams are the programs' too, and may be opened again, as `/dev/stdout` does. */
  readonly sharesStreams: boolean;
}

/** The first version of Landlock that supports each of these. */
const SINCE_MOVES = 2;
export const SINCE_TRUNCATION = 3;
const SINCE_PORTS = 4;

const [WRITE_FILE, READ_FILE, READ_DIRECTORY, MOVE, TRUNCATE] = [1 << 1, 1 << 2, 1 << 3, 1 << 13, 1 << 14];
/** The rights to make and remove directories, files, sockets, named pipes and links. */
const CHANGE_ENTRIES = (1 << 4) | (1 << 5) | (1 << 7) | (1 << 8) | (1 << 9) | (1 << 10) | (1 << 12);
const MAKE_DEVICES = (1 << 6) | (1 << 11);
const READ = READ_FILE | READ_DIRECTORY;
const WRITE = WRITE_FILE | TRUNCATE | CHANGE_ENTRIES | MOVE;
const ON_FILES = READ_FILE | WRITE_FILE | TRUNCATE;
const BIND_PORT = 1;
const [ASK_VERSION, PATH_BENEATH] = [1, 1];

const DEVICES = ["null", "zero", "full", "random", "urandom", "tty", "ptmx", "pts"].map((name) => `/dev/${name}`);

/** Negative where there is no Landlock. */
export function landlockVersion(kernel: Kernel): number {
  return kernel.attempt("landlock_create_ruleset", 0, 0, ASK_VERSION);
}

/**
 * Even if files are unrestricted there is a ruleset, because no process under one can trace a process outside it. A
 * ruleset on ports is then best, since one on files would also forbid mounts.
 */
function handledRights({ read, write }: FileLimits, version: number): { files: number; ports: number } {
  if (!read && !write && version >= SINCE_PORTS) return { files: 0, ports: BIND_PORT };
  const unknown = (version < SINCE_MOVES ? MOVE : 0) | (version < SINCE_TRUNCATION ? TRUNCATE : 0);
  return { files: (MAKE_DEVICES | MOVE | (read ? READ : 0) | (write ? WRITE : 0)) & ~unknown, ports: 0 };
}

export function restrictFiles(kernel: Kernel, limits: FileLimits, version: number): void {
  const { files, ports } = handledRights(limits, version);
  const ruleset = kernel.call("landlock_create_ruleset", longs(files, ports), 16);

  // A rule that cannot be added, for a missing path or for a pipe, grants nothing.
  function allow(fd: number, rights: number): void {
    const granted = rights & files & (fstatSync(fd).isDirectory() ? ~0 : ON_FILES);
    if (granted !== 0) kernel.attempt("landlock_add_rule", ruleset, PATH_BENEATH, longs(granted, fd));
  }
  function allowPaths(paths: readonly string[], rights: number): void {
    for (const path of paths) {
      let fd: number;
      try {
        fd = openSync(path, O_PATH);
      } catch {
        continue;
      }
      allow(fd, rights);
      closeSync(fd);
    }
  }

  allowPaths([...(limits.read ?? []), "/proc"], READ);
  allowPaths(DEVICES, READ | WRITE_FILE | TRUNCATE);
  if (limits.write) allowPaths(limits.write, READ | WRITE);
  else allowPaths(["/"], MOVE);
  if (limits.sharesStreams) {
    [READ_FILE, WRITE_FILE | TRUNCATE, WRITE_FILE | TRUNCATE].forEach((rights, fd) => {
      if (!fstatSync(fd).isDirectory()) allow(fd, rights);
    });
  }
  kernel.call("landlock_restrict_self", ruleset);
  kernel.call("close", ruleset);
}
