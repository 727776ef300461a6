import { defineTool, UsageError } from "../frame/mod.ts";

export const tool = defineTool({
  name: "--scan",
  summary: "Not supported yet",
  operands: "[...words]",
  flags: {},
  run() {
    throw new UsageError("--scan is not supported yet");
  },
});
