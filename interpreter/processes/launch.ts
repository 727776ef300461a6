// Starting programs that have passed the gate, wiring their streams, and waiting for them.
import { type ChildProcess, spawn, type SpawnOptions } from "node:child_process";
import { closeSync } from "node:fs";
import { Socket } from "node:net";
import type { Readable } from "node:stream";
import crossSpawn from "cross-spawn";
import { abortable, stopOf } from "../interrupts.ts";
import type { Channel } from "../output.ts";
import type { Scope } from "../scope.ts";
import { isCutOff } from "./cut_off.ts";
import { type OsPipe, returnPipes, takePipes } from "./os_pipes.ts";
import { startTimeOf } from "./process_table.ts";
import { relay, type Relay } from "./relay.ts";
import { hasTerminal } from "./terminal.ts";
import { endTree, isAlive, type Tree } from "./tree.ts";

export interface Launch {
  /** Absolute. */
  readonly file: string;
  /** With the name that the program is called by. */
  readonly argv: readonly string[];
  readonly env: Readonly<Record<string, string>>;
  readonly cwd: string;
  /** The arguments are a `cmd` command line, which must not be quoted again. */
  readonly verbatim?: boolean;
  /** The program can read this from descriptor 3. */
  readonly sideInput?: string;
  /** It gets a session of its own, and so no controlling terminal. */
  readonly leavesTerminal?: boolean;
  /** Called when it has ended, if perch waits for that. */
  readonly onEnd?: () => void;
}

/** An output without a channel is dropped. */
export interface Wiring {
  readonly input: boolean;
  readonly stdout: Channel | undefined;
  readonly stderr: Channel | undefined;
}

export interface Ending {
  readonly status: number | null;
  readonly signal: NodeJS.Signals | null;
  /** It could not be started. */
  readonly error?: unknown;
  /** It was still writing when the next stage ended. */
  readonly cutOff?: boolean;
}

type Stdio = number | "ignore" | "pipe" | Readable;

function start({ run }: Scope, launch: Launch, stdio: Stdio[], options: SpawnOptions): ChildProcess {
  const { file, argv, env, cwd, verbatim, sideInput } = launch;
  const [argv0, ...args] = argv;
  // cross-spawn knows how to start `.cmd` files and quote for them.
  const child = (run.machine.windows && !verbatim ? crossSpawn : spawn)(file, args, {
    ...options,
    stdio: sideInput === undefined ? stdio : [...stdio, "pipe"],
    argv0: run.machine.windows ? undefined : argv0,
    env,
    cwd,
    windowsVerbatimArguments: verbatim,
  });
  if (child.pid !== undefined) run.groups?.add(child.pid);
  const side = child.stdio?.[3];
  // A program that ends without reading it tells so by its status.
  if (sideInput !== undefined && side instanceof Socket)
    side.on("error", () => side.destroy()).end(sideInput, () => side.destroy());
  return child;
}

function endingOf(child: ChildProcess): Promise<Ending> {
  return new Promise((resolve) => {
    child.once("error", (error) => resolve({ status: null, signal: null, error }));
    child.once("exit", (status, signal) => resolve({ status, signal }));
  });
}

/** Starts a program that has no streams and may outlive perch. */
export async function startDetached(scope: Scope, launch: Launch): Promise<Ending> {
  const child = start(scope, launch, ["ignore", "ignore", "ignore"], { detached: true, windowsHide: true });
  child.unref();
  return child.pid === undefined ? endingOf(child) : { status: 0, signal: null };
}

interface Started {
  readonly children: ChildProcess[];
  readonly endings: Promise<Ending>[];
  readonly relays: Relay[];
}

function startAll(
  scope: Scope,
  launches: readonly Launch[],
  wiring: Wiring,
  pipes: OsPipe[],
  detached: boolean,
): Started {
  const started: Started = { children: [], endings: [], relays: [] };
  const { children, endings, relays } = started;
  const links = pipes.slice(0, launches.length - 1);
  const outlets = new Map(relayedChannels(wiring).map((channel, index) => [channel, pipes[links.length + index]]));
  const stdioOf = (channel: Channel | undefined): Stdio =>
    channel ? (channel.fd ?? outlets.get(channel)?.write ?? "pipe") : "ignore";
  const input = wiring.input && scope.run.options.streams === "inherit" ? 0 : "ignore";

  const pids: (number | undefined)[] = [];
  launches.forEach((launch, index) => {
    const isLast = index === launches.length - 1;
    const feeder = children.at(-1)?.stdout;
    const stdio = [
      index === 0 ? input : (links[index - 1]?.read ?? feeder ?? "ignore"),
      isLast ? stdioOf(wiring.stdout) : (links[index]?.write ?? "pipe"),
      stdioOf(wiring.stderr),
    ] satisfies Stdio[];
    try {
      const child = start(scope, launch, stdio, { detached });
      children.push(child);
      pids[index] = child.pid;
      endings.push(endingOf(child));
      if (isLast && child.stdout && wiring.stdout) relays.push(relay(child.stdout, wiring.stdout));
      if (child.stderr && wiring.stderr) relays.push(relay(child.stderr, wiring.stderr));
    } catch (error) {
      endings.push(Promise.resolve({ status: null, signal: null, error }));
    }
    feeder?.destroy();
  });

  for (const { write } of pipes) closeSync(write);
  for (const [channel, pipe] of outlets) {
    if (pipe) relays.push(relay(new Socket({ fd: pipe.read, readable: true, writable: false }), channel));
  }
  const judged = endings.map(async (ended, index): Promise<Ending> => {
    const [link, reader] = [links[index], endings[index + 1]];
    const cutOff = link && reader && (await isCutOff({ pid: pids[index], ended }, link, reader));
    return { ...(await ended), cutOff };
  });
  return { ...started, endings: judged };
}

/** One channel for both outputs gets one pipe, which keeps their order. */
function relayedChannels({ stdout, stderr }: Wiring): Channel[] {
  return [...new Set([stdout, stderr])].filter((channel) => channel !== undefined).filter(({ fd }) => fd === undefined);
}

/** A hosted run that is cancelled also ends what its finished programs have left in the background. */
function watchBackground(scope: Scope, leaders: readonly number[]): void {
  const { run } = scope;
  const { streams, signal, force } = run.options;
  if (streams === "inherit" || run.machine.windows) return;
  const groups = leaders.filter((pid) => isAlive(-pid));
  if (groups.length === 0) return;
  run.cleanups.push(async () => {
    if (!signal?.aborted) return;
    // Each leader has ended, so a process with its number is a stranger.
    const left = groups.filter((pid) => !isAlive(pid));
    await endTree(
      { leaders: left, sharesTerminal: false },
      { graceSeconds: stopOf(scope).graceSeconds, signal: "SIGTERM", force },
    );
  });
}

/** Runs the programs together, each feeding the next. On an abort it ends their whole trees before it throws. */
export async function runProcesses(scope: Scope, launches: readonly Launch[], wiring: Wiring): Promise<Ending[]> {
  const { run, signal } = scope;
  // Deno cannot make a stream of a descriptor that `node:fs` has opened, so there its own pipes carry the output.
  const outlets = process.versions["deno"] ? 0 : relayedChannels(wiring).length;
  const pipes = await takePipes(launches.length - 1 + outlets);
  if (signal.aborted) {
    returnPipes(pipes);
    throw signal.reason;
  }
  const sharesTerminal =
    run.options.streams === "inherit" && !launches.some((each) => each.leavesTerminal) && hasTerminal();
  const { children, endings, relays } = startAll(
    scope,
    launches,
    wiring,
    pipes,
    !sharesTerminal && !run.machine.windows,
  );
  const leaders = children.flatMap(({ pid }) => pid ?? []);
  const tree: Tree = {
    leaders,
    sharesTerminal,
    started: sharesTerminal && leaders[0] ? startTimeOf(leaders[0]) : undefined,
  };
  const finished = Promise.all(endings).then(async (all) => {
    await Promise.all(relays.map((each) => each.finish()));
    return all;
  });
  try {
    return await abortable(finished, signal);
  } catch (error) {
    if (signal.aborted) await endTree(tree, stopOf(scope));
    for (const each of relays) each.stop();
    throw error;
  } finally {
    for (const each of relays) if (each.isOpen()) run.cleanups.push(() => each.stop());
    watchBackground(scope, leaders);
    for (const { onEnd } of launches) onEnd?.();
  }
}
