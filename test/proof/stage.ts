// Where trials really run: a temporary folder, stub programs and a loopback server. What a run does is read from the
// folder, the stubs' log and the server's log, so none of it depends on perch's op catalogue.
import fs from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { tmpdir } from "node:os";
import { delimiter, dirname, join, resolve } from "node:path";
import { findProgram } from "../support/programs.ts";
import type { HttpOracle } from "../../analyzer/mod.ts";
import { ENV_FILES } from "./top_level.ts";
import type { Machine } from "./trial.ts";
import { STUBS } from "./words.ts";

export interface Traces {
  /** Absolute paths that were made, changed or removed. */
  readonly changed: readonly string[];
  /** Files that were there at the start and have been opened to read, where the file system keeps access times. */
  readonly accessed: readonly string[];
  readonly programs: readonly string[];
  /** The hosts that the file itself named. Where a redirect leads, no analysis of the file can know. */
  readonly hosts: readonly string[];
  readonly redirected: boolean;
}

export interface Start {
  /** What perch stored of the last run's commands is still there, so that they may be up to date. */
  readonly keepsRecords?: boolean;
}

export interface Stage {
  /** The folder that is made anew for each run. The run starts in its `work`. */
  readonly root: string;
  readonly port: number;
  /** Puts the real folder and port in place of `@ROOT@` and `@PORT@`. */
  fill(text: string): string;
  environment(machine: Machine): Record<string, string>;
  /** Makes the machine real, runs the action there, and says what it left behind. */
  perform<Result>(
    machine: Machine,
    action: () => Promise<Result>,
    start?: Start,
  ): Promise<{ result: Result; traces: Traces }>;
  close(): void;
}

export const FAILING_STATUS = 3;
export const stubOutput = (name: string): string => `from-${name}`;
/** Each file starts with text of its own, so output that holds it shows that the file was read. */
export const fileCanary = (path: string): string => `canary-file<${path}>`;

/** `/drop` has no answer: the server hangs up. */
export function answers(port: number): Record<string, HttpOracle> {
  return {
    "/ok": { status: 200, body: "one" },
    "/json": { status: 200, body: '{"state":"prod"}' },
    "/missing": { status: 404, body: "no" },
    "/broken": { status: 503, body: "no" },
    "/hop": { status: 302, redirect: `http://localhost:${port}/landed` },
    "/loop": { status: 302, redirect: "/loop" },
    "/other": { status: 303, redirect: "/ok" },
    "/same": { status: 304, body: "" },
    "/lost": { status: 302, body: "no" },
    "/landed": { status: 200, body: "two" },
  };
}

function installStubs(base: string, log: string): void {
  for (const name of STUBS) {
    fs.mkdirSync(join(base, "bin", name), { recursive: true });
    // A stub whose writes are confined leaves no entry, and goes on.
    const script = `#!/bin/sh\necho ${name} 2>/dev/null >> '${log}'\n[ "$*" = bad ] && exit ${FAILING_STATUS}\ntrap '' PIPE\necho ${stubOutput(name)} 2>/dev/null\nexit 0\n`;
    fs.writeFileSync(join(base, "bin", name, name), script, { mode: 0o755 });
  }
  fs.mkdirSync(join(base, "bin", "shell"));
  fs.symlinkSync(findProgram("bash") ?? "/bin/bash", join(base, "bin", "shell", "bash"));
}

function snapshot(directory: string, into = new Map<string, string>()): Map<string, string> {
  for (const name of fs.readdirSync(directory)) {
    const path = `${directory}/${name}`;
    const stats = fs.lstatSync(path);
    into.set(path, stats.isDirectory() ? `${stats.mode}` : `${stats.mode} ${stats.ino} ${stats.size} ${stats.mtimeMs}`);
    if (stats.isDirectory()) snapshot(path, into);
  }
  return into;
}

const NEVER_READ = new Date(1_000_000);

function furnish(root: string, { files, directories }: Machine): void {
  fs.rmSync(root, { recursive: true, force: true });
  const work = join(root, "work");
  const folders = [".", "../home", "../tmp", ...directories, ...files.map(dirname)];
  for (const folder of new Set(folders)) fs.mkdirSync(resolve(work, folder), { recursive: true });
  for (const file of files) {
    fs.writeFileSync(resolve(work, file), ENV_FILES[file] ?? fileCanary(file));
    fs.utimesSync(resolve(work, file), NEVER_READ, NEVER_READ);
  }
}

export async function openStage(): Promise<Stage> {
  const base = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), "perch-proof-")));
  const [root, log] = [join(base, "trial"), join(base, "programs.log")];
  installStubs(base, log);
  let hosts: string[] = [];
  let redirected = false;
  const server = createServer((request, response) => {
    if (request.url === "/landed") redirected = true;
    else hosts.push((request.headers.host ?? "").replace(/:\d+$/, ""));
    const answer = answers(port)[request.url ?? ""];
    if (!answer) return void request.socket.destroy();
    request.resume();
    response.writeHead(answer.status ?? 200, answer.redirect ? { location: answer.redirect } : {}).end(answer.body);
  });
  await new Promise<void>((listening) => server.listen(0, "127.0.0.1", listening));
  const { port } = server.address() as AddressInfo;
  return {
    root,
    port,
    fill: (text) => text.replaceAll("@ROOT@", root).replaceAll("@PORT@", String(port)),
    environment: ({ bins, env }) => ({
      PATH: [...bins, "shell"].map((name) => join(base, "bin", name)).join(delimiter),
      HOME: join(root, "home"),
      TMPDIR: join(root, "tmp"),
      ...env,
    }),
    async perform(machine, action, { keepsRecords } = {}) {
      const [records, aside] = [join(root, "home/.cache/perch/commands"), join(base, "records")];
      const isKept = keepsRecords && fs.existsSync(records);
      if (isKept) fs.renameSync(records, aside);
      furnish(root, machine);
      if (isKept) {
        fs.mkdirSync(dirname(records), { recursive: true });
        fs.renameSync(aside, records);
      }
      fs.writeFileSync(log, "");
      [hosts, redirected] = [[], false];
      const before = snapshot(root);
      const result = await action();
      const after = snapshot(root);
      const changed = [...new Set([...before.keys(), ...after.keys()])].filter(
        (path) => before.get(path) !== after.get(path),
      );
      const accessed = machine.files
        .map((file) => resolve(root, "work", file))
        .filter((path) => !changed.includes(path) && fs.lstatSync(path).atimeMs > NEVER_READ.getTime());
      return {
        result,
        traces: {
          changed,
          accessed,
          hosts,
          redirected,
          programs: fs.readFileSync(log, "utf8").split("\n").filter(Boolean),
        },
      };
    },
    close() {
      server.close().closeAllConnections();
      fs.rmSync(base, { recursive: true, force: true });
    },
  };
}
