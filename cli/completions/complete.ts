// Answers the completion scripts. Given the words of a command line, the last one unfinished, it prints what that one
// could become, each with a tab and a summary. When it prints nothing, the shell offers file names.
import { homedir } from "node:os";
import type { Arg, Command } from "../../language/mod.ts";
import {
  COMMON_FLAGS,
  defineTool,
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
  return found && found.path !== "-" ? publicCommands(loadFile(found, policy).program) : [];
}

function valuesOf(arg: Arg | undefined): readonly string[] {
  return arg?.choices ?? (arg?.type === "bool" ? ["true", "false"] : []);
}

/** `given` are the finished words after the command's name. */
function argumentCandidates(command: Command, given: readonly string[], current: string): Entry[] {
  const argOf = (word: string) =>
    isFlagWord(word) ? command.args.find(({ name }) => name === flagName(word)) : undefined;
  const awaitsValue = (word = "") => !word.includes("=") && (argOf(word)?.type ?? "bool") !== "bool";
  if (awaitsValue(given.at(-1))) return plain(valuesOf(argOf(given.at(-1) ?? "")));
  if (current.includes("=")) return plain(valuesOf(argOf(current)), current.replace(/=.*/, "="));
  const position = given.filter((word, at) => !isFlagWord(word) && !awaitsValue(given[at - 1])).length;
  const positional = command.args.find(({ index }) => index === position) ?? command.args.find(({ rest }) => rest);
  if (!current.startsWith("-") && positional) return plain(positional.choices ?? []);
  const dashes = current.startsWith("--") ? "--" : "-";
  return command.args.map((arg) => ({
    name: `${dashes}${arg.name}${arg.type === "bool" ? "" : "="}`,
    summary: arg.description,
  }));
}

/** The values of the flag that is being given one, if any is. */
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
  const values = valueCandidates(flags, previous, current);
  if (values) return values;

  const own = Object.entries(flags).map(([name, { summary }]) => ({ name: `--${name}`, summary }));
  if (!spec.command) return current.startsWith("-") && !spec.flagsAsWords ? own : operandCandidates(spec);
  const invocation = parseInvocation(spec, words);
  const [name, ...given] = invocation.words;
  if (name !== undefined) {
    const command = commandsOf(invocation).find((one) => one.name === name);
    const later = spec.command === "anywhere" && current.startsWith("--") ? own : [];
    return [...(command ? argumentCandidates(command, given, current) : []), ...later];
  }
  const tools = spec.name === "" ? (await loadTools()).map(({ tool }) => tool.spec) : [];
  if (current.startsWith("-")) return [...tools, ...own];
  const commands = commandsOf(invocation).map((command) => ({ name: command.name, summary: command.description }));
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
