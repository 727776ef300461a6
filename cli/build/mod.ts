import { defineTool, UsageError } from "../frame/mod.ts";

export const tool = defineTool({
  name: "--build",
  summary: "Not supported yet",
  operands: "[...words]",
  flags: {},
  run() {
    throw new UsageError("--build is not supported yet");
  },
});
