import { defineTool, UsageError } from "../frame/mod.ts";

export const tool = defineTool({
  name: "--import",
  summary: "Not supported yet",
  operands: "[...words]",
  flags: {},
  run() {
    throw new UsageError("--import is not supported yet");
  },
});
