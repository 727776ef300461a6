// Changes of a file's mode, owner and times. perch makes each change itself, on the very file that it has checked: if
// it let the program's own call go on, another thread could swap the path in between.
import { Buffer } from "node:buffer";
import { closeSync, constants as files, openSync, readlinkSync } from "node:fs";
import { constants } from "node:os";
import { isBeneath } from "../mechanism.ts";
import { bytesArgument, type Caller, intArgument, pathArgument, procField } from "./caller.ts";
import type { Kernel } from "./kernel.ts";
import { O_PATH, type SystemCall } from "./numbers.ts";

/** The positions of a call's arguments. Without a `path`, `descriptor` is the file itself. */
interface Shape {
  readonly change: "mode" | "owner" | "utime" | "utimes" | "utimensat";
  /** Where the new value starts. */
  readonly value: number;
  readonly descriptor?: number;
  readonly path?: number;
  readonly flags?: number;
  readonly onLink?: boolean;
}

export const ATTRIBUTE_CALLS: ReadonlyMap<SystemCall, Shape> = new Map<SystemCall, Shape>([
  ["chmod", { change: "mode", path: 0, value: 1 }],
  ["fchmod", { change: "mode", descriptor: 0, value: 1 }],
  ["fchmodat", { change: "mode", descriptor: 0, path: 1, value: 2 }],
  ["fchmodat2", { change: "mode", descriptor: 0, path: 1, value: 2, flags: 3 }],
  ["chown", { change: "owner", path: 0, value: 1 }],
  ["lchown", { change: "owner", path: 0, value: 1, onLink: true }],
  ["fchown", { change: "owner", descriptor: 0, value: 1 }],
  ["fchownat", { change: "owner", descriptor: 0, path: 1, value: 2, flags: 4 }],
  ["utime", { change: "utime", path: 0, value: 1 }],
  ["utimes", { change: "utimes", path: 0, value: 1 }],
  ["futimesat", { change: "utimes", descriptor: 0, path: 1, value: 2 }],
  ["utimensat", { change: "utimensat", descriptor: 0, path: 1, value: 2, flags: 3 }],
]);

const [AT_FDCWD, AT_SYMLINK_NOFOLLOW, AT_EMPTY_PATH] = [-100, 0x100, 0x1000];
const TIMES_BYTES = 32;

/** Opens, through /proc, the file that the caller means. */
function openTarget(caller: Caller, shape: Shape): number {
  const own = `/proc/${caller.thread}`;
  const descriptor = shape.descriptor === undefined ? AT_FDCWD : intArgument(caller, shape.descriptor);
  const flags = shape.flags === undefined ? 0 : intArgument(caller, shape.flags);
  const start = descriptor === AT_FDCWD ? `${own}/cwd` : `${own}/fd/${descriptor}`;
  const path =
    shape.path === undefined || caller.args[shape.path] === 0n ? undefined : pathArgument(caller, shape.path);
  if (path === undefined || (path === "" && flags & AT_EMPTY_PATH)) return openSync(start, O_PATH);
  // Left as it is, `/proc/self` would be perch.
  const absolute = path.replace(/^\/proc\/(?:thread-)?self(?=\/)|^\/dev(?=\/fd\/)/, own);
  const whole = path === "" || path.startsWith("/") ? absolute : `${start}/${path}`;
  const onLink = shape.onLink || flags & AT_SYMLINK_NOFOLLOW;
  return openSync(Buffer.from(whole, "latin1"), O_PATH | (onLink ? files.O_NOFOLLOW : 0));
}

function prepareChange(kernel: Kernel, caller: Caller, { change, value }: Shape, file: string): () => number {
  const path = Buffer.from(`${file}\0`);
  const [first, second] = [intArgument(caller, value), intArgument(caller, value + 1)];
  if (change === "mode") return () => kernel.attempt("fchmodat", AT_FDCWD, path, first);
  if (change === "owner") return () => kernel.attempt("fchownat", AT_FDCWD, path, first, second);
  const times = caller.args[value] === 0n ? 0 : Buffer.concat([bytesArgument(caller, value, TIMES_BYTES)], TIMES_BYTES);
  return () =>
    change === "utimensat" ? kernel.attempt(change, AT_FDCWD, path, times) : kernel.attempt(change, path, times);
}

/** A program that has given up being root must not get root's rights back from perch. */
function asCaller(kernel: Kernel, user: number | undefined, act: () => number): number {
  if (!user) return act();
  const own = kernel.call("setfsuid", user);
  try {
    return act();
  } finally {
    kernel.call("setfsuid", own);
  }
}

/** Makes the change if the file lies beneath one of the roots, and gives the call's result. */
export function changeAttribute(kernel: Kernel, caller: Caller, shape: Shape, roots: readonly string[]): number {
  const target = openTarget(caller, shape);
  try {
    const file = `/proc/self/fd/${target}`;
    const real = readlinkSync(file);
    if (!roots.some((root) => isBeneath(root, real))) return -constants.errno.EPERM;
    const change = prepareChange(kernel, caller, shape, file);
    const user = process.geteuid?.() === 0 ? Number(procField(caller, "status", "Uid")) : undefined;
    caller.checkWaiting();
    return asCaller(kernel, user, change);
  } finally {
    closeSync(target);
  }
}
