// Setting a run up, and turning its end into a result.
import { dirname, sep } from "node:path";
import {
  flagRestrictions,
  type Program,
  type Restriction,
  type Value,
  createMasker,
  withTrustVariable,
} from "../language/mod.ts";
import { Exit, failureStatus, toPerchError } from "./errors.ts";
import { EVALUATOR } from "./evaluator/mod.ts";
import { placeAt } from "./gate/mod.ts";
import { now, onAbort, signalError, sliceEnd } from "./interrupts.ts";
import { Interruption } from "./interruption.ts";
import { machineOf } from "./machine.ts";
import type { Interrupts, RunOptions, RunResult } from "./options.ts";
import { outermostScope } from "./outermost_scope.ts";
import { realPath } from "./real_path.ts";
import { NO_SURROUNDINGS, type Run, type Scope, type Soon, type State } from "./scope.ts";

/** What a test changes about its run. Its directories are given by their real paths. */
export interface Isolation {
  readonly tempDirectory: string;
  /** Absent if the test keeps the user's. */
  readonly homeDirectory: string | undefined;
}

function flagLayersOf({ root }: Program, { flags }: RunOptions, directory: string): Restriction[] {
  if (!flags) return [];
  const locate = (path: string) => placeAt(directory, path);
  return flagRestrictions(flags, {
    locate,
    scriptDirectory: root.path === "-" ? undefined : () => locate(dirname(root.path)),
  });
}

export function createRun(program: Program, options: RunOptions, isolation?: Isolation): Run {
  const startDirectory = isolation ? options.cwd : realPath("/", options.cwd);
  return {
    evaluator: EVALUATOR,
    program,
    options,
    flags: withTrustVariable(options.flags ?? {}, options.env),
    machine: machineOf(process.platform, process.arch),
    startDirectory,
    startedAt: Date.now(),
    flagLayers: flagLayersOf(program, options, startDirectory),
    observers: options.observers ?? [],
    isWatched: options.ask !== undefined || (options.observers ?? []).some((each) => "start" in each || "end" in each),
    secrets: createMasker(options.env),
    pins: { expected: new Map(), actual: new Map() },
    globals: new Map(),
    computing: new Map(),
    envFiles: new Map(),
    cleanups: [],
    groups: isolation && new Set(),
    cacheDirectory: isolation && `${isolation.tempDirectory}${sep}.perch-cache`,
    isTest: isolation !== undefined,
    ownDirectories: isolation
      ? [startDirectory, isolation.tempDirectory, isolation.homeDirectory].filter((each) => each !== undefined)
      : [],
    temporaries: [],
    bundleDirectory: undefined,
    command: "",
    ask: options.ask,
    asking: Promise.resolve(),
    needsPreflight: !isolation,
    awaitedVariables: new Map(),
    mayHaveWritten: false,
    sliceEnds: sliceEnd(),
    stepsToClock: 0,
  };
}

export function startState({ program, startDirectory }: Run): State {
  return {
    bindings: new Map(),
    globals: program.globals,
    variables: new Map(),
    cwd: startDirectory,
    around: NO_SURROUNDINGS,
  };
}

function failed(run: Run, thrown: unknown): Omit<RunResult, "ms"> {
  if (thrown instanceof Exit) return { status: thrown.status, exited: true, value: "" };
  const error = toPerchError(thrown);
  // Only the command line's own mistakes have no place in the file.
  const wrongInvocation = !error.span && (error.kind === "bad_argument" || error.kind === "command_not_found");
  return {
    status: wrongInvocation ? 2 : failureStatus(error),
    error: run.secrets.maskError(error),
    exited: false,
    value: "",
  };
}

/** Does `work` under the caller's interrupts, and tells how it ended. */
export async function settle(
  run: Run,
  state: State,
  { signal, force }: Interrupts,
  work: (scope: Scope) => Soon<Value>,
): Promise<RunResult> {
  const began = now();
  const interrupted = new Interruption();
  const listeners = [signal, force].map((each) => onAbort(each, () => interrupted.abort(signalError(each?.reason))));
  let result: Omit<RunResult, "ms">;
  try {
    result = {
      status: 0,
      exited: false,
      value: await work(Object.assign(outermostScope(run, state, interrupted), { force })),
    };
  } catch (error) {
    result = failed(run, error);
  }
  for (const stopListening of listeners) stopListening();
  if (interrupted.aborted) {
    // Neither an `exit` nor a failure in the clean-up hides that the run was cut short.
    const { status, error } = failed(run, interrupted.reason);
    result = { ...result, status, error: result.error ?? error };
  }
  return { ms: now() - began, ...result };
}

export async function closeRun({ cleanups }: Run): Promise<void> {
  if (cleanups.length > 0) await Promise.allSettled(cleanups.splice(0).map(async (cleanup) => cleanup()));
}
