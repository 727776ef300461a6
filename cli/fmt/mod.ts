import { defineTool, UsageError } from "../frame/mod.ts";

export const tool = defineTool({
  name: "--fmt",
  summary: "Not supported yet",
  operands: "[...words]",
  flags: {},
  run() {
    throw new UsageError("--fmt is not supported yet");
  },
});
