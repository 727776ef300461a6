// What an op does to the world. The manifest, flags, hooks and all analyses go by these.
import type { Text } from "./text.ts";

interface Base {
  /** The effect belongs to a `shell` op's script, not to the op itself. */
  readonly inScript?: boolean;
  /** The effect happens only for some values of what is unknown. */
  readonly possible?: boolean;
  /** A script's redirection beneath `$TMPDIR`, which names a private directory for a confined shell. */
  readonly inTempDirectory?: boolean;
}

export interface PathEffect extends Base {
  readonly kind: "read" | "write" | "remove";
  /** The path as it was given, so it may be relative to the working directory. */
  readonly path: Text;
  /** The effect is on a link itself, not on what it points to. */
  readonly onLink?: boolean;
}

/** Creates a fresh entry in the temp directory. */
export interface TempEffect extends Base {
  readonly kind: "temp";
}

export interface ConnectEffect extends Base {
  readonly kind: "connect";
  /** Absent for a network op that names no host. An IPv6 address has no brackets. */
  readonly host?: Text;
  readonly port?: Text;
  readonly url?: Text;
  /** A redirect leads here. */
  readonly hop?: boolean;
}

export interface SpawnEffect extends Base {
  readonly kind: "spawn";
  readonly program: Text;
  /** The file has changed the PATH, so a bare name finds, or may find, another program than it did at the start. */
  readonly displaced?: "yes" | "maybe";
  /** A built-in such as `alias` that changes what names mean. No entry admits it. */
  readonly rebinds?: boolean;
}

interface ShellEffect extends Base {
  readonly kind: "shell";
  readonly script: Text;
  /** Where the script starts, if not in the working directory. */
  readonly directory?: Text;
}

/**
 * `env` reads a host variable and `setenv` exports or unsets one. `passenv` gives a variable to programs by another
 * route (`with_env`, `NAME=value`, a capitalised binding), which matters only if it loads code into them.
 */
export interface EnvEffect extends Base {
  readonly kind: "env" | "setenv" | "passenv";
  readonly name: Text;
}

export type Effect = PathEffect | TempEffect | ConnectEffect | SpawnEffect | ShellEffect | EnvEffect;

export const reads = (path: Text): PathEffect => ({ kind: "read", path });
export const writes = (path: Text): PathEffect => ({ kind: "write", path });
export const removes = (path: Text): PathEffect => ({ kind: "remove", path, onLink: true });
export const onLink = (effect: PathEffect): PathEffect => ({ ...effect, onLink: true });
export const spawns = (program: Text): SpawnEffect => ({ kind: "spawn", program });
export const readsEnv = (name: Text): EnvEffect => ({ kind: "env", name });
export const setsEnv = (name: Text): EnvEffect => ({ kind: "setenv", name });
export const passesEnv = (name: Text): EnvEffect => ({ kind: "passenv", name });
export const TEMP: TempEffect = { kind: "temp" };
export const ANY_NETWORK: ConnectEffect = { kind: "connect" };

export function isPathEffect(effect: Effect): effect is PathEffect {
  return effect.kind === "read" || effect.kind === "write" || effect.kind === "remove";
}
