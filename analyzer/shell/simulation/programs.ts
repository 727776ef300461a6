// The start of a program on a described host: whether it is there, whether it can do its work, and how it ends.
import { concat, joinTexts, known, type Origin, Pattern, show, type Text } from "../../../language/mod.ts";
import { FILE } from "../../domain/file_tree.ts";
import { isNulMark, marksAfterFilter } from "../../domain/nuls.ts";
import { locate, nodeAt } from "../../host/files.ts";
import { hostFact } from "../../host/host_facts.ts";
import {
  installing,
  isBareName,
  isFoundOnPath,
  isOnPath,
  isProgramAt,
  obstacleOfMissing,
  stockPathInstead,
  mayHaveInstalled,
  noteInstall,
  programUnknowns,
} from "../../host/installed_programs.ts";
import { consult } from "../../host/oracles.ts";
import { compressorsOf, hasBsdTools, refusedOption } from "../../host/systems/tool_options.ts";
import { isPathChanged } from "../../host/variables.ts";
import { stopOf, stopOfShell } from "../../models/confinement.ts";
import { SimulatedContext } from "../../models/program_files.ts";
import { computeFilter, hasFilter } from "../../models/programs/filters/mod.ts";
import { isWellKnownProgram } from "../../models/programs/mod.ts";
import type { ScriptRun, Site } from "../../models/programs/site.ts";
import { startProgram, systemProgramName } from "../../models/programs/start_program.ts";
import { isProbe, passesOn } from "../../models/programs/table/mod.ts";
import { baseName, isAmong, joinPath } from "../../models/programs/words.ts";
import { Running } from "../../models/running_program.ts";
import { forgetMissingFiles } from "../../models/uncertain_changes.ts";
import type { Case } from "../../solver/case.ts";
import { unknownsIn, unknownText } from "../../solver/holes.ts";
import { askOnce, forgetAnswers } from "../answers.ts";
import { runChildShell } from "../child_shells.ts";
import { type Command, endsWith, type Outcome } from "../command.ts";
import { write } from "../descriptors.ts";
import { globSettings } from "../fields.ts";
import { unseenCodeAt } from "../locations.ts";
import { followMove, inheritedName } from "../logical_directory.ts";
import { PRINTS_A_PATH, trustedOutput } from "../program_output.ts";
import type { ProgramStart } from "../program_start.ts";
import { failureAt, obstacleKey, obstruct, passOf, SUSPECT, suspectIn } from "./pass.ts";
import { standsIn, withoutSuspect } from "./suspects.ts";

const NOT_FOUND = 127;
/** These look for their program on the PATH, as a shell does. Others, such as `npx`, have places of their own. */
const SEARCHES_PATH = "xargs find setsid flock";
const RUNS_A_SCRIPT = "npm pnpm yarn bun node su runuser";
const PATH_OF_PACKAGE_SCRIPT = /^[^:]*\/node_modules\/\.bin:\*$/;
/** Tools that come as a file to source. */
const SHELL_FUNCTIONS = "nvm sdk rvm conda asdf";
const GNU_PACKAGES = ["coreutils", "findutils", "gnu-sed"];
const TOOLSETS = { gnu: "GNU", busybox: "BusyBox's", bsd: "BSD" };

/** What a simulation has learnt about one start, with all that this starts in turn. */
export class SimulatedStart {
  readonly context: SimulatedContext;
  /** The status of the innermost program that passes it on, if that is not 0. */
  status: number | "failed" = 0;
  /** What an oracle says that it prints. */
  output: Text | undefined;
  /** The command line of a program that is run for its status. */
  probe: Text | undefined;
  /** The start only shows how others like it may fail. */
  isSample = false;

  constructor(start: ProgramStart) {
    const { current } = start;
    this.context = new SimulatedContext(current, {
      opens(effect) {
        const stop = stopOfShell(current, effect);
        if (stop) obstruct(current, stop.message, stop.details);
      },
      printed: () => start.command && write(start.command, unknownText(current, "program", "a program that fails")),
      // perch itself goes by the name of its directory.
      moved: (from, to) => start.command && followMove(current, from, to),
      enteredName: () => (start.command ? inheritedName(current) : hostFact(current, "cwd")),
      areSpelt: () => start.fields.some(({ isPattern }) => isPattern),
      areDropped: () => start.command?.isOn("nullglob") === true,
      wasDroppedUnseen: () => start.command?.hasDroppedUnseen === true,
      settings: () => (start.command ? globSettings(start.command) : {}),
    });
  }

  /** The status with which the program ends. That of a probe goes either way. */
  finalStatus(current: Case): number | "failed" {
    const { probe: line, status } = this;
    if (status !== 0 || line === undefined) return status;
    const values = unknownsIn(current, line);
    return current.either(known(line) === undefined ? values : [{ kind: "output", name: show(line) }]) ? 0 : 1;
  }
}

const absence = (name: string, definite = true): string =>
  `"${name}" ${definite ? "is not" : "may not be"} on this host`;

/** The PATH that the script has set. Reading it would give it a location, and every later start would then look at that. */
function pathOfShell({ analysis }: Case, site: Site | undefined): Text | undefined {
  return analysis.locations.watch("PATH") ? site?.shellVariable?.("PATH") : undefined;
}

/** Whether the program is there; `undefined` if that cannot be said. */
export function presenceOf(current: Case, program: Text, site?: Site): boolean | undefined {
  if (isBareName(program))
    return isOnPath(current, program, site?.variables.get("PATH")?.[0] ?? pathOfShell(current, site));
  const path = joinPath(site?.directory, program);
  return isProgramAt(current, program, path, site?.follower.context.projectScript(path) !== undefined);
}

/** `command -v`, `type` and the like. */
export function findsProgram(command: Command, program: Text, site: Site): boolean {
  const { current, analysis } = command;
  const present = presenceOf(current, program, site);
  if (present === undefined) return askOnce(command, `program ${show(program)}`, programUnknowns(current, program));
  const pass = passOf(analysis);
  if (present || !pass) {
    current.replace(SUSPECT, undefined);
    return present;
  }
  const failure = failureAt(current.site.span, absence(show(program)), {
    kind: "bin_not_found",
    // Installers look for a name such as "curl or wget" to get their own message about it.
    obstacle: installing(show(program).replace(/ or .*/, "")),
  });
  if (pass.mended.has(obstacleKey(failure))) return true;
  const earlier = suspectIn(analysis, current.state);
  current.write(SUSPECT, pass.suspect(earlier && standsIn(show(program), earlier) ? earlier : failure));
  return false;
}

function requirePresence({ current, command }: ProgramStart, program: Text, site: Site, isSure: boolean): void {
  // Code that the shell has read and the analysis has not may have defined a function of that name.
  const mayBeFunction =
    command &&
    isBareName(program) &&
    (!isWellKnownProgram(show(program)) || isAmong(show(program), SHELL_FUNCTIONS)) &&
    current.isMarked(unseenCodeAt(command));
  const found = presenceOf(current, program, site);
  const present = mayBeFunction && found === false ? undefined : found;
  const about = programUnknowns(current, program);
  const question = known(program) === undefined ? undefined : `program ${show(program)}`;
  if (present ?? (command ? askOnce(command, question, about) : current.either(about))) return;
  if (!isSure && current.either()) return;
  const definite = present === false && isSure;
  const obstacle = obstacleOfMissing(current, program);
  obstruct(current, absence(show(program), definite), { kind: "bin_not_found", code: NOT_FOUND, definite, obstacle });
}

function requireOptions(current: Case, name: string, args: readonly string[], site: Site): void {
  const { system, os } = current.analysis.host;
  const tools = system?.tools ?? (hasBsdTools(os) ? "bsd" : undefined);
  const refused = tools && refusedOption(tools, name, args);
  if (!refused) return;
  const path = pathOfShell(current, site);
  const mayBeReplaced =
    [name, ...GNU_PACKAGES].some((each) => mayHaveInstalled(current, each)) ||
    isPathChanged(current) ||
    (path !== undefined && !PATH_OF_PACKAGE_SCRIPT.test(show(path)));
  const message = `${TOOLSETS[tools]} ${name} does not take ${refused.option}`;
  if (!system || mayBeReplaced)
    return current.mayFail("shell_exit_nonzero", message, { unknowns: [{ kind: "system", name }] });
  const help =
    tools === "gnu" || refused.refusedBy.includes("gnu")
      ? `do without \`${name} ${refused.option}\``
      : `install GNU ${name}`;
  obstruct(current, message, { obstacle: { source: "host", need: { kind: "capability", name }, help } });
}

/** A filter on files whose text is known. */
function filterFiles({ current }: ProgramStart, name: string, words: readonly Text[], site: Site) {
  if (!hasFilter(name)) return undefined;
  const args = words.flatMap((word) => known(word) ?? []);
  if (args.length < words.length) return undefined;
  const isCopy = name === "cat" && !args.some((arg) => arg.startsWith("-"));
  const marks: Origin[] = [];
  const result = computeFilter(name, args, (path) => {
    const stock = current.analysis.host.system?.files[path];
    if (path === "-" || stock !== undefined) return typeof stock === "string" ? stock : undefined;
    const { kinds, contents, foreign } = nodeAt(current, locate(current, joinPath(site.directory, path)));
    const [content = ""] = contents;
    marks.push(...marksAfterFilter(content, isCopy).filter(isNulMark));
    return kinds === FILE && !foreign && contents.length === 1 ? known(content) : undefined;
  });
  return result && { output: concat(new Pattern([result.output], marks)), status: result.status };
}

export function simulateProgram(
  start: ProgramStart,
  simulated: SimulatedStart,
  argv: readonly Text[],
  input: Text | undefined,
  site: Site,
): Text {
  const { current } = start;
  const { context } = simulated;
  const { oracles } = current.analysis.host;
  const program = argv[0] ?? "";
  const words = argv.slice(1);
  const name = systemProgramName(isFoundOnPath(program) ? baseName(program) : program);
  const args = words.map(show);
  const line = joinTexts(argv, " ");
  const starter = context.running;
  if (site.realm !== "local") return unknownText(current, "program", show(line));
  const isSure = site.isDirect;
  const isOwnProgram = isSure || isAmong(starter?.name ?? "", SEARCHES_PATH);
  // perch has looked for the program that it starts itself.
  if (isOwnProgram && site.depth > 0) requirePresence(start, program, site, isSure);
  if (isSure) requireOptions(current, name, args, site);
  if (isSure && name === "tar" && current.analysis.host.system?.tools === "gnu")
    for (const compressor of compressorsOf(args)) requirePresence(start, compressor, site, true);
  const directory = site.directory === undefined ? undefined : locate(current, site.directory);
  const stop = isSure && !passesOn(name) ? stopOf(current, argv, directory) : undefined;
  if (stop) obstruct(current, stop.message, stop.details);

  const told = isSure ? consult(current, oracles.exitCode, line) : undefined;
  const printed = isSure && start.command ? consult(current, oracles.shellOutput, line) : undefined;
  if (printed !== undefined) simulated.output ??= printed.replace(/(?<=[^\n])$/, "\n");
  const filtered = isSure && told === undefined ? filterFiles(start, name, words, site) : undefined;
  if (filtered) simulated.output ??= filtered.output;
  // In a script, the shell's own lookup answers `which`.
  const isMissed =
    name === "which" &&
    !start.command &&
    words.some((word) => !show(word).startsWith("-") && isOnPath(current, word) === false);
  const status = told ?? filtered?.status ?? ((name === "false" || isMissed) && isSure ? 1 : undefined);
  if (status) simulated.status = status;
  // A program that an oracle fails, or a script that it answers as a whole, has done an unknown part of its work.
  const isUnfollowed = told !== undefined && (told !== 0 || passesOn(name) || !isBareName(program));
  if (isUnfollowed) {
    forgetMissingFiles(current);
    return unknownText(current, "program", show(line));
  }
  context.running = new Running(name, args, isSure);
  const output = startProgram(argv, input, site);
  context.running = starter;
  if (args.includes("install") && isAmong(name, "make ninja cmake")) noteInstall(current);
  if (status === undefined && isSure && isProbe(name, args)) simulated.probe = line;
  return output;
}

/** A package's script or that of `su -c`, whose status is the program's. The first that fails is the last to run. */
function simulateToolsScript(start: ProgramStart, run: ScriptRun, site: Site, tool: string): Text {
  const { current } = start;
  const isSu = isAmong(tool, "su runuser");
  // Another user has another home, and most often bash for a shell.
  if (isSu) forgetMissingFiles(current);
  const shell = isSu && isOnPath(current, "bash") !== false ? "bash" : run.shell;
  if (start.scriptStatus !== "failed") runChildShell(start, { ...run, shell }, { ...site, isDirect: true });
  return unknownText(current, "program", run.runner);
}

/** What runs on another machine or in a container has programs and files of its own, so it is not followed. */
export function simulateScript(start: ProgramStart, run: ScriptRun, site: Site): Text {
  const { current } = start;
  const { name: tool = "", isSure = false } = start.simulated?.context.running ?? {};
  const isKnownLocally = site.realm === "local" && known(run.code) !== undefined;
  if (!site.isDirect && isSure && isKnownLocally && isAmong(tool, RUNS_A_SCRIPT))
    return simulateToolsScript(start, run, site, tool);
  if (site.realm === "local" && (!site.isDirect || known(run.code) === undefined)) forgetMissingFiles(current);
  if (!site.isDirect || (start.simulated?.isSample && known(run.code) === undefined))
    return unknownText(current, "program", run.runner);
  if (run.form === "stream" && known(run.code) === undefined) noteInstall(current);
  const shebang = run.shell === undefined ? /^#! ?(?:\S*\/env (?:-S )?)?((?:\S*\/)?(\w+))/.exec(show(run.code)) : null;
  const [, path = "", interpreter] = shebang ?? [];
  // Where even `sh` is missing, so are all its tools, and naming each would help nobody.
  if (run.file && current.analysis.host.os === "windows" && isOnPath(current, run.shell ?? "sh") === false)
    current.fail("bin_not_found", absence("sh"), {
      code: NOT_FOUND,
      obstacle: installing("a POSIX shell and its tools"),
    });
  if (stockPathInstead(current, path)) requirePresence(start, path, site, true);
  else if (interpreter !== undefined && interpreter !== "sh") requirePresence(start, interpreter, site, true);
  return runChildShell(start, run, site);
}

/** How a command that has started a program ends. `exact` is what the shell works out for itself. */
export function simulatedEnd(
  command: Command,
  start: ProgramStart,
  simulated: SimulatedStart,
  argv: readonly Text[],
  expected: Text,
  exact: () => Outcome | undefined,
): Outcome {
  const { current } = command;
  const [name, line] = [systemProgramName(argv[0] ?? ""), show(joinTexts(argv, " "))];
  const isTold =
    simulated.output !== undefined || simulated.status !== 0 || current.analysis.host.oracles.exitCode.has(line);
  const outcome = isTold || start.scriptStatus ? undefined : exact();
  if (outcome) return outcome;
  if (simulated.probe === undefined) forgetAnswers(command);
  if (!isAmong(name, "cat tput date")) current.state = withoutSuspect(command, current.state);
  if (start.scriptStatus) {
    write(command, expected);
    return endsWith(start.scriptStatus === "ok" ? 0 : (start.exitCode ?? "failed"));
  }
  const output =
    isAmong(name, "cat tee find") || isAmong(name, PRINTS_A_PATH)
      ? trustedOutput(
          command,
          name,
          { args: argv.slice(1), input: undefined, hasReadFiles: start.hasReadFiles },
          expected,
        )
      : unknownText(current, "program", line);
  write(command, simulated.output ?? output);
  const status = simulated.finalStatus(current);
  const pass = passOf(command.analysis);
  if (simulated.status !== 0 && !command.shell.tested && pass?.isHandled === false)
    pass.record(failureAt(current.site.span, `"${line}" exits with status ${status}`));
  return endsWith(status);
}
