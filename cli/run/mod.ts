// What perch does when no tool is named: it runs a command, or lists them.
import { basename } from "node:path";
import { createReportTree, type RunOptions, runCommand } from "../../interpreter/mod.ts";
import { isPublic, PerchError, type Program } from "../../language/mod.ts";
import { builtProgram } from "../build/built.ts";
import {
  defineTool,
  enterDirectories,
  findDefaultFile,
  findFile,
  flagValues,
  guardOutputs,
  interruptOnSignals,
  type Invocation,
  loadFile,
  looksLikeFile,
  openCommand,
  type OpenedCommand,
  recordInputs,
  renderFailure,
  suggestTool,
  TASK_FLAGS,
  UsageError,
  VERSION,
} from "../frame/mod.ts";
import { escapeText, isTerminal, print, printError, renderReportTree, ruleLine, stdoutColors } from "../output/mod.ts";
import { askUser, confirmOnTerminal } from "./ask.ts";
import { AUDIT, createAudit } from "./audit.ts";
import { RUN_FLAGS } from "./flags.ts";
import { renderList } from "./list.ts";
import { renderCommandHelp, renderListing, USAGE } from "./listing.ts";
import { openLog } from "./logs.ts";
import { dryRunPrinter, TRACE, tracer } from "./observers.ts";
import { runWatching, SUPERSEDED } from "./watch.ts";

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

/** `extra` holds the run's signals, and may add observers to those that the flags ask for. */
async function execute(opened: OpenedCommand, name: string, flags: RunInvocation["flags"], extra: Partial<RunOptions>) {
  const outputs = { "--audit": flags.audit, "--trace": flags.trace, "--report": flags.report };
  guardOutputs(outputs, () => opened.program.files.map(({ path }) => path));
  const inputs = recordInputs(outputs);
  const reportLog = flags.report ? openLog({ flag: "--report" }, flags.report) : undefined;
  const auditLog = flags.audit ? openLog(AUDIT, flags.audit) : undefined;
  const traceLog = flags.trace ? openLog(TRACE, flags.trace) : undefined;
  const audit = auditLog && createAudit(flags.audit ?? "-", auditLog);
  const tree = reportLog && createReportTree();
  const observers = [flags["dry-run"] && dryRunPrinter(), traceLog && tracer(traceLog), tree, audit, inputs].flatMap(
    (observer) => observer || [],
  );
  const result = await runCommand(opened.program, name, opened.args, {
    cwd: opened.cwd,
    env: process.env,
    streams: "inherit",
    flags: opened.policy,
    dryRun: flags["dry-run"],
    ask: flags.ask ? askUser : undefined,
    // A getter, because telling a terminal takes several modules that most runs never need.
    get confirm() {
      return isTerminal(0) ? confirmOnTerminal : undefined;
    },
    followedBy: opened.followedBy,
    ...extra,
    observers: [...observers, ...(extra.observers ?? [])],
  });
  audit?.finish(result);
  if (tree) reportLog.write(ruleLine("perch trace") + renderReportTree(tree.roots, reportLog.colors));
  const isSuperseded = extra.signal?.reason === SUPERSEDED && result.error?.kind === "signal_received";
  if (result.error && !isSuperseded)
    printError(renderFailure(opened.command ? result.error : withAdvice(result.error, name)));
  for (const [flag, log] of [
    ["--audit", auditLog],
    ["--trace", traceLog],
    ["--report", reportLog],
  ] as const) {
    if (log?.isDeferred) guardOutputs({ [flag]: outputs[flag] }, () => inputs.paths);
    log?.close();
  }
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
  if (invocation.help && !built && words.length + files.length === 0 && !findDefaultFile()) return show(USAGE);

  const opened = withDefault(openCommand(invocation, built?.program), invocation);
  const { program, command } = opened;
  const help = invocation.help || opened.help;
  if (flags.list) return show(renderList(opened, flags.json));
  const name = opened.name ?? ((invocation.asScript || built) && !help ? mainCommand(opened) : undefined);
  const launcher = built ? escapeText(basename(built.exePath)) : "perch";
  if (help && command?.kind === "command") return show(renderCommandHelp(command, launcher, stdoutColors()));
  // An unknown name goes on to the interpreter, which runs nothing and suggests near ones.
  if (name === undefined || (help && command)) return show(renderListing(program, launcher, stdoutColors()));
  const { watch } = flagValues(TASK_FLAGS, opened.given);
  if (watch && (flags["dry-run"] || flags.ask))
    throw new UsageError(`--watch cannot be combined with ${flags.ask ? "--ask" : "--dry-run"}`);
  const { signal, force } = interruptOnSignals();
  const options = { signal, force, embedded: built?.embedded, exePath: built?.exePath, addon: built?.addon };
  const reopen = () => ({ ...withDefault(openCommand(invocation, built?.program), invocation), name });
  const status = watch
    ? await runWatching({ ...opened, name }, reopen, signal.standard, (now, round) =>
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
