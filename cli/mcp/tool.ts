import type { CallToolResult, Tool } from "@modelcontextprotocol/server";
import type { PoolInterrupts } from "../serve/mod.ts";

export interface Call {
  readonly input: Readonly<Record<string, unknown>>;
  readonly interrupts: PoolInterrupts;
  /** Present if the client asked for progress. */
  readonly progress: ((message: string) => void) | undefined;
}

export interface McpTool {
  readonly definition: Tool;
  readonly call: (call: Call) => CallToolResult | Promise<CallToolResult>;
}

export function textResult(text: string, isError: boolean): CallToolResult {
  return { content: [{ type: "text", text }], isError };
}
