import { cac } from "cac";
import type { PolicyFlags } from "../../language/mod.ts";
import { COMMON_FLAGS, DIRECTORY_FLAG, FILE_FLAG, HELP_FLAG, POLICY_FLAGS } from "./common_flags.ts";
import { describeFailure } from "./failure.ts";
import { enterDirectories, namesFile, pathAfter } from "./files.ts";
import {
  findFlag,
  flagName,
  type Flags,
  flagUsage,
  type FlagValues,
  flagValues,
  type GivenFlag,
  isFlagWord,
  takeFlag,
} from "./flags.ts";
import { policyOf } from "./policy.ts";
import { didYouMean, suggestTool } from "./suggest.ts";
import { UsageError } from "./usage_error.ts";

export interface ToolSpec<Declared extends Flags = Flags> {
  /** As it is typed: `--check`, `test`. */
  readonly name: string;
  readonly summary: string;
  /** The words that it takes, in cac's notation: `[...paths]`, `<script>`. None if absent. */
  readonly operands?: string;
  /**
   * Its words are a command's name and that command's arguments, unparsed: give the invocation to `openCommand`. With
   * `anywhere`, the tool's own flags are also taken after the name.
   */
  readonly command?: "flags-first" | "anywhere";
  readonly flags: Declared;
  /** Whether the policy flags mean something to it. Otherwise help leaves them out. */
  readonly policy?: boolean;
  readonly examples?: readonly string[];
  /** Only its own flags count as flags, so that others can be its words. */
  readonly flagsAsWords?: boolean;
  /** Replaces the help that the declarations give. */
  readonly ownHelp?: boolean;
  /** Gives the exit status. It may throw a `UsageError`, a `LoadError` or a `PerchError`. */
  run(invocation: Invocation<Declared>): number | Promise<number>;
}

export interface Invocation<Declared extends Flags = Flags> {
  readonly flags: FlagValues<Declared>;
  readonly words: readonly string[];
  /** Each `-f FILE`. */
  readonly files: readonly string[];
  readonly policy: PolicyFlags;
  readonly help: boolean;
  /** Every flag as it was given. */
  readonly given: readonly GivenFlag[];
  /** The file stood as the first word, as under `#!/usr/bin/env perch`. */
  readonly asScript: boolean;
  /** Each `-C DIR`. A tool's `run` is called in the last of them. */
  readonly directories: readonly string[];
  /** A flag that `yields` was left to `main`. If `main` has no use for it, `reclaim` reads the line again without that. */
  readonly yielded?: { readonly name: string; reclaim(): Invocation<Declared> };
}

export interface Tool {
  readonly spec: Omit<ToolSpec, "run">;
  /**
   * Runs it on the words of a command line, prints any error, and gives the exit status. `place` is where
   * its name stood among them.
   */
  main(argv: readonly string[], place?: number): Promise<number>;
}

function unknownFlag(word: string, spec: Tool["spec"], known: Flags): UsageError {
  const spelled = word.replace(/=.*/s, "");
  const names = Object.keys(known).map((name) => `--${name}`);
  if (spec.name !== "") {
    const help = didYouMean(`--${flagName(word)}`, names) ?? `\`perch ${spec.name} --help\` lists the flags`;
    return new UsageError(`unknown flag ${spelled} for ${spec.name}`, help);
  }
  const near = didYouMean(`--${flagName(word)}`, names) ?? suggestTool(flagName(word));
  return new UsageError(`unknown flag ${spelled}`, near ?? "`perch help` lists the flags");
}

/** Separates flags from words. cac cannot: it would take a command's flags too, and read `007` as 7. */
function splitWords(spec: Tool["spec"], argv: readonly string[], mayYield: boolean) {
  const known: Flags = { ...(spec.flagsAsWords ? HELP_FLAG : COMMON_FLAGS), ...spec.flags };
  const rest = [...argv];
  const given: GivenFlag[] = [];
  const words: string[] = [];
  let asScript = false;
  let yielded: string | undefined;
  const directories = () => flagValues(DIRECTORY_FLAG, given).directory ?? [];
  for (let word = rest.shift(); word !== undefined; word = rest.shift()) {
    const afterName = spec.command !== undefined && words.length > 0;
    if (word === "--") words.push(...(afterName ? [word] : []), ...rest.splice(0));
    else if (isFlagWord(word)) {
      const found = findFlag(afterName ? spec.flags : known, word);
      const mayBeMains = mayYield && spec.name === "" && (asScript || globalThis.perchStandalone !== undefined);
      if (found?.flag.yields && mayBeMains && !afterName) {
        yielded = flagName(word);
        words.push("main", word);
      } else if (found && (!afterName || (spec.command === "anywhere" && word.startsWith("--") && !found.flag.yields)))
        given.push(takeFlag(found, word, rest));
      else if (afterName || spec.flagsAsWords) words.push(word);
      // `./script.perch -name=x` is meant for the script's `main`.
      else if (asScript || globalThis.perchStandalone) words.push("main", word);
      else throw unknownFlag(word, spec, known);
    } else if (
      spec.command &&
      !afterName &&
      !globalThis.perchStandalone &&
      !given.some(({ name }) => name === "file") &&
      namesFile(word, directories())
    ) {
      given.push({ name: "file", flag: FILE_FLAG.file, text: pathAfter(directories(), word) });
      asScript = true;
    } else words.push(word);
  }
  return { given, words, asScript, yielded, directories: directories() };
}

/** The tool as a cac command, which writes its help. */
function declare(spec: Tool["spec"]) {
  const cli = cac("perch");
  const command = cli.command(`tool ${spec.operands ?? ""}`);
  command.usage([spec.name, "[flags]", spec.operands].filter(Boolean).join(" "));
  for (const [name, flag] of Object.entries<Flags[string]>({
    ...spec.flags,
    ...FILE_FLAG,
    ...DIRECTORY_FLAG,
    ...HELP_FLAG,
  })) {
    const usage = flagUsage(name, flag);
    command.option(flag.short ? `-${flag.short}, ${usage}` : usage, flag.summary).options.at(-1)!.config.default =
      undefined;
  }
  for (const example of spec.examples ?? []) command.example(`  ${example}`);
  const policy = spec.policy
    ? [{ body: `It takes the ${Object.keys(POLICY_FLAGS).length} policy flags too: see \`perch help policy\`.` }]
    : [];
  cli.globalCommand.helpCallback = (sections) =>
    [{ body: spec.summary }, ...sections.slice(1), ...policy].map((section) => ({
      ...section,
      body: section.body.replace(/ +$/gm, ""),
    }));
  return command;
}

function checkOperands({ name, operands }: Tool["spec"], words: readonly string[]): void {
  const places = operands?.split(" ") ?? [];
  const least = places.filter((place) => place.startsWith("<")).length;
  const most = operands?.includes("...") ? Infinity : places.length;
  if (words.length >= least && words.length <= most) return;
  throw new UsageError(
    `${name} takes ${operands ?? "no other words"}, but got ${words.length > 0 ? words.join(" ") : "nothing"}`,
    `see \`perch ${name} --help\``,
  );
}

export function parseInvocation<Declared extends Flags>(
  spec: Omit<ToolSpec<Declared>, "run">,
  argv: readonly string[],
  mayYield = true,
): Invocation<Declared> {
  const { given, words, asScript, directories, yielded: name } = splitWords(spec, argv, mayYield);
  const { file: files = [], help = false } = flagValues(COMMON_FLAGS, given);
  if (!help && !spec.command) checkOperands(spec, words);
  const yielded = name === undefined ? undefined : { name, reclaim: () => parseInvocation(spec, argv, false) };
  const [flags, policy] = [flagValues(spec.flags, given), policyOf(given)];
  return { flags, words, files, policy, help, given, asScript, directories, yielded };
}

/** Makes a tool of its declarations. Its folder exports the result as `tool`, and `cli/tools.ts` lists it. */
export function defineTool<const Declared extends Flags>(spec: ToolSpec<Declared>): Tool {
  return {
    spec,
    async main(argv) {
      process.on("uncaughtException", (error) => process.exit(describeFailure(error)));
      try {
        const invocation = parseInvocation(spec, argv);
        if (invocation.help && !spec.ownHelp) {
          declare(spec).outputHelp();
          return 0;
        }
        // Which flags count is not settled while one is left to `main`.
        if (!invocation.yielded) enterDirectories(invocation.directories);
        return await spec.run(invocation);
      } catch (error) {
        return describeFailure(error);
      }
    },
  };
}
