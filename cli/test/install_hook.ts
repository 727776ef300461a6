import { defineTool, UsageError } from "../frame/mod.ts";

export const tool = defineTool({
  name: "--install-hook",
  summary: "Not supported yet",
  operands: "[...words]",
  flags: {},
  run() {
    throw new UsageError("--install-hook is not supported yet");
  },
});
