import { setMaxListeners } from "node:events";

/** Either kind of signal. A run takes both from its caller. */
export type AnySignal = Interruption | AbortSignal;

/**
 * An `AbortController` and its signal in one. A run makes one for each test and each time limit, and asks it before every
 * statement. Node's own cost more than a small test does, so one of those is made only when `standard` is asked for.
 */
export class Interruption {
  aborted = false;
  reason: unknown;
  private readonly listeners = new Set<() => void>();
  private controller: AbortController | undefined;

  abort(reason: unknown): void {
    if (this.aborted) return;
    this.aborted = true;
    this.reason = reason;
    for (const listener of this.listeners) listener();
    this.controller?.abort(reason);
  }

  throwIfAborted(): void {
    if (this.aborted) throw this.reason;
  }

  addEventListener(_: "abort", listener: () => void): void {
    this.listeners.add(listener);
  }

  removeEventListener(_: "abort", listener: () => void): void {
    this.listeners.delete(listener);
  }

  /** The same as an `AbortSignal`, for Node's functions and for libraries. */
  get standard(): AbortSignal {
    if (!this.controller) {
      this.controller = new AbortController();
      // Every branch of a `parallel` listens.
      setMaxListeners(0, this.controller.signal);
      if (this.aborted) this.controller.abort(this.reason);
    }
    return this.controller.signal;
  }
}
