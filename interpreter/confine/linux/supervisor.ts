// Answers the system calls that the filter hands to perch. Once perch is gone, they fail.
import { Buffer } from "node:buffer";
import { constants } from "node:os";
import { errorCode } from "../../errors.ts";
import type { Limits } from "../mechanism.ts";
import { ATTRIBUTE_CALLS, changeAttribute } from "./attributes.ts";
import type { Caller } from "./caller.ts";
import { connectToProxy, listenLocally } from "./connections.ts";
import { type Kernel, longs } from "./kernel.ts";
import { numberOf } from "./numbers.ts";

/** The `SECCOMP_IOCTL_NOTIF_…` requests. */
const [RECEIVE, SEND, IS_VALID, ADD_DESCRIPTOR] = [0xc050_2100, 0xc018_2101, 0x4008_2102, 0x4018_2103];
const AT_THIS_NUMBER = 1;
/** The size of `struct seccomp_notif`, and offsets in it. */
const [NOTICE_BYTES, THREAD_AT, NUMBER_AT, ARGUMENTS_AT] = [80, 8, 16, 32];
const POLLIN = 1;

/** Two 32-bit fields of a structure, as one of 64 bits. */
const pair = (first: number, second: number): bigint => BigInt(first >>> 0) | (BigInt(second >>> 0) << 32n);

function resultOf(kernel: Kernel, caller: Caller, number: number, { write = [], network }: Limits): number {
  const errors: Readonly<Record<string, number | undefined>> = { ...constants.errno };
  try {
    for (const [call, shape] of ATTRIBUTE_CALLS) {
      if (number === numberOf(call)) return changeAttribute(kernel, caller, shape, write);
    }
    if (typeof network === "string") return -constants.errno.EACCES;
    return number === numberOf("listen")
      ? listenLocally(kernel, caller)
      : connectToProxy(kernel, caller, network.proxyPort);
  } catch (error) {
    return -(errors[errorCode(error) ?? ""] ?? constants.errno.EPERM);
  }
}

/** Node also calls a descriptor readable when it has hung up, and receiving would then wait for ever. */
function hasNotice(kernel: Kernel, listener: number): boolean {
  const entry = Buffer.from(longs(pair(listener, POLLIN)));
  return kernel.attempt("ppoll", entry, 1, longs(0, 0)) === 1 && (entry.readInt16LE(6) & POLLIN) !== 0;
}

function answerOne(kernel: Kernel, listener: number, limits: Limits): void {
  const notice = Buffer.alloc(NOTICE_BYTES);
  if (!hasNotice(kernel, listener) || kernel.attempt("ioctl", listener, RECEIVE, notice) < 0) return;
  const id = notice.readBigUInt64LE(0);
  const caller: Caller = {
    thread: notice.readUInt32LE(THREAD_AT),
    args: new BigUint64Array(notice.buffer, notice.byteOffset + ARGUMENTS_AT, 6),
    checkWaiting: () => void kernel.call("ioctl", listener, IS_VALID, longs(id)),
    replaceDescriptor: (theirs, ours, flags) =>
      void kernel.call("ioctl", listener, ADD_DESCRIPTOR, longs(id, pair(AT_THIS_NUMBER, ours), pair(theirs, flags))),
  };
  const result = resultOf(kernel, caller, notice.readInt32LE(NUMBER_AT), limits);
  kernel.attempt("ioctl", listener, SEND, longs(id, 0, pair(result, 0)));
}

/** Serves a filter's listener under the limits of the moment. Gives the function that stops and closes it. */
export function supervise(kernel: Kernel, listener: number, limits: () => Limits): () => void {
  const stop = kernel.whenReadable(listener, () => answerOne(kernel, listener, limits()));
  return () => {
    stop();
    kernel.attempt("close", listener);
  };
}
