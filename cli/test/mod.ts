import { defineTool, UsageError } from "../frame/mod.ts";

export const tool = defineTool({
  name: "test",
  summary: "Not supported yet",
  operands: "[...words]",
  flags: {},
  run() {
    throw new UsageError("test is not supported yet");
  },
});
