// The main thread's side of a restricted thread.
import { MessageChannel, receiveMessageOnPort, Worker } from "node:worker_threads";
import spawnerScript from "#embedded/interpreter/confine/linux/spawner.worker.ts";
import type { Ending, Starter } from "../../processes/child.ts";
import type { Limits } from "../mechanism.ts";
import type { Kernel } from "./kernel.ts";
import type { Order, Report, ThreadData } from "./protocol.ts";
import type { ThreadLimits } from "./restrict.ts";
import { supervise } from "./supervisor.ts";

export interface RestrictedThread {
  /** The limits that the supervisor applies. They can change, unlike the rules that the kernel holds. */
  limits: Limits;
  readonly start: Starter;
  survivors(): number[];
  isAlive(): boolean;
  end(): void;
}

export interface Native {
  readonly addonFile: string;
  readonly kernel: Kernel;
}

const ANSWER_WITHIN_MS = 60_000;

/** Starts a thread. `prepare` runs while it boots, and says how it is to restrict itself. */
export async function startThread(
  limits: Limits,
  prepare: () => Native & { readonly limits: ThreadLimits },
): Promise<RestrictedThread> {
  const { port1: inbox, port2: answers } = new MessageChannel();
  const answered = new Int32Array(new SharedArrayBuffer(4));
  const worker = new Worker(spawnerScript, {
    eval: true,
    workerData: { answers, answered } satisfies ThreadData,
    transferList: [answers],
    execArgv: [],
    env: {},
    // Otherwise Node would connect the thread to the process's own streams.
    stdout: true,
    stderr: true,
  });
  const waiting = new Map<number, (ending: Ending) => void>();
  let [count, isAlive] = [0, true];
  let stopSupervising: (() => void) | undefined;

  /** Sends an order to the thread and blocks until it answers, as starting a program directly would. */
  function ask(order: Order): number[] {
    Atomics.store(answered, 0, 0);
    worker.postMessage(order);
    if (isAlive && Atomics.wait(answered, 0, 0, ANSWER_WITHIN_MS) === "timed-out") end();
    return (receiveMessageOnPort(inbox)?.message as number[] | undefined) ?? [];
  }
  function settle(id: number, ending: Ending): void {
    waiting.get(id)?.(ending);
    waiting.delete(id);
    if (waiting.size === 0) worker.unref();
  }
  const lost = (): Ending => ({ status: null, signal: null, error: new Error("the confining thread has ended") });
  function end(): void {
    if (!isAlive) return;
    isAlive = false;
    stopSupervising?.();
    inbox.close();
    for (const id of waiting.keys()) settle(id, lost());
    void worker.terminate();
  }

  const thread: RestrictedThread = {
    limits,
    start(launch, stdio, { detached = false }) {
      if (!isAlive) return { pid: undefined, ended: Promise.resolve(lost()) };
      const id = (count += 1);
      const ended = new Promise<Ending>((resolve) => waiting.set(id, resolve));
      if (!launch.outlivesRun) worker.ref();
      const [pid] = ask({ kind: "spawn", id, launch: { ...launch, starter: undefined }, stdio, detached });
      return { pid, ended };
    },
    survivors: () => (count === 0 ? [] : ask({ kind: "survivors" })),
    isAlive: () => isAlive,
    end,
  };

  try {
    await new Promise<void>((resolve, reject) => {
      worker.on("error", reject).on("exit", end);
      const { kernel, addonFile, limits: own } = prepare();
      worker.postMessage({ kind: "restrict", addonFile, limits: own } satisfies Order);
      worker.on("message", (report: Report) => {
        if (report.kind === "listening") stopSupervising = supervise(kernel, report.listener, () => thread.limits);
        else if (report.kind === "ready") resolve();
        else if (report.kind === "ended") settle(report.id, { status: report.status, signal: report.signal });
        else {
          const error = Object.assign(new Error(report.message), { code: report.code });
          settle(report.id, { status: null, signal: null, error });
        }
      });
    });
  } catch (error) {
    end();
    throw error;
  }
  worker.unref();
  return thread;
}
