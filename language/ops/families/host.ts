import { opFamily } from "../define_op.ts";
import {
  EXE_EXT,
  type HostValue,
  isContinuousIntegration,
  NULL_DEVICE,
  numberFact,
  PATH_LIST_SEP,
  PATH_SEP,
  shellRcPath as findShellRc,
  textFact,
} from "../host_facts.ts";
import type { FactName } from "../../host.ts";
import type { ResultType } from "../op.ts";
import { findPackageManager } from "../system_commands.ts";

const defineOp = opFamily("Facts about the host");

function fact(name: string, result: ResultType, summary: string, read: HostValue, aliases: readonly string[] = []) {
  return defineOp([name, ...aliases], () => ({
    summary,
    example: `value = ${name}`,
    kind: "host",
    params: {},
    result,
    evaluate: (_, host) => read(host),
  }));
}

const text = (name: FactName, summary: string, ...aliases: string[]) =>
  fact(name, "text", summary, textFact(name), aliases);

export const getOs = fact(
  "get_os",
  "text",
  "The operating system: `linux`, `darwin`, `windows`, `freebsd`, …",
  (host) => host.os(),
);
export const getArch = fact("get_arch", "text", "The processor: `amd64`, `arm64`, `386`, `arm`, …", (host) =>
  host.arch(),
);
export const osVersion = text(
  "os_version",
  "The kernel release on Linux, the product version on macOS, the release number on Windows.",
);
export const hostname = text("hostname", "The machine's name.");
export const user = text("user", "The account's name.");
export const pid = fact("pid", "int", "perch's process id.", numberFact("pid"));
export const cpuCount = fact(
  "cpu_count",
  "int",
  "The number of processors that perch may use.",
  numberFact("cpu_count"),
);
export const cwd = text("cwd", "The working directory now, absolute.");
export const homeDir = text("home_dir", "`HOME`; on Windows, `USERPROFILE`.");
export const tempDir = text("temp_dir", "`TMPDIR`, else `/tmp`; on Windows, `TEMP`.");
export const configDir = text(
  "config_dir",
  "`XDG_CONFIG_HOME`, else `~/.config`; on macOS, `~/Library/Application Support`; on Windows, `APPDATA`.",
);
export const cacheDir = text(
  "cache_dir",
  "`XDG_CACHE_HOME`, else `~/.cache`; on macOS, `~/Library/Caches`; on Windows, `LOCALAPPDATA`.",
);
export const dataDir = text(
  "data_dir",
  "`XDG_DATA_HOME`, else `~/.local/share`; on macOS and Windows, as `config_dir`.",
  "app_data_dir",
);
export const scriptPath = text("script_path", "The file being run, absolute. Empty for a program from standard input.");
export const scriptDir = text("script_dir", "The directory of the file being run.");
export const exePath = text("exe_path", "perch's own entry file, or the built program, with links resolved.");
export const exeDir = text("exe_dir", "The directory of `exe_path`.");
export const pathSep = fact("path_sep", "text", "`/`; on Windows, `\\`.", PATH_SEP);
export const pathListSep = fact("path_list_sep", "text", "`:`; on Windows, `;`.", PATH_LIST_SEP);
export const exeExt = fact("exe_ext", "text", "Empty; on Windows, `.exe`.", EXE_EXT);
export const nullDevice = fact("null_device", "text", "`/dev/null`; on Windows, `NUL`.", NULL_DEVICE);
export const isAdmin = fact("is_admin", "bool", "Whether perch runs as root, or elevated on Windows.", (host) =>
  host.is("admin"),
);
export const isCi = fact(
  "is_ci",
  "bool",
  "Whether `CI`, or the variable of a well-known CI service, is not empty.",
  isContinuousIntegration,
);
export const isTty = fact("is_tty", "bool", "Whether standard output is a terminal.", (host) => host.is("tty"));
export const shellRcPath = fact(
  "shell_rc_path",
  "text",
  "The start-up file of the shell in `SHELL`, such as `~/.zshrc`. Empty on Windows.",
  findShellRc,
);
export const detectPkgMgr = fact(
  "detect_pkg_mgr",
  "text",
  "The first package manager on the PATH, or empty text.",
  (host) => findPackageManager(host)?.name ?? "",
);
