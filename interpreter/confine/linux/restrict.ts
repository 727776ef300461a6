// Restricts the calling thread, and so all that it starts. Landlock, seccomp and capabilities each apply to one thread.
import { closeSync, openSync } from "node:fs";
import { constants } from "node:os";
import { compileFilter, INSTRUCTION_BYTES } from "./bpf.ts";
import { attributeRules, baseRules, type NetworkMode, networkRules, truncationRules } from "./filter.ts";
import { type Kernel, longs } from "./kernel.ts";
import { AF_INET, SOCK_DGRAM } from "./numbers.ts";
import { type FileLimits, restrictFiles, SINCE_TRUNCATION } from "./ruleset.ts";

export interface ThreadLimits extends FileLimits {
  readonly network: NetworkMode;
  readonly landlockVersion: number;
  readonly isSupervised: boolean;
}

const [PR_SET_DUMPABLE, PR_SET_NO_NEW_PRIVS] = [4, 38];
const [SET_FILTER, NEW_LISTENER, WAIT_KILLABLE] = [1, 1 << 3, 1 << 5];
const CAPABILITY_VERSION = 0x2008_0522;
/** What root keeps: its rights over files, users, signals and ports, but none over the kernel or other processes' memory. */
const KEPT_CAPABILITIES = {
  chown: 0,
  dacOverride: 1,
  fowner: 3,
  fsetid: 4,
  kill: 5,
  setgid: 6,
  setuid: 7,
  setpcap: 8,
  netBindService: 10,
  netRaw: 13,
  ipcLock: 14,
  sysNice: 23,
  sysResource: 24,
  auditWrite: 29,
  setfcap: 31,
};
/** The file that the probe tries to write. An unrestricted thread may write it, and no root covers it. */
const PROBED_FILE = "/proc/thread-self/comm";

function dropCapabilities(kernel: Kernel): void {
  const kept = Object.values(KEPT_CAPABILITIES).reduce((mask, bit) => mask | (1 << bit), 0);
  // The effective, permitted and inheritable sets' low words, and then their high ones.
  const sets = new Uint32Array(6);
  kernel.call("capget", longs(CAPABILITY_VERSION), new Uint8Array(sets.buffer));
  const narrowed = sets.map((set, index) => (index < 3 ? set & kept : 0));
  kernel.call("capset", longs(CAPABILITY_VERSION), new Uint8Array(narrowed.buffer));
}

function installFilter(kernel: Kernel, limits: ThreadLimits): number | undefined {
  const rules = [
    ...baseRules(),
    ...networkRules(limits.network),
    ...(limits.write ? attributeRules(limits.isSupervised) : []),
    ...(limits.write && limits.landlockVersion < SINCE_TRUNCATION ? truncationRules() : []),
  ];
  const filter = compileFilter(rules);
  const program = (): Uint8Array => longs(filter.length / INSTRUCTION_BYTES, kernel.addressOf(filter));
  if (!rules.some(({ verdict }) => verdict === "supervise"))
    return void kernel.call("seccomp", SET_FILTER, 0, program());
  // Before Linux 5.19 a signal can interrupt a call that perch is already answering.
  const listener = kernel.attempt("seccomp", SET_FILTER, NEW_LISTENER | WAIT_KILLABLE, program());
  return listener >= 0 ? listener : kernel.call("seccomp", SET_FILTER, NEW_LISTENER, program());
}

/** Gives the descriptor on which the supervised calls arrive, if there are any. */
export function restrictThread(kernel: Kernel, limits: ThreadLimits): number | undefined {
  // The probe's write must work now, or its failure would show nothing.
  if (limits.write) closeSync(openSync(PROBED_FILE, "r+"));
  // This thread shares its ruleset with the programs and its memory with the rest of perch, so they must not trace it.
  kernel.call("prctl", PR_SET_DUMPABLE, 0);
  kernel.call("prctl", PR_SET_NO_NEW_PRIVS, 1);
  restrictFiles(kernel, limits, limits.landlockVersion);
  dropCapabilities(kernel);
  return installFilter(kernel, limits);
}

/** Throws unless the thread is refused what its limits deny. */
export function probeThread(kernel: Kernel, { write, network }: ThreadLimits): void {
  const refused = -constants.errno.EACCES;
  const writes = (): number => kernel.attempt("openat", 0, Buffer.from(`${PROBED_FILE}\0`), 1);
  if (write && writes() !== refused) throw new Error("a probe's write was not refused");
  const isCutOff = (): boolean =>
    kernel.attempt("socket", AF_INET, SOCK_DGRAM) === refused && kernel.attempt("connect", -1) === refused;
  if (network !== "open" && !isCutOff()) throw new Error("a probe's connection was not refused");
}
