import type { Text } from "./text.ts";

export type PathStyle = "posix" | "windows";

/** Facts that are absolute directories. */
export const DIRECTORY_FACTS = [
  "cwd",
  "home_dir",
  "temp_dir",
  "config_dir",
  "cache_dir",
  "data_dir",
  "script_dir",
  "exe_dir",
  "bundle_dir",
] as const;
export const NUMBER_FACTS = ["pid", "uid", "cpu_count", "now_unix"] as const;
const TEXT_FACTS = ["script_path", "exe_path", "hostname", "user", "os_version"] as const;

export type FactName = (typeof DIRECTORY_FACTS | typeof NUMBER_FACTS | typeof TEXT_FACTS)[number];

/**
 * The machine as ops may ask about it without any effect. A run answers with plain strings. An analysis answers with
 * holes, and where the answer must be definite (`os`, `findProgram`) it calls the op again for each one that is
 * possible. So code that takes a `Host` keeps no state, and asks only for what it needs.
 */
export interface Host {
  os(): string;
  arch(): string;
  pathStyle(): PathStyle;
  /** `cwd` is the working directory now. */
  fact(name: FactName): Text;
  /** A variable of the environment that perch started with, or `""`. Only for well-known names: it is not gated. */
  wellKnownVariable(name: string): Text;
  /** The PATH that a program started now would be looked up on. */
  searchPath(): Text;
  /** The absolute path of an executable on that PATH. */
  findProgram(name: Text): Text | undefined;
  is(name: "admin" | "tty"): boolean;
  /** The bundle's files and directories where they lie, as absolute paths. Empty in a built program. */
  bundleSources(): readonly Text[];
  isBuilt(): boolean;
  /** Milliseconds since 1970, and the local time zone; unknown in an analysis. */
  clock(): { readonly now: number; readonly timeZone: string | undefined } | undefined;
}
