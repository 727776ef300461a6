/** Programs may be in a process group of their own, so perch must pass on each of these. */
const SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;

export interface SignalWatch {
  /** Aborted by the first signal, with its name as the reason. */
  readonly signal: AbortSignal;
  /** Aborted by the second. */
  readonly force: AbortSignal;
  /** Gives the signals back their default effect. */
  readonly release: () => void;
}

export function interruptOnSignals(): SignalWatch {
  const first = new AbortController();
  const second = new AbortController();
  const listeners = SIGNALS.map((name) => [name, () => (first.signal.aborted ? second : first).abort(name)] as const);
  for (const [name, listener] of listeners) process.on(name, listener);
  return {
    signal: first.signal,
    force: second.signal,
    release: () => listeners.forEach(([name, listener]) => process.off(name, listener)),
  };
}
