// Answers the completion scripts. Given the words of a command line, the last one unfinished, it prints what that one
// could become, each with a tab and a summary. When it prints nothing, the shell offers file names.
import { homedir } from "node:os";
import { aliasesOf, type Arg, type Command, hasPlaceFor } from "../../language/mod.ts";
import {
  COMMON_FLAGS,
  defineTool,
  enterDirectories,
  findDefaultFile,
  findFile,
  findFlag,
  flagName,
  type Flags,
  type Invocation,
  isFlagWord,
  loadFile,
  parseInvocation,
  takesNextWord,
  type Tool,
} from "../frame/mod.ts";
import { allTopics, type Entry, loadTools } from "../help/topics.ts";
import { escapeText, print } from "../output/mod.ts";
import { publicCommands } from "../run/listing.ts";
import { selectTool } from "../select_tool.ts";

/** A shell inserts a candidate as it is, so one from a file must hold nothing that the shell would act on. */
const PLAIN_WORD = /^[\p{L}\p{N}_.,:=@%+/-]+$/u;

function plain(names: readonly string[], prefix = ""): Entry[] {
  return names.map((name) => ({ name: prefix + name, summary: "" }));
}

function commandsOf({ files, policy }: Pick<Invocation, "files" | "policy">): Command[] {
  const found = files.length > 0 ? findFile(files) : findDefaultFile();
  if (!found || found.path === "-") return [];
  const { program } = loadFile(found, policy);
  return publicCommands(program).flatMap((command) => [
    command,
    ...aliasesOf(program, command.name).map((name) => ({ ...command, name })),
  ]);
}

/** What `--set` can name. */
function bindingsOf({ files, policy, directories }: Omit<Invocation, "flags">): Entry[] {
  enterDirectories(directories);
  const found = files.length > 0 ? findFile(files) : findDefaultFile();
  const globals = found && found.path !== "-" ? loadFile(found, policy).program.allGlobals : [];
  return plain(globals.map(({ name }) => `${name.text}=`));
}

function valuesOf(arg: Arg | undefined): readonly string[] {
  return arg?.choices ?? (arg?.type === "bool" ? ["true", "false"] : []);
}

function argOf({ args }: Command, word: string): Arg | undefined {
  return isFlagWord(word) ? args.find(({ name }) => name === flagName(word)) : undefined;
}

function awaitsValue(command: Command, word = ""): boolean {
  return !word.includes("=") && (argOf(command, word)?.type ?? "bool") !== "bool";
}

/** `given` are the finished words after the command's name. */
function argumentCandidates(command: Command, given: readonly string[], current: string): Entry[] {
  if (awaitsValue(command, given.at(-1))) return plain(valuesOf(argOf(command, given.at(-1) ?? "")));
  if (current.includes("=")) return plain(valuesOf(argOf(command, current)), current.replace(/=.*/, "="));
  const position = given.filter((word, at) => !isFlagWord(word) && !awaitsValue(command, given[at - 1])).length;
  const positional = command.args.find(({ index }) => index === position) ?? command.args.find(({ rest }) => rest);
  if (!current.startsWith("-") && positional) return plain(positional.choices ?? []);
  const dashes = current.startsWith("--") ? "--" : "-";
  return command.args.map((arg) => ({
    name: `${dashes}${arg.name}${arg.type === "bool" ? "" : "="}`,
    summary: arg.description,
  }));
}

/** Of the commands on a line, the one that the next word belongs to, with its words so far. */
function lastCommand(known: readonly Command[], [first, ...words]: readonly string[]) {
  const named = (word: string | undefined) => known.find(({ name }) => name === word);
  let [command, given]: [Command | undefined, string[]] = [named(first), []];
  for (const word of words) {
    if (command && named(word) && !hasPlaceFor(command, given, word)) [command, given] = [named(word), []];
    else given.push(word);
  }
  return { command, given };
}

/** If the last word is a flag's value, the values that this flag accepts. */
function valueCandidates(flags: Flags, previous: string, current: string): Entry[] | undefined {
  const attached = current.includes("=");
  const word = attached ? current : previous;
  const flag = isFlagWord(word) ? findFlag(flags, word)?.flag : undefined;
  if (!flag || !(attached || takesNextWord(flag, word))) return undefined;
  return plain(flag.kind === "choice" ? flag.choices : [], attached ? current.replace(/=.*/, "=") : "");
}

async function operandCandidates({ name }: Tool["spec"]): Promise<Entry[]> {
  if (name === "help") return allTopics();
  return name === "--completions" ? plain(["bash", "zsh", "fish"]) : [];
}

async function candidates(before: readonly string[], current: string): Promise<Entry[]> {
  const { entry, words } = selectTool(before);
  const { spec } = (await entry.load()).tool;
  const flags: Flags = { ...COMMON_FLAGS, ...spec.flags };
  const previous = words.at(-1) ?? "";
  if (previous === "--set" && "set" in flags && !current.includes("="))
    return bindingsOf(parseInvocation(spec, words.slice(0, -1)));
  const values = valueCandidates(flags, previous, current);
  if (values) return values;

  const own = Object.entries(flags).map(([name, { summary }]) => ({ name: `--${name}`, summary }));
  if (!spec.command) return current.startsWith("-") && !spec.flagsAsWords ? own : operandCandidates(spec);
  const invocation = parseInvocation(spec, words);
  enterDirectories(invocation.directories);
  const known = invocation.words.length > 0 || !current.startsWith("-") ? commandsOf(invocation) : [];
  const commands = known.map((command) => ({ name: command.name, summary: command.description }));
  if (invocation.words.length > 0) {
    const { command, given } = lastCommand(known, invocation.words);
    const later = spec.command === "anywhere" && current.startsWith("--") ? own : [];
    const isFull = command && !awaitsValue(command, given.at(-1)) && !hasPlaceFor(command, given, "next");
    const next = isFull && !current.startsWith("-") ? commands : [];
    return [...(command ? argumentCandidates(command, given, current) : []), ...next, ...later];
  }
  const tools = spec.name === "" ? (await loadTools()).map(({ tool }) => tool.spec) : [];
  if (current.startsWith("-")) return [...tools, ...own];
  return [...commands, ...tools.filter((tool) => !isFlagWord(tool.name))];
}

export const tool = defineTool({
  name: "--complete",
  summary: "Print what the last word could become",
  operands: "[...words]",
  flags: {},
  async run({ words }) {
    const current = words.at(-1) ?? "";
    // A shell hands the words over as they were typed.
    const before = words.slice(0, -1).map((word) => word.replace(/^~(?=\/)/, homedir));
    const found = (await candidates(before, current)).filter(
      ({ name }) => name.startsWith(current) && PLAIN_WORD.test(name),
    );
    const summaries = new Map(found.map(({ name, summary }) => [name, escapeText(summary).replaceAll("\t", " ")]));
    print([...summaries].map(([name, summary]) => `${name}\t${summary}\n`).join(""));
    return 0;
  },
});
