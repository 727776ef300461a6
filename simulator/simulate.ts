import { createAnalyzer, type Settings, simulateOn } from "../analyzer/mod.ts";
import {
  bindArguments,
  type Command,
  type CommandCall,
  type CommandLine,
  convertArgument,
  createMasker,
  emptyCommand,
  type Masker,
  isPublic,
  learnWritten,
  nearNames,
  PerchError,
  type Program,
  show,
  unaliased,
  type Word,
} from "../language/mod.ts";
import type { NamedHost } from "./hosts.ts";
import type { SimulatedRun } from "./report.ts";
import { verdictsOf } from "./verdicts.ts";

export interface SimulationRequest extends Pick<Settings, "flags" | "scriptDirectory" | "readScript"> {
  readonly hosts: readonly NamedHost[];
  /** Without one, every public command. */
  readonly command?: string;
  /** The words after the command's name. An argument that is left out has its default, or is unknown. */
  readonly args?: readonly string[];
  /** The further commands of the command line. */
  readonly followedBy?: readonly CommandLine[];
}

type Named = readonly [name: string, value: string];

function chosenCommands(program: Program, name: string | undefined): [name: string, command: Command][] {
  const offered = [...program.commands].filter(([, command]) => isPublic(command));
  if (name === undefined) return offered;
  const command = offered.find(([offer]) => offer === unaliased(program, name))?.[1] ?? program.catch;
  if (command) return [[name, command]];
  const [near] = nearNames(
    name,
    offered.map(([offer]) => offer),
  );
  throw new PerchError("command_not_found", `there is no command "${name}"`, {
    help: near && `did you mean \`${near}\`?`,
  });
}

/** Each word with the argument that takes it. Throws `bad_argument` as a run would. */
function givenArguments(command: Command, args: readonly string[]): Named[] {
  if (command.kind !== "command" || command.proxyArgs) return [];
  return bindArguments(command, args).flatMap((given) => {
    const words = (given.kind === "word" ? [given.word] : given.kind === "rest" ? given.words : []).map(show);
    for (const word of words) convertArgument(command, given.arg, word);
    return words.map((word): Named => [given.arg.name, word]);
  });
}

/** Several commands on a line run as the dependencies of one that does nothing else. */
function together(
  program: Program,
  lines: readonly CommandLine[],
  secrets: Masker,
): [name: string, command: Command][] {
  const name = lines.map((line) => line.name).join(" ");
  const needs = lines.flatMap(({ name: own, words }) =>
    chosenCommands(program, own).map(([, command]): CommandCall => {
      for (const [arg, word] of givenArguments(command, words)) secrets.learn(arg, word);
      const { span } = command;
      const args = words.map((value): Word => ({ kind: "literal", span, value }));
      return { kind: "command", span, command, args, invokes: true };
    }),
  );
  return needs.slice(0, 1).map(({ span }) => [name, { ...emptyCommand(name, span), needs }]);
}

/**
 * Evaluates commands against hosts, running nothing: one run for each command and host, by command. Throws a `PerchError`
 * for a command or an argument that a real run would refuse on its command line.
 */
export function simulate(
  program: Program,
  { hosts, command, args = [], followedBy = [], flags, scriptDirectory, readScript }: SimulationRequest,
): SimulatedRun[] {
  // A reason may quote a value, which is masked as in a real run.
  const secrets = createMasker();
  learnWritten(secrets, program);
  const isSeveral = command !== undefined && followedBy.length > 0;
  const commands = isSeveral
    ? together(program, [{ name: command, words: args }, ...followedBy], secrets)
    : chosenCommands(program, command);
  const own = isSeveral ? [] : args;
  for (const { host } of hosts) for (const [name, value = ""] of host.env) secrets.learn(name, value);
  const analyzers = hosts.map((named) => ({
    ...named,
    analyzer: createAnalyzer(program, simulateOn(named.host), { flags, scriptDirectory, readScript }),
  }));
  return commands.flatMap(([name, definition]) => {
    for (const [arg, word] of givenArguments(definition, own)) secrets.learn(arg, word);
    const words = definition.kind === "catch" ? [name, ...own] : own;
    return analyzers.map(({ name: host, scenario, analyzer }) => ({
      command: name,
      definition,
      host,
      scenario,
      ...verdictsOf(analyzer.run(definition, words), secrets.mask),
    }));
  });
}
