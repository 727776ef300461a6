// Landlock and seccomp, which need nothing installed and no namespace. Programs start from a thread that is under both.
import { existsSync, readFileSync } from "node:fs";
import type { Run } from "../scope.ts";
import { ADDON_PACKAGE, installedAddon, unpackAddon } from "./linux/addon.ts";
import { openKernel } from "./linux/kernel.ts";
import { landlockVersion } from "./linux/ruleset.ts";
import { type Native, type RestrictedThread, startThread } from "./linux/thread.ts";
import { type Confiner, identityOf, type Limits, type Mechanism, Unavailable } from "./mechanism.ts";

export interface LandlockOptions {
  /** perch decides changes of mode, owner and times one by one. Otherwise they are refused, inside the roots too. */
  readonly isSupervised: boolean;
  /** Uses no more of Landlock than this version has. */
  readonly newestVersion?: number;
}

const MOST_IDLE_THREADS = 4;
const TRACING_POLICY = "/proc/sys/kernel/yama/ptrace_scope";

let native: Native | undefined;
/** A thread costs as much to start as a Node process, so an idle one is kept for the next run or test. */
const idle: { readonly key: string; readonly thread: RestrictedThread }[] = [];

function loadNative({ options }: Run): Native {
  if (native) return native;
  const addonFile = options.addon ? unpackAddon(options.addon()) : installedAddon();
  if (addonFile === undefined) throw new Unavailable(`the package ${ADDON_PACKAGE} is not installed, or does not load`);
  return (native = { addonFile, kernel: openKernel(addonFile) });
}

/** The supervisor reads a call's arguments from the program's memory. */
function mayReadChildren(): boolean {
  return !existsSync(TRACING_POLICY) || Number(readFileSync(TRACING_POLICY, "utf8")) < 2;
}

async function open(
  { isSupervised, newestVersion = Infinity }: LandlockOptions,
  limits: Limits,
  run: Run,
): Promise<Confiner> {
  const { read, write } = limits;
  const network = typeof limits.network === "string" ? limits.network : "proxy";
  if ("deno" in process.versions) throw new Unavailable("Deno cannot start programs from a restricted thread");
  if (network === "proxy" && !isSupervised) throw new Unavailable("it cannot limit hosts without a seccomp listener");
  if (isSupervised && (write || network === "proxy") && !mayReadChildren())
    throw new Unavailable("ptrace_scope keeps perch from supervising a program");

  const sharesStreams = run.options.streams === "inherit";
  const key = JSON.stringify([
    read?.map(identityOf),
    write?.map(identityOf),
    network,
    sharesStreams,
    isSupervised,
    newestVersion,
  ]);
  const spare = idle.findIndex((each) => each.key === key && each.thread.isAlive());
  const thread =
    (spare >= 0 ? idle.splice(spare, 1)[0]?.thread : undefined) ??
    (await startThread(limits, () => {
      const loaded = loadNative(run);
      const version = Math.min(landlockVersion(loaded.kernel), newestVersion);
      if (version < 1) throw new Unavailable("the kernel lacks it, or has it turned off");
      return { ...loaded, limits: { read, write, network, sharesStreams, isSupervised, landlockVersion: version } };
    }));
  thread.limits = limits;

  let isReusable = true;
  return {
    confine(launch) {
      isReusable &&= !launch.outlivesRun;
      return { ...launch, starter: thread.start };
    },
    survivors: () => thread.survivors(),
    close() {
      if (isReusable) idle.push({ key, thread });
      else thread.end();
      if (idle.length > MOST_IDLE_THREADS) idle.shift()?.thread.end();
    },
  };
}

export function landlock(options: LandlockOptions): Mechanism {
  return (limits, run) => open(options, limits, run);
}
