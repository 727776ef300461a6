// `--watch`: runs a command again whenever one of its sources changes, or the file that defines it does.
import { existsSync, type Stats } from "node:fs";
import { dirname, resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import type { FSWatcher } from "chokidar";
import { isInside, type RunOptions, type WatchedSources } from "../../interpreter/mod.ts";
import { type Program, withCallees } from "../../language/mod.ts";
import { describeFailure, type OpenedCommand, stampOf, SUPERSEDED, UsageError } from "../frame/mod.ts";
import { escapeText, printError, stderrColors } from "../output/mod.ts";

/** Saving a file, or switching a branch, comes as a burst of events. */
const QUIET_MS = 60;
const WRONG_INVOCATION = 2;

function hasSources({ program, name = "", followedBy }: OpenedCommand): boolean {
  const named = [name, ...followedBy.map((line) => line.name)].map(
    (each) => program.commands.get(each) ?? program.catch,
  );
  // A name that is no command is for the run to report.
  if (named.includes(undefined)) return true;
  const reached = withCallees(named.filter((each) => each !== undefined));
  return reached.some((callee) => callee.kind !== "template" && callee.sources.length > 0);
}

function stampsOf({ files }: Program): Map<string, string> {
  return new Map(files.flatMap(({ path }) => (path === "-" ? [] : [[path, stampOf(path)]])));
}

/** The files of a program, watched as if they were sources. */
function ownFiles(stamps: ReadonlyMap<string, string>): WatchedSources {
  const bases = [...stamps.keys()];
  return {
    bases,
    concerns: (path) => bases.some((base) => isInside(path, base)),
    haveChanged: () => Promise.resolve(bases.some((path) => stampOf(path) !== stamps.get(path))),
  };
}

/** A base may not exist yet, or be removed and made again, so it is watched from a directory above it. */
function rootFor(base: string, cwd: string): string {
  if (isInside(cwd, base)) return cwd;
  let directory = dirname(base);
  while (!existsSync(directory) && directory !== dirname(directory)) directory = dirname(directory);
  return directory;
}

/** Events only say when to look. Whether anything has changed is decided as it is for skipping a command. */
async function createWatchers(cwd: string) {
  const { watch } = await import("chokidar");
  const watchers: FSWatcher[] = [];
  let isClosed = false;
  let report: () => void = () => {};
  const changed = new Promise<void>((settle) => (report = settle));
  function add(sources: WatchedSources): void {
    let isDue = false;
    let looking = Promise.resolve();
    async function look(): Promise<void> {
      await sleep(QUIET_MS);
      isDue = false;
      // The next run reports what keeps the sources from being read.
      if (!isClosed && (await sources.haveChanged().catch(() => true))) report();
    }
    function schedule(): void {
      if (!isDue) looking = looking.then(look);
      isDue = true;
    }
    const ignored = (path: string, stats?: Stats): boolean =>
      stats !== undefined && !stats.isSymbolicLink() && !sources.concerns(resolve(path), stats.isDirectory());
    const roots = new Set(sources.bases.map((base) => rootFor(resolve(base), cwd)));
    const watcher = watch([...roots], { ignored, ignoreInitial: true, ignorePermissionErrors: true });
    // The library passes on no more than one change of a file in a short time, so its raw events count too.
    watcher.on("ready", schedule).on("all", schedule).on("raw", schedule);
    watcher.once("error", (error) => {
      printError(`warning: some sources cannot be watched: ${escapeText(String(error))}\n`);
      watcher.on("error", () => {});
    });
    watchers.push(watcher);
  }
  function close(): Promise<unknown> {
    isClosed = true;
    return Promise.all(watchers.map((watcher) => watcher.close()));
  }
  return { add, changed, close, count: () => watchers.length };
}

/**
 * Runs `run` again and again, until a signal comes. `reopen` loads the file anew for each further run, and while it
 * does not load the earlier sources stay unwatched: only mending the file can help.
 */
export async function runWatching(
  first: OpenedCommand,
  reopen: () => OpenedCommand,
  signal: AbortSignal,
  run: (opened: OpenedCommand, round: Pick<RunOptions, "observers" | "signal">) => Promise<number>,
): Promise<number> {
  if (!hasSources(first)) {
    const help = 'give it, or a command that it needs, a modifier such as `sources "src/**"`';
    throw new UsageError(`--watch has nothing to watch: ${first.name ?? "the command"} has no sources`, help);
  }
  const say = (text: string): void => printError(`${stderrColors().dim(text)}\n`);
  const stopped = new Promise<false>((settle) => signal.addEventListener("abort", () => settle(false)));
  let [{ program }, opened]: [OpenedCommand, OpenedCommand | undefined] = [first, first];
  let stamps = stampsOf(program);
  for (;;) {
    const watchers = await createWatchers(first.cwd);
    const superseded = new AbortController();
    watchers.add(ownFiles(stamps));
    const round = { observers: [{ sources: watchers.add }], signal: AbortSignal.any([signal, superseded.signal]) };
    const running = opened ? run(opened, round) : Promise.resolve(1);
    const idle = running.then((status) => {
      // No change to a file mends a wrong command line.
      if (status === WRONG_INVOCATION && watchers.count() === 1) return false;
      if (!round.signal.aborted) say("Watching for changes. Ctrl-C stops.");
      return stopped;
    });
    const hasChanged = await Promise.race([watchers.changed.then(() => true), stopped, idle]);
    superseded.abort(SUPERSEDED);
    const [status] = await Promise.all([running, watchers.close()]);
    if (signal.aborted || !hasChanged) return signal.aborted ? 0 : status;
    say("A file has changed, so the command runs again.");
    // They are taken before the files are read, so that no edit falls between the two.
    stamps = stampsOf(program);
    try {
      opened = reopen();
      program = opened.program;
      stamps = new Map([...stampsOf(program), ...stamps]);
    } catch (error) {
      describeFailure(error);
      opened = undefined;
    }
  }
}
