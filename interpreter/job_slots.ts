// Limits how many dependencies run at once.

/** One taken slot. */
export interface Job {
  /** Gives the slot up while the job only waits for others, which could otherwise never start. */
  lendDuring<T>(wait: () => Promise<T>): Promise<T>;
}

export interface JobSlots {
  /** Does the work once a slot is free. Those that ask first are served first. */
  take<T>(work: (job: Job) => Promise<T>): Promise<T>;
}

export function createJobSlots(count: number): JobSlots {
  let free = count;
  const waiting: (() => void)[] = [];
  function acquire(): Promise<void> {
    if (free === 0) return new Promise((resolve) => waiting.push(resolve));
    free -= 1;
    return Promise.resolve();
  }
  function release(): void {
    const next = waiting.shift();
    if (next) next();
    else free += 1;
  }
  return {
    async take(work) {
      // Several branches of a `parallel` may wait at once, and there is one slot to lend.
      let lenders = 0;
      let regained = acquire();
      await regained;
      try {
        return await work({
          async lendDuring(wait) {
            if ((lenders += 1) === 1) void regained.then(release);
            try {
              return await wait();
            } finally {
              if ((lenders -= 1) === 0) await (regained = regained.then(acquire));
            }
          },
        });
      } finally {
        release();
      }
    },
  };
}
