// What perch does when no tool is named: it runs a command, or lists them. What a plain run does not need is loaded
// with `import()`, so that it starts sooner.
import { basename } from "node:path";
import { type RunOptions, runCommand } from "../../interpreter/mod.ts";
import { isPublic, PerchError, type Program } from "../../language/mod.ts";
import { builtProgram } from "../build/built.ts";
import {
  defineTool,
  enterDirectories,
  findDefaultFile,
  findFile,
  flagValues,
  interruptOnSignals,
  type Invocation,
  loadFile,
  looksLikeFile,
  openCommand,
  type OpenedCommand,
  renderFailure,
  suggestTool,
  SUPERSEDED,
  TASK_FLAGS,
  UsageError,
  VERSION,
} from "../frame/mod.ts";
import { escapeText, isTerminal, print, printError, stdoutColors } from "../output/mod.ts";
import { RUN_FLAGS } from "./flags.ts";

const listing = () => import("./listing.ts");
const asking = () => import("./ask.ts");

type RunInvocation = Invocation<typeof RUN_FLAGS>;

/**
 * Adds a hint to the error: a name that is close to none of the file's commands may have been meant as a tool or a
 * file.
 */
function withAdvice(error: PerchError, name: string): PerchError {
  if (globalThis.perchStandalone || error.help?.startsWith("did you mean")) return error;
  const help = looksLikeFile(name) ? "there is no such file either" : suggestTool(name);
  return help ? new PerchError(error.kind, error.message, { help }) : error;
}

async function confirmOnTerminal(question: string, signal: AbortSignal): Promise<boolean> {
  return (await asking()).confirmOnTerminal(question, signal);
}

/** `extra` holds the run's signals, and may add observers to those that the flags ask for. */
async function execute(opened: OpenedCommand, name: string, flags: RunInvocation["flags"], extra: Partial<RunOptions>) {
  const isRecorded = flags.audit || flags.trace || flags.report || flags["dry-run"];
  const records = isRecorded ? (await import("./records.ts")).openRecords(opened.program, flags) : undefined;
  const result = await runCommand(opened.program, name, opened.args, {
    cwd: opened.cwd,
    env: process.env,
    streams: "inherit",
    flags: opened.policy,
    dryRun: flags["dry-run"],
    ask: flags.ask ? (await asking()).askUser : undefined,
    // A getter, because telling a terminal takes several modules that most runs never need.
    get confirm() {
      return isTerminal(0) ? confirmOnTerminal : undefined;
    },
    followedBy: opened.followedBy,
    ...extra,
    observers: [...(records?.observers ?? []), ...(extra.observers ?? [])],
  });
  records?.finish(result);
  const isSuperseded = extra.signal?.reason === SUPERSEDED && result.error?.kind === "signal_received";
  if (result.error && !isSuperseded)
    printError(renderFailure(opened.command ? result.error : withAdvice(result.error, name)));
  records?.close();
  return result.status;
}

function show(text: string): number {
  print(text);
  return 0;
}

function mainCommand({ program }: OpenedCommand): string | undefined {
  const main = program.commands.get("main");
  return main && isPublic(main) ? main.name : undefined;
}

/** The file's `default` runs where no command is named, and takes the flags of a script that has no `main`. */
function withDefault(opened: OpenedCommand, { help, flags, asScript }: RunInvocation): OpenedCommand {
  const { program } = opened;
  const name = program.default?.text;
  const hasFlagsForMain =
    (asScript || globalThis.perchStandalone) && opened.name === "main" && opened.args[0]?.startsWith("-");
  const isForMain = hasFlagsForMain && !mainCommand(opened);
  if (name === undefined || help || flags.list || (opened.name !== undefined && !isForMain)) return opened;
  return { ...opened, name, command: program.commands.get(name) };
}

/** In a script or a built program, a flag that `main` takes is its own, even if perch has one of that name. */
function settleFlags(given: RunInvocation, built: Program | undefined): RunInvocation {
  const { yielded, files, policy } = given;
  if (!yielded) return given;
  const main = (built ?? loadFile(findFile(files), policy).program).commands.get("main");
  const isMains = main && isPublic(main) && (main.proxyArgs || main.args.some(({ name }) => name === yielded.name));
  const invocation = isMains ? given : yielded.reclaim();
  enterDirectories(invocation.directories);
  return invocation;
}

async function run(given: RunInvocation): Promise<number> {
  const built = builtProgram();
  const invocation = settleFlags(given, built?.program);
  const { flags, words, files } = invocation;
  if (flags.json && !flags.list) throw new UsageError("--json needs a tool", "for example `perch --list --json`");
  if (flags.version) return show(`${built ? escapeText(built.program.version) : `perch ${VERSION}`}\n`);
  if (invocation.help && !built && words.length + files.length === 0 && !findDefaultFile())
    return show((await listing()).USAGE);

  const opened = withDefault(openCommand(invocation, built?.program), invocation);
  const { program, command } = opened;
  const help = invocation.help || opened.help;
  if (flags.list) return show((await import("./list.ts")).renderList(opened, flags.json));
  const name = opened.name ?? ((invocation.asScript || built) && !help ? mainCommand(opened) : undefined);
  const launcher = built ? escapeText(basename(built.exePath)) : "perch";
  if (help && command?.kind === "command")
    return show((await listing()).renderCommandHelp(command, launcher, stdoutColors()));
  // An unknown name goes on to the interpreter, which runs nothing and suggests near ones.
  if (name === undefined || (help && command))
    return show((await listing()).renderListing(program, launcher, stdoutColors()));
  const { watch } = flagValues(TASK_FLAGS, opened.given);
  if (watch && (flags["dry-run"] || flags.ask))
    throw new UsageError(`--watch cannot be combined with ${flags.ask ? "--ask" : "--dry-run"}`);
  const { signal, force } = interruptOnSignals();
  const options = { signal, force, embedded: built?.embedded, exePath: built?.exePath, addon: built?.addon };
  const reopen = () => ({ ...withDefault(openCommand(invocation, built?.program), invocation), name });
  const status = watch
    ? await (
        await import("./watch.ts")
      ).runWatching({ ...opened, name }, reopen, signal.standard, (now, round) =>
        execute(now, name, flags, { ...options, ...round }),
      )
    : await execute(opened, name, flags, options);
  // Idle connections must not keep a finished run alive.
  return process.exit(status);
}

export const tool = defineTool({
  name: "",
  summary: "Run a command of the file",
  operands: "[command] [...args]",
  command: "flags-first",
  flags: RUN_FLAGS,
  policy: true,
  ownHelp: true,
  run,
});
