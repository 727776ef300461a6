import { defineTool, UsageError } from "../frame/mod.ts";

export const tool = defineTool({
  name: "--check",
  summary: "Not supported yet",
  operands: "[...words]",
  flags: {},
  run() {
    throw new UsageError("--check is not supported yet");
  },
});
