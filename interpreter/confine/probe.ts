// Checks that a mechanism which wraps a program really refuses it a write and a connection.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { closeSync, existsSync, mkdtempSync, openSync, readFileSync, realpathSync, rmSync } from "node:fs";
import { type AddressInfo, createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { endingOf, type Launch, spawnChild } from "../processes/child.ts";
import { findOnPath } from "../processes/find_program.ts";
import { type Confiner, Unavailable } from "./mechanism.ts";

const SCRIPT = `exec 2>/dev/null; : >"$1"; : <>"/dev/tcp/127.0.0.1/$2" && echo connected; echo tried`;
const SHELL_PATH = "/bin:/usr/bin:/usr/local/bin:/run/current-system/sw/bin";

async function outputOf(launch: Launch, log: string): Promise<string> {
  const fd = openSync(log, "w");
  try {
    const stdio = ["ignore", fd, fd] as const;
    const { error } = await (launch.starter?.(launch, stdio, {}).ended ??
      endingOf(spawnChild(spawn, launch, stdio, {})));
    return error instanceof Error ? error.message : readFileSync(log, "utf8").trim();
  } finally {
    closeSync(fd);
  }
}

/** `open` gives a confiner that can see `directory`, and should neither write it nor reach this process's ports. */
export async function probe(open: (directory: string) => Promise<Confiner>): Promise<void> {
  const bash = findOnPath("bash", { path: SHELL_PATH, cwd: "/", windows: false });
  if (bash === undefined) throw new Unavailable("there is no bash to probe it with");
  const directory = realpathSync(mkdtempSync(join(tmpdir(), "perch-probe-")));
  const server = createServer((socket) => socket.destroy()).listen(0, "127.0.0.1");
  let confiner: Confiner | undefined;
  try {
    await once(server, "listening");
    confiner = await open(directory);
    const target = join(directory, "written");
    const argv = ["bash", "--norc", "-c", SCRIPT, "probe", target, String((server.address() as AddressInfo).port)];
    const output = await outputOf(confiner.confine({ file: bash, argv, env: {}, cwd: "/" }), join(directory, "log"));
    if (existsSync(target)) throw new Unavailable("a probe's write was not refused");
    if (/^connected$/m.test(output)) throw new Unavailable("a probe's connection was not refused");
    if (!output.endsWith("tried")) throw new Unavailable(output || "a probe did not run");
  } finally {
    confiner?.close();
    server.close();
    rmSync(directory, { recursive: true, force: true });
  }
}

const verdicts = new Map<string, Promise<void>>();

/** The probe, made once in the process for each `key`. */
export function probeOnce(key: string, open: (directory: string) => Promise<Confiner>): Promise<void> {
  const verdict = verdicts.get(key) ?? probe(open);
  verdicts.set(key, verdict);
  return verdict;
}
