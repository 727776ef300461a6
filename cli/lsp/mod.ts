import { defineTool } from "../frame/mod.ts";
import { serve } from "./server.ts";

export const tool = defineTool({
  name: "--lsp",
  summary: "Serve editors by the Language Server Protocol, on standard input and output",
  // Editors' client libraries add these two flags by themselves.
  flags: {
    stdio: { kind: "switch", summary: "Accepted; there is no other transport" },
    clientProcessId: { kind: "number", value: "PID", summary: "End when this process does" },
  },
  run({ policy }) {
    serve(policy);
    // The protocol ends the process: at `exit`, or when the editor closes the stream.
    return new Promise<number>(() => {});
  },
});
