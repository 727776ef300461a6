// One typed tool for each public command.
import type { Tool, ToolAnnotations } from "@modelcontextprotocol/server";
import type { CommandRating } from "../../analyzer/mod.ts";
import { type Program, MASK } from "../../language/mod.ts";
import { isRated } from "../scan/mod.ts";
import {
  type ArgInfo,
  type CommandInfo,
  describeProgram,
  publicCommands,
  type ServedFile,
  typedValue,
} from "../serve/mod.ts";
import { runAsTool } from "./run_tool.ts";
import type { McpTool } from "./tool.ts";

type Schema = NonNullable<Tool["inputSchema"]["properties"]>[string];

const JSON_TYPES = { string: "string", int: "integer", float: "number", bool: "boolean" } as const;
/** Many clients refuse a longer name, or one with a dot. */
const LONGEST_NAME = 64;

/** Each public command's tool name. Names that start with `perch_` are kept for perch's own tools. */
function toolNames(program: Program): Map<string, string> {
  const names = publicCommands(program).map(([name]) => name);
  const adapt = (name: string): string => name.replace(/[^\w-]/g, "_").replace(/^perch_/, "run_perch_");
  const fits = (name: string): boolean => adapt(name) === name && name.length <= LONGEST_NAME;
  const taken = new Set(names.filter(fits));
  const freeName = (name: string): string => {
    const stem = adapt(name).slice(0, LONGEST_NAME - 6);
    let free = stem;
    for (let count = 2; taken.has(free); count += 1) free = `${stem}_${count}`;
    taken.add(free);
    return free;
  };
  return new Map(names.map((name) => [name, fits(name) ? name : freeName(name)]));
}

function argSchema(arg: ArgInfo): Schema {
  const choices = arg.choices?.map((choice) => typedValue(arg.type, choice));
  const item = { type: JSON_TYPES[arg.type], ...(choices && { enum: choices }) };
  // A mask or an unfilled placeholder is only described: a client that sent it back would change the run.
  const spelled = String(arg.default);
  const isPlain = arg.has_default && !arg.rest && spelled !== MASK && !spelled.includes("${");
  const description = [arg.description, arg.has_default && !isPlain ? `(default: ${spelled})` : ""].join(" ").trim();
  return {
    ...(arg.rest ? { type: "array", items: item } : item),
    ...(description && { description }),
    ...(isPlain && { default: arg.default }),
  };
}

function inputSchema({ args, proxy_args }: CommandInfo): Tool["inputSchema"] {
  const forwarded = {
    type: "array",
    items: { type: "string" },
    description: "Words to pass on, one for each argument",
  };
  return {
    type: "object",
    properties: proxy_args
      ? { proxy_args: forwarded }
      : Object.fromEntries(args.map((arg) => [arg.name, argSchema(arg)])),
    required: args.filter((arg) => !arg.has_default && !arg.optional && !arg.rest).map(({ name }) => name),
    additionalProperties: false,
  };
}

/**
 * A tool is marked as harmless only where the scan has proved it. A program may do anything, and any write may replace
 * a file.
 */
function hints(rating: CommandRating | undefined): ToolAnnotations {
  if (!rating) return { readOnlyHint: false, destructiveHint: true, openWorldHint: true };
  const { shell, subprocess, network, write } = rating.inferred();
  const leavesProcess = subprocess || shell.calls > 0 || network;
  const changes = leavesProcess || write;
  return { readOnlyHint: !changes, destructiveHint: changes, openWorldHint: leavesProcess };
}

/** One tool for each public command, or none while the file does not load. */
export function commandTools(served: ServedFile): Tool[] {
  if (!served.isThere()) return [];
  const scanned = served.scan();
  if (!isRated(scanned)) return [];
  const names = toolNames(scanned.report.program);
  const ratings = new Map(scanned.report.commands.map((rating) => [rating.name, rating]));
  return describeProgram(scanned).commands.map((command) => ({
    name: names.get(command.name) ?? command.name,
    title: command.name,
    description: command.description || `Run the command "${command.name}".`,
    inputSchema: inputSchema(command),
    annotations: hints(ratings.get(command.name)),
  }));
}

export function findCommandTool(served: ServedFile, toolName: string): McpTool["call"] | undefined {
  const name = [...toolNames(served.program())].find(([, each]) => each === toolName)?.[0];
  return name === undefined ? undefined : (call) => runAsTool(served, name, call);
}
