// The programs and services that ops use on the file's behalf. The gate, an analysis and a run all get them here.
import type { Host } from "../host.ts";
import { concat, type Text } from "../text.ts";

export const PUBLIC_IP_URL = "https://api.ipify.org/";

export type PackageAction = "install" | "uninstall" | "query";

export type PackageManager = { readonly name: string; readonly os: string } & Readonly<
  Partial<Record<PackageAction, string>>
>;

/** In the order in which each OS's managers are looked for. */
export const PACKAGE_MANAGERS: readonly PackageManager[] = [
  {
    name: "apt",
    os: "linux",
    install: "sudo apt-get install -y",
    uninstall: "sudo apt-get remove -y",
    query: "dpkg -s",
  },
  { name: "dnf", os: "linux", install: "sudo dnf install -y", uninstall: "sudo dnf remove -y", query: "rpm -q" },
  { name: "yum", os: "linux", install: "sudo yum install -y", uninstall: "sudo yum remove -y", query: "rpm -q" },
  {
    name: "pacman",
    os: "linux",
    install: "sudo pacman -S --noconfirm",
    uninstall: "sudo pacman -R --noconfirm",
    query: "pacman -Qi",
  },
  { name: "apk", os: "linux", install: "sudo apk add", uninstall: "sudo apk del", query: "apk info -e" },
  { name: "zypper", os: "linux", install: "sudo zypper install -y", uninstall: "sudo zypper remove -y" },
  { name: "brew", os: "darwin", install: "brew install", uninstall: "brew uninstall", query: "brew list" },
  { name: "port", os: "darwin" },
  {
    name: "winget",
    os: "windows",
    install: "winget install --silent -e --id",
    uninstall: "winget uninstall --silent -e --id",
  },
  { name: "choco", os: "windows", install: "choco install -y", uninstall: "choco uninstall -y" },
  { name: "scoop", os: "windows", install: "scoop install", uninstall: "scoop uninstall" },
];

export function findPackageManager(host: Host): PackageManager | undefined {
  const os = host.os();
  return PACKAGE_MANAGERS.find((manager) => manager.os === os && host.findProgram(manager.name) !== undefined);
}

/** The words that do this to a package on the host, or `undefined` if it has no such command. */
export function packageCommand<Name extends Text>(
  action: PackageAction,
  name: Name,
  host: Host,
): (string | Name)[] | undefined {
  const words = findPackageManager(host)?.[action]?.split(" ");
  if (!words) return undefined;
  const skipsSudo = words[0] === "sudo" && host.findProgram("sudo") === undefined && host.is("admin");
  return [...words.slice(skipsSudo ? 1 : 0), name];
}

/** The words that look for processes or end them. */
export function processCommand(action: "find" | "kill", pattern: string, host: Host): string[];
export function processCommand(action: "find" | "kill", pattern: Text, host: Host): Text[];
export function processCommand(action: "find" | "kill", pattern: Text, host: Host): Text[] {
  if (host.os() === "windows") {
    return action === "find"
      ? ["tasklist", "/NH", "/FI", concat("IMAGENAME eq ", pattern)]
      : ["taskkill", "/F", "/IM", pattern];
  }
  const endOfFlags = typeof pattern === "string" && pattern.startsWith("-") ? ["--"] : [];
  return [action === "find" ? "pgrep" : "pkill", "-f", ...endOfFlags, pattern];
}

/** Whether a query that succeeded speaks of a package that is not in place: `dpkg` also lists removed ones. */
export function describesAbsentPackage(output: string): boolean {
  return /^Status: /m.test(output) && !/^Status: \S+ \S+ (?:installed|triggers-\w+)$/m.test(output);
}
