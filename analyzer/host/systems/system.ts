/** `bash3` is bash 3.2, which macOS ships. */
export type ShellKind = "dash" | "busybox" | "bash3" | "bash";
export type Toolset = "gnu" | "busybox" | "bsd";

/** What a stock host has beyond the keys of a host file. */
export interface System {
  /** What `sh` is. Windows has none. */
  readonly sh?: ShellKind;
  /** What `bash` is, once it is there. */
  readonly bash: ShellKind;
  readonly tools?: Toolset;
  /** For each program that the system comes with, the folders in which it is found. */
  readonly folders?: ReadonlyMap<string, readonly string[]>;
  /** The files that tell systems apart: `false` if one is missing, else its text if that is known. */
  readonly files: Readonly<Record<string, string | boolean>>;
}
