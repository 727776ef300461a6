// `perch-mcp`: a file's public commands, and the tools that judge it, over the Model Context Protocol.
import { defineTool, findFile, interruptOnSignals, RUN_SETTINGS, UsageError, VERSION } from "../frame/mod.ts";
import { print } from "../output/mod.ts";
import { openServedFile } from "../serve/mod.ts";
import { serveOnStdio } from "./stdio.ts";

export const tool = defineTool({
  name: "--mcp",
  summary: "Offer the file's commands to an agent over MCP on standard input and output (also: perch-mcp)",
  flags: { version: { kind: "switch", summary: "Show perch's version" }, ...RUN_SETTINGS },
  policy: true,
  examples: ["perch-mcp -f ops.perch --no-shell --no-network --env KUBECONFIG"],
  async run({ flags, files, policy }) {
    if (flags.version) {
      print(`${VERSION}\n`);
      return 0;
    }
    const found = findFile(files);
    if (found.path === "-")
      throw new UsageError("standard input carries the protocol, so -f cannot be -", "name a file");
    await serveOnStdio(openServedFile(found, { ...policy, blockPrivateIps: true }), interruptOnSignals());
    return 0;
  },
});
