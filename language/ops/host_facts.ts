// What perch knows of a host by convention. An op and the auto-bound variable of its name share one entry here.
import type { FactName, Host } from "../host.ts";
import {
  concat,
  hasSamePieces,
  type Hole,
  holesOf,
  known,
  mapLiterals,
  mayBeEmpty,
  originsOf,
  Pattern,
  type Text,
} from "../text.ts";
import type { Value } from "../value.ts";
import { absolutePath, baseName, joinPaths } from "./path_text.ts";

export type HostValue = (host: Host) => Value | Pattern;

/** A hole for an answer that depends on facts of the host that an analysis does not know. */
export function unknownFact(id: string, from: readonly Text[], traits: Partial<Hole>): Pattern {
  return new Pattern([{ id, origins: from.flatMap(originsOf), alphabet: "any", ...traits }]);
}

export const textFact =
  (name: FactName): HostValue =>
  (host) =>
    host.fact(name);

export const numberFact =
  (name: FactName): HostValue =>
  (host) => {
    const fact = host.fact(name);
    return typeof fact === "string" ? Number(fact) : fact;
  };

const byStyle =
  (posix: string, windows: string): HostValue =>
  (host) =>
    host.os() === "windows" ? windows : posix;

export const PATH_SEP = byStyle("/", "\\");
export const PATH_LIST_SEP = byStyle(":", ";");
export const EXE_EXT = byStyle("", ".exe");
export const NULL_DEVICE = byStyle("/dev/null", "NUL");

function exeName(host: Host): Text {
  const path = host.fact("exe_path");
  return typeof path === "string"
    ? baseName(path, host.pathStyle())
    : unknownFact("exe_name", [path], { constant: true, entry: true, not: [""] });
}

const asFacts = (read: (name: FactName) => HostValue, names: readonly FactName[]) =>
  names.map((name) => [name, read(name)] as const);

/** The variables that every body can read without binding them. */
export const AUTO_BOUND: ReadonlyMap<string, HostValue> = new Map<string, HostValue>([
  ["os", (host) => host.os()],
  ["arch", (host) => host.arch()],
  ["is_linux", (host) => host.os() === "linux"],
  ["is_macos", (host) => host.os() === "darwin"],
  ["is_windows", (host) => host.os() === "windows"],
  ["is_unix", (host) => host.os() !== "windows"],
  ["is_amd64", (host) => host.arch() === "amd64"],
  ["is_arm64", (host) => host.arch() === "arm64"],
  ...asFacts(numberFact, ["cpu_count", "pid", "now_unix"]),
  ...asFacts(textFact, ["user", "uid", "hostname"]),
  ["path_sep", PATH_SEP],
  ["path_list_sep", PATH_LIST_SEP],
  ["exe_ext", EXE_EXT],
  ["null_device", NULL_DEVICE],
  ["shell_name", byStyle("bash", "cmd")],
  ["home", textFact("home_dir")],
  ...asFacts(textFact, ["home_dir", "temp_dir", "config_dir", "cache_dir", "data_dir"]),
  ...asFacts(textFact, ["script_path", "script_dir", "exe_path", "exe_dir", "cwd", "bundle_dir"]),
  ["exe_name", exeName],
]);

const USER_DIRECTORIES = {
  config_dir: { xdg: "XDG_CONFIG_HOME", unix: ".config", darwin: "Library/Application Support", windows: "APPDATA" },
  cache_dir: { xdg: "XDG_CACHE_HOME", unix: ".cache", darwin: "Library/Caches", windows: "LOCALAPPDATA" },
  data_dir: { xdg: "XDG_DATA_HOME", unix: ".local/share", darwin: "Library/Application Support", windows: "APPDATA" },
} as const;

export type StandardDirectory = "home_dir" | "temp_dir" | keyof typeof USER_DIRECTORIES;

/** A standard directory by the rules of an OS. `variable` gives empty text for one that is unset. */
export function directoryFact(name: StandardDirectory, os: string, variable: (name: string) => string): string;
export function directoryFact(name: StandardDirectory, os: string, variable: (name: string) => Text): Text;
export function directoryFact(name: StandardDirectory, os: string, variable: (name: string) => Text): Text {
  if (name === "home_dir") return variable(os === "windows" ? "USERPROFILE" : "HOME");
  if (name === "temp_dir")
    return os === "windows" ? variable("TEMP") : joinPaths([variable("TMPDIR") || "/tmp"], "posix");
  const rule = USER_DIRECTORIES[name];
  if (os === "windows") return variable(rule.windows);
  const inHome = (path: string): Text => joinPaths([variable("HOME"), path], "posix");
  return os === "darwin" ? inHome(rule.darwin) : variable(rule.xdg) || inHome(rule.unix);
}

const CI_VARIABLES = [
  "CI",
  "GITHUB_ACTIONS",
  "GITLAB_CI",
  "CIRCLECI",
  "TRAVIS",
  "BUILDKITE",
  "JENKINS_URL",
  "TEAMCITY_VERSION",
];

export function isContinuousIntegration(host: Host): boolean | Pattern {
  const values = CI_VARIABLES.map((name) => host.wellKnownVariable(name));
  if (values.some((value) => !mayBeEmpty(value))) return true;
  return values.every((value) => value === "")
    ? false
    : unknownFact("is_ci", [host.fact("hostname")], { alphabet: "name", constant: true, not: [""] });
}

function loginShell(host: Host): string | undefined {
  const shell = known(host.wellKnownVariable("SHELL"));
  return shell === undefined ? undefined : known(baseName(shell, "posix"));
}

/** The start-up file of the user's shell. Empty on Windows. */
export function shellRcPath(host: Host): Text {
  if (host.os() === "windows") return "";
  const inHome = (name: Text): Text => joinPaths([host.fact("home_dir"), name], "posix");
  const shell = loginShell(host);
  if (shell === undefined)
    return inHome(
      concat(".", unknownFact("shell_rc", [host.fact("home_dir")], { alphabet: "name", constant: true, not: [""] })),
    );
  if (shell === "bash") return inHome(host.os() === "darwin" ? ".bash_profile" : ".bashrc");
  return inHome(shell === "zsh" ? ".zshrc" : shell === "fish" ? ".config/fish/config.fish" : ".profile");
}

/** The line for that start-up file that puts a directory first on the PATH. */
export function pathLine(directory: Text, host: Host): Text {
  const absolute = absolutePath(directory, host);
  if (loginShell(host) !== "fish")
    return concat(
      'export PATH="',
      mapLiterals(absolute, (part) => part.replaceAll(/[\\"$`]/g, "\\$&")),
      ':$PATH"',
    );
  const escape = (part: string): string =>
    part.replaceAll(/[^\w\n./+:=@,\-\u0080-\uffff]/g, "\\$&").replaceAll("\n", "\\n");
  return concat("set -gx PATH ", mapLiterals(absolute, escape), " $PATH");
}

/** Whether a directory is an entry of the PATH; `undefined` if an analysis cannot tell. */
export function isOnPath(directory: Text, host: Host): boolean | undefined {
  const searchPath = known(host.searchPath());
  if (searchPath === undefined) return undefined;
  const isWindows = host.pathStyle() === "windows";
  const [wanted = "", ...entries] = [
    directory,
    ...searchPath.split(isWindows ? ";" : ":").filter((entry) => entry !== ""),
  ]
    .map((path) => absolutePath(path, host))
    .map((path) => (isWindows ? mapLiterals(path, (part) => part.toLowerCase()) : path));
  if (entries.some((entry) => hasSamePieces(entry, wanted))) return true;
  return [wanted, ...entries].some((path) => holesOf(path).length > 0) ? undefined : false;
}
