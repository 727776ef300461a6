import { defineTool, UsageError } from "../frame/mod.ts";

export const tool = defineTool({
  name: "--server",
  summary: "Not supported yet",
  operands: "[...words]",
  flags: {},
  run() {
    throw new UsageError("--server is not supported yet");
  },
});
