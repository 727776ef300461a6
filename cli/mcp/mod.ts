import { defineTool, UsageError } from "../frame/mod.ts";

export const tool = defineTool({
  name: "--mcp",
  summary: "Not supported yet",
  operands: "[...words]",
  flags: {},
  run() {
    throw new UsageError("--mcp is not supported yet");
  },
});
