// `--list`: the public commands and nothing else, for people and for scripts.
import { aliasesOf, type Arg, isSecretName, positionOf, type Program, toText } from "../../language/mod.ts";
import { type OpenedCommand, UsageError } from "../frame/mod.ts";
import { columns, displayPath, escapeText, jsonText, stdoutColors } from "../output/mod.ts";
import { isRequired, publicCommands, shownDefault, summaryOf, usageOf } from "./listing.ts";

function describeArg(arg: Arg) {
  const { name, type, description, index = null, rest, choices = null } = arg;
  const plain = arg.default?.kind === "literal" && !isSecretName(name) ? toText(arg.default.value) : undefined;
  const fallback = plain ?? shownDefault(arg) ?? null;
  return { name, type, description, required: isRequired(arg), default: fallback, index, rest, choices };
}

function listDocument(program: Program) {
  return {
    schema: 1,
    default: program.default?.text ?? null,
    commands: publicCommands(program).map((command) => ({
      name: command.name,
      description: command.description,
      aliases: aliasesOf(program, command.name),
      usage: usageOf(command),
      args: command.args.map(describeArg),
      file: displayPath(command.span.file.path),
      line: positionOf(command.span).line,
    })),
  };
}

export function renderList({ program, name }: OpenedCommand, asJson = false): string {
  if (name !== undefined) throw new UsageError("--list takes no command", "`perch COMMAND --help` describes one");
  if (asJson) return `${jsonText(listDocument(program), 2)}\n`;
  const rows = publicCommands(program).map((command): [string, string] => [
    escapeText(command.name),
    escapeText(summaryOf(command, program).replaceAll(/\s*\n\s*/g, " ")),
  ]);
  return columns(rows, stdoutColors().cyan);
}
