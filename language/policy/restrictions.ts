// The layers of a policy, from a manifest, the operator's flags, a `sandbox` block or a test.
import { PerchError } from "../error.ts";
import type { Manifest, TestSettings, Word, WordRequirement } from "../ir.ts";
import type { Place } from "../place.ts";
import type { SourceFile } from "../source.ts";
import type { Text } from "../text.ts";
import { isProgramPath } from "./programs.ts";
import { CAPABILITIES, type Capability, type PolicyFlags, type Restriction } from "./types.ts";

const UNTRUSTED_SECONDS = 60;

export interface ManifestFilling {
  /** An entry's text, or `undefined` if it cannot be filled. */
  fill(word: Word): Text | undefined;
  /** Against the directory that the invoked command starts in, or that of the sub-project that the file is in. */
  locate(path: Text, file: SourceFile): Place;
  /** Resolves a path against the directory of a file. */
  locateBeside(file: SourceFile, path: string): Place;
}

export function manifestRestriction(manifest: Manifest, filling: ManifestFilling): Restriction {
  // An empty root would stand for the whole working directory.
  const filled = ({ value }: WordRequirement): Text[] => [filling.fill(value) ?? ""].filter((text) => text !== "");
  const roots = (entry: WordRequirement): Place[] => filled(entry).map((path) => filling.locate(path, entry.span.file));
  return {
    source: "manifest",
    bins: manifest.bin.map(({ name, span }) => (isProgramPath(name) ? filling.locateBeside(span.file, name) : name)),
    env: manifest.env.map(({ name }) => name),
    hosts: manifest.host.flatMap(filled),
    read: manifest.read.flatMap(roots),
    write: manifest.write.flatMap(roots),
  };
}

/** The manifest's layer that permits what either of two does. */
export function uniteRestrictions(one?: Restriction, other?: Restriction): Restriction | undefined {
  if (!one || !other) return one ?? other;
  const both = <Item>(left: readonly Item[] = [], right: readonly Item[] = []) => [...new Set([...left, ...right])];
  return {
    source: "manifest",
    bins: both(one.bins, other.bins),
    env: both(one.env, other.env),
    hosts: both(one.hosts, other.hosts),
    read: both(one.read, other.read),
    write: both(one.write, other.write),
  };
}

export interface Launch {
  /** Resolves a path against the directory that the run starts in, before any `dir`. */
  locate(path: string): Place;
  /** Finds the invoked file's directory. A program from standard input has none. */
  readonly scriptDirectory?: () => Place;
}

export function flagRestrictions(flags: PolicyFlags, launch: Launch): Restriction[] {
  const layers: Restriction[] = [];
  if (flags.deny?.length || flags.noShellMetachars || flags.allowBin || flags.allowHost || flags.env) {
    layers.push({
      source: "flag",
      denies: flags.deny,
      noMetachars: flags.noShellMetachars,
      bins: flags.allowBin?.map((name) => (isProgramPath(name) ? launch.locate(name) : name)),
      hosts: flags.allowHost,
      env: flags.env,
    });
  }
  if (flags.untrusted) {
    layers.push({
      source: "untrusted",
      denies: CAPABILITIES.filter((capability) => !flags.allow?.includes(capability)),
      env: flags.env ? undefined : [],
      read: [launch.locate("."), ...(launch.scriptDirectory ? [launch.scriptDirectory()] : [])],
    });
  }
  return layers;
}

/** The limit on the whole run, in seconds. */
export function runtimeLimit(flags: PolicyFlags): number | undefined {
  return flags.maxRuntimeSeconds ?? (flags.untrusted ? UNTRUSTED_SECONDS : undefined);
}

/** The restriction that a `sandbox` block's words give. An unknown flag is a bad value. */
export function sandboxRestriction(words: readonly string[]): Restriction {
  const capabilityOf = (flag: string): Capability => {
    const capability = CAPABILITIES.find((name) => flag === `no_${name}`);
    if (capability) return capability;
    const help = `the flags are ${CAPABILITIES.map((name) => `no_${name}`).join(", ")}`;
    throw new PerchError("bad_value", `sandbox: "${flag}" is not a sandbox flag`, { help });
  };
  const flags = words.flatMap((word) => word.split(/[,\s]+/)).filter((flag) => flag !== "");
  return { source: "sandbox", denies: flags.map(capabilityOf) };
}

/** A test that may write anywhere keeps the user's home directory. */
export function hasOwnHome(test: TestSettings | undefined): boolean {
  return test?.allow.has("write") === false;
}

/** `ownDirectories` are the test's working directory, temp directory and home. */
export function testRestriction({ allow }: TestSettings, ownDirectories: readonly Place[]): Restriction {
  return {
    source: "test",
    denies: CAPABILITIES.filter((capability) => capability !== "write" && !allow.has(capability)),
    write: allow.has("write") ? undefined : ownDirectories,
  };
}

/** The manifest as it holds for a test's own body, which may use its temporary directories undeclared. */
export function withTestDirectories(manifest: Restriction, temporary: readonly Place[]): Restriction {
  return { ...manifest, write: [...(manifest.write ?? []), ...temporary] };
}
