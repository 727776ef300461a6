import { defineTool, UsageError } from "../frame/mod.ts";

export const tool = defineTool({
  name: "running",
  summary: "Not supported yet",
  operands: "[...words]",
  flags: {},
  run() {
    throw new UsageError("running is not supported yet");
  },
});
