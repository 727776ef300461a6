// A package from a registry is ordinary. One from a bare address, or from a file that was just fetched, is remote code.
import { connectsTo, show, splitText, type Text } from "../../../../language/mod.ts";
import type { Call } from "../call.ts";
import type { CommandLine } from "../command_line.ts";
import { loadFile } from "../run_file.ts";
import { after, baseName, isAmong, isUrl } from "../words.ts";
import { contactServer } from "./addresses.ts";

const REGISTRIES = `--index-url --extra-index-url --default-index --registry --source --index --find-links --channel
  --repository`;
const PINNED = /[@#][\da-f]{40}\b|#sha(?:256|384|512)=/;
const PACKAGE_FILE = /^\.|^\*?\/|\.(?:deb|rpm|apk|pkg|msi|whl|gem|tgz|gz|xz|zip|zst|txt|snap|go)$/;

/** Goes to the registries and proxies that the options name, beside those of the program's own settings. */
export function contactRegistries(call: Call, line: CommandLine): void {
  if (!line.has("--offline")) contactRepositories(call);
  for (const registry of line.values(REGISTRIES).filter(isUrl)) call.fetch(registry);
  for (const proxy of line.values("--proxy --https-proxy")) contactServer(call, proxy);
}

/** Where a system's package manager finds its repositories, by the names of its programs. */
const SOURCE_LISTS: Readonly<Record<string, readonly string[]>> = {
  "apt apt-get aptitude": ["/etc/apt/sources.list", "/etc/apt/sources.list.d"],
  "dnf yum tdnf microdnf": ["/etc/yum.repos.d"],
  zypper: ["/etc/zypp/repos.d"],
  apk: ["/etc/apk/repositories"],
};

/** Goes to the manager's own repositories, which include those that the run has written into its lists. */
export function contactRepositories(call: Call): void {
  call.goOnline();
  const paths = Object.entries(SOURCE_LISTS).find(([names]) => isAmong(call.name, names))?.[1] ?? [];
  const lines = paths.flatMap((path) => call.peek(path)).flatMap((content) => splitText(content, "\n"));
  const words = lines.filter((line) => !/^\s*#/.test(show(line))).flatMap((line) => splitText(line, /[\s=]+/));
  const addresses = new Map(words.filter((word) => /^(?:https?|ftp):/.test(show(word))).map((url) => [show(url), url]));
  for (const url of addresses.values()) call.effect(connectsTo(url));
}

export function isPackageFile(source: Text): boolean {
  return !isUrl(source) && PACKAGE_FILE.test(show(source));
}

/** Runs the code of a package, if it comes from an address or a file. */
export function loadPackage(call: Call, source: Text): void {
  const address = after(source, /^(?:[\w.-]+ ?@ ?)?(?:git\+)?(?=[a-z]+:\/\/)/);
  if (address !== undefined) {
    const content = call.fetch(address);
    if (!PINNED.test(show(source))) call.code(content, "stream");
  } else if (isPackageFile(source)) loadFile(call, source);
}

/** A package's own install steps may do anything. */
export function installPackages(call: Call, sources: readonly Text[]): void {
  call.unknownReach();
  for (const source of sources) {
    loadPackage(call, source);
    if (!isUrl(source) && !isPackageFile(source)) call.installs(packageName(source));
    else call.installs(/\.(?:deb|rpm|apk|whl|gem|snap)$/.test(show(source)) ? baseName(source) : call.output());
  }
}

/** The name without the version or the list of extras that may follow it. */
export function packageName(source: Text): Text {
  return splitText(source, /(?<=.)[@=<>~[]/)[0] ?? source;
}
