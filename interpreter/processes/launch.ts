// Starting programs that have passed the gate, wiring their streams, and waiting for them.
import { spawn, type SpawnOptions } from "node:child_process";
import { closeSync } from "node:fs";
import { Socket } from "node:net";
import type { Readable } from "node:stream";
import { PerchError } from "../../language/mod.ts";
import { abortable, stopOf } from "../interrupts.ts";
import type { Channel } from "../output.ts";
import type { Scope } from "../scope.ts";
import { type Child, type Ending, endingOf, type Launch, spawnChild, type Stdio } from "./child.ts";
import { confineAll } from "./confinement.ts";
import { isCutOff } from "./cut_off.ts";
import { feed, merge } from "./feeds.ts";
import { createMark, markedProcesses } from "./marks.ts";
import { type OsPipe, returnPipes, takePipes } from "./os_pipes.ts";
import { startTimeOf } from "./process_table.ts";
import { relay, type Relay } from "./relay.ts";
import { hasTerminal } from "./terminal.ts";
import { endTree, isAlive, type Tree } from "./tree.ts";
import { spawnOnWindows } from "./windows.ts";

/** An output without a channel is dropped. */
export interface Wiring {
  readonly input: boolean;
  readonly stdout: Channel | undefined;
  readonly stderr: Channel | undefined;
  /** Opens the files of redirections. It is called last, when nothing else can stop the start. */
  readonly redirect?: () => Promise<Redirected>;
}

/** A descriptor, nothing, or where the stream of this name leads without a redirection. */
type End = number | "null" | "stdin" | "stdout" | "stderr";

export interface Redirected {
  /** The first program's input. */
  readonly feed?: Uint8Array | undefined;
  readonly stages: readonly (readonly [stdin: End, stdout: End, stderr: End])[];
}

const PLAIN_ENDS = ["stdin", "stdout", "stderr"] as const;

function start({ run }: Scope, launch: Launch, stdio: Stdio[], options: SpawnOptions): Child {
  const child = launch.starter
    ? launch.starter(launch, descriptorsOf(stdio), options)
    : startHere(launch, stdio, options);
  if (child.pid !== undefined) run.groups?.add(child.pid);
  return child;
}

function startHere(launch: Launch, stdio: Stdio[], options: SpawnOptions): Child {
  const child =
    process.platform === "win32" ? spawnOnWindows(launch, stdio, options) : spawnChild(spawn, launch, stdio, options);
  if (launch.outlivesRun) child.unref();
  return { pid: child.pid, ended: endingOf(child), stdin: child.stdin, stdout: child.stdout, stderr: child.stderr };
}

/** The streams as file descriptors, because a stream object cannot be passed to another thread. */
function descriptorsOf(stdio: readonly Stdio[]): (number | "ignore")[] {
  return stdio.map((each) => {
    if (each === "ignore" || typeof each === "number") return each;
    throw new PerchError(
      "confinement_unavailable",
      "the output of a confined program cannot be read without /bin/sh; --trust-programs would start it unconfined",
    );
  });
}

/** Starts a program that has no streams and may outlive perch. A test's programs end with it all the same. */
export async function startDetached(scope: Scope, launch: Launch): Promise<Ending> {
  const [confined = { launch }] = await confineAll(scope, [{ ...launch, outlivesRun: !scope.run.isTest }]);
  const child = start(scope, confined.launch, ["ignore", "ignore", "ignore"], { detached: true, windowsHide: true });
  return child.pid === undefined ? child.ended : { status: 0, signal: null };
}

interface Started {
  readonly children: Child[];
  readonly endings: Promise<Ending>[];
  readonly relays: Relay[];
}

function startAll(
  scope: Scope,
  launches: readonly Launch[],
  wiring: Wiring & Redirected,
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

  const inlet = wiring.feed && pipes.at(-1);

  const pids: (number | undefined)[] = [];
  /** Without the system's pipes, the streams that the stage before gives to this one. */
  let feeders: Readable[] = [];
  launches.forEach((launch, index) => {
    const isLast = index === launches.length - 1;
    const ends = wiring.stages[index] ?? PLAIN_ENDS;
    const piped = links[index - 1]?.read ?? (feeders.length > 1 ? "pipe" : (feeders[0] ?? "ignore"));
    const plain: Record<Exclude<End, number>, Stdio> = {
      null: "ignore",
      stdin: index > 0 ? piped : wiring.feed ? (inlet?.read ?? "pipe") : input,
      stdout: isLast ? stdioOf(wiring.stdout) : (links[index]?.write ?? "pipe"),
      stderr: stdioOf(wiring.stderr),
    };
    const earlier = feeders;
    feeders = [];
    try {
      const stdio = ends.map((end) => (typeof end === "number" ? end : plain[end]));
      const child = start(scope, launch, stdio, { detached });
      children.push(child);
      pids[index] = child.pid;
      endings.push(child.ended);
      for (const [output, end] of [
        [child.stdout, ends[1]],
        [child.stderr, ends[2]],
      ] as const) {
        const channel = end === "stderr" ? wiring.stderr : isLast ? wiring.stdout : undefined;
        if (output && channel) relays.push(relay(output, channel));
        else if (output) feeders.push(output);
      }
      if (child.stdin && index > 0) return merge(earlier, child.stdin);
      if (child.stdin && wiring.feed) feed(child.stdin, wiring.feed);
    } catch (error) {
      endings.push(Promise.resolve({ status: null, signal: null, error }));
    }
    for (const feeder of earlier) feeder.destroy();
  });

  for (const pipe of pipes) closeSync(pipe === inlet ? pipe.read : pipe.write);
  if (inlet && wiring.feed) feed(new Socket({ fd: inlet.write, readable: false, writable: true }), wiring.feed);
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

async function runTogether(
  scope: Scope,
  launches: readonly Launch[],
  unopened: Wiring,
  strays: Tree["strays"],
): Promise<Ending[]> {
  const { run, signal } = scope;
  const wiring = { ...unopened, stages: [], ...(await unopened.redirect?.()) };
  // Deno cannot make a stream of a descriptor that `node:fs` has opened, so there its own pipes carry the output.
  const outlets = process.versions["deno"] ? 0 : relayedChannels(wiring).length;
  const pipes = await takePipes(launches.length - 1 + outlets + (wiring.feed ? 1 : 0));
  if (signal.aborted) {
    returnPipes(pipes);
    throw signal.reason;
  }
  const sharesTerminal = run.options.streams === "inherit" && hasTerminal();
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
    strays,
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
  }
}

/** Runs the programs together, each feeding the next. On an abort it ends their whole trees before it throws. */
export async function runProcesses(scope: Scope, launches: readonly Launch[], wiring: Wiring): Promise<Ending[]> {
  const mark = scope.deadline !== undefined && process.platform === "linux" ? createMark() : undefined;
  const marked = mark ? launches.map((launch) => ({ ...launch, env: { ...launch.env, [mark]: "1" } })) : launches;
  const confined = await confineAll(scope, marked);
  // After a signal, what earlier programs have left running is kept for `finally`.
  const isLate = (): boolean => scope.deadline !== undefined && !scope.interrupt.aborted;
  const strays = (): number[] => [
    ...(mark ? markedProcesses(mark) : []),
    ...(isLate() ? confined.flatMap((each) => each.strays()) : []),
  ];
  try {
    const endings = await runTogether(
      scope,
      confined.map(({ launch }) => launch),
      wiring,
      strays,
    );
    return endings.map((ending, index) =>
      ending.status === 0 ? ending : { ...ending, denial: confined[index]?.denial() },
    );
  } finally {
    for (const each of confined) each.release();
  }
}
