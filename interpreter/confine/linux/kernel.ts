// System calls that Node does not offer, through koffi's native module.
import type * as Koffi from "koffi";
import { getSystemErrorName } from "node:util";
import { numberOf, type SystemCall } from "./numbers.ts";

type Argument = number | bigint | Uint8Array;

export interface Kernel {
  /** The call's result, or its error number made negative. */
  attempt(call: SystemCall, ...args: Argument[]): number;
  /** The call's result. Throws its error. */
  call(call: SystemCall, ...args: Argument[]): number;
  addressOf(bytes: Uint8Array): bigint;
  /**
   * Calls `listener` while the descriptor is readable, without keeping the process alive. Returns a function that
   * stops.
   */
  whenReadable(fd: number, listener: () => void): () => void;
}

const ARGUMENT_COUNT = 6;

/** Each thread loads the module for itself. */
export function openKernel(addonFile: string): Kernel {
  const addon = { exports: {} };
  process.dlopen(addon, addonFile);
  const koffi = addon.exports as typeof Koffi;
  const syscall = koffi.load(null).func("syscall", "long", ["long", ...Array<string>(ARGUMENT_COUNT).fill("void *")]);

  const polls = new Set<Koffi.node.PollHandle>();
  const closePolls = (): void => polls.forEach((poll) => poll.close());

  function attempt(call: SystemCall, ...args: Argument[]): number {
    const words = Array.from({ length: ARGUMENT_COUNT }, (_, index) => {
      const value = args[index] ?? 0;
      return typeof value === "object" ? value : BigInt.asUintN(64, BigInt(value));
    });
    const result = Number(syscall(numberOf(call), ...words));
    return result < 0 ? -koffi.errno() : result;
  }

  return {
    attempt,
    call(call, ...args) {
      const result = attempt(call, ...args);
      if (result >= 0) return result;
      const code = getSystemErrorName(result);
      throw Object.assign(new Error(`${call} failed with ${code}`), { code });
    },
    addressOf: (bytes) => koffi.address(bytes),
    whenReadable(fd, listener) {
      const poll = koffi.node.poll(fd, listener);
      poll.unref();
      // A poll that fires while Node is shutting down aborts the process.
      if (polls.size === 0) process.once("exit", closePolls);
      polls.add(poll);
      return () => {
        poll.close();
        polls.delete(poll);
        if (polls.size === 0) process.off("exit", closePolls);
      };
    },
  };
}

/** A C structure whose fields are all 64 bits wide. */
export function longs(...fields: (number | bigint)[]): Uint8Array {
  return new Uint8Array(BigInt64Array.from(fields, BigInt).buffer);
}
