// Where `--trace`, `--report` and `--audit` write.
import {
  accessSync,
  closeSync,
  constants,
  existsSync,
  fstatSync,
  lstatSync,
  openSync,
  readSync,
  rmSync,
  statSync,
} from "node:fs";
import { dirname } from "node:path";
import { errorCode, writeAll } from "../../interpreter/mod.ts";
import { UsageError } from "../frame/mod.ts";
import { type Colors, PLAIN, stderrColors, stdoutColors, writeFailure, writeOutput } from "../output/mod.ts";

const OWNER_ONLY = 0o600;
const SAMPLE_BYTES = 64 * 1024;

export interface Log {
  readonly write: (text: string) => void;
  readonly colors: Colors;
  /** Nothing reaches the file before `close`. */
  readonly isDeferred?: boolean;
  /** Writes what was held back, and throws if the log is not whole. */
  close(): void;
}

export interface LogKind {
  readonly flag: string;
  readonly appends?: boolean;
  /** Text by which an earlier log of this kind is known. Without one, the log is written whole when the run ends. */
  readonly mark?: string;
}

/** Writes to a descriptor. If its reader has gone, the run must still get to its clean-up. */
function writer(descriptor: number, name: string): Log["write"] {
  return (text) => {
    try {
      writeAll(descriptor, Buffer.from(text));
    } catch (error) {
      if (errorCode(error) !== "EPIPE") throw writeFailure(name, error);
    }
  };
}

/** Whether the file holds something other than an earlier log, and so may be an input of the run. */
function holdsOtherData(path: string, mark: string): boolean {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats?.isFile() || stats.size === 0 || path.startsWith("/dev/")) return false;
  let descriptor: number;
  try {
    descriptor = openSync(path, "r");
  } catch {
    // A log may be kept unreadable to those who write it.
    return false;
  }
  const sample = Buffer.alloc(SAMPLE_BYTES);
  const starts = [0, Math.max(0, stats.size - SAMPLE_BYTES)];
  const isLog = starts.some((at) =>
    sample.subarray(0, readSync(descriptor, sample, 0, SAMPLE_BYTES, at)).includes(mark),
  );
  closeSync(descriptor);
  return !isLog;
}

/** An event that cannot be recorded stops the run. */
function appendingLog(path: string): Log {
  const isNew = !existsSync(path);
  const descriptor = openSync(path, "a", OWNER_ONLY);
  if (isNew) process.once("exit", () => fstatSync(descriptor).size === 0 && rmSync(path, { force: true }));
  return { write: writer(descriptor, path), colors: PLAIN, close() {} };
}

/** After a failed write the run goes on, so that it still cleans up, and no part of the log is left. */
function replacingLog(path: string): Log {
  const write = writer(openSync(path, "w", OWNER_ONLY), path);
  let failure: Error | undefined;
  return {
    colors: PLAIN,
    write(text) {
      try {
        if (!failure) write(text);
      } catch (error) {
        failure = error as Error;
        if (lstatSync(path, { throwIfNoEntry: false })?.isFile()) rmSync(path);
      }
    },
    close() {
      if (failure) throw failure;
    },
  };
}

/** Leaves the file alone until the run has ended. */
function deferredLog(path: string, { appends }: LogKind): Log {
  if (statSync(path, { throwIfNoEntry: false })?.isDirectory()) throw new Error(`${path} is a directory`);
  accessSync(existsSync(path) ? path : dirname(path), constants.W_OK);
  const pieces: string[] = [];
  return {
    colors: PLAIN,
    isDeferred: true,
    write: (text) => void pieces.push(text),
    close() {
      if (appends) appendingLog(path).write(pieces.join(""));
      else writeOutput(path, pieces.join(""), { mode: existsSync(path) ? undefined : OWNER_ONLY });
    },
  };
}

/** Opens a flag's file before anything runs. `true` is standard error, and `-` standard output. */
export function openLog(kind: LogKind, target: string | true): Log {
  if (target === true) return { write: writer(2, "standard error"), colors: stderrColors(), close() {} };
  if (target === "-") return { write: writer(1, "standard output"), colors: stdoutColors(), close() {} };
  try {
    if (kind.mark === undefined || holdsOtherData(target, kind.mark)) return deferredLog(target, kind);
    return kind.appends ? appendingLog(target) : replacingLog(target);
  } catch (error) {
    throw new UsageError(`cannot write the file of ${kind.flag}: ${(error as Error).message}`);
  }
}
