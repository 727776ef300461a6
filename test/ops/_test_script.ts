import assert from "node:assert/strict";
import { once } from "node:events";
import { lstatSync, readdirSync, readFileSync, readlinkSync } from "node:fs";
import { createServer, type RequestListener } from "node:http";
import { join } from "node:path";
import { PERCH, project, type RunOptions } from "../support/mod.ts";

/** Statements that show what a call gives, or the kind of error that it raises. */
export function attempt(call: string): string {
  return `try\nv = ${call}\nprint "[\${v}]"\nrescue\nprint "\${err.kind}"\nend`;
}

/** A project in which `results` runs calls one after another, and gives `[value]` or an error kind for each. */
export function workspace(files = {}) {
  const p = project(files);
  const begin = (
    body: string,
    { head = "", flags = [], ...options }: RunOptions & { head?: string; flags?: string[] } = {},
  ) => {
    p.write("commands.perch", `${head}\ncommand go\ndo\n${body}\nend\nend\n`);
    return p.start([...flags, "go"], options);
  };
  return {
    ...p,
    begin,
    perch: PERCH,
    sh(script: string) {
      const { status, stdout, stderr } = p.exec("sh", ["-ec", script]);
      assert.equal(status, 0, `${script}\n${stdout}${stderr}`);
      return stdout.trim();
    },
    async results(calls: readonly string[], options?) {
      const body = calls.map(attempt).join("\n");
      const { status, stdout, stderr } = await begin(options?.block ? `${options.block}\n${body}\nend` : body, options)
        .done;
      assert.equal(status, 0, stderr);
      return stdout.match(/^\[[^]*?\]$|^.+$/gm);
    },
    /** Each row is a call and what it must give. */
    async check(rows: readonly (readonly [string, string])[], options?) {
      const results = await this.results(
        rows.map(([call]) => call),
        options,
      );
      assert.deepEqual(
        rows.map(([call], index) => [call, results?.[index]]),
        rows,
      );
    },
  };
}

/** All that lies beneath a directory, to show that nothing changed. */
export function snapshot(directory: string): Record<string, unknown> {
  return Object.fromEntries(
    readdirSync(directory).map((name) => {
      const path = join(directory, name);
      const stats = lstatSync(path);
      if (stats.isDirectory()) return [name, [stats.mode, snapshot(path)]];
      return [name, [stats.mode, stats.mtimeMs, stats.isFile() ? readFileSync(path, "latin1") : readlinkSync(path)]];
    }),
  );
}

/** A loopback server that lasts as long as the test. */
export async function serve(t, listener: RequestListener) {
  const server = createServer(listener).listen(0, "127.0.0.1");
  await once(server, "listening");
  t.after(() => server.close().closeAllConnections());
  const { port } = server.address();
  return { server, port, url: `http://127.0.0.1:${port}` };
}
