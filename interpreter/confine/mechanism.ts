// What every way of confining a program offers.
import { statSync } from "node:fs";
import type { Launch } from "../processes/child.ts";
import type { Run } from "../scope.ts";

/** What a confined program may still do. Paths are real and absolute, and a list that is absent restricts nothing. */
export interface Limits {
  /** What is in `write` may be read too. */
  readonly read?: readonly string[];
  /** Links outside `read` that lead into it. */
  readonly links?: readonly string[];
  readonly write?: readonly string[];
  /** Where the mechanism can, the program also gets a `/tmp` and a `/dev/shm` that end with it. */
  readonly hasScratch?: boolean;
  /** A redirection gives the program an open file as its input. */
  readonly hasFileInput?: boolean;
  /** With a port, only perch's proxy on 127.0.0.1 can be reached. */
  readonly network: "open" | "none" | { readonly proxyPort: number };
}

/** Starts any number of programs under the same limits. */
export interface Confiner {
  confine(launch: Launch): Launch;
  /** The living processes that descend from its programs, as far as the mechanism can tell. */
  survivors(): number[];
  close(): void;
}

/** Opens a confiner. Rejects with `Unavailable` unless a probe shows that the mechanism works on this machine. */
export type Mechanism = (limits: Limits, run: Run) => Promise<Confiner>;

/** A mechanism cannot enforce these limits here. The message is the cause. */
export class Unavailable extends Error {}

export function isBeneath(root: string, path: string): boolean {
  return path === root || path.startsWith(root === "/" ? root : `${root}/`);
}

/** Tells a file from another that has taken its path. The kernel ties a rule to the file, wherever it moves. */
export function identityOf(path: string): string {
  try {
    const { dev, ino } = statSync(path, { bigint: true });
    return `${dev}:${ino}`;
  } catch {
    return "";
  }
}
