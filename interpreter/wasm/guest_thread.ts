import { MessageChannel, Worker } from "node:worker_threads";
import guestScript from "#embedded/interpreter/wasm/guest/main.worker.ts";
import { errorCode } from "../errors.ts";
import type { GuestSetup, Outcome, Question } from "./protocol.ts";

/** For what a module allocates outside its linear memory. */
const HEAP_LIMIT_MIB = 256;

/** Runs a module in a thread of its own and answers its questions. The thread is gone when this settles. */
export async function runGuest(
  setup: Omit<GuestSetup, "port" | "answered">,
  answer: (question: Question) => Promise<unknown>,
  signal: AbortSignal,
): Promise<Outcome> {
  signal.throwIfAborted();
  const { port1: port, port2: guestPort } = new MessageChannel();
  const answered = new Int32Array(new SharedArrayBuffer(4));
  const worker = new Worker(guestScript, {
    eval: true,
    workerData: { ...setup, port: guestPort, answered } satisfies GuestSetup,
    transferList: [guestPort],
    resourceLimits: { maxOldGenerationSizeMb: HEAP_LIMIT_MIB },
    execArgv: [],
    env: {},
    // Otherwise Node would connect the thread to the process's own streams.
    stdout: true,
    stderr: true,
  });
  function reply(value: unknown): void {
    port.postMessage(value);
    Atomics.store(answered, 0, 1);
    Atomics.notify(answered, 0);
  }
  let interrupt = (): void => {};
  try {
    return await new Promise<Outcome>((resolve, reject) => {
      interrupt = () => reject(signal.reason);
      signal.addEventListener("abort", interrupt);
      worker.on("message", resolve).on("error", (error) => {
        if (errorCode(error) !== "ERR_WORKER_OUT_OF_MEMORY") reject(error);
        else resolve({ kind: "trapped", reason: "it ran out of memory" });
      });
      port.on("message", (question: Question) => void answer(question).then(reply, reject));
    });
  } finally {
    signal.removeEventListener("abort", interrupt);
    port.close();
    await worker.terminate();
  }
}
