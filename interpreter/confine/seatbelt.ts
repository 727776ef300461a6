// macOS's `sandbox-exec`, which takes its rules as a profile. In a profile the last rule that applies wins.
import { existsSync } from "node:fs";
import { type Confiner, type Limits, Unavailable } from "./mechanism.ts";
import { probeOnce } from "./probe.ts";
import { SYSTEM_DIRECTORIES } from "./system_paths.ts";

const SANDBOX_EXEC = "/usr/bin/sandbox-exec";

const DEVICES = String.raw`(regex #"^/dev/(null|zero|u?random|tty|ttys[0-9]+|ptmx|dtracehelper|fd/[12]|stdout|stderr)$")`;
/** Rules against asking another process to do what the program may not. */
const DELEGATION = [
  "(deny appleevent-send)",
  "(deny lsopen)",
  "(deny job-creation)",
  `(deny file-ioctl (ioctl-command TIOCSTI))`,
];
/** On macOS, daemons look names up and make downloads for a program. */
const NETWORK_DAEMONS = `(deny mach-lookup (global-name-prefix "com.apple.dnssd") (global-name-prefix "com.apple.nsurlsessiond"))`;

export interface Profile {
  readonly text: string;
  /** `NAME=path` for each path that the text refers to, so that no path is ever read as a rule. */
  readonly parameters: readonly string[];
}

export function seatbeltProfile({ read, write, network }: Limits): Profile {
  const parameters: string[] = [];
  const beneath = (paths: readonly string[]): string[] =>
    paths.map((path) => `(subpath (param "P${parameters.push(`P${parameters.length}=${path}`) - 1}"))`);
  const only = (operation: string, filters: readonly string[]): string[] => [
    `(deny ${operation})`,
    `(allow ${operation} ${filters.join(" ")})`,
  ];
  const rules = [
    "(version 1)",
    "(allow default)",
    ...DELEGATION,
    // The loader lists `/` as every program starts.
    ...(read
      ? only("file-read-data", [
          `(literal "/")`,
          `(literal "/dev/stdin")`,
          `(subpath "/dev/fd")`,
          DEVICES,
          ...beneath([...read, ...(write ?? [])]),
        ])
      : []),
    ...(write ? [...only("file-write*", [DEVICES, ...beneath(write)]), "(deny user-preference-write)"] : []),
    ...(network === "open" ? [] : ["(deny network*)", NETWORK_DAEMONS]),
    ...(typeof network === "string" ? [] : [`(allow network-outbound (remote tcp "localhost:${network.proxyPort}"))`]),
  ];
  return { text: rules.join("\n"), parameters };
}

function open(limits: Limits): Confiner {
  const { text, parameters } = seatbeltProfile(limits);
  const settings = ["-p", text, ...parameters.flatMap((parameter) => ["-D", parameter])];
  return {
    confine: (launch) => ({
      ...launch,
      file: SANDBOX_EXEC,
      argv: ["sandbox-exec", ...settings, launch.file, ...launch.argv.slice(1)],
    }),
    survivors: () => [],
    close() {},
  };
}

export async function seatbelt(limits: Limits): Promise<Confiner> {
  if (!existsSync(SANDBOX_EXEC)) throw new Unavailable(`${SANDBOX_EXEC} is missing`);
  const network = limits.network === "open" ? "none" : limits.network;
  const read = limits.read && SYSTEM_DIRECTORIES;
  await probeOnce(JSON.stringify([SANDBOX_EXEC, typeof network, read]), async () => open({ read, write: [], network }));
  return open(limits);
}
