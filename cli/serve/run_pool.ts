/** The work that a server has in flight, so that it can end all of it before it exits. */
export interface RunPool {
  /** Runs `work` with a signal that aborts when `cancel` does or the pool stops. */
  run<Result>(cancel: AbortSignal, work: (interrupts: PoolInterrupts) => Promise<Result>): Promise<Result>;
  idle(): Promise<void>;
  /** Interrupts everything, and waits until it has ended. */
  stop(): Promise<void>;
}

export interface PoolInterrupts {
  readonly signal: AbortSignal;
  readonly force: AbortSignal | undefined;
}

export function createRunPool(force: AbortSignal | undefined): RunPool {
  const stopping = new AbortController();
  const running = new Set<Promise<unknown>>();
  const idle = async (): Promise<void> => {
    while (running.size > 0) await Promise.allSettled(running);
  };
  return {
    run(cancel, work) {
      const done = work({ signal: AbortSignal.any([cancel, stopping.signal]), force }).finally(() =>
        running.delete(done),
      );
      running.add(done);
      return done;
    },
    idle,
    stop() {
      stopping.abort();
      return idle();
    },
  };
}
