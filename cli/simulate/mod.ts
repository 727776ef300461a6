import { defineTool, UsageError } from "../frame/mod.ts";

export const tool = defineTool({
  name: "simulate",
  summary: "Not supported yet",
  operands: "[...words]",
  flags: {},
  run() {
    throw new UsageError("simulate is not supported yet");
  },
});
