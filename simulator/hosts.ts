// From host files and flags to the hosts of a simulation: one for each file, OS, architecture and scenario.
import type { DescribedHost, Oracles } from "../analyzer/mod.ts";
import { CAPABILITIES, nearNames } from "../language/mod.ts";
import { HostError, type HostFile, type OracleTables } from "./host_file.ts";
import { withBase } from "./stock_hosts.ts";

export interface NamedHost {
  readonly name: string;
  readonly scenario: string | undefined;
  readonly host: DescribedHost;
}

export interface HostChoice {
  readonly files?: readonly { readonly name: string; readonly file: HostFile }[];
  /** The systems from the flags. Each replaces the host files' own, and gives a host. */
  readonly os?: readonly string[];
  readonly arch?: readonly string[];
  /** Added to every file: lists grow, and variables replace those of the file and of its scenarios. */
  readonly extra?: HostFile;
}

const PLATFORMS = {
  os: "linux darwin windows freebsd openbsd netbsd dragonfly solaris illumos aix android".split(" "),
  arch: "amd64 arm64 386 arm riscv64 ppc64 ppc64le s390x loong64 mips mipsle mips64 mips64le".split(" "),
};
const OTHER_SPELLINGS: ReadonlyMap<string, string> = new Map([
  ["macos", "darwin"],
  ["win32", "windows"],
  ["x86_64", "amd64"],
  ["x64", "amd64"],
  ["aarch64", "arm64"],
]);

/** Checks the name of a system or an architecture. A misspelt one would skip every platform's branch, and so pass. */
function platform(kind: keyof typeof PLATFORMS, written: string | undefined): string | undefined {
  if (written === undefined) return undefined;
  const name = OTHER_SPELLINGS.get(written.toLowerCase()) ?? written.toLowerCase();
  if (PLATFORMS[kind].includes(name)) return name;
  const [near] = nearNames(name, PLATFORMS[kind]);
  const help = near ? `did you mean \`${near}\`?` : `the names are ${PLATFORMS[kind].join(", ")}`;
  throw new HostError(`"${written}" is not a known ${kind === "os" ? "operating system" : "architecture"}`, help);
}

/** Checks a host pattern. A URL would match no host, and so fail the simulation for no visible reason. */
function hostPattern(written: string): string {
  if (!written.includes("/")) return written;
  const help = URL.canParse(written) ? `write ${new URL(written).host}` : undefined;
  throw new HostError(`"${written}" is not a host name`, help);
}

function merged<Item>(...tables: readonly (Readonly<Record<string, Item>> | undefined)[]): Map<string, Item> {
  return new Map(tables.flatMap((table) => Object.entries(table ?? {})));
}

function oraclesOf(shared: OracleTables = {}, overrides: OracleTables = {}): Oracles {
  return {
    fileExists: merged(shared.file_exists, overrides.file_exists),
    hasBin: merged(shared.has_bin, overrides.has_bin),
    shellOutput: merged(shared.shell_output, overrides.shell_output),
    exitCode: merged(shared.exit_code, overrides.exit_code),
    http: merged(shared.http, overrides.http),
  };
}

type Scenario = NonNullable<HostFile["scenarios"]>[number];

function describe(file: HostFile, extra: HostFile, scenario: Scenario | undefined): DescribedHost {
  const both = (key: "bins" | "fs_read" | "fs_write" | "network") =>
    (file[key] ?? extra[key]) && [...(file[key] ?? []), ...(extra[key] ?? [])];
  const env = [...merged(file.env, scenario?.env, extra.env)].map(
    ([name, value]) => [name, value ?? undefined] as const,
  );
  return {
    cwd: extra.cwd ?? file.cwd,
    env: new Map(env),
    envOnly: file.env_only === true || extra.env_only === true,
    bins: both("bins"),
    readRoots: both("fs_read"),
    writeRoots: both("fs_write"),
    hosts: both("network")?.map(hostPattern),
    denies: CAPABILITIES.filter(
      (capability) => file[`no_${capability}`] === true || extra[`no_${capability}`] === true,
    ),
    lacksTerminal: file.no_terminal === true || extra.no_terminal === true,
    oracles: oraclesOf(file.oracles, scenario?.overrides),
  };
}

function orElse<Item, Fallback>(items: readonly Item[] | undefined, fallback: Fallback): readonly (Item | Fallback)[] {
  return items?.length ? [...new Set(items)] : [fallback];
}

/** In the order given. With nothing given, one host of which nothing is known. */
export function hostsOf({ files, os, arch, extra = {} }: HostChoice): NamedHost[] {
  return orElse(files, { name: "", file: {} as HostFile }).flatMap(({ name, file: given }) => {
    const { file, system: stock } = withBase(given);
    const systems = orElse(os, file.os).map((written) => platform("os", written));
    const machines = orElse(arch, file.arch).map((written) => platform("arch", written));
    return systems.flatMap((system) =>
      machines.flatMap((machine) => {
        const chosen = [os?.length && system, arch?.length && machine].filter(Boolean).join("/");
        const label = name && chosen ? `${name} (${chosen})` : name || chosen || "any host";
        return orElse(file.scenarios, undefined).map((scenario) => ({
          name: label,
          scenario: scenario?.name,
          host: {
            ...describe(file, extra, scenario),
            os: system,
            arch: machine,
            system: system === file.os ? stock : undefined,
          },
        }));
      }),
    );
  });
}
