// What perch does when no tool is named: it runs a command, or lists them.
import { basename } from "node:path";
import { createReportTree, type RunOptions, runCommand } from "../../interpreter/mod.ts";
import { isPublic, PerchError } from "../../language/mod.ts";
import { builtProgram } from "../build/built.ts";
import {
  defineTool,
  findDefaultFile,
  interruptOnSignals,
  type Invocation,
  looksLikeFile,
  openCommand,
  type OpenedCommand,
  renderFailure,
  suggestTool,
  VERSION,
} from "../frame/mod.ts";
import { escapeText, print, printError, renderReportTree, ruleLine, stdoutColors } from "../output/mod.ts";
import { askUser } from "./ask.ts";
import { createAudit } from "./audit.ts";
import { RUN_FLAGS } from "./flags.ts";
import { renderCommandHelp, renderListing, USAGE } from "./listing.ts";
import { dryRunPrinter, openLog, tracer } from "./observers.ts";

type RunInvocation = Invocation<typeof RUN_FLAGS>;

/** A name that is near none of the file's commands may have been meant as a tool or a file. */
function withAdvice(error: PerchError, name: string): PerchError {
  if (globalThis.perchStandalone || error.help?.startsWith("did you mean")) return error;
  const help = looksLikeFile(name) ? "there is no such file either" : suggestTool(name);
  return help ? new PerchError(error.kind, error.message, { help }) : error;
}

async function execute(opened: OpenedCommand, name: string, flags: RunInvocation["flags"], extra: Partial<RunOptions>) {
  const audit = flags.audit === undefined ? undefined : createAudit(flags.audit);
  const report = flags.report && { log: openLog("--report", flags.report), tree: createReportTree() };
  const observers = [
    flags["dry-run"] && dryRunPrinter(),
    flags.trace && tracer(openLog("--trace", flags.trace)),
    report && report.tree,
    audit,
  ].flatMap((observer) => observer || []);
  const { signal, force } = interruptOnSignals();
  const result = await runCommand(opened.program, name, opened.args, {
    cwd: opened.cwd,
    env: process.env,
    streams: "inherit",
    flags: opened.policy,
    dryRun: flags["dry-run"],
    ask: flags.ask ? askUser : undefined,
    observers,
    signal,
    force,
    ...extra,
  });
  audit?.finish(result);
  if (report) report.log.write(ruleLine("perch trace") + renderReportTree(report.tree.roots, report.log.colors));
  if (result.error) printError(renderFailure(opened.command ? result.error : withAdvice(result.error, name)));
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

async function run(invocation: RunInvocation): Promise<number> {
  const built = builtProgram();
  const { flags, words, files } = invocation;
  if (flags.version) return show(`${built ? escapeText(built.program.version) : `perch ${VERSION}`}\n`);
  if (invocation.help && !built && words.length + files.length === 0 && !findDefaultFile()) return show(USAGE);

  const opened = openCommand(invocation, built?.program);
  const { program, command } = opened;
  const help = invocation.help || opened.help;
  const name = opened.name ?? ((invocation.asScript || built) && !help ? mainCommand(opened) : undefined);
  const launcher = built ? escapeText(basename(built.exePath)) : "perch";
  if (help && command?.kind === "command") return show(renderCommandHelp(command, launcher, stdoutColors()));
  // An unknown name goes on to the interpreter, which runs nothing and suggests near ones.
  if (name === undefined || (help && command)) return show(renderListing(program, launcher, stdoutColors()));
  const status = await execute(opened, name, flags, { embedded: built?.embedded, exePath: built?.exePath });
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
