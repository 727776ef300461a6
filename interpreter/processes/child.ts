// Starts one program. A restricted thread uses this too, so it depends on nothing else of perch.
import type { ChildProcess, SpawnOptions } from "node:child_process";
import { closeSync, openSync } from "node:fs";
import { Socket } from "node:net";
import type { Readable, Writable } from "node:stream";

export interface Launch {
  /** Absolute. */
  readonly file: string;
  /** The arguments, starting with the name that the program is called by. */
  readonly argv: readonly string[];
  readonly env: Readonly<Record<string, string>>;
  readonly cwd: string;
  /** The script that it runs, if it is a shell. */
  readonly script?: string;
  /** The arguments are a `cmd` command line, which must not be quoted again. */
  readonly verbatim?: boolean;
  /** perch neither waits for it nor ends it. */
  readonly outlivesRun?: boolean;
  /** A redirection gives it an open file as its input. */
  readonly hasFileInput?: boolean;
  /** The program can read these from descriptor 3 on. */
  readonly sideInputs?: readonly Uint8Array[];
  /** Descriptors that perch has inherited, and that the program must not. */
  readonly withheld?: readonly number[];
  /** If present, this starts the program, from another thread. */
  readonly starter?: Starter;
}

export interface Ending {
  readonly status: number | null;
  readonly signal: NodeJS.Signals | null;
  /** It could not be started. */
  readonly error?: unknown;
  /** It was still writing when the next stage ended. */
  readonly cutOff?: boolean;
  /** What it was confined by, which may be why it failed. */
  readonly denial?: { readonly message: string; readonly help: string };
}

export interface Child {
  readonly pid: number | undefined;
  readonly ended: Promise<Ending>;
  readonly stdin?: Writable | null;
  readonly stdout?: Readable | null;
  readonly stderr?: Readable | null;
}

export type Stdio = number | "ignore" | "pipe" | Readable;
export type Starter = (launch: Launch, stdio: readonly (number | "ignore")[], options: SpawnOptions) => Child;
type Spawn = (file: string, args: readonly string[], options: SpawnOptions) => ChildProcess;

export function spawnChild(
  spawn: Spawn,
  launch: Launch,
  streams: readonly Stdio[],
  options: SpawnOptions,
): ChildProcess {
  const { file, argv, env, cwd, verbatim, sideInputs = [], withheld = [] } = launch;
  const [argv0, ...args] = argv;
  const stdio: Stdio[] = [...streams, ...sideInputs.map(() => "pipe" as const)];
  // Node cannot close a descriptor in the child, but it can put another in its place.
  const nothing = withheld.length > 0 ? openSync("/dev/null", "r") : undefined;
  const last = Math.max(0, ...withheld);
  while (nothing !== undefined && stdio.length <= last)
    stdio.push(withheld.includes(stdio.length) ? nothing : "ignore");
  try {
    const child = spawn(file, args, {
      ...options,
      stdio,
      argv0: process.platform === "win32" ? undefined : argv0,
      env,
      cwd,
      windowsVerbatimArguments: verbatim,
    });
    sideInputs.forEach((bytes, index) => {
      const side = child.stdio?.[streams.length + index];
      // If the program ends without reading this input, its exit status says so.
      if (side instanceof Socket) side.on("error", () => side.destroy()).end(bytes, () => side.destroy());
    });
    return child;
  } finally {
    if (nothing !== undefined) closeSync(nothing);
  }
}

export function endingOf(child: ChildProcess): Promise<Ending> {
  return new Promise((resolve) => {
    child.once("error", (error) => resolve({ status: null, signal: null, error }));
    child.once("exit", (status, signal) => resolve({ status, signal }));
  });
}
