// A confined thread that waits in a system call for perch's answer.
import { Buffer } from "node:buffer";
import { closeSync, openSync, readSync } from "node:fs";
import { readProcFile } from "../../processes/process_table.ts";

const LONGEST_PATH = 4096;

export interface Caller {
  /** A thread's id, which /proc takes as it takes a process's. */
  readonly thread: number;
  readonly args: BigUint64Array;
  /** Throws if the thread has gone, since its id may then be reused. Call it between reading its memory and acting. */
  checkWaiting(): void;
  /** Puts one of perch's descriptors in the place of one of the caller's. */
  replaceDescriptor(theirs: number, ours: number, flags: number): void;
}

export function intArgument({ args }: Caller, index: number): number {
  return Number(BigInt.asIntN(32, args[index] ?? 0n));
}

/** A copy of what a pointer argument points to. It is shorter than `length` where the caller's memory ends. */
export function bytesArgument({ thread, args }: Caller, index: number, length: number): Buffer {
  const memory = openSync(`/proc/${thread}/mem`, "r");
  try {
    const bytes = Buffer.alloc(length);
    return bytes.subarray(0, readSync(memory, bytes, 0, length, BigInt.asIntN(64, args[index] ?? 0n)));
  } finally {
    closeSync(memory);
  }
}

/** One character for each byte, since a path need not be UTF-8. */
export function pathArgument(caller: Caller, index: number): string {
  return bytesArgument(caller, index, LONGEST_PATH).toString("latin1").split("\0", 1).join();
}

/** The last word of a line such as `Tgid:` in one of the caller's files under /proc. */
export function procField({ thread }: Caller, file: string, name: string): string {
  return new RegExp(`^${name}:.*\\s(\\S+)$`, "m").exec(readProcFile(thread, file))?.[1] ?? "";
}
