// `perch --server`: a page and an HTTP API for one file.
import { randomBytes } from "node:crypto";
import { defineTool, findFile, interruptOnSignals, POLICY_FLAGS, RUN_SETTINGS, UsageError } from "../frame/mod.ts";
import { displayPath, escapeText, print, printError } from "../output/mod.ts";
import { createRunPool, openServedFile } from "../serve/mod.ts";
import { isLoopback } from "./guard.ts";
import { createRoutes } from "./routes.ts";
import { listen } from "./server.ts";

const DEFAULT_PORT = 10032;

export const tool = defineTool({
  name: "--server",
  summary: "Serve a page that runs the file's commands and shows its scan, check, simulation and tests",
  flags: {
    host: { kind: "text", value: "ADDRESS", summary: "Listen on this address (default 127.0.0.1)" },
    port: {
      kind: "number",
      value: "PORT",
      summary: `Listen on this port (default ${DEFAULT_PORT}; 0 picks a free one)`,
    },
    token: { kind: "text", value: "TOKEN", summary: "Require this token in place of a random one" },
    ...RUN_SETTINGS,
  },
  policy: true,
  examples: ["perch --server", "perch --server -f ops.perch --port 0 --no-shell"],
  async run({ flags, files, policy, given }) {
    const { host = "127.0.0.1", port = DEFAULT_PORT, token = randomBytes(24).toString("base64url") } = flags;
    if (!Number.isInteger(port) || port > 65535) throw new UsageError(`--port takes 0 to 65535, not ${port}`);
    if (!/^[!-~]+$/.test(token)) throw new UsageError("--token takes printable ASCII without blanks");
    const served = openServedFile(findFile(files), policy);
    const policyWords = given
      .filter(({ name }) => name in POLICY_FLAGS)
      .map(({ name, text }) => (text === undefined ? `--${name}` : `--${name}=${text}`));
    const { signal, force } = interruptOnSignals();
    const pool = createRunPool(force.standard);
    const server = await listen(
      { host, port, token },
      createRoutes(served, pool, { policy: policyWords, file: files[0] }),
    );
    if (!isLoopback(host))
      printError(`warning: other machines can reach ${escapeText(host)}, and the token travels unencrypted\n`);
    print(`Serving ${escapeText(displayPath(served.find().path))} at ${server.url}\nPress Ctrl-C to stop.\n`);
    if (!signal.aborted) await new Promise<void>((resolve) => signal.addEventListener("abort", resolve));
    await pool.stop();
    await server.close();
    return 0;
  },
});
