import { setTimeout as sleep } from "node:timers/promises";

const DEFAULT_SECONDS = 30;

export interface Polling {
  /** In seconds. Absent or 0 stands for the default. */
  readonly limit: number | undefined;
  readonly everySeconds: number;
  readonly signal: AbortSignal;
}

/** Whether an attempt succeeds within the limit. Each is told how many seconds are left. */
export async function poll(polling: Polling, attempt: (seconds: number) => Promise<boolean>): Promise<boolean> {
  const end = performance.now() + (polling.limit || DEFAULT_SECONDS) * 1000;
  const left = (): number => Math.max(0, end - performance.now()) / 1000;
  do {
    if (await attempt(left())) return true;
    await sleep(Math.ceil(Math.min(polling.everySeconds, left()) * 1000), undefined, { signal: polling.signal });
  } while (left() > 0);
  return false;
}
