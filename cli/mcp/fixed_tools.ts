// The tools that every file gets.
import type { CallToolResult, Tool } from "@modelcontextprotocol/server";
import * as v from "valibot";
import { escapeText, jsonText, PLAIN } from "../output/mod.ts";
import { renderTerminal, scanDocument } from "../scan/mod.ts";
import * as serve from "../serve/mod.ts";
import { runAsTool } from "./run_tool.ts";
import { type McpTool, textResult } from "./tool.ts";
import { capped } from "./transcript.ts";

const JUDGES = { readOnlyHint: true, destructiveHint: false, openWorldHint: false };
const RUNS = { readOnlyHint: false, destructiveHint: true, openWorldHint: true };
const COMMAND = { type: "string", description: "The name of a public command" };
const ARGS = { type: "object", description: "Its arguments by name; a list for a rest argument or proxy_args" };
/** A larger JSON report is left out; the text stays. */
const LARGEST_DOCUMENT = 256 * 1024;

function takes(properties: Tool["inputSchema"]["properties"] = {}, required: string[] = []): Tool["inputSchema"] {
  return { type: "object", properties, required, additionalProperties: false };
}

function reportResult({ ok, text, document }: { ok: boolean; text: string; document: object }): CallToolResult {
  const fits = jsonText(document).length <= LARGEST_DOCUMENT;
  return { ...textResult(capped(text), !ok), ...(fits && { structuredContent: { ...document } }) };
}

function argLine(arg: serve.ArgInfo): string {
  const need = arg.has_default
    ? `default ${JSON.stringify(arg.default)}`
    : arg.optional || arg.rest
      ? "optional"
      : "required";
  const traits = [
    arg.rest ? `list of ${arg.type}` : arg.type,
    need,
    ...(arg.choices ? [`one of ${arg.choices.join(" | ")}`] : []),
  ];
  return `  ${arg.name} (${traits.join(", ")})${arg.description && `: ${arg.description}`}`;
}

function listing({ commands }: serve.ProgramInfo): string {
  const lines = commands.flatMap(({ name, description, args, proxy_args }) => [
    name + (description && `: ${description}`),
    ...(proxy_args ? ["  proxy_args (list of string, optional): words to pass on"] : args.map(argLine)),
  ]);
  return lines.length > 0 ? `${lines.map(escapeText).join("\n")}\n` : "The file has no public commands.\n";
}

export function fixedTools(served: serve.ServedFile): McpTool[] {
  const named = serve.namedValues();
  return [
    {
      definition: {
        name: "perch_list",
        description: "List the public commands and their arguments.",
        inputSchema: takes(),
        annotations: JUDGES,
      },
      call: () => textResult(capped(listing(serve.describeProgram(served.rated()))), false),
    },
    {
      definition: {
        name: "perch_run",
        description: "Run a public command and give its output.",
        inputSchema: takes({ command: COMMAND, args: ARGS }, ["command"]),
        annotations: RUNS,
      },
      call(call) {
        const { command, args } = serve.parseRequest(v.strictObject({ command: v.string(), args: named }), call.input);
        return runAsTool(served, command, { ...call, input: args });
      },
    },
    {
      definition: {
        name: "perch_check",
        description: "Find errors and doubts in the file as it is on disk now. Nothing runs.",
        inputSchema: takes(),
        annotations: JUDGES,
      },
      call: () => reportResult(serve.checkServed(served)),
    },
    {
      definition: {
        name: "perch_scan",
        description:
          "Audit the file as it is on disk now: its rating, what it can reach, and findings with fixes. Nothing runs.",
        inputSchema: takes(),
        annotations: JUDGES,
      },
      call() {
        const scanned = served.rated();
        return reportResult({ ok: true, text: renderTerminal(scanned, PLAIN), document: scanDocument(scanned) });
      },
    },
    {
      definition: {
        name: "perch_simulate",
        description: "Say which ops of a command will run, will fail or might fail on a described host. Nothing runs.",
        inputSchema: takes({
          command: { ...COMMAND, description: "A public command; all of them if left out" },
          args: ARGS,
          host: {
            type: "object",
            description: 'A host file, such as {"os": "darwin", "bins": ["git"], "env": {"CI": "1"}}',
          },
        }),
        annotations: JUDGES,
      },
      call({ input }) {
        const request = serve.parseRequest(
          v.strictObject({ command: v.nullish(v.string()), args: named, host: named }),
          input,
        );
        return reportResult(serve.simulateServed(served, request));
      },
    },
    {
      definition: {
        name: "perch_test",
        description: "Run the file's tests, each in its sandbox.",
        inputSchema: takes({ filter: { type: "string", description: "Only tests whose name holds this text" } }),
        annotations: RUNS,
      },
      call: async ({ input, interrupts }) => reportResult(await serve.testServed(served, input, interrupts)),
    },
  ];
}
