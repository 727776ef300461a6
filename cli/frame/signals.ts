import { CTRL_C, Interruption, isInForeground } from "../../interpreter/mod.ts";
import { printError } from "../output/mod.ts";

/** Programs may be in a process group of their own, so perch must pass on each of these. */
const SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;
/** After a signal most runs end at once, so perch says that it is waiting only after this long. */
const NOTICE_AFTER_MS = 100;

/** Why `--watch` interrupts a run when a change makes way for the next. Its programs get SIGTERM. */
export const SUPERSEDED = "superseded";

export interface SignalWatch {
  /** Aborted by the first signal, with its name or `CTRL_C` as the reason. */
  readonly signal: Interruption;
  /** Aborted by the second signal. */
  readonly force: Interruption;
  /** Gives the signals back their default effect. */
  readonly release: () => void;
}

export function interruptOnSignals(): SignalWatch {
  const first = new Interruption();
  const second = new Interruption();
  let notice: NodeJS.Timeout | undefined;
  function interrupt(name: NodeJS.Signals): void {
    if (first.aborted) return second.abort(name);
    if (name !== "SIGINT" || !isInForeground()) return first.abort(name);
    const tell = (): void => printError("\nWaiting for programs and clean-up to finish. A second Ctrl-C kills them.\n");
    notice = setTimeout(tell, NOTICE_AFTER_MS).unref();
    first.abort(CTRL_C);
  }
  for (const name of SIGNALS) process.on(name, interrupt);
  return {
    signal: first,
    force: second,
    release() {
      clearTimeout(notice);
      for (const name of SIGNALS) process.off(name, interrupt);
    },
  };
}
