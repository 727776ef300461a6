// bubblewrap, which also hides what a program may not read, and other processes. It needs user namespaces.
import { Buffer } from "node:buffer";
import { fstatSync } from "node:fs";
import { findAtStart } from "../processes/find_program.ts";
import { createMark, markedProcesses } from "../processes/marks.ts";
import type { Run } from "../scope.ts";
import { landlock } from "./landlock.ts";
import { compileFilter } from "./linux/bpf.ts";
import { baseRules, networkRules } from "./linux/filter.ts";
import { type Confiner, type Limits, Unavailable } from "./mechanism.ts";
import { viewArguments } from "./mounts.ts";
import { probeOnce } from "./probe.ts";
import { SYSTEM_DIRECTORIES } from "./system_paths.ts";

/** The seccomp filter closes the network, so a network namespace would only cost time. */
const ISOLATION = ["--unshare-all", "--share-net", "--cap-drop", "ALL"];

async function open(file: string, limits: Limits, run: Run): Promise<Confiner> {
  const { network } = limits;
  // bubblewrap cannot tell the proxy from other addresses, so it starts from a thread that can reach only that.
  const outer = typeof network === "string" ? undefined : await landlock({ isSupervised: true })({ network }, run);
  const filter = compileFilter([...baseRules(), ...(network === "none" ? networkRules(network) : [])]);
  const mark = createMark();
  let view: { readonly cwd: string; readonly words: readonly string[] } | undefined;
  return {
    confine(launch) {
      if (view?.cwd !== launch.cwd) view = { cwd: launch.cwd, words: viewArguments({ ...limits, cwd: launch.cwd }) };
      const settings = [
        ...ISOLATION,
        ...view.words,
        ...Object.entries(launch.env).flatMap(([name, value]) => ["--setenv", name, value]),
      ];
      // The variables go by a pipe: in bubblewrap's own environment `LD_PRELOAD` would act before the sandbox exists,
      // and in its arguments every user could read them.
      const wrapped = {
        ...launch,
        file,
        argv: ["bwrap", "--args", "3", "--seccomp", "4", "--", launch.file, ...launch.argv.slice(1)],
        env: { [mark]: "1" },
        sideInputs: [Buffer.from(settings.map((word) => `${word}\0`).join("")), filter],
      };
      return outer?.confine(wrapped) ?? wrapped;
    },
    // The first process of a sandbox is bubblewrap's own, and takes all the others with it.
    survivors: () => markedProcesses(mark),
    close: () => outer?.close(),
  };
}

/** Whether standard input is a file. A program could write it through `/dev/stdin`, past every read-only mount. */
function inputIsOnDisk({ options }: Run): boolean {
  const input = options.streams === "inherit" ? fstatSync(0) : undefined;
  return input !== undefined && (input.isFile() || input.isDirectory());
}

export async function bubblewrap(limits: Limits, run: Run): Promise<Confiner> {
  const file = findAtStart(run, "bwrap");
  if (!file) throw new Unavailable("bwrap is not on the PATH");
  if (limits.read && !limits.write) throw new Unavailable("it cannot limit reads and leave writes free");
  if (limits.write && (limits.hasFileInput || inputIsOnDisk(run)))
    throw new Unavailable("it cannot protect a file that is standard input, so pipe the file from `cat`");
  const network = limits.network === "open" ? "none" : limits.network;
  await probeOnce(JSON.stringify([file, typeof network]), (directory) =>
    open(file, { read: [...SYSTEM_DIRECTORIES, directory], write: [], network }, run),
  );
  return open(file, limits, run);
}
