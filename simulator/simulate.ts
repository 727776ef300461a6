import { createAnalyzer, type DescribedHost, type Settings } from "../analyzer/mod.ts";
import {
  bindArguments,
  type Command,
  convertArgument,
  isPublic,
  isSecretName,
  nearNames,
  PerchError,
  type Program,
  show,
} from "../language/mod.ts";
import type { NamedHost } from "./hosts.ts";
import type { SimulatedRun } from "./report.ts";
import { verdictsOf } from "./verdicts.ts";

export interface SimulationRequest extends Pick<Settings, "flags" | "scriptDirectory"> {
  readonly hosts: readonly NamedHost[];
  /** Without one, every public command. */
  readonly command?: string;
  /** The words after the command's name. An argument that is left out has its default, or is unknown. */
  readonly args?: readonly string[];
}

const SHORTEST_SECRET = 4;

function masker({ env }: DescribedHost): (text: string) => string {
  const secrets = [...env].flatMap(([name, value = ""]) =>
    isSecretName(name) && value.length >= SHORTEST_SECRET ? [value] : [],
  );
  return (text) => secrets.reduce((masked, secret) => masked.replaceAll(secret, "***"), text);
}

function chosenCommands(program: Program, name: string | undefined): [name: string, command: Command][] {
  const offered = [...program.commands].filter(([, command]) => isPublic(command));
  if (name === undefined) return offered;
  const command = offered.find(([offer]) => offer === name)?.[1] ?? program.catch;
  if (command) return [[name, command]];
  const [near] = nearNames(
    name,
    offered.map(([offer]) => offer),
  );
  throw new PerchError("command_not_found", `there is no command "${name}"`, {
    help: near && `did you mean \`${near}\`?`,
  });
}

function checkArguments(command: Command, args: readonly string[]): void {
  if (command.kind !== "command" || command.proxyArgs) return;
  for (const given of bindArguments(command, args)) {
    const words = given.kind === "word" ? [given.word] : given.kind === "rest" ? given.words : [];
    for (const word of words) convertArgument(command, given.arg, show(word));
  }
}

/**
 * Walks commands against hosts, running nothing: one run for each command and host, by command. Throws a `PerchError`
 * for a command or an argument that a real run would refuse on its command line.
 */
export function simulate(
  program: Program,
  { hosts, command, args = [], flags, scriptDirectory }: SimulationRequest,
): SimulatedRun[] {
  const commands = chosenCommands(program, command);
  const analyzers = hosts.map((named) => ({
    ...named,
    analyzer: createAnalyzer(program, { host: named.host, flags, scriptDirectory }),
  }));
  return commands.flatMap(([name, definition]) => {
    checkArguments(definition, args);
    const words = definition.kind === "catch" ? [name, ...args] : args;
    return analyzers.map(({ name: host, scenario, host: described, analyzer }) => ({
      command: name,
      definition,
      host,
      scenario,
      ...verdictsOf(analyzer.run(definition, words), masker(described)),
    }));
  });
}
