import { defineTool, UsageError } from "../frame/mod.ts";

export const tool = defineTool({
  name: "--lsp",
  summary: "Not supported yet",
  operands: "[...words]",
  flags: {},
  run() {
    throw new UsageError("--lsp is not supported yet");
  },
});
