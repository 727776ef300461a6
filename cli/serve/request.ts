import * as v from "valibot";
import { type Command, isPublic, type Program } from "../../language/mod.ts";
import { didYouMean, UsageError } from "../frame/mod.ts";

/** A request that cannot be served as it stands. */
export class RequestError extends UsageError {
  constructor(kind: "command_not_found" | "bad_argument" | "file_not_found", message: string, help?: string) {
    super(message, help, kind);
  }
}

/** The schema of a field that holds values by name, and may be left out. */
export function namedValues() {
  return v.nullish(v.record(v.string(), v.unknown()), {});
}

export function parseRequest<Schema extends v.GenericSchema>(schema: Schema, input: unknown): v.InferOutput<Schema> {
  const { success, output, issues } = v.safeParse(schema, input);
  if (success) return output;
  const [issue] = issues;
  const field = v.getDotPath(issue) ?? "the request";
  if (issue.expected === "never") throw new RequestError("bad_argument", `"${field}" is not a field of this request`);
  const problem = issue.input === undefined ? "is required" : `must be ${issue.expected}, not ${issue.received}`;
  throw new RequestError("bad_argument", `"${field}" ${problem}`);
}

export function publicCommands({ commands }: Program): [name: string, command: Command][] {
  return [...commands].filter(([, command]) => isPublic(command));
}

/** A private command, a test and a name that does not exist all get the same answer. */
export function publicCommand(program: Program, name: string): Command {
  const command = program.commands.get(name);
  if (command && isPublic(command)) return command;
  const names = publicCommands(program).map(([each]) => each);
  throw new RequestError("command_not_found", `there is no command "${name}"`, didYouMean(name, names));
}

function textsOf(name: string, value: unknown, takesList: boolean): string[] {
  if (value === null || value === undefined) return [];
  return (takesList && Array.isArray(value) ? value : [value]).map((item: unknown) => {
    if (typeof item === "string" || typeof item === "number" || typeof item === "boolean") return String(item);
    throw new RequestError("bad_argument", `"${name}" must be ${takesList ? "a list of values" : "a single value"}`);
  });
}

/** Named values as a command's words. Each is attached to its flag, so no value can pass for another flag. */
export function wordsOf(command: Command, args: Readonly<Record<string, unknown>>): string[] {
  const lists = command.proxyArgs
    ? new Map([["proxy_args", true]])
    : new Map(command.args.map((arg) => [arg.name, arg.rest]));
  return Object.entries(args).flatMap(([name, value]) => {
    const takesList = lists.get(name);
    if (takesList === undefined) {
      const help = `${command.name} takes ${[...lists.keys()].join(", ") || "no arguments"}`;
      throw new RequestError("bad_argument", `${command.name}: there is no argument "${name}"`, help);
    }
    return textsOf(name, value, takesList).map((text) => (command.proxyArgs ? text : `--${name}=${text}`));
  });
}
