import { existsSync, readFileSync, realpathSync, rmSync } from "node:fs";
import { availableParallelism, homedir, hostname, release, userInfo } from "node:os";
import { dirname, join, resolve } from "node:path";
import { isatty } from "node:tty";
import { directoryFact, type FactName, TEMP } from "../language/mod.ts";
import { permitOwn } from "./gate/mod.ts";
import type { RealHost } from "./handler.ts";
import { entryInclude, unpackBundle } from "./ops/bundle.ts";
import type { EmbeddedBundle } from "./options.ts";
import { findOnPath } from "./processes/find_program.ts";
import type { Run, State } from "./scope.ts";
import { startVariable, variableOf } from "./variables.ts";

function accountName(run: Run): string {
  try {
    return userInfo().username;
  } catch {
    // A container may run under an id that has no account.
    return startVariable(run, run.machine.windows ? "USERNAME" : "USER") ?? "";
  }
}

function exePath({ options }: Run): string {
  const path = options.exePath ?? process.argv[1] ?? process.execPath;
  return existsSync(path) ? realpathSync(path) : path;
}

function scriptPath({ program }: Run): string {
  return program.root.path === "-" ? "" : program.root.path;
}

function osVersion({ machine }: Run): string {
  const file = "/System/Library/CoreServices/SystemVersion.plist";
  const plist = machine.os === "darwin" && existsSync(file) ? readFileSync(file, "utf8") : "";
  return /<key>ProductVersion<\/key>\s*<string>([^<]+)/.exec(plist)?.[1] ?? release();
}

function unpacked(run: Run, bundle: EmbeddedBundle, tempDirectory: string): string {
  if (run.bundleDirectory !== undefined) return run.bundleDirectory;
  permitOwn(run, TEMP);
  const directory = unpackBundle(bundle, tempDirectory);
  run.cleanups.push(() => rmSync(directory, { recursive: true, force: true }));
  return (run.bundleDirectory = directory);
}

function fact(run: Run, state: State, name: FactName): string {
  switch (name) {
    case "cwd":
      return state.cwd;
    case "home_dir":
    case "temp_dir":
    case "config_dir":
    case "cache_dir":
    case "data_dir": {
      const isHome = (variable: string): boolean => variable === "HOME" || variable === "USERPROFILE";
      const read = (variable: string): string => startVariable(run, variable) || (isHome(variable) ? homedir() : "");
      return resolve(run.startDirectory, directoryFact(name, run.machine.os, read));
    }
    case "script_path":
      return scriptPath(run);
    case "script_dir":
      return scriptPath(run) && dirname(scriptPath(run));
    case "bundle_dir":
      return run.options.embedded
        ? unpacked(run, run.options.embedded, fact(run, state, "temp_dir"))
        : fact(run, state, "script_dir");
    case "exe_path":
      return exePath(run);
    case "exe_dir":
      return dirname(exePath(run));
    case "pid":
      return String(process.pid);
    case "uid":
      return String(process.getuid?.() ?? -1);
    case "cpu_count":
      return String(availableParallelism());
    case "now_unix":
      return String(Math.floor(run.startedAt / 1000));
    case "hostname":
      return hostname();
    case "user":
      return accountName(run);
    case "os_version":
      return osVersion(run);
  }
}

/** Only an elevated process can see into this folder. */
function isElevated(run: Run): boolean {
  return existsSync(join(startVariable(run, "SystemRoot") ?? "C:\\Windows", "System32", "config", "SAM"));
}

/** The `Host` of a real run, for the given variables and working directory. */
export function createHost(run: Run, state: State): RealHost {
  const { machine, options, program } = run;
  const searchPath = (): string => variableOf(run, state, "PATH") ?? "";
  return {
    os: () => machine.os,
    arch: () => machine.arch,
    pathStyle: () => (machine.windows ? "windows" : "posix"),
    fact: (name) => fact(run, state, name),
    wellKnownVariable: (name) => startVariable(run, name) ?? "",
    searchPath,
    findProgram: (name) =>
      findOnPath(name, {
        path: searchPath(),
        cwd: state.cwd,
        windows: machine.windows,
        extensions: startVariable(run, "PATHEXT"),
      }),
    is(name) {
      if (name === "tty") return options.streams === "inherit" && isatty(1);
      return machine.windows ? isElevated(run) : process.geteuid?.() === 0;
    },
    bundleSources: () => (options.embedded ? [] : program.bundle.map((entry) => entryInclude(program, entry).path)),
    isBuilt: () => options.embedded !== undefined,
    clock: () => ({ now: Date.now(), timeZone: variableOf(run, state, "TZ") }),
  };
}
