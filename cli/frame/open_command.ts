import {
  type Command,
  type CommandLine,
  hasPlaceFor,
  isPublic,
  type PolicyFlags,
  type Program,
  RESERVED_ARGUMENTS,
  unaliased,
  withValues,
} from "../../language/mod.ts";
import { COMMON_FLAGS, FILE_FLAG, HELP_FLAG, POLICY_FLAGS, TASK_FLAGS } from "./common_flags.ts";
import { UsageError } from "./usage_error.ts";
import { prepareCompilerFor } from "./compiler.ts";
import { findDefaultFile, findFile, type FoundFile } from "./files.ts";
import { findFlag, flagName, flagValues, type GivenFlag, isFlagWord, takeFlag } from "./flags.ts";
import { checkGivenNames, loadFile, requireAnalysable, requireProgram } from "./load.ts";
import { policyOf } from "./policy.ts";
import type { Invocation } from "./tool.ts";

export interface OpenedCommand extends FoundFile {
  readonly program: Program;
  /** With the policy flags that stood after the name. */
  readonly policy: PolicyFlags;
  /** Absent if the command line names no command. */
  readonly name: string | undefined;
  /** The public command of that name, or else the `catch` block, if there is either. */
  readonly command: Command | undefined;
  /** The words after the name that belong to the command. */
  readonly args: readonly string[];
  /** The further commands of the line, in order. */
  readonly followedBy: readonly CommandLine[];
  /** Every flag of perch's own, wherever it stood. */
  readonly given: readonly GivenFlag[];
  /** `--help` stood after the name, and is meant for perch and not for the command. */
  readonly help: boolean;
}

const LATER_FLAGS = { ...FILE_FLAG, ...HELP_FLAG, ...POLICY_FLAGS, ...TASK_FLAGS };

/** Whether a word is a policy flag, which a file can neither declare as an argument nor forward. */
function isRestriction(word: string): boolean {
  return isFlagWord(word) && RESERVED_ARGUMENTS.includes(flagName(word));
}

function beforeSeparator(words: readonly string[]): readonly string[] {
  return words.includes("--") ? words.slice(0, words.indexOf("--")) : words;
}

function commandFor(program: Program, name: string | undefined): Command | undefined {
  if (name === undefined) return undefined;
  const command = program.commands.get(unaliased(program, name));
  return command && isPublic(command) ? command : program.catch;
}

/** Takes perch's own flags out of the words after a command's name, up to one that starts another of `program`'s. */
function splitArguments(
  command: Command | undefined,
  words: readonly string[],
  program?: Program,
): { args: string[]; given: GivenFlag[]; following: string[] } {
  if (command?.proxyArgs) {
    const swallowed = beforeSeparator(words).find(isRestriction);
    if (swallowed === undefined) return { args: [...words], given: [], following: [] };
    throw new UsageError(
      `${swallowed} would be forwarded through proxy_args, and restrict nothing`,
      "put it before the command's name to restrict the run, or after `--` to forward it",
    );
  }
  const rest = [...words];
  const args: string[] = [];
  const given: GivenFlag[] = [];
  for (let word = rest.shift(); word !== undefined; word = rest.shift()) {
    const declared = isFlagWord(word) ? command?.args.find((arg) => arg.name === flagName(word)) : undefined;
    const own = isFlagWord(word) && (!declared || isRestriction(word)) ? findFlag(LATER_FLAGS, word) : undefined;
    if (own && (own.name !== "file" || flagName(word) === "f")) given.push(takeFlag(own, word, rest));
    else if (word === "--") args.push(word, ...rest.splice(0));
    else if (program && command && commandFor(program, word)?.kind === "command" && !hasPlaceFor(command, args, word))
      return { args, given, following: [word, ...rest] };
    else {
      const hasValue = declared && declared.type !== "bool" && !word.includes("=") && !isRestriction(rest[0] ?? "");
      args.push(word, ...rest.splice(0, hasValue ? 1 : 0));
    }
  }
  return { args, given, following: [] };
}

/** The commands of a line, each with its words, and perch's own flags among them. */
function splitCommands(program: Program, line: readonly string[]): { commands: CommandLine[]; given: GivenFlag[] } {
  const commands: CommandLine[] = [];
  const given: GivenFlag[] = [];
  for (let [name, ...words] = line; name !== undefined;) {
    const own = splitArguments(commandFor(program, name), words, program);
    commands.push({ name: unaliased(program, name), words: own.args });
    given.push(...own.given);
    [name, ...words] = own.following;
  }
  return { commands, given };
}

/** `-f FILE` after the name, unless the default file's command of that name takes `-f` itself. */
function laterFiles(name: string | undefined, words: readonly string[], policy: PolicyFlags): readonly string[] {
  if (!beforeSeparator(words).some((word) => isFlagWord(word) && flagName(word) === "f")) return [];
  const fallback = findDefaultFile();
  const { given } = fallback
    ? splitCommands(loadFile(fallback, policy).program, [name ?? "", ...words])
    : splitArguments(undefined, words);
  return flagValues(FILE_FLAG, given).file ?? [];
}

/** What the file may import depends on flags that can be told from its arguments only once it is loaded. */
function importPolicy(given: readonly GivenFlag[], words: readonly string[]): PolicyFlags {
  const later = beforeSeparator(words).filter(
    (word) => isFlagWord(word) && /^(untrusted|trust-stdin)$/.test(flagName(word)),
  );
  return policyOf([...given, ...splitArguments(undefined, later).given]);
}

function locateAndLoad(
  { given, files, words: [name, ...words] }: Omit<Invocation, "flags">,
  load: typeof requireProgram,
) {
  const later = files.length > 0 ? [] : laterFiles(name, words, importPolicy(given, words));
  const found = findFile([...files, ...later]);
  const policy = importPolicy(
    [...given, ...later.map((text) => ({ name: "file", flag: FILE_FLAG.file, text }))],
    words,
  );
  return { ...found, program: load(found, policy), fileFlags: files.length + later.length };
}

/**
 * Loads the file of a `command` tool, unless the program is `built` in, and sorts the words after the name into perch's
 * and the command's.
 */
export function openCommand(
  invocation: Omit<Invocation, "flags">,
  built?: Program,
  load = requireProgram,
): OpenedCommand {
  const [name] = invocation.words;
  const { fileFlags, ...file } = built
    ? { path: built.root.path, cwd: process.cwd(), program: built, fileFlags: 0 }
    : locateAndLoad(invocation, load);
  const command = commandFor(file.program, name);
  const { commands, given: later } = splitCommands(file.program, invocation.words);
  const [first, ...followedBy] = commands;
  const given = [...invocation.given, ...later];
  const { file: files = [], help = false } = flagValues(COMMON_FLAGS, given);
  if (files.length !== fileFlags) {
    throw built
      ? new UsageError("a built program runs only its own commands, so it takes no -f")
      : new UsageError("it is not clear which file -f names here", "give -f once, before the command's name");
  }
  const policy = policyOf(given);
  // Only now is it clear that a later `--env` is perch's, and it holds for the paths of imports too.
  if (!built && later.some((flag) => flag.name === "env")) load(file, policy);
  const program = withValues(file.program, policy.set);
  checkGivenNames([program]);
  return { ...file, program, policy, name: first?.name, command, args: first?.words ?? [], followedBy, given, help };
}

/** As `openCommand`, for a tool that runs nothing and so takes a shell script too. */
export function openForAnalysis(invocation: Omit<Invocation, "flags">): OpenedCommand {
  return openCommand(invocation, undefined, (found, policy) => {
    prepareCompilerFor([found]);
    return requireAnalysable(found, policy);
  });
}
