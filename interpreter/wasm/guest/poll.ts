// `poll_oneoff`, which is how a module sleeps. The shim's version busy-waits, takes only one subscription, and misreads
// its flags.
import { wasi } from "@bjorn3/browser_wasi_shim";
import type { Memory } from "./memory.ts";

const [SUBSCRIPTION_BYTES, EVENT_BYTES] = [48, 32];

interface Subscription {
  readonly userdata: bigint;
  readonly type: number;
  readonly errno: number;
  /** In milliseconds from now. Files and streams are always ready, and a read then blocks as long as it must. */
  readonly wait: number;
}

function readSubscription(view: DataView, at: number, isOpen: (fd: number) => boolean): Subscription {
  const [userdata, type, id] = [view.getBigUint64(at, true), view.getUint8(at + 8), view.getUint32(at + 16, true)];
  if (type !== wasi.EVENTTYPE_CLOCK) return { userdata, type, wait: 0, errno: isOpen(id) ? 0 : wasi.ERRNO_BADF };
  const now = [Date.now(), performance.now()][id];
  if (now === undefined) return { userdata, type, wait: 0, errno: wasi.ERRNO_INVAL };
  const isAbsolute = view.getUint16(at + 40, true) & wasi.SUBCLOCKFLAGS_SUBSCRIPTION_CLOCK_ABSTIME;
  const wait = Number(view.getBigUint64(at + 24, true)) / 1e6 - (isAbsolute ? now : 0);
  return { userdata, type, wait: Math.max(0, wait), errno: 0 };
}

export function createPoll(memory: Memory, isOpen: (fd: number) => boolean) {
  return (input: number, output: number, count: number, countPointer: number): number => {
    if (count <= 0) return wasi.ERRNO_INVAL;
    const view = memory.view();
    const all = Array.from({ length: count }, (_, at) =>
      readSubscription(view, input + at * SUBSCRIPTION_BYTES, isOpen),
    );
    const wait = all.reduce((least, each) => Math.min(least, each.wait), Infinity);
    if (wait > 0) Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, wait);
    const due = all.filter((each) => each.wait === wait);
    for (const [index, { userdata, errno, type }] of due.entries()) {
      const at = output + index * EVENT_BYTES;
      memory.bytes(at, EVENT_BYTES).fill(0);
      new wasi.Event(userdata, errno, type).write_bytes(view, at);
    }
    view.setUint32(countPointer, due.length, true);
    return wasi.ERRNO_SUCCESS;
  };
}
