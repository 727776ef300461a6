import { defineTool, UsageError } from "../frame/mod.ts";

export const tool = defineTool({
  name: "--capture-host",
  summary: "Not supported yet",
  operands: "[...words]",
  flags: {},
  run() {
    throw new UsageError("--capture-host is not supported yet");
  },
});
