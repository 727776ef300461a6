import type { Command, PolicyFlags, Program } from "../../language/mod.ts";
import { COMMON_FLAGS, FILE_FLAG, POLICY_FLAGS, policyOf } from "./common_flags.ts";
import { UsageError } from "./failure.ts";
import { findDefaultFile, findFile, type FoundFile } from "./files.ts";
import { findFlag, flagName, flagValues, type GivenFlag, isFlagWord, takeFlag } from "./flags.ts";
import { loadFile, requireProgram } from "./load.ts";
import { isPublic } from "../../language/mod.ts";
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
  /** `--help` stood after the name, and is not the command's to take. */
  readonly help: boolean;
}

/** A file can neither declare these as arguments nor forward them. */
function isRestriction(word: string): boolean {
  const name = flagName(word);
  return isFlagWord(word) && Object.hasOwn(POLICY_FLAGS, name) && /^(untrusted$|confine$|no-|allow-)/.test(name);
}

function beforeSeparator(words: readonly string[]): readonly string[] {
  return words.includes("--") ? words.slice(0, words.indexOf("--")) : words;
}

function commandFor(program: Program, name: string | undefined): Command | undefined {
  if (name === undefined) return undefined;
  const command = program.commands.get(name);
  return command && isPublic(command) ? command : program.catch;
}

/** Takes perch's own flags out of the words after a command's name. */
function splitArguments(
  command: Command | undefined,
  words: readonly string[],
): { args: string[]; given: GivenFlag[] } {
  if (command?.proxyArgs) {
    const swallowed = beforeSeparator(words).find(isRestriction);
    if (swallowed === undefined) return { args: [...words], given: [] };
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
    const own = isFlagWord(word) && (!declared || isRestriction(word)) ? findFlag(COMMON_FLAGS, word) : undefined;
    if (own && (own.name !== "file" || flagName(word) === "f")) given.push(takeFlag(own, word, rest));
    else if (word === "--") args.push(word, ...rest.splice(0));
    else {
      const hasValue = declared && declared.type !== "bool" && !word.includes("=") && !isRestriction(rest[0] ?? "");
      args.push(word, ...rest.splice(0, hasValue ? 1 : 0));
    }
  }
  return { args, given };
}

/** `-f FILE` after the name, unless the default file's command of that name takes `-f` itself. */
function laterFiles(name: string | undefined, words: readonly string[], policy: PolicyFlags): readonly string[] {
  if (!beforeSeparator(words).some((word) => isFlagWord(word) && flagName(word) === "f")) return [];
  const fallback = findDefaultFile();
  const command = fallback && commandFor(loadFile(fallback, policy).program, name);
  return flagValues(FILE_FLAG, splitArguments(command, words).given).file ?? [];
}

/** Loads the file of a `command` tool, and sorts the words after the name into perch's and the command's. */
export function openCommand(invocation: Omit<Invocation, "flags">): OpenedCommand {
  const [name, ...words] = invocation.words;
  // What the file may import depends on flags that can be told from its arguments only once it is loaded.
  const untrusted = beforeSeparator(words).some((word) => isRestriction(word) && flagName(word) === "untrusted");
  const early = { ...invocation.policy, untrusted: invocation.policy.untrusted || untrusted };
  const later = invocation.files.length > 0 ? [] : laterFiles(name, words, early);
  const found = findFile([...invocation.files, ...later]);
  const trustsStdin = [...invocation.given.map((flag) => `--${flag.name}`), ...words].includes("--trust-stdin");
  const program = requireProgram(found, { untrusted: early.untrusted || (found.path === "-" && !trustsStdin) });
  const command = commandFor(program, name);
  const { args, given } = splitArguments(command, words);
  const { file = [], help = false } = flagValues(COMMON_FLAGS, given);
  if (file.length !== later.length) {
    throw new UsageError("it is not clear which file -f names here", "give -f once, before the command's name");
  }
  return { ...found, program, policy: policyOf([...invocation.given, ...given]), name, command, args, help };
}
